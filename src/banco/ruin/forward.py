"""Round by round: the chance of every place that the walk can be in.

After n rounds the walk is at n × (lowest step) + stride × j for some whole j, so only those places have cells,
and cash back adds none. Chances are only multiplied and added, which keeps the digits of tiny ones.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from banco.jit import summing_kernel
from banco.progress import track
from banco.ruin import tails
from banco.ruin.walk import MOST_CELLS, Ending, Floats, Race

Wholes = NDArray[np.int64]

SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
LOWEST_FLOOR = 1e-320
SCALE = 2.0**200  # cells hold chances times this, clear of the slow and imprecise numbers next to zero
BLOCK = 1024  # cells that stay in the processor's first cache
FAR = 2**60
TIE = 1e-12  # a sum this near to a share has reached it


@dataclass(frozen=True)
class Mark:
    """The race after a round. `places` has a quantile for each of SHARES: infinite where a side is broke."""

    round: int
    places: tuple[float, ...]
    player_broke: float
    bank_broke: float


class Flow:
    """A race in progress. Cells at either edge with a chance under `floor` are dropped, and counted in `lost`.

    With `haven`, reaching `up` breaks no bank: it puts the player out of danger until the round limit.
    """

    def __init__(self, race: Race, floor: float, *, haven: bool = False) -> None:
        self.race, self.floor, self.haven = race, floor, haven
        walk = race.walk
        self.shifts = np.array([min((step - walk.steps[0]) // walk.stride, FAR) for step in walk.steps])
        # The rounded chances miss 1 by a hair, which millions of rounds would multiply.
        self.excess = math.fsum([*walk.weights, -1])
        self.cells = np.array([SCALE])
        self.first = 0  # the j of cells[0]
        self.round = 0
        self.low = self.high = self.lost = 0.0
        self.rounds_ended = 0.0  # the sum of length × chance over the matches that have ended
        self.seconds = 0.0  # reckoned from the work, so that results do not depend on the machine
        self.median: int | None = None
        self.marks = [self._mark()]

    @property
    def ended(self) -> float:
        return self.low if self.haven else self.low + self.high

    def run(self, enough: Callable[["Flow"], bool] = lambda flow: False, expected: float = math.inf) -> "Flow":
        """Go on until the limit, until nothing is left, or until `enough`. Marks rounds 1 to 100, 110, 120, …"""
        with track("following the match", int(expected) if expected < math.inf else None, "rounds") as advance:
            while self.cells.size and self.round < self.race.rounds and not enough(self):
                gap = 10 ** max(len(str(self.round)) - 2, 0)
                mark = int(min(self.round - self.round % gap + gap, self.race.rounds))
                advance(self._advance(mark - self.round))
                marked = self.marks[-1].player_broke + self.marks[-1].bank_broke
                if (self.round == mark or not self.cells.size) and marked < 0.99 and not self.haven:
                    self.marks.append(self._mark())
        return self

    def ending(self) -> Ending:
        alive = float(self.cells.sum()) / SCALE
        bank, undecided = (0.0, alive + self.high) if self.haven else (self.high, alive)
        mean = self.rounds_ended + (undecided * self.race.rounds if undecided else 0)
        return Ending(self.low, bank, undecided, mean, self.lost + self.floor * self.haven)

    def _advance(self, most: int) -> int:
        each = _round_seconds(self.cells.size, len(self.shifts))
        count = max(min(most, int(0.05 / each)), 1)
        starts, stops = self._edge(1 - self.race.down, count), self._edge(self.race.up, count)
        room = max(int(min(self.cells.size + self.shifts[-1], stops[0]) - max(starts[0], 0)), self.cells.size)
        buffers = np.empty((2, room + room // 4 + BLOCK))
        buffers[0, : self.cells.size] = self.cells
        ends = np.zeros((3, count))
        weights, floor = self.race.walk.weights, self.floor * SCALE
        count, moved, left, right = _play(buffers, self.cells.size, self.shifts, weights, starts, stops, floor, ends)
        self._count(*ends[:, :count] / SCALE)
        self.cells = buffers[count % 2, left:right] * (1 - count * self.excess)
        self.first += moved
        self.round += count
        self.seconds += count * each
        return count

    def _edge(self, place: float, count: int) -> Wholes:
        """The first cell at `place` or above after each of the next rounds, counted from today's first cell."""
        walk = self.race.walk
        if place == math.inf:
            return np.full(count, FAR)
        lowest = walk.steps[0]
        ahead = int(place) - self.round * lowest - self.first * walk.stride + walk.stride - 1
        fits = abs(ahead) + abs(lowest) * count + walk.stride < FAR
        rounds = np.arange(1, count + 1).astype(np.int64 if fits else object)
        return np.asarray(np.clip((ahead - rounds * lowest) // walk.stride, -FAR, FAR), np.int64)

    def _count(self, lows: Floats, highs: Floats, losses: Floats) -> None:
        ends = lows if self.haven else lows + highs
        if self.median is None and self.ended + ends.sum() >= 0.5 - TIE:
            # A sum that only creeps up to a half has not reached it.
            reached = self.ended + ends.cumsum() >= np.where(ends > 1e3 * TIE, 0.5 - TIE, 0.5 + TIE)
            self.median = self.round + 1 + int(reached.argmax()) if reached.any() else None
        self.rounds_ended += float((ends * (self.round + 1.0 + np.arange(ends.size))).sum())
        self.low += float(lows.sum())
        self.high += float(highs.sum())
        self.lost += float(losses.sum())

    def _mark(self) -> Mark:
        walk = self.race.walk
        self.seconds += self.cells.size * 1e-8
        below = np.concatenate(([0], self.cells.cumsum())) / SCALE + self.low
        base = self.round * walk.steps[0] + (self.first - 1) * walk.stride
        found = np.searchsorted(below, np.array(SHARES) - TIE).tolist()
        places = [-math.inf if not j else math.inf if j == below.size else base + j * walk.stride for j in found]
        return Mark(self.round, tuple(places), self.low, self.high)


@summing_kernel
def _play(
    buffers: Floats,
    size: int,
    shifts: Wholes,
    weights: Floats,
    starts: Wholes,
    stops: Wholes,
    floor: float,
    ends: Floats,
) -> tuple[int, int, int, int]:
    """Play rounds from the `size` cells in `buffers[0]`, while there is room and a cell is left.

    Fills `ends` with what each round sends below, above and away. Returns the rounds played, how far the first
    cell has moved, and where the cells lie in their buffer. (Ctrl-C while Numba returns an array is a SystemError.)
    """
    cells = buffers[0, :size]
    moved, left, right = 0, 0, size
    for played in range(starts.size):
        start = max(starts[played] - moved, 0)
        stop = max(min(stops[played] - moved, cells.size + shifts[-1]), start)
        if not cells.size or stop - start > buffers.shape[1]:
            return played, moved, left, right
        for net in range(shifts.size):
            ends[0, played] += weights[net] * _total(cells[: max(start - shifts[net], 0)])
            ends[1, played] += weights[net] * _total(cells[max(stop - shifts[net], 0) :])
        after = buffers[1 - played % 2, : stop - start]
        _spread(cells, after, start, shifts, weights)
        left, right = 0, after.size
        while left < right and after[left] < floor:
            left += 1
        while left < right and after[right - 1] < floor:
            right -= 1
        ends[2, played] = _total(after[:left]) + _total(after[right:])
        cells = after[left:right]
        moved += start + left
    return starts.size, moved, left, right


@summing_kernel
def _spread(cells: Floats, after: Floats, start: int, shifts: Wholes, weights: Floats) -> None:
    """after[j - start] = the sum over the nets of weight × cells[j - shift]."""
    for block in range(0, after.size, BLOCK):
        part = after[block : block + BLOCK]
        for j in range(part.size):
            part[j] = 0.0
        for net in range(shifts.size):
            offset, weight = start + block - shifts[net], weights[net]
            source, target = cells[max(offset, 0) :], part[max(-offset, 0) :]
            for j in range(min(source.size, target.size)):
                target[j] += weight * source[j]


@summing_kernel
def _total(cells: Floats) -> float:
    total = 0.0
    for j in range(cells.size):
        total += cells[j]
    return total


def _round_seconds(cells: float, nets: int) -> float:
    return (nets + 1) * (cells + 300) * (1.5e-10 if cells < 1e6 else 4e-10)


def horizon(race: Race, floor: float) -> float:
    """About how many rounds pass before the limit, or before every cell is under `floor`."""
    walk = race.walk
    rounds = min(race.rounds, tails.last_round(race, floor))
    if (width := race.down + race.up) < math.inf:
        # Between two barriers, what is left decays as in a diffusion. A step across both counts only that far.
        squares = float(walk.weights @ np.minimum(np.array(walk.steps, float) ** 2, float(width) ** 2 / 100 + 1))
        rounds = min(rounds, -math.log(floor) * 2 * width**2 / (math.pi**2 * squares) if squares else math.inf)
    return max(rounds, 1)


def seconds(race: Race, floor: float) -> float:
    """About how long a Flow takes to run: infinite if it would not end, or not fit in memory."""
    walk, rounds = race.walk, horizon(race, floor)
    if rounds == math.inf:
        return math.inf
    widths = []
    for part in np.linspace(1 / 16, 1, 16) * float(rounds):
        bottom = max(tails.lowest_place(walk, part, floor), -race.down)
        top = min(walk.rise - tails.lowest_place(walk.mirrored, part, floor), race.up)
        widths.append(max(top - bottom, 0) / walk.stride)
    if max(widths) > MOST_CELLS:
        return math.inf
    return rounds * sum(_round_seconds(width, len(walk.steps)) for width in widths) / len(widths)

"""A forward pass that only multiplies and adds chances, which keeps the digits of tiny ones."""

import numpy as np

from banco.jit import summing_kernel
from banco.ruin import forward
from banco.ruin.forward import SCALE, ForwardPass
from banco.ruin.walk import Floats, LatticeMatch, Wholes

LOWEST_FLOOR = 1e-320
BLOCK = 1024  # cells that stay in the processor's first cache


def seconds(match: LatticeMatch, floor: float) -> float:
    return forward.seconds(match, floor, lambda cells: _round_seconds(cells, len(match.walk.steps)))


def _round_seconds(cells: float, nets: int) -> float:
    return (nets + 1) * (cells + 300) * (1.5e-10 if cells < 1e6 else 4e-10)


class DirectPass(ForwardPass):
    def _play(self, most: int) -> Floats:
        each = _round_seconds(self.cells.size, len(self.shifts))
        count = max(min(most, int(0.05 / each)), 1)
        starts, stops = self._edges(1 - self.match.down, count), self._edges(self.match.up, count)
        room = max(int(min(self.cells.size + self.shifts[-1], stops[0]) - max(starts[0], 0)), self.cells.size)
        buffers = np.empty((2, room + room // 4 + BLOCK))
        buffers[0, : self.cells.size] = self.cells
        ends = np.zeros((3, count))
        weights, floor = self.match.walk.weights, self.floor * SCALE
        count, moved, left, right = _rounds(buffers, self.cells.size, self.shifts, weights, starts, stops, floor, ends)
        self.cells = buffers[count % 2, left:right] * (1 - count * self.excess)
        self.first += moved
        self.seconds += count * each
        return ends[:, :count]


@summing_kernel
def _rounds(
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

    A round moves the chance in cell j to cell j + shifts[net], times weights[net]. After round r, cells before
    starts[r] have broken the player, and those from stops[r] on have passed the upper barrier. With shifts 0 and 2 at
    even chances, cells [1] become [½, 0, ½]; if starts[0] is 1, the first half is the player's ruin.

    Fills column r of `ends` with the chances that went below, went above, and were dropped for being under `floor`.
    Returns the rounds played, how far the first cell has moved, and where the cells lie in the last buffer used.
    (Ctrl-C while Numba returns an array is a SystemError.)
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
    """Unlike `cells.sum()`, this runs in vector registers."""
    total = 0.0
    for j in range(cells.size):
        total += cells[j]
    return total

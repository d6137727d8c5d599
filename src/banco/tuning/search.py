"""The pay table nearest to a given one whose mean net lies in a window, by integer programming.

Under a fixed way of playing, the mean net is linear in the pays. Best play gives the highest of those planes, so
each plane seen so far must stay under the window's top, and it is enough for one of them to reach its bottom.
The solver works in floating point; whatever it proposes is checked in fractions.
"""

import ctypes
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from banco.amounts import common_step

Nets = tuple[Fraction, ...]  # of each outcome
Chances = tuple[Fraction, ...]  # of each outcome
Point = tuple[int, ...]  # the steps by which each free row's net lies above its least

SOLVER_SECONDS = 20.0  # for the least change, over the whole search
BRIEF_SECONDS = 2.0  # for one nearest edge
MOST_TRIES = 60  # tables valued under their own best play
MOST_DETOURS = 4


@dataclass(frozen=True)
class Choices:
    """The tables allowed. A free row's net is its least and a whole number of steps, up to its most."""

    nets: Nets
    step: Fraction
    least: dict[int, Fraction]  # by outcome, best first
    most: dict[int, Fraction]  # only where there is a cap

    def at(self, point: Point) -> Nets:
        moved = {row: least + self.step * steps for (row, least), steps in zip(self.least.items(), point, strict=True)}
        return tuple(moved.get(row, net) for row, net in enumerate(self.nets))

    def distance(self, nets: Nets) -> Fraction:
        return sum((abs(new - old) for new, old in zip(nets, self.nets, strict=True)), Fraction(0))

    def order(self) -> Iterator[tuple[int, int]]:
        """Pairs of free rows of which the first must pay no less than the second; the others follow from these."""
        nets = [self.nets[row] for row in self.least]
        for upper, net in enumerate(nets):
            covered = Fraction(-1)
            for lower in range(upper + 1, len(nets)):
                if covered < nets[lower] <= net:
                    covered = nets[lower]
                    yield upper, lower


@dataclass(frozen=True)
class Found:
    nets: Nets | None
    proven: bool  # that no table in the window is nearer, or that there is none
    means: tuple[Fraction, ...] = ()  # of the allowed tables that were tried


@dataclass(frozen=True)
class _Limit:
    """low ≤ the mean net under `chances` ≤ high, where None is no limit."""

    chances: Chances
    low: Fraction | None = None
    high: Fraction | None = None


def mean(chances: Chances, nets: Nets) -> Fraction:
    return sum((chance * net for chance, net in zip(chances, nets, strict=True)), Fraction(0))


def search(choices: Choices, low: Fraction, high: Fraction, chances_of: Callable[[Nets], Chances]) -> Found:
    """`chances_of` gives the chances under best play. `proven` holds only if they do not depend on the pays."""
    program = _Program(choices)
    planes = [chances_of(choices.nets)]
    tried: dict[Nets, Fraction] = {}
    detours = 0
    while len(tried) < MOST_TRIES and detours < MOST_DETOURS:
        caps = [_Limit(plane, high=high) for plane in planes]
        proposals = (program.nearest_table(_Limit(plane, low, high), caps) for plane in reversed(planes[-3:]))
        if proposal := next(filter(None, proposals), None):
            fresh = [proposal]
        elif not program.proven:
            break
        else:
            # The tables just outside the window may be inside it under their own best play.
            sides = (_Limit(planes[-1], high=low), _Limit(planes[-1], low=high))
            nearest = [program.nearest_mean(side) for side in sides]
            program.proven &= all(nets or complete for nets, complete in nearest)
            fresh = [nets for nets, _ in nearest if nets]
            detours += 1
        known = len(planes)
        for nets in fresh:
            chances = chances_of(nets)
            tried[nets] = mean(chances, nets)
            if low <= tried[nets] <= high:
                return Found(nets, program.proven)
            planes += [chances] * (chances not in planes)
        if len(planes) == known:
            break
    return Found(None, program.proven, tuple(tried.values()))


class _Program:
    """The variables are each free row's steps, then how many steps each is from its present net."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.size = size = len(choices.least)
        self.proven = True
        self.seconds_left = SOLVER_SECONDS
        step, rows = choices.step, choices.least.items()
        self.tops = [(choices.most[row] - least) // step if row in choices.most else math.inf for row, least in rows]
        present = np.array([(choices.nets[row] - least) / step for row, least in rows], float)
        leasts, ones = list(choices.least.values()), np.eye(size)
        self.rules = [
            LinearConstraint(np.hstack((ones, ones)), lb=present),
            LinearConstraint(np.hstack((-ones, ones)), lb=-present),
        ]
        if pairs := list(choices.order()):
            gaps = [float((leasts[lower] - leasts[upper]) / step) for upper, lower in pairs]
            self.rules.append(LinearConstraint([np.pad(ones[a] - ones[b], (0, size)) for a, b in pairs], lb=gaps))

    def nearest_table(self, window: _Limit, caps: Sequence[_Limit]) -> Nets | None:
        """The least change within the limits; among equals, the one nearest to the window's middle."""
        assert window.low is not None and window.high is not None
        changes = np.repeat([0.0, 1.0], self.size)
        began = time.monotonic()
        found, proven = self._solve(changes, [window, *caps], self.choices.distance, (), self.seconds_left)
        self.seconds_left -= time.monotonic() - began
        self.proven &= proven
        if found is None:
            return None
        middle, distance = (window.low + window.high) / 2, self.choices.distance(found)
        as_near = LinearConstraint(changes, ub=float(distance / self.choices.step) + 1e-6)
        sides = (_Limit(window.chances, high=middle), _Limit(window.chances, low=middle))
        rivals = [found, *filter(None, (self.nearest_mean(side, [window, *caps], [as_near])[0] for side in sides))]
        return min(rivals, key=lambda nets: (self.choices.distance(nets), abs(mean(window.chances, nets) - middle)))

    def nearest_mean(
        self, side: _Limit, limits: Sequence[_Limit] = (), extra: Sequence[LinearConstraint] = ()
    ) -> tuple[Nets | None, bool]:
        """The table whose mean is nearest to the one limit that `side` has, and whether the search was complete."""
        sign = -1 if side.low is None else 1
        costs = sign * self._constraint(side).A[0]
        return self._solve(costs, [side, *limits], lambda nets: sign * mean(side.chances, nets), extra, BRIEF_SECONDS)

    def _constraint(self, limit: _Limit) -> LinearConstraint:
        """In whole numbers, so that the limits can be drawn in to the next mean that a table could have."""
        weights = [limit.chances[row] * self.choices.step for row in self.choices.least]
        unit = common_step(weights)
        base = mean(limit.chances, self.choices.at((0,) * self.size))
        low = -math.inf if limit.low is None else math.ceil((limit.low - base) / unit)
        high = math.inf if limit.high is None else math.floor((limit.high - base) / unit)
        scale = max(float(max(weights, default=0) / unit) / 1e5, 1)
        return LinearConstraint(
            [float(w / unit) / scale for w in weights] + [0.0] * self.size, low / scale, high / scale
        )

    def _solve(
        self,
        costs: np.ndarray,
        limits: Sequence[_Limit],
        exact_cost: Callable[[Nets], Fraction],
        extra: Sequence[LinearConstraint],
        seconds: float,
    ) -> tuple[Nets | None, bool]:
        """The best table, and whether the search was complete.

        Where a proposal only meets the limits within the solver's tolerance, the search goes on all round it.
        """
        if not self.size:
            return self.choices.nets if all(_meets(limit, self.choices.nets) for limit in limits) else None, True
        constraints = [*self.rules, *map(self._constraint, limits), *extra]
        boxes: list[tuple[list[float], list[float]]] = [([0] * self.size, self.tops)]
        found, complete = [], True
        deadline = time.monotonic() + seconds
        while boxes and (left := deadline - time.monotonic()) > 0:
            lows, highs = boxes.pop()
            with _muted():
                answer = milp(
                    costs,
                    constraints=constraints,
                    integrality=np.repeat([1, 0], self.size),
                    bounds=Bounds(lows + [0] * self.size, highs + [math.inf] * self.size),
                    options={"mip_rel_gap": 0, "time_limit": left, "presolve": False},
                )
            complete &= answer.status in (0, 2)  # optimal, or infeasible
            if answer.x is not None:
                point = tuple(round(steps) for steps in answer.x[: self.size])
                if all(_meets(limit, self.choices.at(point)) for limit in limits):
                    found.append(self.choices.at(point))
                else:
                    boxes += _around(point, lows, highs)
        return min(found, key=exact_cost, default=None), complete and not boxes


def _meets(limit: _Limit, nets: Nets) -> bool:
    value = mean(limit.chances, nets)
    return (limit.low is None or limit.low <= value) and (limit.high is None or value <= limit.high)


def _around(point: Point, lows: list[float], highs: list[float]) -> Iterator[tuple[list[float], list[float]]]:
    """Boxes that hold every point of a box but one."""
    for n, steps in enumerate(point):
        for low, high in ((lows[n], steps - 1), (steps + 1, highs[n])):
            if low <= high:
                yield [*point[:n], low, *lows[n + 1 :]], [*point[:n], high, *highs[n + 1 :]]


@contextmanager
def _muted() -> Iterator[None]:
    """HiGHS prints stray lines through C's standard output, whatever its options say."""
    _flush_c_streams()
    usual = os.dup(1)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        _flush_c_streams()
        os.dup2(usual, 1)
        os.close(usual)


def _flush_c_streams() -> None:
    with suppress(OSError, TypeError):  # Windows has no such handle on the C library
        ctypes.CDLL(None).fflush(None)

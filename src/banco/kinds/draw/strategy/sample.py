"""The deals on which lists are compared while one is sought."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from banco import progress
from banco.kinds.draw.solution import DrawSolution
from banco.kinds.draw.strategy.holds import HoldPatterns, Holds, Indexes
from banco.kinds.draw.supersets import BATCH

Floats = NDArray[np.float64]

DEALS = 15_000
STEPS = 30  # of a value's logarithm: values within about 3% of one another count as alike


@dataclass(frozen=True)
class DealSample:
    """Each deal's holds are in the order in which a line prefers them. Money is in stakes, times the deal's chance."""

    holds: Holds
    patterns: Indexes  # [deal, hold]: into `holds`
    losses: Floats  # [deal, hold]: against the best hold
    best: Floats  # [deal]
    chances: Floats  # [deal]

    @cached_property
    def wanted(self) -> Floats:
        """[hold]: the chance that it is a best hold."""
        deals, places = np.nonzero(self.losses == 0)
        return np.asarray(np.bincount(self.patterns[deals, places], self.chances[deals], len(self.holds)), np.float64)


def take_sample(solution: DrawSolution, patterns: HoldPatterns, deals: Indexes) -> DealSample:
    ranking, weights = solution.ranking, solution.tables.deals.weights
    stake = float(solution.unit * solution.common)
    chosen, stands_for = _choose(_strata(solution, deals, stake))
    deals = deals[chosen]
    chances = stands_for * weights[deals] / comb(ranking.deck.size, ranking.cards)
    found = patterns.of(deals)
    highest_first = np.argsort(-patterns.holds.height[found], axis=1, kind="stable")
    present, found = np.unique(np.take_along_axis(found, highest_first, 1), return_inverse=True)
    values = np.take_along_axis(solution.values(solution.tables.deals[deals]), highest_first, 1)
    best = values.max(axis=1)
    losses = (best[:, None] - values) * (chances[:, None] / stake)
    return DealSample(patterns.holds[present], found.reshape(values.shape), losses, best * chances / stake, chances)


def _strata(solution: DrawSolution, deals: Indexes, stake: float) -> Indexes:
    """Deals share a stratum if their two best holds are worth about the same, so a rare dilemma gets its own."""
    two_best = []
    for some in np.array_split(deals, len(deals) // BATCH + 1):
        progress.check()
        two_best.append(np.sort(solution.values(solution.tables.deals[some]), axis=1)[:, -2:] / stake)
    steps = np.round(STEPS * np.arcsinh(np.concatenate(two_best) + 1)).astype(np.int64)
    return np.unique(steps[:, 0] * (np.ptp(steps) + 1) + steps[:, 1], return_inverse=True)[1]


def _choose(strata: Indexes) -> tuple[Indexes, Floats]:
    """All of each small stratum and part of each large one, and for how many deals each chosen one stands."""
    sizes = np.bincount(strata)
    most = int(sizes.max())
    while most > 1 and np.minimum(sizes, most).sum() > DEALS:
        most = most * 9 // 10
    # A fixed scramble, so that a game always gets the same list.
    order = np.lexsort((np.arange(len(strata)) * 2654435761 % 2**32, strata))
    places = np.arange(len(order)) - (sizes.cumsum() - sizes)[strata[order]]
    chosen = np.sort(order[places < most])
    return chosen, np.maximum(sizes / most, 1)[strata[chosen]]

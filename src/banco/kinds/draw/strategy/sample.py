"""The deals on which lists are compared while one is sought."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from banco.kinds.draw.solver import BATCH, Solver
from banco.kinds.draw.strategy.holds import Holds, Indexes, Kinds

Floats = NDArray[np.float64]

DEALS = 15_000
STEPS = 30  # of a value's logarithm: values within about 3% of one another count as alike


@dataclass(frozen=True)
class Sample:
    """Each deal's holds are in the order in which a line prefers them. Money is in stakes, times the deal's chance."""

    holds: Holds
    kinds: Indexes  # [deal, hold]: into `holds`
    losses: Floats  # [deal, hold]: against the best hold
    best: Floats  # [deal]
    chances: Floats  # [deal]

    @cached_property
    def wanted(self) -> Floats:
        """[hold]: the chance that it is a best hold."""
        deals, places = np.nonzero(self.losses == 0)
        return np.asarray(np.bincount(self.kinds[deals, places], self.chances[deals], len(self.holds)), np.float64)


def take_sample(solver: Solver, kinds: Kinds, deals: Indexes) -> Sample:
    ranking, (indexes, weights) = solver.ranking, solver.tables.deals
    stake = float(solver.unit * solver.common)
    chosen, stands_for = _choose(_strata(solver, indexes[deals], stake))
    deals = deals[chosen]
    chances = stands_for * weights[deals] / comb(ranking.deck.size, ranking.cards)
    found = kinds.of(deals)
    highest_first = np.argsort(-kinds.holds.height[found], axis=1, kind="stable")
    present, found = np.unique(np.take_along_axis(found, highest_first, 1), return_inverse=True)
    values = np.take_along_axis(solver.values(indexes[deals]), highest_first, 1)
    best = values.max(axis=1)
    losses = (best[:, None] - values) * (chances[:, None] / stake)
    return Sample(kinds.holds[present], found.reshape(values.shape), losses, best * chances / stake, chances)


def _strata(solver: Solver, indexes: Indexes, stake: float) -> Indexes:
    """Deals share a stratum if their two best holds are worth about the same, so a rare dilemma gets its own."""
    batches = np.array_split(indexes, len(indexes) // BATCH + 1)
    two_best = np.concatenate([np.sort(solver.values(batch), axis=1)[:, -2:] / stake for batch in batches])
    steps = np.round(STEPS * np.arcsinh(two_best + 1)).astype(np.int64)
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

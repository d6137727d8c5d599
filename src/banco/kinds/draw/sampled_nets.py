"""An estimate of the net of several hands, for pays whose sums are too many to add up.

The deals are not sampled: each prospect has its exact share and its own rounds. So a dealt jackpot is never missed.
"""

import numpy as np

from banco import progress
from banco.kinds.draw.many_hands import Floats, Prospects, merged
from banco.kinds.draw.symmetry import Numbers
from banco.results.odds import Outcome
from banco.simulation.estimates import Z

ROUNDS = 2_000_000
FEWEST = 16  # rounds of one prospect
BATCH = 2**16
SEED = 17  # fixed, so that a game always gets the same figures


def sampled_nets(prospects: Prospects, mean: float) -> tuple[Outcome, ...]:
    """Best first, each with its 95% interval. They have the exact `mean`."""
    rounds = _allot(prospects)
    of_round = np.repeat(np.arange(len(rounds)), rounds)
    random, totals = np.random.default_rng(SEED), np.empty(len(of_round), np.int64)
    with progress.track("Sampling the draws", len(totals)) as advance:
        for start in range(0, len(totals), BATCH):
            hands = random.multinomial(prospects.plays, prospects.chances[of_round[start : start + BATCH]])
            totals[start : start + BATCH] = hands @ prospects.pays
            advance(len(hands))
    weights = (prospects.shares / rounds)[of_round]
    distinct, chances = merged(totals, weights)
    chances = _balanced(chances, distinct.astype(np.float64) * float(prospects.unit) - mean)
    # A prospect with one outcome is no sample. The others' hits count as Poisson, which errs on the wide side.
    margins = Z * np.sqrt(merged(totals, np.where(prospects.chances.max(axis=1)[of_round] < 1, weights**2, 0))[1])
    columns = distinct, chances, np.maximum(chances - margins, 0), np.minimum(chances + margins, 1)
    return tuple(map(prospects.outcome, *(column[::-1].tolist() for column in columns)))


def _allot(prospects: Prospects) -> Numbers:
    """Half the rounds go by a prospect's share, and half by its part in the error of the mean: to jackpot draws."""
    means = prospects.chances @ prospects.pays
    errors = prospects.shares * np.sqrt((prospects.chances * (prospects.pays - means[:, None]) ** 2).sum(axis=1))
    parts = (prospects.shares + errors / (errors.sum() or 1)) / 2
    return np.asarray(np.maximum(ROUNDS * parts, FEWEST), np.int64)


def _balanced(chances: Floats, gaps: Floats) -> Floats:
    """`gaps` are the nets less the exact mean. All chances above it change by one factor, so that it is their mean.

    A factor that grew with the net would fall mostly on the jackpots, and spoil the variance.
    """
    above, below = chances @ np.maximum(gaps, 0), chances @ np.maximum(-gaps, 0)
    if above and below:
        chances = np.where(gaps > 0, chances * below / above, chances)
    return np.asarray(chances / chances.sum())

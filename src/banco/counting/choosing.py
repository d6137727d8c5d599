"""The best trigger and the best ramp, from shoes that are dealt for this alone."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from banco.counting.intervals import UsualNet
from banco.counting.ramps import Ramp
from banco.counting.sums import NET, NET_2, ROUNDS
from banco.simulation.jobs import BLOCK_ROUNDS
from banco.simulation.tallies import Floats

LEEWAY = 2.5  # standard errors by which a count's value may be moved towards the curve
STEEPNESSES = 2000  # of the ramps that are tried


def training_rounds(rounds: int) -> int:
    """The same for all runs of a block or more, so that a longer run can go on from a checkpoint with the same bets."""
    return 8 * min(max(rounds, 2**13), BLOCK_ROUNDS)


@dataclass(frozen=True)
class CountValues:
    """What a bet of 1 can expect at each count that came, with most of the noise taken out."""

    counts: list[int]
    shares: Floats
    evs: Floats  # never falling
    squares: Floats  # the mean square of the net

    @classmethod
    def of(cls, possible: range, lines: Floats) -> "CountValues":
        """A count's own mean is noisy, and a parabola through them all is stiff. Each keeps the other in check."""
        from scipy.optimize import isotonic_regression

        came = lines[:, ROUNDS] > 0
        counts, (rounds, nets, squares) = np.array(possible)[came], lines[came][:, [ROUNDS, NET, NET_2]].T
        usual, means = UsualNet.of(lines), nets / rounds
        squares = (squares + usual.enough * (usual.variance + usual.mean**2)) / (rounds + usual.enough)
        degree = min(2, len(counts) - 1)
        curve = np.polynomial.Polynomial.fit(counts, means, degree, w=np.sqrt(rounds))(counts) if degree else means
        leeway = LEEWAY * np.sqrt(squares / rounds)
        evs = isotonic_regression(np.clip(curve, means - leeway, means + leeway), weights=rounds).x
        return cls(counts.tolist(), rounds / rounds.sum(), evs, squares)

    def best_trigger(self) -> Ramp:
        """A flat bet wins most if it is made wherever it has an edge."""
        return Ramp.from_trigger(next((count for count, ev in zip(self.counts, self.evs, strict=True) if ev > 0), None))

    def best_ramp(self, spread: int) -> Ramp:
        """The best SCORE comes from bets in proportion to the edge over the mean square, as far as the limits allow.

        If no ramp wins, this is the one that loses least.
        """
        if self.evs[-1] <= 0:
            return Ramp({})
        kelly = np.maximum.accumulate(self.evs / self.squares)
        factors = np.geomspace(1 / kelly[-1], spread / kelly[kelly > 0][0], STEEPNESSES)
        ramps = (np.clip(np.rint(factor * kelly), 1, spread) for factor in factors)
        bets = [int(bet) for bet in max(ramps, key=self._merit)]
        changes = zip(self.counts, bets, [1, *bets], strict=False)
        return Ramp({count: Fraction(bet) for count, bet, before in changes if bet != before})

    def _merit(self, bets: Floats) -> float:
        """Rises with SCORE where the bets win, and is their mean loss where they do not."""
        mean = float(self.shares @ (bets * self.evs))
        return mean**2 / float(self.shares @ (bets**2 * self.squares)) if mean > 0 else mean

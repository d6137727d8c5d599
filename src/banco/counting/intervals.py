"""95% intervals that take a shoe as one observation."""

import math
from dataclasses import dataclass

from scipy import special

from banco.counting.sums import NET, NET_2, NET_4, ROUNDS
from banco.simulation.estimates import Interval
from banco.simulation.tallies import Floats

ENOUGH_AWARDS = 30


@dataclass(frozen=True)
class UsualNet:
    """The net of a bet of 1, over all counts together."""

    mean: float
    variance: float
    enough: float  # rounds that show their own variance fairly: those that bring the rare awards some thirty times

    @classmethod
    def of(cls, lines: Floats) -> "UsualNet":
        mean, square, fourth = lines[:, [NET, NET_2, NET_4]].sum(0) / lines[:, ROUNDS].sum()
        # For an award that comes once in n rounds and dwarfs the rest, the kurtosis is about n.
        kurtosis = fourth / square**2 if square else 1
        return cls(float(mean), float(max(square - mean**2, 0)), float(ENOUGH_AWARDS * kurtosis))

    def least_spread(self, rounds: float, squared_bets: float) -> float:
        """Too few rounds may have missed every large award. They are taken to vary at least as all rounds do."""
        return self.variance * squared_bets if rounds < self.enough else 0.0


@dataclass(frozen=True)
class Ratio:
    """One total over another, such as the net over the rounds. Each field is a sum over shoes."""

    top: float
    bottom: float
    top_squares: float
    products: float
    bottom_squares: float
    shoes: float

    def interval(self, least_spread: float, unit: float) -> Interval:
        """The error comes from how far each shoe's top is from its bottom times the ratio. All is times `unit`."""
        ratio = self.top / self.bottom
        if self.shoes < 2:
            return float(ratio * unit), None, None
        spread = self.top_squares - 2 * ratio * self.products + ratio**2 * self.bottom_squares
        error = math.sqrt(max(spread * self.shoes / (self.shoes - 1), least_spread)) / self.bottom
        margin = special.stdtrit(self.shoes - 1, 0.975) * error
        return float(ratio * unit), float((ratio - margin) * unit), float((ratio + margin) * unit)

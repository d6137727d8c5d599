"""A match as a random walk on whole numbers between two barriers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from banco.amounts import common_step
from banco.rules.terms import Terms

Floats = NDArray[np.float64]
Nets = Mapping[Fraction, Fraction]  # the chance of each net

TINY = 1e-300  # floating point keeps nine digits down to here
MOST_CELLS = 10**8  # in one array


@dataclass(frozen=True)
class Walk:
    """A round's nets as whole steps, lowest first. A step of 1 is worth `unit` stakes."""

    unit: Fraction
    steps: tuple[int, ...]
    chances: tuple[Fraction, ...]

    @classmethod
    def of(cls, nets: Nets) -> "Walk":
        ordered = sorted(net for net in nets if nets[net])
        unit = common_step(ordered)
        return cls(unit, tuple(int(net / unit) for net in ordered), tuple(nets[net] for net in ordered))

    def with_falls_cut(self, fatal: float) -> "Walk":
        """Falls of `fatal` steps or more end a match alike, so they become one, as short as the stride allows."""
        cut = sum(-step >= fatal for step in self.steps)
        if not cut:
            return self
        lowest = -int(fatal) - (-int(fatal) - self.steps[0]) % self.stride
        return Walk(self.unit, (lowest, *self.steps[cut:]), (sum(self.chances[:cut], Fraction(0)), *self.chances[cut:]))

    @property
    def fall(self) -> int:
        return max(-self.steps[0], 0)

    @property
    def rise(self) -> int:
        return max(self.steps[-1], 0)

    @cached_property
    def stride(self) -> int:
        """The gap between the places that the walk can be in after the same number of rounds."""
        return math.gcd(*(step - self.steps[0] for step in self.steps)) or 1

    @cached_property
    def weights(self) -> Floats:
        return np.array(self.chances, float)

    @cached_property
    def drift(self) -> Fraction:
        return sum((step * chance for step, chance in zip(self.steps, self.chances, strict=True)), Fraction(0))

    @cached_property
    def variance(self) -> float:
        return float(self.weights @ (np.array(self.steps, float) - float(self.drift)) ** 2)

    @cached_property
    def mirrored(self) -> "Walk":
        """The walk as the bank sees it."""
        return Walk(self.unit, tuple(-step for step in reversed(self.steps)), self.chances[::-1])

    @cached_property
    def root(self) -> float:
        """Lundberg's R, for which exp(-R × place) is a martingale. It has the sign of the drift."""
        if self.drift <= 0:
            return -self.mirrored.root if self.drift else 0.0
        if not self.fall:
            return math.inf
        # A nearly fair game cancels most of the digits. Newton's method comes down to the root from above.
        with localcontext(prec=120):
            chances = [Decimal(chance.numerator) / chance.denominator for chance in self.chances]
            root = change = -chances[0].ln() / self.fall
            while abs(change) > root / 10**18:
                terms = [chance * (-root * step).exp() for step, chance in zip(self.steps, chances, strict=True)]
                total = sum(terms, Decimal(0))
                change = total * total.ln() / sum(term * step for step, term in zip(self.steps, terms, strict=True))
                root += change
            return float(root)

    @cached_property
    def cumulants(self) -> tuple[Floats, Floats]:
        """A wide range of rates t, and log E[exp(-t × step)] for each."""
        steps = np.array(self.steps, float)
        rates = np.geomspace(1e-18 / max(self.fall, self.rise, 1), 1e3, 2500)
        powers = -np.outer(rates, steps)
        far = powers[:, 0] + np.log(np.exp(powers - powers[:, :1]) @ self.weights)
        near = np.log1p(np.maximum(np.expm1(np.minimum(powers, 500)) @ self.weights, -0.9))
        return rates, np.where(abs(far) < 0.5, near, far)


@dataclass(frozen=True)
class Race:
    """The walk starts at 0. The player is broke at `-down` or below, and the bank at `up` or above.

    `up` and `rounds` are whole numbers, or infinite.
    """

    walk: Walk
    down: int
    up: float
    rounds: float

    @classmethod
    def of(cls, walk: Walk, terms: Terms) -> "Race":
        up = math.inf if terms.bank is None else math.ceil(terms.bank / walk.unit)
        down, rounds = (terms.player - 1) // walk.unit + 1, terms.rounds or math.inf
        highest = min(up, rounds * walk.rise) if walk.rise else 0
        return cls(walk.with_falls_cut(down + highest), down, up, rounds)

    @property
    def player_can_break(self) -> bool:
        return self.walk.fall > 0 and self.rounds * self.walk.fall >= self.down

    @property
    def bank_can_break(self) -> bool:
        return self.walk.rise > 0 and self.up < math.inf and self.rounds * self.walk.rise >= self.up


@dataclass(frozen=True)
class Ending:
    """How a race ends. Each chance may be too low by `slack` at most."""

    player_broke: float
    bank_broke: float
    undecided: float
    mean_rounds: float  # may be infinite
    slack: float = 0.0

    def keeps_digits(self, chance: float) -> bool:
        return self.slack <= 1e-10 * chance

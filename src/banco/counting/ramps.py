"""The bet at each count."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from banco import amounts
from banco.amounts import Number, written
from banco.counting.pairs import Pairs, read_pairs
from banco.errors import InputError, quote

EXAMPLE = '"1=2 2=4 3=8 4=12"'


@dataclass(frozen=True)
class Ramp:
    steps: Mapping[int, Fraction]  # each bet from its count upward, the lowest count first
    below: Fraction = Fraction(1)  # the bet below the first step

    @classmethod
    def from_trigger(cls, trigger: int | None) -> "Ramp":
        """1 from this count upward, and nothing below it. None never bets."""
        return cls({} if trigger is None else {trigger: Fraction(1)}, Fraction(0))

    @property
    def bets(self) -> tuple[Fraction, ...]:
        return (self.below, *self.steps.values())

    def bet_at(self, count: int) -> Fraction:
        return self.bets[sum(start <= count for start in self.steps)]


def ramp_text(steps: Mapping[int, Fraction]) -> str:
    """As --ramp takes it."""
    return " ".join(f"{count}={written(bet)}" for count, bet in steps.items())


def read_count(given: Number) -> int:
    count = amounts.amount(given, "4 or -1")
    if count.denominator != 1:
        raise InputError(f"{quote(given)} is not a whole number", "Counts are rounded down, so give a whole one.")
    return int(count)


def read_ramp(given: Pairs) -> Ramp:
    steps: dict[int, Fraction] = {}
    for name, bet in read_pairs(given, EXAMPLE):
        if bet < 0:
            raise InputError(f"the bet at {quote(name)} is less than nothing", "Give 0 to sit a round out.")
        if steps.setdefault(read_count(name), bet) != bet:
            raise InputError(f"the count {quote(name)} has two different bets", "Give it one.")
    return Ramp(dict(sorted(steps.items())))

"""The pay tables that may be chosen, and limits on their mean net."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

Nets = tuple[Fraction, ...]  # of each outcome
Chances = tuple[Fraction, ...]  # of each outcome, times its stake: none is negative, but they need not add up to 1
Point = tuple[int, ...]  # the steps by which each free row's net lies above its least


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

    def steps(self, nets: Nets) -> list[Fraction]:
        """The reverse of `at`. The present nets need not lie on whole steps."""
        return [(nets[row] - least) / self.step for row, least in self.least.items()]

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
class MeanLimit:
    """low ≤ the mean net under `chances` ≤ high, where None is no limit."""

    chances: Chances
    low: Fraction | None = None
    high: Fraction | None = None

    def holds(self, nets: Nets) -> bool:
        value = mean(self.chances, nets)
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)


def mean(chances: Chances, nets: Nets) -> Fraction:
    return sum((chance * net for chance, net in zip(chances, nets, strict=True)), Fraction(0))

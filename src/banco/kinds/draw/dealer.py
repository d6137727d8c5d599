"""Hands dealt, drawn to and paid at speed."""

from collections.abc import Iterator
from fractions import Fraction

from banco.kinds.rated.dealer import RowDealer
from banco.ranking.multisets import numbering
from banco.ranking.ranking import Ranking
from banco.simulation import lanes
from banco.simulation.dealer import Outcomes
from banco.simulation.generator import Words


class DrawDealer(RowDealer):
    def __init__(self, ranking: Ranking, nets: tuple[Fraction, ...], holds: Outcomes) -> None:
        """`holds[number of a hand]` has a bit set for each of its sorted cards that stays."""
        super().__init__(ranking, nets)
        self.holds, self.terms = holds, numbering(len(self.rater.symbols.counts), ranking.cards)

    def deal(self, state: Words) -> Iterator[Outcomes]:
        for (hand, stock), void in self._deals(state, 2):
            lanes.sort(hand)
            lanes.replace_unheld(hand, stock, self.symbols, self.terms, self.holds)
            yield self._rate(hand, void)

"""Hand against hand, at speed."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from banco.kinds.rated.dealer import RowDealer
from banco.ranking.ranking import Ranking
from banco.rules.game import TIE_NETS, Ties
from banco.simulation.dealer import Outcomes
from banco.simulation.generator import Words


class ShowdownDealer(RowDealer):
    def __init__(self, ranking: Ranking, ties: Ties) -> None:
        super().__init__(ranking, None)
        self.names = ("player", "bank", "push") if ties == "push" else ("player", "bank")
        self.nets = tuple(Fraction(TIE_NETS[name]) for name in self.names)
        self.tie, self.by_rank = np.uint8(self.names.index(ties)), ranking.tiebreak == "ranks"

    def deal(self, state: Words) -> Iterator[Outcomes]:
        for hands, void in self._deals(state, 2):
            ours, theirs = (self._rate(hand, np.zeros_like(void)) for hand in hands)
            lost, tied = ours > theirs, ours == theirs
            if self.by_rank:
                close = np.flatnonzero(tied)
                first, second = (self.rater.strengths(self.faces.take(hand.take(close, axis=1)).T) for hand in hands)
                lost[close], tied[close] = first < second, first == second
            yield void | lost | tied * self.tie

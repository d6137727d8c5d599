"""Hands rated and compared by the plain reading of a ranking."""

from collections.abc import Sequence
from fractions import Fraction

from banco.cards.card import Hand
from banco.kinds.base import Scoring
from banco.kinds.rated.remarks import unnamed_sets
from banco.ranking import matching
from banco.ranking.ranking import Ranking
from banco.results.judge import Side
from banco.results.rate import Rated


class RowScoring(Scoring):
    ranking: Ranking

    def __init__(self, ranking: Ranking, nets: Sequence[Fraction] | None = None) -> None:
        self.ranking, self.nets = ranking, nets
        self.size, self.names = ranking.cards, ranking.names
        self.tests = tuple(dict.fromkeys(row.name for row in ranking.rows if not row.catch_all))
        self.notes = tuple(unnamed_sets(ranking))

    def rate(self, cards: Hand, faces: Sequence[int]) -> Rated:
        outcome = matching.outcome(self.ranking, faces)
        net = self.nets[outcome] if self.nets else None
        return Rated(cards, self.names[outcome], matching.matched(self.ranking, faces), net)

    def side(self, cards: Hand, faces: Sequence[int]) -> Side:
        return Side(cards, hand=self.names[matching.outcome(self.ranking, faces)])

    def strength(self, cards: Hand, faces: Sequence[int], *, bank: bool) -> tuple[int, ...]:
        return matching.strength(self.ranking, faces)

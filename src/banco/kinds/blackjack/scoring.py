"""Hands rated and compared by their points."""

from collections.abc import Sequence

from banco.cards.card import Hand, total
from banco.kinds.base import Scoring
from banco.kinds.blackjack.round import is_natural, wins_at_once
from banco.kinds.blackjack.rules import BlackjackRules
from banco.results.judge import Side
from banco.results.rate import Rated


class PointScoring(Scoring):
    names = ("natural", *(f"{points} points" for points in range(21, 1, -1)), "bust")

    def __init__(self, rules: BlackjackRules) -> None:
        self.rules = rules

    def rate(self, cards: Hand, faces: Sequence[int]) -> Rated:
        side = self.side(cards, faces)
        name = "natural" if side.natural else "bust" if side.bust else f"{side.points} points"
        return Rated(cards, name, (), points=side.points)

    def side(self, cards: Hand, faces: Sequence[int]) -> Side:
        return Side(cards, points=total(cards), bust=total(cards) > 21, natural=is_natural(cards, self.rules))

    def strength(self, cards: Hand, faces: Sequence[int], *, bank: bool) -> tuple[int, ...]:
        if total(cards) > 21:
            return (0,) if bank else (-1,)  # the player busts first
        if is_natural(cards, self.rules):
            return 23, self.rules.twenty_one_wins and not bank
        return (22 if not bank and wins_at_once(cards, self.rules) else total(cards)), False

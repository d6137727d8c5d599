"""Hands, each with the row that it is rated as."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from banco.cards.card import Hand
from banco.results.base import Result, optional
from banco.rules.game import Game


@dataclass(frozen=True, slots=True)
class Rated:
    cards: Hand
    hand: str
    matches: tuple[str, ...]  # every row with conditions that it matches, best first
    net: Fraction | None = optional()  # where the rows have pays
    points: int | None = optional()  # in blackjack


@dataclass(frozen=True)
class Ratings(Result):
    game: Game
    counts: Mapping[str, int]  # best first
    hands: tuple[Rated, ...] | None = optional()  # None in a summary

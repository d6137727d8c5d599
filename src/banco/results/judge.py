"""Who won one deal, and how many deals each side won."""

from collections.abc import Mapping
from dataclasses import dataclass

from banco.cards.card import Hand
from banco.results.base import Result, optional
from banco.rules.game import Game


@dataclass(frozen=True)
class Side:
    """A hand with its row, or its points where a game goes by those."""

    cards: Hand
    hand: str | None = optional()
    points: int | None = optional()
    bust: bool | None = optional()
    natural: bool | None = optional()  # never true in a game that does not pay one


@dataclass(frozen=True)
class Verdict(Result):
    game: Game
    winner: int  # 1, 2, or 0 for a push
    tie: bool  # the hands are equal, so the game's `ties` decided
    players: tuple[Side, Side]  # each with its own cards, and what they make with the board
    board: Hand | None = optional()
    line: int | None = optional()  # in a file of deals
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Deals(Result):
    game: Game
    deals: int
    wins: Mapping[str, int]  # under "1", "2" and "push"
    verdicts: tuple[Verdict, ...] | None = optional()  # of each deal, where they were asked for
    notes: tuple[str, ...] = ()

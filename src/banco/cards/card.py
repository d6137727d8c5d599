"""A card, and the standard ranks and suits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Notation = Literal["letters", "symbols", "en", "de", "it"]

RANKS = tuple("23456789TJQKA")
SUITS = tuple("cdhs")
COLOURS = {"c": "black", "d": "red", "h": "red", "s": "black"}
# Blackjack values, with the ace as 1.
PIPS = {rank: min(pips, 10) for pips, rank in enumerate(RANKS, 2)} | {"A": 1}


@dataclass(frozen=True, slots=True)
class Card:
    """A rank (`2`-`9`, `T`, `J`, `Q`, `K`, `A`) and a suit (`c`, `d`, `h`, `s`), or a game's own names.

    The suit is empty for a joker, in a deck without suits, and for a blackjack card typed without one.
    """

    rank: str
    suit: str = ""

    def __str__(self) -> str:
        standard = self.rank in RANKS and self.suit in SUITS
        return f"{self.rank}{self.suit}" if standard or not self.suit else f"{self.rank}:{self.suit}"


JOKER = Card("Joker")
Hand = tuple[Card, ...]


def best_total(hard: int, has_ace: bool) -> int:
    """The blackjack total of cards whose pips add up to `hard`: one ace is 11 where that does not pass 21."""
    return hard + 10 if has_ace and hard <= 11 else hard


def total(cards: Iterable[Card]) -> int:
    pips = [PIPS[card.rank] for card in cards]
    return best_total(sum(pips), 1 in pips)

"""A hand that was written to a file."""

from dataclasses import dataclass

from banco.cards.card import Hand, Notation
from banco.results.base import Result


@dataclass(frozen=True)
class Conversion(Result):
    cards: Hand
    file: str
    notation: Notation

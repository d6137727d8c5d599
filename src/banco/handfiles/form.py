"""What a reader of hands is to expect, and the check of one line against that."""

from dataclasses import dataclass
from typing import NamedTuple

from banco.cards.card import Hand, Notation
from banco.cards.checking import check_size, to_faces
from banco.cards.deck import Deck
from banco.cards.parsing import parse_cards
from banco.errors import InputError, at

BAR = "|"
UCI = "uci"


class Deal(NamedTuple):
    """A checked line: a hand for each player, as cards and as faces. Without a deck it has no faces."""

    hands: tuple[Hand, ...]
    faces: tuple[list[int], ...]


@dataclass(frozen=True)
class Form:
    deck: Deck | None = None
    size: int = 0  # of a hand; 0 allows any
    notation: Notation = "letters"  # for errors
    suitless: bool = False
    players: int = 1  # hands in a line
    columns: str = ""  # as --columns
    record_size: int = 0  # as --record-size

    def parse(self, text: str) -> Hand:
        """All the cards of a line, unchecked."""
        return parse_cards(text.replace(BAR, ",") if self.players > 1 else text, self.deck, suitless=self.suitless)

    def count(self, text: str) -> int:
        """How many cards a text holds; 0 if it holds anything else."""
        try:
            return len(self.parse(text))
        except InputError:
            return 0

    def deal(self, text: str) -> Deal:
        if self.players == 1:
            return self.check(self._sized(self.parse(text)))
        hands = []
        for player, cards in enumerate(self._share_out(text), 1):
            with at(f"player {player}"):
                hands.append(self._sized(cards))
        return self.check(*hands)

    def check(self, *hands: Hand) -> Deal:
        """These hands, if one deck holds them all."""
        if self.deck is None:
            return Deal(hands, ())
        faces = to_faces([card for hand in hands for card in hand], self.deck, self.notation)
        first = len(hands[0])
        return Deal(hands, (faces[:first], faces[first:])[: len(hands)])

    def _sized(self, cards: Hand) -> Hand:
        if self.size:
            check_size(cards, self.size, self.notation)
        elif not cards:
            raise InputError("there are no cards", "Give at least one, like Ah.")
        return cards

    def _share_out(self, text: str) -> list[Hand]:
        hands = [self.parse(part) for part in text.split(BAR)]
        if len(hands) == 2:
            return hands
        if len(hands) > 2 or not self.size:
            remedy = f"Put one {BAR} between player 1's cards and player 2's: Kh 8d {BAR} 9c 9s."
            raise InputError(f"a deal has two hands, and this has {len(hands)}", remedy)
        if len(hands[0]) != 2 * self.size:
            remedy = f"Give player 1's {self.size} cards, then player 2's."
            raise InputError(f"a deal has {2 * self.size} cards, and this has {len(hands[0])}", remedy)
        return [hands[0][: self.size], hands[0][self.size :]]

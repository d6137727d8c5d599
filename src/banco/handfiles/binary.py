"""Hands as arrays of `struct card { int number; char suit[7]; }`, in the layouts that C programs leave."""

import re
from dataclasses import dataclass
from typing import Literal

from banco.cards.card import Card, Hand, Notation
from banco.cards.notation import RANK_NAMES, SUIT_NAMES, spell
from banco.errors import InputError, quote
from banco.progress import log

RECORD_SIZES = range(11, 65)
LARGEST_FILE = 10_000 * RECORD_SIZES[-1]

_INT = 4
_RANKS = {int(number): rank for rank, number in RANK_NAMES["it"].items()}
_SUITS = {word.encode(): suit for suit, word in SUIT_NAMES["it"].items()}
# A suit word, or a small integer and then a word.
_CARD_START = {
    order: re.compile(b"|".join([*_SUITS, integer + rb"[a-z](?:[a-z\0]|\Z)", rb"\0{4}[a-z]{3}"]), re.IGNORECASE)
    for order, integer in (("little", rb"[\x01-\xff]\0\0\0"), ("big", rb"\0\0\0[\x01-\xff]"))
}
_BYTES_COMPARED = 2048


@dataclass(frozen=True)
class StructLayout:
    size: int = 12
    suit_first: bool = False
    order: Literal["little", "big"] = "little"

    def __str__(self) -> str:
        return f"{self.size}-byte records, the {'suit' if self.suit_first else 'number'} first, {self.order}-endian"

    def fields(self, record: bytes) -> tuple[int, bytes, bytes]:
        """The number, the suit, and the filler after the suit's NUL."""
        cut = self.size - _INT if self.suit_first else _INT
        number, text = (record[cut:], record[:cut]) if self.suit_first else (record[:cut], record[cut:])
        suit, _, filler = text.partition(b"\0")
        return int.from_bytes(number, self.order, signed=True), suit, filler

    def read(self, data: bytes, *, suspicious: bool) -> Hand:
        cards = []
        for start in range(0, len(data), self.size):
            try:
                cards.append(self._card(data[start : start + self.size], suspicious))
            except InputError as error:
                error.place = f"record {start // self.size + 1}, at byte {start}"
                raise
        return tuple(cards)

    def _card(self, record: bytes, suspicious: bool) -> Card:
        if len(record) < self.size:
            raise InputError(f"the file is cut off after {len(record)} of this record's bytes", "Write it again.")
        number, suit, filler = self.fields(record)
        if number not in _RANKS:
            raise InputError(f"{number} is not the number of a card", "Numbers run from 1, the ace, to 13, the king.")
        if suit.lower() not in _SUITS:
            remedy = "The suits are cuori, quadri, fiori and picche."
            raise InputError(f"{quote(suit.decode('latin-1'))} is not a suit", remedy)
        if suspicious and _CARD_START[self.order].search(filler):
            remedy = f"If the file is not damaged, read it with --record-size {self.size}."
            raise InputError("the filler after its suit holds the start of another card", remedy)
        return Card(_RANKS[number], _SUITS[suit.lower()])

    def nearness(self, data: bytes) -> tuple[int, int, bool, bool]:
        """How well this explains a file that no layout fits: first by signs of cards, then by records without any."""
        scores = []
        for start in range(0, min(len(data), _BYTES_COMPARED), self.size):
            number, suit, _ = self.fields(data[start : start + self.size])
            scores.append(((suit.lower() in _SUITS) + (number in _RANKS) + (0 < number < 256)) ** 2)
        misses = scores[: len(data) // self.size].count(0) if any(scores) else 0
        return sum(scores), -misses, self == USUAL, len(data) % self.size == 0


USUAL = StructLayout()


def unpack(data: bytes, name: str, record_size: int = 0) -> Hand:
    """The cards under the smallest layout that fits. `name` is the file's, for the notice of an unusual one."""
    if len(data) > LARGEST_FILE:
        raise InputError("it is past the limit of 10,000 cards", "A binary file holds one hand. Use .txt for many.")
    if data and b"\0" not in data:
        raise InputError("this is not an array of C structs", "If it is text, give it the extension .txt.")
    layouts = [
        StructLayout(size, suit_first, order)
        for size in ([record_size] if record_size else RECORD_SIZES)
        for suit_first in (False, True)
        for order in ("little", "big")
    ]
    for layout in layouts:
        try:
            cards = layout.read(data, suspicious=not record_size)
        except InputError:
            continue
        if cards and layout != USUAL:
            log.warning(f"{name}: read as {layout}")
        return cards
    nearest = max(layouts, key=lambda layout: layout.nearness(data))
    try:
        return nearest.read(data, suspicious=not record_size)
    except InputError as error:
        error.remedy += f" The nearest layout is {nearest}."
        raise


def pack(cards: Hand, notation: Notation) -> bytes:
    """The usual layout, zero-filled."""
    records = []
    for card in cards:
        number, suit = RANK_NAMES["it"].get(card.rank), SUIT_NAMES["it"].get(card.suit)
        if not number or not suit:
            remedy = "It holds only the 52 standard cards. Write a .txt, .csv or .json file."
            raise InputError(f"a binary file cannot hold {spell(card, notation)}", remedy)
        records.append(int(number).to_bytes(_INT, "little") + suit.encode().ljust(USUAL.size - _INT, b"\0"))
    return b"".join(records)

"""Cards as pairs of numbers, as in the UCI Poker Hand data: a suit from 1 to 4, then a rank from 1 to 13."""

import re
from collections.abc import Sequence
from itertools import count, takewhile

from banco.cards.columns import Cells, key
from banco.cards.pages import Page
from banco.errors import InputError, quote

UCI = "uci"
WITHOUT_HEADER = list(range(10))

_SUITS, _RANKS = "hsdc", "A23456789TJQK"
_SUIT_OF, _RANK_OF = ({str(number): sign for number, sign in enumerate(signs, 1)} for signs in (_SUITS, _RANKS))
_WHOLE = re.compile(r"\s*0*(\d+)(?:[.,]0*)?\s*")


def pair_columns(header: Cells) -> list[int]:
    """The columns S1, C1, S2, C2, …, as far as the header has them."""
    names = [key(name) for name in header]
    cards = takewhile(lambda card: f"s{card}" in names and f"c{card}" in names, count(1))
    return [names.index(f"{part}{card}") for card in cards for part in "sc"]


def has_numbers(row: Cells) -> bool:
    return any(map(_WHOLE.fullmatch, row))


def in_letters(cells: Cells) -> str:
    pairs = zip(cells[::2], cells[1::2], strict=True)
    return " ".join([_sign(rank, _RANK_OF, "rank") + _sign(suit, _SUIT_OF, "suit") for suit, rank in pairs])


def page_in_letters(page: Page, delimiter: str, columns: Sequence[int]) -> Page | None:
    """The same for a whole page at once, if it holds nothing but good rows."""
    import numpy as np

    if '"' in page.text or page.text.isspace():
        return None
    try:
        numbers = np.loadtxt(page.lines(), np.uint8, comments=None, delimiter=delimiter, usecols=columns, ndmin=2)
    except ValueError:
        return None
    letters = np.full((len(numbers), len(columns) + 1), ord("\n"), np.uint8)
    for signs, source, target in ((_RANKS, 1, 0), (_SUITS, 0, 1)):
        letters[:, target:-1:2] = np.frombuffer(f"?{signs}".ljust(256, "?").encode(), np.uint8)[numbers[:, source::2]]
    text = letters.tobytes().decode()
    return Page(text, page.numbers) if len(numbers) == len(page.numbers) and "?" not in text else None


def _sign(cell: str, signs: dict[str, str], noun: str) -> str:
    if sign := signs.get(cell) or ((whole := _WHOLE.fullmatch(cell)) and signs.get(whole[1])):
        return sign
    remedy = "Each card is a suit from 1 to 4, then a rank from 1 to 13."
    raise InputError(f"{quote(cell)} is not a {noun}" if cell.strip() else f"a {noun} is missing", remedy)

"""Cards as pairs of numbers, as in the UCI Poker Hand data: a suit from 1 to 4, then a rank from 1 to 13."""

from collections.abc import Sequence
from itertools import count, takewhile

from banco.errors import InputError, quote
from banco.handfiles.headers import Cells
from banco.handfiles.pages import Page
from banco.handfiles.titles import key

WITHOUT_HEADER = list(range(10))

_SUITS, _RANKS = "hsdc", "A23456789TJQK"


def pair_columns(header: Cells) -> list[int]:
    """The columns S1, C1, S2, C2, …, as far as the header has them."""
    names = [key(name) for name in header]
    cards = takewhile(lambda card: f"s{card}" in names and f"c{card}" in names, count(1))
    return [names.index(f"{part}{card}") for card in cards for part in "sc"]


def has_numbers(row: Cells) -> bool:
    return any(_number(cell) is not None for cell in row)


def in_letters(cells: Cells) -> str:
    pairs = zip(cells[::2], cells[1::2], strict=True)
    return " ".join([_sign(rank, _RANKS, "rank") + _sign(suit, _SUITS, "suit") for suit, rank in pairs])


def page_in_letters(page: Page, delimiter: str, columns: Sequence[int]) -> Page | None:
    """The same for a whole page at once, if it holds nothing but good rows."""
    import numpy as np

    if '"' in page.text or page.text.isspace():
        return None
    try:
        numbers = np.loadtxt(page.lines(), comments=None, delimiter=delimiter, usecols=columns, ndmin=2)
    except ValueError:
        return None
    suits, ranks = numbers[:, ::2], numbers[:, 1::2]
    in_range = (numbers >= 1).all() and (suits <= len(_SUITS)).all() and (ranks <= len(_RANKS)).all()
    if len(numbers) != len(page.numbers) or not in_range or (numbers != np.floor(numbers)).any():
        return None
    letters = np.full((len(numbers), len(columns) + 1), ord("\n"), np.uint8)
    letters[:, 0:-1:2] = np.frombuffer(_RANKS.encode(), np.uint8)[ranks.astype(int) - 1]
    letters[:, 1:-1:2] = np.frombuffer(_SUITS.encode(), np.uint8)[suits.astype(int) - 1]
    return Page(letters.tobytes().decode(), page.numbers)


def _number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", ".") if cell.endswith((",0", ",00")) else cell)
    except ValueError:
        return None


def _sign(cell: str, signs: str, noun: str) -> str:
    number = _number(cell) or 0.0
    if number.is_integer() and 1 <= number <= len(signs):
        return signs[int(number) - 1]
    remedy = "Each card is a suit from 1 to 4, then a rank from 1 to 13."
    raise InputError(f"{quote(cell)} is not a {noun}" if cell.strip() else f"a {noun} is missing", remedy)

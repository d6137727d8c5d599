"""A table's columns, as their titles and first cells show them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from banco.cards.card import Hand
from banco.errors import InputError, quote, suggest
from banco.handfiles.headers import Cells
from banco.handfiles.parser import PADDING, HandParser
from banco.handfiles.titles import Title, first_copy, key, read_titles

_NUMBER = re.compile(r"[-+−]?\d+(?:,0+|(?:\.\d+)?(?:[eE][-+]\d+)?)")
_UNTITLED = re.compile(r"|Unnamed: \d+|\.\.\.\d+")  # as pandas and R fill in an empty title
_EMPTY = re.compile(f"(?:{PADDING}|0,0+|-)?", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    index: int
    name: str  # as the header has it
    title: Title
    cells: tuple[str, ...]  # of the first rows; padding is empty
    cards: tuple[Hand, ...]  # in each of those; none where it holds anything else

    def __str__(self) -> str:
        return quote(self.name) if self.name else f"number {self.index + 1}"

    @property
    def untitled(self) -> bool:
        return bool(_UNTITLED.fullmatch(self.name))

    @property
    def empty(self) -> bool:
        return not any(self.cells)

    @property
    def numeric(self) -> bool:
        return not self.empty and all(_NUMBER.fullmatch(cell) for cell in self.cells if cell)

    @property
    def mostly_cards(self) -> bool:
        return 2 * sum(map(bool, self.cards)) >= sum(map(bool, self.cells)) > 0

    @property
    def surely_cards(self) -> bool:
        """Whether its cells are cards, and not only numbers."""
        return self.mostly_cards and not self.numeric

    @property
    def suited(self) -> bool:
        return self.mostly_cards and all(card.suit for hand in self.cards for card in hand if card.rank != "Joker")

    @property
    def several(self) -> bool:
        """Whether a cell holds more than one card."""
        return any(len(hand) > 1 for hand in self.cards)


Columns = list[Column]


def describe(header: Cells, rows: Sequence[Cells], parser: HandParser) -> list[Column]:
    columns = []
    for index, (name, title) in enumerate(zip(header, read_titles(header), strict=True)):
        cells = [whole_number(row[index].strip()) if index < len(row) else "" for row in rows]
        cards = tuple(map(parser.cards_in, cells))
        kept = ("" if not hand and _EMPTY.fullmatch(cell) else cell for cell, hand in zip(cells, cards, strict=True))
        columns.append(Column(index, name.strip(), title, tuple(kept), cards))
    return list(_in_context(columns))


def whole_number(cell: str) -> str:
    """`4,0` is 4 where the comma is the decimal sign."""
    return cell.partition(",")[0] if "," in cell and _NUMBER.fullmatch(cell) else cell


def _in_context(columns: Sequence[Column]) -> Iterator[Column]:
    """Each column with what its neighbours and its cells add to its title."""
    seen: Counter[str] = Counter()
    last = Title("unknown")
    one_to_a_cell = True  # whether `last` stands over single cards
    series = Counter(_stem(column) for column in columns if column.title.number is not None)
    names = {key(first_copy(column.name)) for column in columns if column.title.holds == "card"}
    # Where a cell has several cards, `hand2` or `player2` is a second hand, and not a second card.
    seated = {c.title.owner for c in columns if c.several and c.title.number is not None and not c.title.drawn}
    for column in columns:
        title = column.title
        if column.untitled and last.holds == "cards" and one_to_a_cell and (column.mostly_cards or column.empty):
            title = last  # one title over several columns
        elif column.untitled and not column.index and column.numeric and any(other.name for other in columns):
            title = Title("other")  # the index that pandas and R write
        elif column.numeric and title.holds != "card" and series[_stem(column)] == 1 and not title.drawn:
            title = replace(title, number=None)  # `round1` without a `round2` is not the first of some cards
        elif title.holds != "card" and title.number is not None and title.owner in seated and not title.drawn:
            title = replace(title, owner=f"{title.owner}{title.number}", number=None)
        elif title.holds == "card" and not title.drawn and len(names) > 1:  # `card1,card2,card1,card2` is two hands
            seen[name := key(first_copy(column.name))] += 1
            title = replace(title, owner=title.owner + f"{seen[name]}") if seen[name] > 1 else title
        last, one_to_a_cell = title, not column.several
        yield replace(column, title=title)


def _stem(column: Column) -> str:
    return key(column.name).rstrip("0123456789")


def find_column(columns: Sequence[Column], name: str) -> Column:
    for column in columns:
        if key(column.name) == key(name) and (key(name) or column.name == name.strip()):
            return column
    names = [column.name for column in columns if column.name]
    remedy = suggest(name, names) if names else "Give the table a header, or use --columns uci for pairs of numbers."
    raise InputError(f"the header has no column {quote(name.strip())}", remedy)

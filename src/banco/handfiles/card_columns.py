"""Which columns hold cards, and which numbers only look like them."""

from collections.abc import Sequence

from banco.cards.card import Hand
from banco.errors import InputError
from banco.handfiles.columns import Column, Columns
from banco.handfiles.headers import mentions_a_card
from banco.handfiles.parser import HandParser
from banco.handfiles.titles import BANK


def by_title(columns: Columns, parser: HandParser) -> Columns:
    """The columns whose titles say that they hold cards, or number them as `V1,V2` does."""
    sure = [column for column in columns if column.title.holds == "card"]
    found = []
    for column in columns:
        title, fits = column.title, column.mostly_cards or column.empty
        if title.holds == "cards":
            # Numbers under `hand`, `player` or `hits` may count those. Under `dealer` or `player2` they are cards.
            is_cards = fits and (not column.numeric or title.number is not None or title.side == BANK)
        elif title.holds == "unknown" and title.number is not None:
            is_cards = fits and (not sure or (column.mostly_cards and not column.numeric))
        else:
            is_cards = title.holds == "unknown" and bool(title.side) and column.mostly_cards and not column.numeric
        # The untitled columns under one title go with it.
        if column in sure or is_cards or (title.holds == "cards" and fits and _spans(column, columns)):
            found.append(column)
    if not all(column.empty for column in found):
        return found
    likely = [column for column in columns if column.title.holds == "cards" and not column.numeric]
    faulty = [column for column in likely if any(mentions_a_card(cell, parser) for cell in column.cells)]
    return sure or faulty or ([] if any(c.mostly_cards and not c.numeric for c in columns) else likely)


def _spans(column: Column, columns: Columns) -> bool:
    return any(not other.name and other.title is column.title and not other.empty for other in columns)


def without_header(columns: Columns, parser: HandParser) -> Columns:
    """All but a counter, and numbers beside hands with suits."""
    first, *rest = columns
    hands = [sum(row, ()) for row in zip(*(c.cards for c in rest if not c.numeric or c.mostly_cards), strict=True)]
    if rest and first.numeric and counts_lines([cell or "0" for cell in first.cells], hands, parser):
        columns = rest
    suited = [column for column in columns if column.suited]
    whole_hands = len(suited) > 1 or any(column.several for column in suited)
    return [column for column in columns if not (column.numeric and whole_hands)]


def counts_lines(numbers: Sequence[str], hands: Sequence[Hand], parser: HandParser, marked: bool = False) -> bool:
    """Whether the numbers that begin the first lines count them, where the rest of each line is one of `hands`.

    `marked` numbers are written like `(1)` or `1:`.
    """
    start = int(numbers[0]) if numbers[0].isdecimal() and len(numbers[0]) < 10 else 0
    if list(numbers) != [str(start + step) for step in range(len(numbers))] or not all(hands):
        return False
    bare_ranks = {card.rank for hand in hands for card in hand if not card.suit}
    if len(numbers) > 1 and not bare_ranks:
        return True
    if start > 1:
        return False
    if marked or not parser.count(numbers[0]) or not parser.count(numbers[-1]):
        return True
    if len(numbers) > 2 or (len(numbers) == 2 and "A" in bare_ranks):
        remedy = "Write 1) for a line's number and A for an ace, or give a table a header."
        raise InputError("the lines begin 1, 2, …, which could be their numbers or cards", remedy)
    return False

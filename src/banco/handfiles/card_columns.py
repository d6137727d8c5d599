"""Which columns hold cards, and which numbers only look like them."""

from collections.abc import Sequence
from itertools import pairwise

from banco.cards.card import Hand
from banco.errors import InputError
from banco.handfiles.columns import Column, Columns
from banco.handfiles.headers import mentions_a_card
from banco.handfiles.parser import HandParser
from banco.handfiles.titles import BANK
from banco.progress import log


def by_title(columns: Columns, parser: HandParser) -> Columns:
    """The columns whose titles say that they hold cards, or number them as `V1,V2` does."""
    sure = [column for column in columns if column.title.holds == "card"]
    found = []
    for column in columns:
        title, fits = column.title, column.mostly_cards or column.empty
        if title.holds == "cards":
            # Numbers under `hand`, `player` or `hits` may count those. Under `dealer` or `player2` they are cards.
            is_cards = fits and (not column.numeric or title.number is not None or title.side == BANK or title.singular)
        elif title.holds == "unknown" and title.number is not None:
            is_cards = fits and (not sure or column.surely_cards)
        else:
            is_cards = title.holds == "unknown" and bool(title.side) and column.surely_cards
        # The untitled columns under one title go with it.
        if column in sure or is_cards or (title.holds == "cards" and fits and _spans(column, columns)):
            found.append(column)
    if not all(column.empty for column in found):
        return found
    likely = [column for column in columns if column.title.holds == "cards" and not column.numeric]
    faulty = [column for column in likely if any(mentions_a_card(cell, parser) for cell in column.cells)]
    return sure or faulty or ([] if any(column.surely_cards for column in columns) else likely)


def _spans(column: Column, columns: Columns) -> bool:
    return any(other.untitled and other.title is column.title and not other.empty for other in columns)


def without_header(columns: Columns, parser: HandParser) -> Columns:
    """All but a counter, and numbers beside hands with suits."""
    first, *rest = columns
    hands = [sum(row, ()) for row in zip(*(c.cards for c in rest if not c.numeric or c.mostly_cards), strict=True)]
    numbers = [cell or "0" for cell in first.cells]
    set_apart = len(rest) >= parser.players and rest[0].several
    if rest and first.numeric and counts_lines(numbers, hands, parser, set_apart=set_apart):
        columns = rest
    suited = [column for column in columns if column.suited]
    whole_hands = len(suited) > 1 or any(column.several for column in suited)
    return [column for column in columns if not (column.numeric and whole_hands)]


def counts_lines(numbers: Sequence[str], hands: Sequence[Hand], parser: HandParser, *, set_apart: bool) -> bool:
    """Whether the numbers that begin the first lines count them, where the rest of each line is one of `hands`.

    They are `set_apart` if they are written unlike the cards, as in `(1) T 6` or `1,T 6`.
    """
    if not all(hands) or not is_rising(numbers):
        return False
    steps = {second - first for first, second in pairwise(map(int, numbers))}
    bare_ranks = {card.rank for hand in hands for card in hand if not card.suit}
    could_be_cards = all(map(parser.count, numbers))
    if steps and not bare_ranks and (steps == {1} or numbers[0] == "1" or not could_be_cards):
        return True
    if int(numbers[0]) > 1 or not (set_apart or steps <= {1}):
        return False
    if set_apart or not could_be_cards:
        return True
    remedy = "Write 1) for a line's number and A for an ace, or give a table a header."
    if len(numbers) > 2 or (steps and "A" in bare_ranks):
        raise InputError("the lines begin 1, 2, …, which could be their numbers or cards", remedy)
    if steps:
        log.warning("the 1 and 2 that begin the lines are read as cards\n%s", remedy)
    return False


def is_rising(numbers: Sequence[str]) -> bool:
    whole = all(number.isdecimal() and len(number) < 10 for number in numbers)
    return whole and all(first < second for first, second in pairwise(map(int, numbers)))

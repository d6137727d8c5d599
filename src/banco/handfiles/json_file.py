"""A JSON list of cards, hands or records, read an item at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import Any

from banco.errors import InputError, at, quote
from banco.handfiles.headers import names_cards
from banco.handfiles.json_cards import SHAPE, cell_text, hand_text, is_record
from banco.handfiles.json_stream import TOO_LONG, begun_object, stream_items
from banco.handfiles.pages import LONGEST_LINE, Page, gather
from banco.handfiles.parser import BAR, HandParser
from banco.handfiles.tables import ROWS_SAMPLED, Head, row_pages
from banco.handfiles.titles import key
from banco.progress import log

_DEEPEST = 6  # keys that may lead to the hands


def json_pages(texts: Iterator[str], parser: HandParser, name: str, *, by_line: bool = False) -> Iterator[Page]:
    """`by_line` is for JSON Lines, where the items stand one after another with no list round them."""
    first = next(filter(str.strip, texts), "")
    if not first:
        return
    path, header = "" if by_line else "item", None
    if first.lstrip().startswith("{") and not by_line:
        top = begun_object(first)
        path, header = _path_of_hands(top, parser, name), top.get("columns")
    elif not by_line and not first.lstrip().startswith("["):
        raise InputError("this is neither a list nor an object", SHAPE)
    items: Iterator[tuple[int, Any]] = enumerate(stream_items(chain([first], texts), path, by_line), 1)
    if not (sample := list(islice(items, ROWS_SAMPLED))):
        return
    if len(sample) == 1 and not by_line and (rows := _rows_by_number(sample[0][1])):
        sample, items = rows[:ROWS_SAMPLED], iter(rows[ROWS_SAMPLED:])
    lead = sample[0][1]
    if isinstance(lead, list) and _is_header(lead, parser):
        header, sample = lead, sample[1:]
    elif is_record(lead):
        header = list(dict.fromkeys(name for _, item in sample if isinstance(item, dict) for name in item))
    elif header is None and _has_a_number_beside_suits(lead, parser):
        header = ["" for _ in lead]
    elif not (isinstance(header, list) and isinstance(lead, list)):
        if parser.answers:
            raise InputError("its hands have no answers beside them", 'Write each as {"cards": …, "answer": …}.')
        unit = "hand" if isinstance(lead, list) else "item"
        yield from gather(_lines(chain(sample, items), unit, parser), unit)
        return
    if not (titles := list(map(str, header))):
        return
    head = Head(titles, 0, list(_rows(sample, titles, parser)), "item")
    yield from row_pages(_rows(items, titles, parser), head, parser, name)


def _rows_by_number(table: object) -> list[tuple[int, Any]]:
    """The rows of a table as pandas writes it: {"hand": {"0": …, "1": …}}, or {"0": {"hand": …}, "1": …}."""
    if not isinstance(table, dict) or not all(isinstance(part, dict) for part in table.values()):
        return []
    numbers = dict.fromkeys(number for column in table.values() for number in column)
    if all(map(str.isdecimal, numbers)):
        return list(enumerate(({title: table[title].get(number) for title in table} for number in numbers), 1))
    return list(enumerate(table.values(), 1)) if all(map(str.isdecimal, table)) else []


def _has_a_number_beside_suits(row: object, parser: HandParser) -> bool:
    """Where a number could be a card, only a first one is taken for a counter."""
    if not isinstance(row, list) or not any(isinstance(cell, int) for cell in (row[:1] if parser.suitless else row)):
        return False
    return sum(bool(card.suit) for cell in row for card in parser.cards_in(cell_text(cell, parser))) > 1


def _is_header(row: list[Any], parser: HandParser) -> bool:
    return all(isinstance(cell, str) for cell in row) and names_cards(row, parser)


def _lines(items: Iterable[tuple[int, Any]], unit: str, parser: HandParser) -> Iterator[tuple[int, str]]:
    for number, item in items:
        try:
            two_hands = parser.players == 2 and isinstance(item, list) and len(item) == 2
            line = BAR.join([hand_text(hand, parser) for hand in item]) if two_hands else hand_text(item, parser)
            if len(line) > LONGEST_LINE:
                raise InputError(TOO_LONG, SHAPE)
        except InputError:
            with at(f"{unit} {number}"):
                raise
        yield number, line


def _rows(items: Iterable[tuple[int, Any]], titles: list[str], parser: HandParser) -> Iterator[tuple[int, list[str]]]:
    known = set(titles)
    for number, item in items:
        if not isinstance(item, dict | list):
            raise InputError(f"{quote(item)} is not like the items before it", SHAPE, f"item {number}")
        for new in item.keys() - known if isinstance(item, dict) else ():
            if parser.count(cell_text(item[new], parser)) and not parser.columns:
                cause = f"{quote(new)} could hold cards, and the first {ROWS_SAMPLED} items lack it"
                raise InputError(cause, "Give the first item every key, with null if need be.", f"item {number}")
        yield (
            number,
            [cell_text(value, parser) for value in (map(item.get, titles) if isinstance(item, dict) else item)],
        )


def _path_of_hands(top: dict[str, Any], parser: HandParser, name: str) -> str:
    """Where the items are, as ijson names a place: in a list of hands, or else in one object that holds cards."""
    lists = dict(_lists_of_cards(top, (), parser))
    many = [path for path, is_hands in lists.items() if is_hands]
    if len(many) > 1:
        cause = f"more than one list could hold the hands: {', '.join(quote(path[-1]) for path in many[:6])}"
        raise InputError(cause, 'Keep one list. Write a deal as {"bank": …, "player": …}.')
    if many:
        if left_out := [quote(path[-1]) for path in lists if path not in many and key(path[-1]) != "index"]:
            log.warning("%s: only the list %s is read, and not %s", name, quote(many[0][-1]), ", ".join(left_out))
        return ".".join([*many[0], "item"])
    levels = zip(*(path[:-1] for path in lists), strict=False)
    return ".".join(keys[0] for keys in takewhile(lambda keys: len(set(keys)) == 1, levels))


def _lists_of_cards(value: object, path: tuple[str, ...], parser: HandParser) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The keys that lead to each list with cards in it, and whether its items are whole hands."""
    if isinstance(value, dict) and len(path) < _DEEPEST:
        for name, item in value.items():
            yield from _lists_of_cards(item, (*path, name), parser)
    elif isinstance(value, list) and value and path != ("columns",):
        lead = value[0]
        nested = isinstance(lead, list) or is_record(lead)
        cells = [cell for item in value[:3] for cell in _values(item)] if nested else value[:3]
        if most := max((parser.count(cell_text(cell, parser)) for cell in cells), default=0):
            yield path, nested or (most > 1 and isinstance(lead, str))


def _values(item: Any) -> Iterable[Any]:
    return item.values() if isinstance(item, dict) else item if isinstance(item, list) else [item]

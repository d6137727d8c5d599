"""A JSON list of cards, hands or records, read an item at a time."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import ijson

from banco.errors import InputError, at, quote
from banco.handfiles.headers import names_cards
from banco.handfiles.json_cards import SHAPE, cell_text, hand_text, is_record
from banco.handfiles.pages import LONGEST_LINE, Page, gather
from banco.handfiles.parser import BAR, HandParser
from banco.handfiles.tables import ROWS_SAMPLED, Head, row_pages
from banco.handfiles.titles import key
from banco.progress import log

_LAST_COMMA = re.compile(r",(?=\s*\]\s*\Z)")  # a loop that prints a list often leaves one
_TOO_LONG = "an item is past the limit of 64 KiB"
_DEEPEST = 6
_FAULTS = (ijson.JSONError, ValueError, ArithmeticError)


def json_pages(texts: Iterator[str], parser: HandParser, name: str, *, by_line: bool = False) -> Iterator[Page]:
    """`by_line` is for JSON Lines, where the items stand one after another with no list round them."""
    first = next(filter(str.strip, texts), "")
    if not first:
        return
    path, header = "" if by_line else "item", None
    if first.lstrip().startswith("{") and not by_line:
        top = _begun_object(first)
        path, header = _path_of_hands(top, parser, name), top.get("columns")
    elif not by_line and not first.lstrip().startswith("["):
        raise InputError("this is neither a list nor an object", SHAPE)
    items = enumerate(_items(chain([first], texts), path, by_line), 1)
    if not (sample := list(islice(items, ROWS_SAMPLED))):
        return
    lead = sample[0][1]
    if isinstance(lead, list) and _is_header(lead, parser):
        header, sample = lead, sample[1:]
    elif is_record(lead):
        header = list(dict.fromkeys(name for _, item in sample if isinstance(item, dict) for name in item))
    elif not (isinstance(header, list) and isinstance(lead, list)):
        if parser.answers:
            raise InputError("its hands have no answers beside them", 'Write each as {"cards": …, "answer": …}.')
        unit = "hand" if isinstance(lead, list) else "item"
        yield from gather(_lines(chain(sample, items), unit, parser), unit)
        return
    titles = list(map(str, header))
    head = Head(titles, 0, list(_rows(sample, titles, parser)), "item")
    yield from row_pages(_rows(items, titles, parser), head, parser, name)


def _is_header(row: list[Any], parser: HandParser) -> bool:
    return all(isinstance(cell, str) for cell in row) and names_cards(row, parser)


def _lines(items: Iterable[tuple[int, Any]], unit: str, parser: HandParser) -> Iterator[tuple[int, str]]:
    for number, item in items:
        try:
            two_hands = parser.players == 2 and isinstance(item, list) and len(item) == 2
            line = BAR.join([hand_text(hand, parser) for hand in item]) if two_hands else hand_text(item, parser)
            if len(line) > LONGEST_LINE:
                raise InputError(_TOO_LONG, SHAPE)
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


def _begun_object(text: str) -> dict[str, Any]:
    """As much of the top object as the start of the file holds."""
    builder = ijson.ObjectBuilder()
    with suppress(*_FAULTS):
        for event, value in ijson.basic_parse(text.encode(), buf_size=256):
            builder.event(event, value)
    return getattr(builder, "value", {})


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
    parents = {path[:-1] for path in lists}
    return ".".join(parents.pop()) if len(parents) == 1 else ""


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


def _items(texts: Iterator[str], path: str, by_line: bool) -> Iterator[Any]:
    found = ijson.sendable_list()
    reader = ijson.items_coro(found, path, multiple_values=by_line)
    line, waiting = 1, 0
    # ijson does not say where a fault is, so the first chunk, which is all of most files, goes in line by line.
    for piece in chain(re.findall(r".*\n|.+", _LAST_COMMA.sub("", next(texts))), map(_without_last_comma, texts)):
        last = line + piece.count("\n", 0, -1)
        try:
            reader.send(piece.encode() or b" ")
        except _FAULTS as error:
            yield from found
            raise InputError(
                _cause(error), SHAPE, f"line {line}" if last == line else f"lines {line} to {last}"
            ) from None
        waiting = 0 if found else waiting + len(piece)
        if waiting > 8 * LONGEST_LINE:
            raise InputError(_TOO_LONG, SHAPE, f"line {line}")
        yield from found
        found.clear()
        line += piece.count("\n")
    try:
        reader.close()
    except _FAULTS:
        raise InputError("the list is cut off", SHAPE, f"line {line}") from None
    yield from found


def _without_last_comma(text: str) -> str:
    return text[:-100] + _LAST_COMMA.sub("", text[-100:])


def _cause(error: Exception) -> str:
    reason = str(error).splitlines()[0].partition(": ")[2].rstrip(".")
    if "trailing garbage" in reason:
        return "there is more after the end of the list; for an item a line, name the file .jsonl"
    return f"this is not JSON: {reason}" if reason else "this is not JSON"

"""Hands from wherever they are given: typed, in lists, in files or on standard input."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Union

from banco.cards.card import Card, Hand
from banco.cards.parsing import CardsLike, is_blank
from banco.errors import InputError, at, quote
from banco.files import FilePath
from banco.handfiles.form import Deal, Form
from banco.handfiles.hand_file import STANDARD_INPUT, file_pages, label
from banco.handfiles.pages import MANY, Page, as_line, gather, is_list

if TYPE_CHECKING:
    from banco.handfiles.bulk import Faces

HandLike = CardsLike | FilePath
Batch = Union[Deal, "Faces"]  # one checked line, or an array of many

_LIKE_A_PATH = re.compile(r"[^:]*[/\\].*|.*\.[a-z]\w{0,7}", re.IGNORECASE)


def read_hands(values: Sequence[object], form: Form) -> Iterator[Batch]:
    """Every hand of these hands, files and lists of either. Single cards side by side are one hand."""
    hands = _flatten(values, form)
    numbered = enumerate(hands, 1)
    for is_file, group in groupby(numbered, lambda item: names_a_file(item[1], form)):
        if is_file:
            for _, path in group:
                yield from read_file(path, form)
        else:
            yield from _deals(gather(_typed(group), "hand" if len(hands) > 1 else ""), form)


def read_file(path: object, form: Form, *, in_bulk: bool = True) -> Iterator[Batch]:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{quote(path)} is not the path of a file", "Give a text or a pathlib.Path.")
    name = os.fsdecode(path)
    with at(label(name)):
        batches = _deals(file_pages(name, form), form, in_bulk=in_bulk)
        if (first := next(batches, None)) is None:
            raise InputError("the file is empty, or holds no cards", "Write a hand in it, like Ah Kd 10c.")
        yield from chain([first], batches)


def one_hand(value: object, form: Form) -> Hand:
    """A typed hand, or the only hand of a file."""
    return hand_of_file(value, form) if names_a_file(value, form) else form.deal(as_line(value)).hands[0]


def hand_of_file(path: object, form: Form) -> Hand:
    deal, *others = islice(read_file(path, form, in_bulk=False), 2)
    if others:
        remedy = "Give a file of one hand. `banco rate` and `banco judge --deals` read files of many."
        raise InputError("it holds more than one hand", remedy, label(str(path)))
    return deal.hands[0]  # type: ignore[union-attr]


def names_a_file(value: object, form: Form) -> bool:
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    if value == STANDARD_INPUT:
        return True
    if not os.path.lexists(value):
        return bool(_LIKE_A_PATH.fullmatch(value)) and not form.count(value)
    if form.count(value):
        remedy = f"Write ./{value} for the file, or [{value}] for the cards."
        raise InputError(f"{quote(value)} could be cards or the name of a file", remedy)
    return True


def _flatten(values: Sequence[object], form: Form) -> list[object]:
    """The hands and files among these values, and in their lists."""
    whole_hands = form.size == 1 and all(form.count(str(value)) for value in values)
    if not whole_hands and all(_is_part(value, form) for value in values):
        # A shell splits `Herz As` into two arguments, which a space joins again.
        return [" ".join(map(str, values))]
    hands: list[object] = []
    for value in values:
        items = list(value) if is_list(value) else [value]  # type: ignore[call-overload]
        holds_hands = items and (form.size == 1 or not all(_is_part(item, form) for item in items))
        hands += items if holds_hands else [items]
    return hands


def _is_part(value: object, form: Form) -> bool:
    """Whether this is one card at most, and so no hand by itself."""
    if isinstance(value, str):
        return not names_a_file(value, form) and form.count(value) <= 1 and len(value.split()) <= 3
    return isinstance(value, Card | int)


def _typed(hands: Iterable[tuple[int, object]]) -> Iterator[tuple[int, str]]:
    for number, hand in hands:
        with at(f"hand {number}"):
            line = as_line(hand)
        yield number, line


def _deals(pages: Iterable[Page], form: Form, *, in_bulk: bool = True) -> Iterator[Batch]:
    pages = (page for page in pages if not (page.loose and is_blank(page.text)))
    head, lines = [], 0
    for page in pages:
        head.append(page)
        lines += sum(1 for _ in islice(_filled_lines(page), MANY))
        if lines >= MANY:
            break
    if lines >= MANY and in_bulk and form.deck and form.size:
        from banco.handfiles.bulk import scan

        yield from scan(chain(head, pages), form.deck, form)
    elif 1 < lines < MANY and _a_card_a_line(head, form):
        yield _one_deal(head, form)
    else:
        for page in chain(head, pages):
            yield from filter(None, (page.deal(index, line, form) for index, line in enumerate(page.lines())))


def _one_deal(pages: Sequence[Page], form: Form) -> Deal:
    """A hand written a card a line."""
    try:
        return form.deal("".join(page.text for page in pages))
    except InputError:
        cards: Hand = ()
        for page in pages:
            for index, line in _filled_lines(page):
                with at(page.place(index)):
                    form.check(cards := cards + form.parse(line))
        raise


def _filled_lines(page: Page) -> Iterator[tuple[int, str]]:
    return ((index, line) for index, line in enumerate(page.lines()) if not (page.loose and is_blank(line)))


def _a_card_a_line(pages: Sequence[Page], form: Form) -> bool:
    if form.size == 1 or form.players > 1 or pages[0].unit == "hand":
        return False
    for page in pages:
        for index, line in _filled_lines(page):
            if not form.count(line):
                page.deal(index, line, form)  # raises what is wrong with it
            if form.count(line) > 1:
                return False
    return True

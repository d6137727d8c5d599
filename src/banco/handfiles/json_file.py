"""A JSON list of cards or of hands, read an item at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count

from banco.errors import InputError, quote
from banco.handfiles.form import BAR, Form
from banco.handfiles.pages import LONGEST_LINE, Page, as_line, gather

_SHAPE = 'Write a list of cards, ["Ah", "Kd"], or a list of hands, [["Ah", "Kd"], ["7c", "7s"]].'
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


def json_pages(texts: Iterable[str], form: Form) -> Iterator[Page]:
    items = enumerate(_Stream(texts).items(), 1)
    if first := next(items, None):
        unit = "hand" if isinstance(first[1], list) else "item"
        yield from gather(_lines(chain([first], items), unit, form), unit)


def _lines(items: Iterable[tuple[int, object]], unit: str, form: Form) -> Iterator[tuple[int, str]]:
    for number, item in items:
        try:
            two_hands = form.players == 2 and isinstance(item, list) and len(item) == 2
            yield number, BAR.join(map(as_line, item)) if two_hands else as_line(item)  # type: ignore[call-overload]
        except InputError as error:
            raise InputError(error.cause, _SHAPE, f"{unit} {number}") from None


class _Stream:
    """A window on the text, always long enough to hold the next item."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = iter(texts)
        self.text, self.at, self.lines_before = "", 0, 0
        self.wait = 0  # items to read singly before `several` tries again

    def items(self) -> Iterator[object]:
        if not self.peek():
            return
        self.take("[")
        for number in count():
            if self.peek() == "]":
                break
            if number:
                self.take(",")
                if self.peek() == "]":
                    break
            yield from self.several() or [self.value()]
        self.take("]")
        if self.peek():
            raise self.fault("there is more after the end of the list", self.at)

    def peek(self) -> str:
        """The next sign that is not a space; nothing at the end."""
        while True:
            self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
            if len(self.text) - self.at > LONGEST_LINE or (more := next(self.texts, None)) is None:
                return self.text[self.at : self.at + 1]
            self.lines_before += self.text.count("\n", 0, self.at)
            self.text, self.at = self.text[self.at :] + more, 0

    def take(self, sign: str) -> None:
        """Pass over `sign`, which `peek` has just reached."""
        found = self.text[self.at : self.at + 1]
        if found != sign:
            cause = f"{quote(found)} stands where {quote(sign)} should" if found else "the list is cut off"
            raise self.fault(cause, self.at)
        self.at += 1

    def several(self) -> list[object]:
        """The items up to a likely end of one, in a single call. Nothing if that was no end, or one is faulty."""
        self.wait -= 1
        if self.wait < 0:
            last = "]," if self.text.startswith("[", self.at) else '",'
            end = self.text.rfind(last, self.at, self.at + LONGEST_LINE) + 1
            with suppress(ValueError, RecursionError):
                if items := list(json.loads(f"[{self.text[self.at : end]}]")):
                    self.at = end
                    return items
            self.wait = 1000
        return []

    def value(self) -> object:
        too_long = "an item is past the limit of 64 KiB"
        try:
            value, end = _DECODER.raw_decode(self.text, self.at)
        except json.JSONDecodeError as error:
            if (len(self.text) if "Unterminated" in error.msg else error.pos) - self.at > LONGEST_LINE:
                raise self.fault(too_long, self.at) from None
            there = self.text[error.pos : error.pos + 20].partition("\n")[0]
            cause = f"this is not JSON, at {quote(there)}" if there else "the list is cut off"
            raise self.fault(cause, error.pos) from None
        except (RecursionError, ValueError):
            raise self.fault("this is neither a card nor a hand", self.at) from None
        if end - self.at > LONGEST_LINE:
            raise self.fault(too_long, self.at)
        self.at = end
        return value

    def fault(self, cause: str, at: int) -> InputError:
        line = self.lines_before + self.text.count("\n", 0, at) + 1
        return InputError(cause, _SHAPE, f"line {line}")

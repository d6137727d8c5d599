"""A result laid out as blocks, ready for a terminal, a CSV file or a page. All text in them is plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import singledispatch
from importlib import import_module
from typing import Literal

from banco.results.base import Result

Tone = Literal["plain", "strong", "muted", "green", "red", "yellow", "blue", "magenta"]


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    value: int | float | None = None  # the unrounded number, for CSV; a cell with one is set flush right
    tone: Tone = "plain"


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    """A paragraph."""

    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Facts:
    """Labelled figures, one a line."""

    items: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell | str]]  # may be a stream, read once
    title: str = ""
    # A document's first table that CSV may use is its main table.
    use: Literal["all", "people", "csv"] = "all"
    widths: Sequence[int] = ()  # where given, each row is printed as soon as it comes


@dataclass(frozen=True)
class Drawing:
    """Lines to be shown as they are, in a fixed-width font."""

    lines: Sequence[str]


Block = Heading | Note | Facts | Table | Drawing


@singledispatch
def layout(result: Result) -> Iterable[Block]:
    """Each module of `present.layouts` registers the results of the module of `results` that has its name."""
    raise NotImplementedError(type(result))


def document(result: Result) -> Iterable[Block]:
    import_module(type(result).__module__.replace(".results.", ".present.layouts."))
    return layout(result)

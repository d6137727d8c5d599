"""All that a page may ask of a worker. No field is a path: games and hand files travel as their content."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from banco.rules.sources import LARGEST_FILE

Text = Annotated[str, Meta(max_length=LARGEST_FILE)]
Line = Annotated[str, Meta(max_length=10_000)]
# The filled fields of a form, by the names of the function's arguments.
Fields = dict[str, Line | bool]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """A game file. Its name is only ever shown."""

    name: Annotated[str, Meta(min_length=1, max_length=255)]
    text: Text


class Upload(Struct, forbid_unknown_fields=True):
    name: Line
    content: bytes


class Job(Struct, tag_field="job", tag=str.lower, forbid_unknown_fields=True):
    rules: Rules


class Design(Job):
    changes: list[Line] = []  # as --set takes them


class Ask(Job):
    question: str
    fields: Fields


class Play(Job):
    """The whole history of a match, so that any worker can go on with it."""

    fields: Fields
    dealt: Annotated[int, Meta(ge=0)] | None  # the rounds begun so far; None plays to the end
    moves: list[Line]  # that the person has made


class Judge(Job):
    hands: Annotated[list[Upload | Line], Meta(min_length=1, max_length=2)]  # files, or typed cards
    fields: Fields


class Keep(Job):
    document: Literal["report", "workbook", "card"]
    fields: Fields


Request = Design | Ask | Play | Judge | Keep


def bare_name(name: str) -> str:
    """A file's name without any folder."""
    return re.split(r"[/\\]", name)[-1] or "file"

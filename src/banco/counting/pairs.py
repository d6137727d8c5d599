"""Lists such as "A=-1 2-6=1", in which tags and ramps are written."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from banco import amounts
from banco.amounts import Number
from banco.errors import InputError, at, quote

Pairs = str | Mapping[Any, Number]

LONGEST = 20_000  # characters
_PAIR = re.compile(r"[\s,;]*([^=,;]+)=\s*([^\s=,;]+)[\s,;]*")


def read_pairs(given: Pairs, example: str) -> list[tuple[str, Fraction]]:
    """Each name with its number, from a text or a mapping."""
    written = [(str(name), value) for name, value in given.items()] if isinstance(given, Mapping) else None
    pairs = []
    for name, value in _split(str(given), example) if written is None else written:
        with at(quote(name.strip())):
            pairs.append((name.strip(), amounts.amount(value, "1, -2 or 0.5")))
    if not pairs:
        raise InputError("the list is empty", f"Write it like {example}.")
    return pairs


def _split(text: str, example: str) -> list[tuple[str, Number]]:
    if len(text) > LONGEST:
        raise InputError(f"the list is past the limit of {LONGEST:,} characters", f"Write it like {example}.")
    pairs: list[tuple[str, Number]] = []
    rest = text.strip()
    while rest:
        if not (found := _PAIR.match(rest)):
            raise InputError(f"{quote(rest)} is not a name, = and a number", f"Write it like {example}.")
        pairs.append((found[1], found[2]))
        rest = rest[found.end() :]
    return pairs

"""Changes to a game file's keys, as --set gives them."""

from collections.abc import Iterable, Mapping, MutableMapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from banco.amounts import written
from banco.errors import InputError, quote, suggest
from banco.rules.rows import LAST_ROW
from banco.rules.toml import parse_value

Changes = Mapping[str, object] | Iterable[str]

PAYS = "pays."
_ALWAYS_TEXT = ("name", "about", "play.currency")


def read_changes(changes: Changes) -> tuple[tuple[str, object], ...]:
    if isinstance(changes, Mapping):
        return tuple((str(key), _as_toml(value)) for key, value in changes.items())
    return tuple(map(_read_change, [changes] if isinstance(changes, str) else changes))


def split_change(change: str) -> tuple[str, str]:
    # A row's name may hold an equals sign; its pay cannot.
    key, equals, text = change.rpartition("=") if change.startswith(PAYS) else change.partition("=")
    if not equals or not key.strip():
        raise InputError(f"{quote(change)} is not KEY=VALUE", "Write it like deck.copies=8 or 'pays.full house=8'.")
    return key.strip(), text.strip()


def _read_change(change: str) -> tuple[str, object]:
    key, text = split_change(str(change))
    value = parse_value(text)
    return key, text if key in _ALWAYS_TEXT and not isinstance(value, str) else value


def _as_toml(value: object) -> object:
    if isinstance(value, Fraction):
        return parse_value(written(value))
    if isinstance(value, Mapping):
        return {str(key): _as_toml(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_toml(item) for item in value]
    if hasattr(value, "tolist"):  # from NumPy
        return _as_toml(value.tolist())
    return Decimal(repr(value)) if isinstance(value, float) else value


def apply_change(table: MutableMapping[str, Any], key: str, value: object) -> None:
    """Works alike on plain tables and on tomlkit's, which keep their comments."""
    if key.startswith(PAYS):
        _change_pay(table, key.removeprefix(PAYS), value)
        return
    *path, last = key.split(".")
    for step in path:
        if step not in table:
            table[step] = {}
        table = table[step]
        if not isinstance(table, MutableMapping):
            remedy = "Set it as a whole. To change a row's pay, write 'pays.NAME=VALUE'."
            raise InputError(f"{quote(step)} has no keys of its own", remedy, key)
    table[last] = value


def _change_pay(table: MutableMapping[str, Any], name: str, value: object) -> None:
    hands = table.get("hands")
    if not isinstance(hands, list) or not hands or not all(isinstance(row, Mapping) for row in hands):
        raise InputError("this game has no rows to pay", "In blackjack, set rules.natural_pays.", PAYS + name)
    names = [str(row.get("name")) for row in hands]
    alike = [known for known in names if known.casefold() == name.strip("\"'").casefold()]
    if name not in names and alike:
        name = alike[0]
    if name in names:
        for row, known in zip(hands, names, strict=True):
            if known == name:
                row["pays"] = value
    elif name == LAST_ROW and hands[-1].keys() - {"name", "pays"}:
        hands.append({"name": name, "pays": value})
    else:
        raise InputError(f"there is no row {quote(name)}", suggest(name, names), PAYS + name)

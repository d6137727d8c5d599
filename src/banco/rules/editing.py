"""A game's file with its changes written in, and its comments kept."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from banco.rules.changes import apply_edit
from banco.rules.game import Game


def game_text(game: Game) -> str:
    if not game.source.changes:
        return game.source.text
    import tomlkit

    # tomlkit would join a new key to a last line that has no end.
    document = tomlkit.parse(game.source.text.removesuffix("\n") + "\n")
    for path, value in game.source.edits:
        apply_edit(document, path, _item(value))
    return tomlkit.dumps(document)


def _item(value: object) -> Any:
    import tomlkit

    if isinstance(value, Decimal):  # digit for digit, which a float might not keep
        return tomlkit.value(format(value, "f") if value.is_finite() else "inf")
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _item(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array.multiline(any(isinstance(item, Mapping) and "name" in item for item in value))
    return value

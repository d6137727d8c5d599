"""A game's house rules and its meter as controls, so that one can be changed without knowing its key."""

from collections.abc import Iterator

from msgspec import NODEFAULT, inspect, structs

from banco.amounts import written
from banco.kinds.base import Kind
from banco.rules import toml
from banco.rules.schema import DeckKeys
from banco.workbench.jobs.views import View


def switches(kind: Kind) -> Iterator[View]:
    """Each has the key that --set takes, its present value, and its choices where there are only a few."""
    if kind.game.meter is not None:
        yield {"key": "meter", "label": "meter", "value": written(kind.game.meter), "choices": []}
    if not kind.key_tables:
        return
    table = toml.parse(kind.game.source.text)
    copies = table.get("deck", {}).get("copies", DeckKeys().copies)
    yield {"key": "deck.copies", "label": "decks", "value": str(copies), "choices": []}
    for prefix, schema in kind.key_tables.items():
        for field in structs.fields(schema):
            value = table.get(prefix.removesuffix("."), {}).get(field.encode_name, field.default)
            if field.default_factory is not NODEFAULT or isinstance(value, list | dict):
                continue
            yield {
                "key": prefix + field.encode_name,
                "label": field.encode_name.replace("_", " "),
                "value": _typed(value),
                "choices": list(map(_typed, _choices(inspect.type_info(field.type)))),
            }


def _choices(type_info: inspect.Type) -> tuple[object, ...]:
    match type_info:
        case inspect.Metadata(inner):
            return _choices(inner)
        case inspect.BoolType():
            return True, False
        case inspect.LiteralType(values):
            return values
    return ()


def _typed(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

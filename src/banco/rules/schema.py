"""The keys of a game file, and the type of each. Every type carries the remedy for a wrong value."""

from functools import cache
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from banco.cards.card import Notation
from banco.errors import InputError, quote, suggest
from banco.rules.game import KindName, Ties

FORMAT = 1
MOST_CARDS = 13

Table = Annotated[dict[str, Any], Meta(description="a table of keys")]
Text = Annotated[str, Meta(max_length=1000, description="text in quotes, of at most 1,000 characters")]
Flag = Annotated[bool, Meta(description="true or false")]
Size = Annotated[int, Meta(ge=1, le=MOST_CARDS, description=f"a whole number from 1 to the limit of {MOST_CARDS}")]
Count = Annotated[int, Meta(ge=0, description="a whole number, 0 or more")]
Ranks = Annotated[
    str | int | list[str | int], Meta(description='ranks and spans such as "2-9 J-A", or a list of names')
]
Suits = Annotated[str | list[str], Meta(description='a list of suits such as ["h", "d"]')]
Cards = Annotated[str | list[str], Meta(description='cards such as "Ah Kd"')]
Amount = Any  # read by banco.amounts


class GameKeys(Struct):
    format: Annotated[int, Meta(ge=1, description=f"{FORMAT}")] = FORMAT
    name: Text = ""
    about: Text = ""
    kind: KindName = "paytable"
    cards: Size = 0
    hands: Annotated[list[Table], Meta(description='a list of rows such as { name = "pair", groups = [2] }')] = []
    payouts: Literal["to-one", "for-one"] = "to-one"
    ties: Ties = "push"
    tiebreak: Literal["none", "ranks"] = "none"
    deck: Table = {}
    rules: Table = {}
    play: Table = {}


class DeckKeys(Struct):
    ranks: Ranks = "2-A"
    suits: Suits = "c d h s"
    copies: Annotated[int, Meta(ge=1, description="a whole number, 1 or more")] = 1
    jokers: Count = 0
    wild: Ranks = ""
    add: Cards = ""
    remove: Cards = ""
    ace_low: Flag = True


class GroupKeys(Struct):
    size: Size
    ranks: Ranks | None = None


class RowKeys(Struct):
    name: Annotated[str | int, Meta(description="text in quotes")]
    pays: Amount = None
    groups: Annotated[list[Size | Table], Meta(min_length=1, description="a list of sizes such as [3, 2]")] | None = (
        None
    )
    run: Size | None = None
    cards: Cards | None = None
    size: Size | None = None
    ranks: Ranks | None = None
    suits: Suits | None = None
    same: Literal["suit", "colour", "color"] | None = None
    total: (
        Annotated[int | tuple[int, int], Meta(description="a total such as 20, or a range such as [17, 21]")] | None
    ) = None
    wilds: Count | None = None
    exact: Flag = False


class RulesKeys(Struct):
    bank_stands: Literal[17, "match"] = 17
    hit_soft_17: Flag = False
    natural_pays: Amount = "3:2"
    peek: Flag = True
    double: Literal["any", "9-11", "10-11", "none"] = "any"
    double_after_split: Flag = True
    split_hands: Annotated[int, Meta(ge=1, le=4, description="a whole number from 1 (no splitting) to 4")] = 4
    resplit_aces: Flag = False
    hit_split_aces: Flag = False
    surrender: Literal["none", "late", "early"] = "none"
    penetration: Amount = 0


class PlayKeys(Struct):
    player: Amount = None
    bank: Amount = None
    rounds: Amount = None
    seed: Annotated[int, Meta(ge=0, description="a whole number, 0 or more")] | None = None
    currency: Text = ""
    notation: Notation = "letters"


Keys = TypeVar("Keys", bound=Struct)
_TABLES: dict[str, type[Struct]] = {"": GameKeys, "deck.": DeckKeys, "rules.": RulesKeys, "play.": PlayKeys}


def read_keys(table: dict[str, Any], schema: type[Keys], prefix: str = "") -> Keys:
    """`table` as `schema`. Keys are checked one by one, so that an error names its own."""
    fields = _fields(schema)
    for key, value in table.items():
        if key not in fields:
            raise InputError(f"unknown key {quote(prefix + key)}", _where_it_belongs(key, prefix, list(fields)))
        try:
            msgspec.convert(value, fields[key].type)
        except (msgspec.ValidationError, UnicodeError):
            shown = str(value).lower() if isinstance(value, bool) else quote(value) if isinstance(value, str) else value
            cause = f"{shown!s:.80} is not a value that this key takes"
            raise InputError(
                cause, f"Write {_wanted(msgspec.inspect.type_info(fields[key].type))}.", prefix + key
            ) from None
    for field in fields.values():
        if field.required and field.name not in table:
            raise InputError(f"the key {quote(field.name)} is missing", f"Add {field.name} = … to it.")
    return msgspec.convert(table, schema)


@cache
def _fields(schema: type[Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(schema)}


def _where_it_belongs(key: str, prefix: str, known: list[str]) -> str:
    if prefix and key in GameKeys.__struct_fields__:
        return f"{quote(key)} is a top-level key: write it above the first [table] line."
    for home, schema in _TABLES.items():
        if home and key in schema.__struct_fields__:
            return f"Did you mean {quote(home + key)}?"
    return suggest(prefix + key, [prefix + name for name in known])


def _wanted(kind: msgspec.inspect.Type) -> str:
    match kind:
        case msgspec.inspect.Metadata(extra_json_schema={"description": description}):
            return str(description)
        case msgspec.inspect.LiteralType(values):
            return "one of " + ", ".join(f'"{value}"' if isinstance(value, str) else str(value) for value in values)
        case msgspec.inspect.UnionType(kinds):
            return " or ".join(filter(None, map(_wanted, kinds)))
    return ""

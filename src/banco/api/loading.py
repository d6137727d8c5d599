"""Loading a game: its text, the changes to it, what all games share, and then its kind's own rules."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from msgspec import Struct

from banco.amounts import Number
from banco.errors import InputError, at, quote, suggest
from banco.files import FilePath
from banco.kinds import KINDS, USUAL_KIND, kind_named, kind_of
from banco.kinds.base import Kind
from banco.rules import toml
from banco.rules.building import check_format, shared_part
from banco.rules.changes import PAYS, Changes, apply_edit, plain_edit, read_changes
from banco.rules.game import Edit, Game, Source
from banco.rules.schema import DeckKeys, PlayKeys, read_keys
from banco.rules.sources import read_source
from banco.rules.terms import read_bet

GameLike = Game | FilePath


def load_game(game: GameLike, changes: Changes = ()) -> Game:
    """A game from a built-in name, the path of a game file, or a loaded game.

    `changes` override its keys, as --set does: `{"deck.copies": 8}`, or `["deck.copies=8"]`.
    """
    with at("--set"):
        asked = read_changes(changes)
    if not isinstance(game, Game):
        return from_source(replace(read_source(game), changes=asked))
    if not asked:
        return game
    loaded = from_source(replace(game.source, changes=game.source.changes + asked))
    if not any(key in ("play", "play.notation") for key, _ in asked):
        loaded = replace(loaded, play=replace(loaded.play, notation=game.play.notation))  # it may be --notation's
    return with_wager(loaded, game.wager or None)


def with_wager(game: GameLike, wager: str | None) -> Game:
    """The game, or one of its side wagers as if that were the whole game."""
    game = load_game(game)
    if wager is None or wager == game.wager:
        return game
    with at("wager"):
        return kind_of(game).side_wager(str(wager))


def with_bet(game: GameLike, bet: Number | None) -> Game:
    """The game, where a stake of 1 is worth `bet`."""
    return load_game(game, {} if bet is None else {"play.bet": read_bet(bet)})


def from_source(source: Source) -> Game:
    with at(source.origin):
        table = toml.parse(source.text)
        edits = tuple(_make_changes(table, source))
        check_format(table)
        name, kind = _kind(table)
        _check_keys(table, name, kind)
        own = {key: value for key, value in table.items() if key in kind.keys.__struct_fields__}
        keys = read_keys(own, kind.keys)
        return kind.read(keys, shared_part(keys, name, replace(source, edits=edits)))


def _make_changes(table: dict[str, Any], source: Source) -> Iterator[Edit]:
    for key, value in source.changes:
        if key.startswith(PAYS):
            with at(key):
                edits = _kind(table)[1].pay_edits(table, key.removeprefix(PAYS), value)
        else:
            edits = [plain_edit(key, value)]
        for path, new in edits:
            apply_edit(table, path, deepcopy(new))
            yield path, new


def _kind(table: dict[str, Any]) -> tuple[str, type[Kind]]:
    name = table.get("kind", USUAL_KIND)
    if not isinstance(name, str) or name not in KINDS:
        remedy = "Write one of " + ", ".join(f'"{known}"' for known in KINDS) + "."
        raise InputError(f"{quote(name)} is not a value that this key takes", remedy, "kind")
    return name, kind_named(name)


def _check_keys(table: dict[str, Any], name: str, kind: type[Kind]) -> None:
    """Refuse a key that is not this kind's, and say where it belongs."""
    homes = _homes(kind)
    for prefix, known in homes.items():
        part = table.get(prefix.removesuffix(".")) if prefix else table
        for key in part if isinstance(part, dict) else ():
            if key not in known:
                _refuse_key(key, prefix, part[key], name, homes)  # type: ignore[index]


def _homes(kind: type[Kind]) -> dict[str, tuple[str, ...]]:
    """The keys of each table of a file, under the prefix that they have in --set."""
    schemas: dict[str, type[Struct]] = {"": kind.keys, "deck.": DeckKeys, "play.": PlayKeys, **kind.key_tables}
    return {prefix: schema.__struct_encode_fields__ for prefix, schema in schemas.items()}


def _refuse_key(key: str, prefix: str, value: object, name: str, homes: dict[str, tuple[str, ...]]) -> None:
    unknown = f"unknown key {quote(prefix + key)}"
    if prefix and key in homes[""]:
        raise InputError(unknown, f"{quote(key)} is a top-level key: write it above the first [table] line.")
    owners = [] if prefix else [other for other in KINDS if key in kind_named(other).keys.__struct_fields__]
    if owners:
        if value == getattr(kind_named(owners[0]).keys(), key):
            return  # such as an empty table, which says nothing
        kinds = " or ".join(f'"{owner}"' for owner in owners)
        raise InputError(f"a {name} game has no use for this key", f"Take it out, or set kind = {kinds}.", key)
    elsewhere = (f"Did you mean {quote(home + key)}?" for home, keys in homes.items() if key in keys)
    raise InputError(unknown, next(elsewhere, None) or suggest(key, homes[prefix], prefix))

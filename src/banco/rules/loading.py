"""Finding a game by its name or path, and loading it."""

import os
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from banco.cards.encoding import decode
from banco.errors import InputError, at, quote, suggest
from banco.files import FilePath
from banco.rules import toml
from banco.rules.building import build_game
from banco.rules.changes import Changes, apply_change, read_changes
from banco.rules.game import Game, Source

GameLike = Game | FilePath

BUILT_IN = Path(__file__).with_name("games")
LARGEST_FILE = 2**20


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def load_game(game: GameLike, changes: Changes = ()) -> Game:
    """A game from a built-in name, the path of a game file, or a loaded game.

    `changes` override its keys, as --set does: `{"deck.copies": 8}`, or `["deck.copies=8"]`.
    """
    with at("--set"):
        asked = read_changes(changes)
    if isinstance(game, Game) and not asked:
        return game
    source = game.source if isinstance(game, Game) else _read(game)
    source = replace(source, changes=source.changes + asked)
    with at(source.origin):
        table = toml.parse(source.text)
        for key, value in source.changes:
            apply_change(table, key, deepcopy(value))
        loaded = build_game(table, source)
    if isinstance(game, Game) and not any(key.startswith("play") for key, _ in asked):
        return replace(loaded, play=game.play)  # it may carry --notation
    return loaded


def _read(game: FilePath) -> Source:
    if not isinstance(game, str | os.PathLike):
        raise InputError(f"{quote(game)} is not a game", "Give a built-in name, a path or a loaded game.")
    origin, names = os.fspath(game), built_in_names()
    built_in = isinstance(game, str) and (game in names or (game.lower() in names and not os.path.exists(game)))
    try:
        with open(BUILT_IN / f"{origin.lower()}.toml" if built_in else origin, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except (FileNotFoundError, ValueError):
        nearby = [path.name for path in Path().glob("*.toml")]
        raise InputError(
            f"there is no built-in game or file {quote(origin, 200)}", suggest(origin, names + nearby)
        ) from None
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", "Give the path of a game file.", origin) from None
    if len(data) > LARGEST_FILE:
        raise InputError("it is past the limit of 1 MiB for a game file", "Check that this is the right file.", origin)
    with at(origin):
        return Source(origin, decode(data))

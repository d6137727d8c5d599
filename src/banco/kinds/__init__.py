"""The kinds of game. This is the one place that dispatches on `kind`."""

from importlib import import_module

from banco.kinds.base import Kind
from banco.rules.game import Game


def kind_of(game: Game) -> Kind:
    """The class named after the game's kind, from the module of that name."""
    kind: type[Kind] = getattr(import_module(f"banco.kinds.{game.kind}"), game.kind.capitalize())
    return kind(game)

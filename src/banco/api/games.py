"""The built-in games, and a game's file."""

from banco.api.loading import GameLike, load_game
from banco.results.games import GameFile, Games, Listing
from banco.rules.editing import game_text
from banco.rules.sources import built_in_names


def games() -> Games:
    """The built-in games, by the names that every other function takes."""
    loaded = {name: load_game(name) for name in built_in_names()}
    return Games(tuple(Listing(name, game.kind, game.about) for name, game in loaded.items()))


def show(game: GameLike) -> GameFile:
    """A game's file, with any changes written in, to start a game of one's own from."""
    game = load_game(game)
    return GameFile(game, game_text(game))

"""The built-in games, and a game's file."""

from banco.api.loading import GameLike, load_game
from banco.kinds import USUAL_KIND
from banco.results.games import GameFile, Games, Listing
from banco.rules import toml
from banco.rules.editing import game_text
from banco.rules.sources import built_in_names, read_source


def games() -> Games:
    """The built-in games, by the names that every other function takes."""
    return Games(tuple(map(_listing, built_in_names())))


def _listing(name: str) -> Listing:
    """From the file alone, since to load every game would import every kind."""
    keys = toml.parse(read_source(name).text)
    return Listing(name, keys.get("kind", USUAL_KIND), keys["about"])


def show(game: GameLike) -> GameFile:
    """A game's file, with any changes written in, to start a game of one's own from."""
    game = load_game(game)
    return GameFile(game, game_text(game))

"""A strategy that a person can learn."""

from banco.api.known import known_cards
from banco.api.loading import GameLike, load_game
from banco.cards.parsing import CardsLike
from banco.kinds import kind_of
from banco.results.strategy import Strategy


def strategy(game: GameLike, *, seen: CardsLike | None = None) -> Strategy:
    """A chart or a ranked list, with the exact value of following it. `seen` are out of the deck."""
    game = load_game(game)
    (gone,) = known_cards(game, seen=seen)
    return kind_of(game).strategy(gone)

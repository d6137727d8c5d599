"""A strategy that a person can learn."""

from banco.kinds import kind_of
from banco.results.strategy import Strategy
from banco.rules.loading import GameLike, load_game


def strategy(game: GameLike) -> Strategy:
    """Blackjack's chart or a draw game's ranked list, with the exact value of following it."""
    return kind_of(load_game(game)).strategy()

"""The terms of a match, from a game and a caller's arguments."""

from dataclasses import replace

from banco.amounts import Number, written
from banco.errors import InputError
from banco.rules.game import Game
from banco.rules.terms import Terms


def match_terms(game: Game, player: Number | None, bank: Number | None, rounds: Number | None) -> Terms:
    """What is not given comes from the game's `[play]`."""
    terms = replace(game.play.terms, stake=game.outline.stake).given(player, bank, rounds)
    if terms.player < terms.stake:
        cause = f"{written(terms.player)} does not cover one stake"
        raise InputError(cause, f"Give the player at least {written(terms.stake)}.", "player")
    return terms

"""The terms of a match, from a game and a caller's arguments."""

from dataclasses import replace

from banco.amounts import Number, written
from banco.errors import InputError
from banco.rules.game import Game
from banco.rules.terms import Terms


def match_terms(game: Game, player: Number | None, bank: Number | None, rounds: Number | None) -> Terms:
    """In stakes. The capitals given are money, and what is not given comes from the game's `[play]`."""
    bet = game.play.bet
    terms = replace(game.play.terms, stake=game.outline.stake).priced(bet).given(player, bank, rounds)
    if terms.player < terms.stake:
        needed = "one stake" if terms.stake == 1 else f"one bet: a round starts with {written(terms.stake)} at stake"
        remedy = f"Give the player at least {written(terms.stake)}{'' if bet == 1 else ', or lower the bet'}."
        raise InputError(f"{written(terms.player)} does not cover {needed}", remedy, "player")
    return terms.priced(1 / bet)

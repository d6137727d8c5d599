"""Where the cut card lies."""

import math
from fractions import Fraction

from banco import amounts
from banco.amounts import Number
from banco.counting.countable import ShoePlayer
from banco.errors import InputError, quote
from banco.rules.game import Game

USUAL_PENETRATION = Fraction(3, 4)
_REMEDY = "Give a share of the shoe such as 75%, or a number of cards."


def read_cut(given: Number, game: Game) -> int:
    """In cards, from "75%", 0.75 or 234."""
    size = game.deck.size
    percent = str(given).strip().endswith("%")
    number = amounts.share(given) if percent else amounts.amount(given, "75% or 234")
    is_share = percent or number < 1
    if number <= 0 or (not is_share and number.denominator != 1):
        raise InputError(f"{quote(given)} is not a place in the shoe", _REMEDY)
    cut = math.ceil(number * size) if is_share else int(number)
    if cut > size:
        raise InputError(f"{quote(given)} is past the end of the shoe, which has {size:,} cards", _REMEDY)
    return cut


def place_cut(given: int | None, game: Game, player: ShoePlayer) -> tuple[int, tuple[str, ...]]:
    """The cut, and notes on it. A round may run out of cards only where the game has a rule for that.

    So a cut that is too deep is refused if it was given, and moved if it is the usual one.
    """
    size, longest = game.deck.size, player.longest
    cut = given or math.ceil((game.outline.penetration or USUAL_PENETRATION) * size)
    deepest = size // longest * longest if player.fixed else size - longest + 1
    if cut <= deepest or player.reshuffles:
        return cut, ()
    cause = (
        f"with a cut at {cut:,} of {size:,} cards a round can run out, since it takes up to {longest}, "
        "and this game has no rule for that"
    )
    if given:
        raise InputError(cause, f"Give --cut {deepest} or less.")
    return deepest, (f"The cut is at {deepest:,} cards: {cause}.",)

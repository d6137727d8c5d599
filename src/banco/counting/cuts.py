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


def read_cut(given: Number | None, game: Game) -> int:
    """In cards, from "75%", 0.75 or 234."""
    size = game.deck.size
    if given is None:
        return math.ceil((game.outline.penetration or USUAL_PENETRATION) * size)
    percent = str(given).strip().endswith("%")
    number = amounts.share(given) if percent else amounts.amount(given, "75% or 234")
    is_share = percent or number < 1
    if number <= 0 or (not is_share and number.denominator != 1):
        raise InputError(f"{quote(given)} is not a place in the shoe", _REMEDY)
    cut = math.ceil(number * size) if is_share else int(number)
    if cut > size:
        raise InputError(f"{quote(given)} is past the end of the shoe, which has {size:,} cards", _REMEDY)
    return cut


def check_cut(cut: int, size: int, player: ShoePlayer) -> None:
    """Refuse a cut that lets a round run out of cards, unless the game has a rule for that."""
    longest = player.longest
    deepest = size // longest * longest if player.fixed else size - longest + 1
    if cut > deepest and not player.reshuffles:
        cause = (
            f"with a cut at {cut:,} of {size:,} cards a round can run out, since it takes up to {longest}, "
            "and this game has no rule for that"
        )
        raise InputError(cause, f"Give --cut {deepest} or less.")

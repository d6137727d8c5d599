"""The words of blackjack: its moves, and what a round can net."""

from fractions import Fraction
from typing import Literal

from banco.amounts import written
from banco.rules.game import Game

Move = Literal["stand", "hit", "double", "split", "surrender"]
# Of two moves that are worth the same, the earlier is made.
MOVES: tuple[Move, ...] = ("stand", "hit", "double", "split", "surrender")


def possible_nets(game: Game) -> tuple[Fraction, ...]:
    """What the rules let a round net, largest first."""
    rules = game.rules
    doubled = 1 if rules.double == "none" else 2
    most = max(doubled, rules.split_hands * (doubled if rules.double_after_split else 1))
    nets = {Fraction(net) for net in range(-most, most + 1) if net or game.ties == "push" or rules.split_hands > 1}
    if rules.natural_pays is not None:
        nets.add(rules.natural_pays)
    if rules.surrender != "none":
        nets.add(Fraction(-1, 2))
    return tuple(sorted(nets, reverse=True))


def outcome_name(net: Fraction) -> str:
    return f"{'win' if net > 0 else 'lose'} {written(abs(net))}" if net else "push"

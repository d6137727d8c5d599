"""One round, with real cards."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from banco.kinds.table.position import Position
from banco.kinds.table.rules import Move, TableRules

# Picks one of the moves, from what the player knows.
Player = Callable[[Position, Sequence[Move]], Move]


def play_out(rules: TableRules, faces: Iterable[int], player: Player, capital: Fraction | None = None) -> Position:
    """The end of a round that is dealt from these cards, in order."""
    position, cards = Position.opening(rules), iter(faces)
    while not position.over:
        if position.due:
            position = position.take(next(cards))
        else:
            position = position.make(player(position.known(), _covered(position, capital)))
    return position


def net(end: Position) -> Fraction:
    return sum((end.rules.placed(wager) * end.result(wager) for wager in end.rules.reported), Fraction(0))


def _covered(position: Position, capital: Fraction | None) -> list[Move]:
    """The moves that the player can pay for, or else the cheapest."""
    costs = {move: sum(move.placed_on(position.bets).values()) for move in position.offered}
    covered = [move for move, cost in costs.items() if capital is None or position.rules.alone or cost <= capital]
    return covered or [min(costs, key=costs.__getitem__)]

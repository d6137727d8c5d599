"""One round, with real cards."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from banco.kinds.table.position import Position
from banco.kinds.table.rules import Move, TableRules
from banco.kinds.table.scores import score
from banco.playing.shuffles import Pile
from banco.results.match import Round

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


def play_round(rules: TableRules, pile: Pile, player: Player, capital: Fraction) -> Round:
    pile.shuffle()
    end, cards = play_out(rules, pile.faces, player, capital), rules.deck.cards
    nets = {wager.name: rules.placed(wager) * end.result(wager) for wager in rules.reported}
    lines = (end.settle(wager) for wager in rules.reported if rules.placed(wager))
    return Round(
        cards=tuple(cards[face] for face in end.shown),
        hand=next((line for line, amount in lines if amount), ""),
        net=sum(nets.values(), Fraction(0)),
        moves=end.moves if rules.moves else None,
        piles={name: tuple(cards[face] for face in faces) for name, faces in end.piles.items()},
        wagers=nets,
        score=score(end),
    )


def _covered(position: Position, capital: Fraction | None) -> list[Move]:
    """The moves that the player can pay for, or else the cheapest."""
    costs = {move: sum(move.placed_on(position.bets).values()) for move in position.offered}
    covered = [move for move, cost in costs.items() if capital is None or position.rules.alone or cost <= capital]
    return covered or [min(costs, key=costs.__getitem__)]

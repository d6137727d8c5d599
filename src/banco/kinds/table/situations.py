"""From the cards and moves that a user gives to a position."""

from collections.abc import Callable, Sequence

from banco.errors import InputError, quote, suggest
from banco.kinds.table.position import Position
from banco.kinds.table.rules import Move, TableRules
from banco.present.figures import plural

_ORDER = "Give the face-up cards in the order dealt, and each move made so far with --after."


def at_decision(rules: TableRules, faces: Sequence[int], after: Sequence[str]) -> Position:
    """The decision that these face-up cards and these moves lead to."""
    position, cards, moves = Position.opening(rules).unseen(), list(faces), list(after)
    while (position.due and cards) or (position.deciding and moves):
        position = position.take(cards.pop(0)) if position.due else position.make(_move(position, moves.pop(0)))
        position = position.unseen()
    if position.deciding and cards:
        offered = ", ".join(move.name for move in position.offered)
        cause = f"after {plural(len(position.shown), 'card')} the player has a move to make, and more cards are given"
        raise InputError(cause, f"Say which was made with --after: {offered}.", "hand")
    if position.deciding:
        return position
    if position.folded or position.step > rules.last_choice:
        made = f" and {', '.join(position.moves)}" if position.moves else ""
        raise InputError(f"after these cards{made}, the player has no move to make", _ORDER, "hand")
    cause = f"the pile {quote(position.to)} takes {plural(position.due, 'more card')} before the next move"
    raise InputError(cause, _ORDER, "hand")


def after_holding(rules: TableRules, faces: Sequence[int], best: Callable[[Position], str]) -> Position:
    """The position once these are the first face-up cards. `best` makes any moves that come between them."""
    position = Position.opening(rules).unseen()
    for given, face in enumerate(faces):
        while position.deciding:
            position = position.make(position.move_named(best(position))).unseen()
        if not position.due:
            why = "no more are dealt" if position.over else "hidden cards decide whether another is dealt"
            raise InputError(f"after {plural(given, 'face-up card')}, {why}", f"Give at most {given}.", "holding")
        position = position.take(face).unseen()
    return position


def _move(position: Position, name: str) -> Move:
    for move in position.offered:
        if move.name.casefold() == name.strip().casefold():
            return move
    offered = [move.name for move in position.offered]
    cause = f"{quote(name)} is not offered after {plural(len(position.shown), 'card')}"
    raise InputError(cause, suggest(name, offered), "after")

"""Where the table kind asks for this solver and its dealer. Each gives None for a game that it does not suit."""

from collections.abc import Callable

from banco.cards.deck import Deck
from banco.kinds.table.poker import answers
from banco.kinds.table.poker.dealer import PokerDealer, PokerShoePlayer
from banco.kinds.table.poker.limits import Unsuited
from banco.kinds.table.poker.looks import lots_left
from banco.kinds.table.poker.solution import PokerSolution
from banco.kinds.table.position import Position
from banco.kinds.table.rules import TableRules
from banco.kinds.table.solution import TableSolution


def solve(start: Position, deck: Deck, seconds: float) -> PokerSolution | None:
    """The long work is left until it is needed. `deck` still has the cards that `start` shows."""
    try:
        lots_left(start)
        if found := answers.load(start, deck):
            return PokerSolution(start, deck, found=found)
        opening = Position.opening(start.rules).unseen()
        if start.shown and (found := answers.load(opening, deck)):
            return PokerSolution(start, deck, whole=PokerSolution(opening, deck, found=found))
        return PokerSolution.within(seconds, start, deck)
    except Unsuited:
        return None


def dealer(rules: TableRules, solution: Callable[[], TableSolution]) -> PokerDealer | None:
    """`solution` gives best play from the opening, and is asked only if the game has moves."""
    try:
        return PokerDealer(rules, solution)
    except Unsuited:
        return None


def player(rules: TableRules, solution: Callable[[], TableSolution]) -> PokerShoePlayer | None:
    """The same rounds as `dealer` plays, from shoes that are already shuffled."""
    found = dealer(rules, solution)
    return PokerShoePlayer(found) if found else None

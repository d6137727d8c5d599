"""A game cut down to some of its wagers, which is often far smaller to solve."""

from collections.abc import Collection
from dataclasses import replace

from banco.kinds.table.fixing import with_fixed_deals
from banco.kinds.table.language.terms import bets_read, piles_read
from banco.kinds.table.position import UNSEEN, Position
from banco.kinds.table.rules import Choose, Step, TableRules, Wager


def main_wagers(rules: TableRules) -> list[Wager]:
    return [wager for wager in rules.wagers if not wager.side]


def main_game(rules: TableRules) -> TableRules:
    """All that best play depends on."""
    wagers = tuple(main_wagers(rules))
    steps = _needed(rules, wagers, rules.steps[: rules.last_choice + 1])
    return _fixed(replace(rules, steps=steps, wagers=wagers, alone=""))


def placed_game(rules: TableRules) -> TableRules:
    """All that the round's net depends on."""
    return cut_down(rules, [wager for wager in rules.wagers if rules.placed(wager)])


def cut_down(rules: TableRules, wagers: Collection[Wager]) -> TableRules:
    """These wagers, and the steps that they depend on. If that includes a move, the main wagers stay to guide it.

    A card that nothing reads, and that no decision can learn from, might as well stay in the deck.
    """
    names = {wager.name for wager in wagers}
    steps = _needed(rules, wagers)
    if any(isinstance(step, Choose) for step in steps) or (rules.moves and not all(wager.side for wager in wagers)):
        names |= {wager.name for wager in main_wagers(rules)}
        steps = _needed(rules, list(map(rules.wager, names)), rules.steps[: rules.last_choice + 1])
    kept = tuple(wager for wager in rules.wagers if wager.name in names)
    return _fixed(replace(rules, steps=steps, wagers=kept, alone=rules.alone if rules.alone in names else ""))


def _fixed(rules: TableRules) -> TableRules:
    for_sides = _needed(rules, [wager for wager in rules.wagers if wager.side])
    watched = max((number for number, step in enumerate(rules.steps, 1) if step in for_sides), default=0)
    return with_fixed_deals(rules, watched)


def carried_over(position: Position, part: TableRules) -> tuple[Position, list[int]]:
    """The same position in a cut-down game, and the face-up cards that have no place in that."""
    own, moves = Position.opening(part), list(position.moves)
    cards = [face for pile, face in position.dealt if pile in part.piles]
    while (own.due and cards) or (own.deciding and moves):
        own = own.take(cards.pop(0)) if own.due else own.make(own.move_named(moves.pop(0)))
    return own.unseen(), [face for pile, face in position.dealt if pile not in part.piles and face != UNSEEN]


def _needed(rules: TableRules, wagers: Collection[Wager], steps: Collection[Step] = ()) -> tuple[Step, ...]:
    """These steps, and every step that changes a pile or a bet that they or the wagers read, and so on."""
    tests = [line.test for wager in wagers for line in wager.lines]
    while True:
        terms = [*tests, *(condition for step in steps for condition in step.conditions)]
        piles, bets = piles_read(terms) | {pile for step in steps for pile in step.piles}, bets_read(terms)
        more = tuple(step for step in rules.steps if step in steps or piles & set(step.piles) or _bets_on(step) & bets)
        if len(more) == len(steps):
            return more
        steps = more


def _bets_on(step: Step) -> set[str]:
    return {wager for move in step.moves for wager, _ in move.bets} if isinstance(step, Choose) else set()

"""A game cut down to some of its wagers, which is often far smaller to solve."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction

from banco.kinds.table.language.plain import Evaluator
from banco.kinds.table.language.terms import ALWAYS, Term, bets_read, piles_read
from banco.kinds.table.position import UNSEEN, Position
from banco.kinds.table.reading.lengths import certain_cards, doubtful_hands, most_cards
from banco.kinds.table.rules import Choose, Step, TableRules, Wager

_MOST_BETS = 1000  # ways that the money can lie, past which no `if` is looked into


def main_wagers(rules: TableRules) -> list[Wager]:
    return [wager for wager in rules.wagers if not wager.side]


def main_game(rules: TableRules) -> TableRules:
    """All that best play depends on."""
    wagers = tuple(main_wagers(rules))
    steps = _needed(rules, wagers, rules.steps[: rules.last_choice + 1])
    return with_fixed_deals(replace(rules, steps=steps, wagers=wagers, alone=""))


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
    return with_fixed_deals(replace(rules, steps=steps, wagers=kept, alone=rules.alone if rules.alone in names else ""))


def with_fixed_deals(rules: TableRules) -> TableRules:
    """Without the `if` of deals such as "the turn comes if bet('call') > 0", which only a fold passes over.

    After a fold those cards change nothing, once the side wagers have theirs. Fixed deals are quicker to solve.
    """
    for_sides = _needed(rules, [wager for wager in rules.wagers if wager.side])
    watched = max((index for index, step in enumerate(rules.steps) if step in for_sides), default=-1)
    steps, in_play = list(rules.steps), [{wager.name: wager.stake for wager in rules.wagers}]
    for index, step in enumerate(rules.steps):
        if len(in_play) > _MOST_BETS or (isinstance(step, Choose) and any(move.again for move in step.moves)):
            break
        if isinstance(step, Choose):
            moved = [move.placed_on(bets) for bets in in_play for move in step.moves if not move.fold]
            in_play = moved + [bets for bets in in_play if not _surely(step.when, rules, bets)]
        elif index > watched and all(_surely(step.when, rules, bets) for bets in in_play):
            steps[index] = replace(step, when=ALWAYS)
    fixed = replace(rules, steps=tuple(steps))
    return fixed if fixed.steps != rules.steps and _is_short(fixed) else rules


def _surely(test: Term, rules: TableRules, bets: Mapping[str, Fraction]) -> bool:
    return not piles_read([test]) and Evaluator(rules.deck, {}, bets)(test)


def _is_short(rules: TableRules) -> bool:
    """Whether all deals are fixed, and fit the deck and the limit on hands."""
    cards = certain_cards(rules, rules.piles)
    return cards == sum(most_cards(rules).values()) <= rules.deck.size and not doubtful_hands(rules)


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

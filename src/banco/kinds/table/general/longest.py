"""Whether any deal and any moves take too many cards, where bounds alone cannot say."""

from dataclasses import replace
from fractions import Fraction

from banco.cards.deck import Deck
from banco.errors import InputError
from banco.kinds.table.general.automaton import CARD, ENDING, Automaton, build_automaton
from banco.kinds.table.general.classes import Classes
from banco.kinds.table.general.exploring import NOWHERE
from banco.kinds.table.general.limits import TooLarge
from banco.kinds.table.language import terms as t
from banco.kinds.table.position import Position
from banco.kinds.table.rules import Choose, PayLine, Step, TableRules, Wager

_SECONDS = 1
_MOST_TRIES = 200_000
_PAST = "past"


def can_pass(rules: TableRules, piles: tuple[str, ...], limit: int) -> bool:
    """Whether a round can put more than `limit` cards on these piles.

    The game is changed into one that stops as soon as that happens, and whose only line says so.
    """
    within = t.Compare(t.Count(tuple(sorted(piles))), "<=", t.Number(Fraction(limit)))
    watch = Wager("", (PayLine(_PAST, t.Not(within), Fraction(1)),), side=True)
    others = tuple(replace(wager, lines=()) for wager in rules.wagers if not wager.side)
    game = replace(rules, steps=tuple(_stopping(step, within) for step in rules.steps), wagers=(watch, *others))
    # With a spare copy of each card, no hand is impossible just because it has the card that is one too many.
    spare = replace(rules.deck, counts=tuple(copies and copies + 1 for copies in rules.deck.counts))
    try:
        return _reaches(build_automaton(Position.opening(game), spare, _SECONDS), rules.deck)
    except TooLarge:
        feared = "the deck can run out" if limit == rules.deck.size else "a hand can pass the limit"
        cause = f"as far as can be told, {feared}: no condition keeps {' + '.join(piles)} within {limit:,} cards"
        remedy = "Add a test such as count(…) < 10 to each `while` and `again`."
        raise InputError(cause, remedy, "steps") from None


def _stopping(step: Step, within: t.Term) -> Step:
    if isinstance(step, Choose):
        return replace(step, when=t.And((within, step.when)))
    if step.repeat is None:
        return replace(step, when=t.And((within, step.when)), hidden=False)
    return replace(step, repeat=t.And((within, step.repeat)), hidden=False)


def _reaches(automaton: Automaton, deck: Deck) -> bool:
    """A search in depth, with the real deck, among the states from which some cards could go past the limit."""
    past = [ending[0][0] == _PAST for ending in automaton.endings]
    if not any(past):
        return False
    first, onward = automaton.first.tolist(), automaton.onward.tolist()
    for state in range(len(past), len(automaton.waits)):
        past.append(any(past[after] for after in onward[first[state] : first[state + 1]] if after != NOWHERE))
    finest = automaton.classes[automaton.sorting[automaton.root]]
    whole_deck = tuple(Classes(deck, [finest.labels]).counts.tolist())
    waiting = [(automaton.root, whole_deck)] if past[automaton.root] else []
    tried = set(waiting)
    while waiting:
        state, left = waiting.pop()
        if automaton.waits[state] == ENDING or (automaton.waits[state] == CARD and not any(left)):
            return True
        if len(tried) > _MOST_TRIES:
            raise TooLarge
        following = [(after, left) for after in onward[first[state] : first[state + 1]]]
        if automaton.waits[state] == CARD:
            columns = automaton.classes[automaton.sorting[state]].of_face[finest.faces].tolist()
            kinds = sorted((kind for kind, cards in enumerate(left) if cards), key=left.__getitem__)
            following = [(following[columns[k]][0], (*left[:k], left[k] - 1, *left[k + 1 :])) for k in kinds]
        waiting += (new := [node for node in following if node[0] != NOWHERE and past[node[0]] and node not in tried])
        tried.update(new)
    return False

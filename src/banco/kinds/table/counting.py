"""A table game as a counter sees it."""

import math
import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numba import uint64 as u64

from banco.cards.card import SUITS
from banco.counting.countable import Countable, ShoePlayer
from banco.counting.shoes import SPARE, Shoes
from banco.errors import InputError, too_large
from banco.jit import kernel
from banco.kinds.table.dealing.base import net_scale, whole_nets
from banco.kinds.table.dealing.columnwise import Policy, Rounds
from banco.kinds.table.dealing.walk import Walk
from banco.kinds.table.general.classes import Classes
from banco.kinds.table.general.limits import TooLarge
from banco.kinds.table.general.running import Raters, told_apart
from banco.kinds.table.general.solver import GeneralSolution
from banco.kinds.table.language import terms as t
from banco.kinds.table.parts import placed_game
from banco.kinds.table.position import Position
from banco.kinds.table.reading.lengths import certain_cards, check_lengths, most_cards
from banco.kinds.table.rules import TableRules
from banco.kinds.table.solution import Counts, Solution
from banco.kinds.table.solvers import Solutions
from banco.simulation.dealer import Numbers
from banco.simulation.generator import Words

_EDGES_A_SECOND = 2e7  # of the passes over a graph that is built already


class CountableTable(Countable):
    def __init__(self, solutions: Solutions) -> None:
        self._solutions, self._rules = solutions, placed_game(solutions.rules)

    def likeness(self, face: int) -> Hashable:
        classes, suits_alike = self._classes
        return classes.labels[face - face % len(self._rules.deck.suits) if suits_alike else face]

    def seconds(self, solves: int) -> float:
        if isinstance(solution := self._solution, GeneralSolution):
            return solves * len(solution.graph.children) / _EDGES_A_SECOND
        started = time.perf_counter()
        solution.counts()
        return solves * (time.perf_counter() - started)

    def values(self, removals: Sequence[int | None]) -> Iterator[Fraction]:
        for face in removals:
            counts = self._solution.counts() if face is None else self._counts_without(face)
            yield sum((net * count for net, count in counts.nets.items()), Fraction(0)) / counts.total

    def player(self) -> ShoePlayer:
        """Every step stays, since the cards that no wager reads still leave the shoe."""
        whole = self._solutions.rules
        opening = Position.opening(whole)
        if not opening.due and not certain_cards(whole, whole.piles):
            raise InputError("a round of this game may take no card, so a shoe need never end", "Start it with a deal.")
        wagers = tuple(wager for wager in whole.wagers if whole.placed(wager) or (whole.moves and not wager.side))
        rules = replace(whole, wagers=wagers)
        if walk := self._solutions.walk(rules, every_card=True):
            return WalkPlayer(rules, walk)
        try:
            return ColumnPlayer(rules, self._solutions.policy(rules))
        except TooLarge as reason:
            raise too_large(str(reason), "Deal fewer cards, or tell fewer apart.") from None

    @cached_property
    def _solution(self) -> Solution:
        try:
            return self._solutions.of(self._rules)
        except TooLarge as reason:
            raise reason.refusal(bool(self._rules.moves)) from None

    @cached_property
    def _classes(self) -> tuple[Classes, bool]:
        deck, readings = self._rules.deck, t.readings(self._rules.conditions)
        return Classes(deck, [told_apart(reading, deck) for reading in readings]), _suits_alike(self._rules)

    def _counts_without(self, face: int) -> Counts:
        deck = self._rules.deck.without([face])
        try:
            check_lengths(replace(self._solutions.rules, deck=deck))
        except InputError:
            raise InputError(
                "a round can take the whole deck, so no card can be removed", "Enlarge it.", "deck"
            ) from None
        if isinstance(self._solution, GeneralSolution):
            return self._solution.counts_without(face)
        return self._solutions.of(self._rules, deck, math.inf).counts()


def _suits_alike(rules: TableRules) -> bool:
    """Whether the suits can be renamed so that any takes the place of any other."""
    deck, terms = rules.deck, list(t.walk(*rules.conditions))
    rows = [row for term in terms if isinstance(term, t.HandOf) for row in term.ranking.rows]
    copies = np.array(deck.counts[: deck.joker]).reshape(len(deck.ranks), -1)
    return not (
        (copies != copies[:, :1]).any()
        or any(isinstance(term, t.Count) and term.suits is not None for term in terms)
        or any(row.suits is not None or row.cards for row in rows)
        or (any(row.same == "colour" for row in rows) and len(deck.suits) != len(SUITS))
    )


class WalkPlayer(ShoePlayer):
    """Hidden cards come from the shoe after the last decision. No count can tell, since a round shows all its cards."""

    def __init__(self, rules: TableRules, walk: Walk) -> None:
        self.unit, self.largest = net_scale(rules)
        self.codes, self.longest = walk.of_face.tolist(), min(walk.longest, sum(most_cards(rules).values()))
        self.fixed = certain_cards(rules, rules.piles) == self.longest
        self._walk, self._nets = walk, whole_nets(rules, walk.endings, self.unit)

    def play(self, shoes: Shoes) -> None:
        walk = self._walk
        _play_shoes(walk.table, walk.root, walk.width, self._nets, min(self.longest, SPARE - 2), shoes)


@kernel
def _play_shoes(table: Words, root: int, width: int, ending_nets: Numbers, blind: int, shoes: Shoes) -> None:
    """The table is a `Walk`'s. A round looks at its first `blind` cards without a branch, as an ending stays put.

    Each look-up waits for the one before, so all shoes play their first round, then all their second, and so on.
    """
    cards, tops, unfinished = shoes.cards, np.zeros(len(shoes.cards), np.uint64), u64(len(ending_nets) * width)
    nth, playing = 0, True
    while playing:
        playing = False
        for shoe in range(len(cards)):
            first = top = tops[shoe]
            if top >= u64(shoes.cut):
                continue
            row, playing = u64(root), True
            for place in range(blind):
                top += u64(row >= unfinished)
                row = u64(table[row + u64(cards[shoe, first + u64(place)])])
            while row >= unfinished:
                row, top = u64(table[row + u64(cards[shoe, top])]), top + u64(1)
            shoes.nets[shoe, nth] = ending_nets[table[row + u64(width - 1)]]
            shoes.ends[shoe, nth] = tops[shoe] = top
        nth += 1


class ColumnPlayer(ShoePlayer):
    def __init__(self, rules: TableRules, policy: Policy | None) -> None:
        self.unit, self.largest = net_scale(rules)
        self.codes, self.longest = range(len(rules.deck.counts)), sum(most_cards(rules).values())
        self.fixed = certain_cards(rules, rules.piles) == self.longest
        self._rules, self._policy, self._raters = rules, policy, Raters()

    def play(self, shoes: Shoes) -> None:
        table, tops = Rounds(self._rules, self._policy, self._raters), np.zeros(len(shoes.cards), np.int64)
        endings, playing = np.zeros_like(shoes.nets), np.arange(len(tops))

        def draw(lanes: Numbers) -> Numbers:
            some = playing[lanes]
            tops[some] += 1
            return shoes.cards[some, tops[some] - 1].astype(np.int64)

        for nth in range(shoes.cut):
            if len(playing := np.flatnonzero(tops < shoes.cut)):
                endings[playing, nth] = table.play(len(playing), draw)
                shoes.ends[playing, nth] = tops[playing]
        shoes.nets[:] = whole_nets(self._rules, table.endings, self.unit)[endings]

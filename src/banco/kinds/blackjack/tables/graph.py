"""Sums over the next card, backwards for values and forwards for chances.

Both go by one order of a hand's points: a value here is already multiplied by the chance of that order, so the value
of drawing is simply the sum over the ten cards. Suits come in as corrections to that sum.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from banco.kinds.blackjack.tables.hands import COUNTS, MINUS, NONE, SIZE, Floats, Ints, Mask, runs_of


@dataclass(frozen=True)
class Turns:
    """The draws that lead to a node that is not plain, in the order of their parents.

    From 7♠ in Spanish 21, one turn is "a 7 that is a spade". With 24 sevens, its *share* of the sevens is 5 in 23.
    """

    parent: Ints
    child: Ints
    card: Ints
    group: Ints  # a row of `members`
    held: Ints  # how many of that group the parent holds
    members: Mask  # [group, sort]
    card_of_sort: Ints


@dataclass(frozen=True)
class HandGraph:
    """Arrays by node may have further axes. Those that are read at a child have one more row, for a bust."""

    hand: Ints  # by node, the fewest cards first
    plus: Ints  # [node, card]: the plain node that the card leads to
    turns: Turns

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes of each number of cards."""
        return runs_of(SIZE[self.hand])

    def shares(self, pools: Floats) -> Floats:
        """[turn, ...], where `pools` [..., sort] holds the cards that may come, and those of the hand."""
        turns = self.turns
        alike = turns.card_of_sort == np.arange(10)[:, None]
        wanted = (pools @ turns.members.T)[..., turns.group] - turns.held
        left = (pools @ alike.T)[..., turns.card] - COUNTS[self.hand[turns.parent], turns.card]
        shares: Floats = np.moveaxis(wanted.clip(0) / np.maximum(left, 1), -1, 0)
        return shares

    def after_card(self, values: Floats, level: slice, shares: Floats) -> Floats:
        """The value of drawing one card to each node of `level`, given the `values` of the nodes that it leads to."""
        sums: Floats = values.take(self.plus[level].T, 0).sum(0)
        if (some := self._turns_from(level)).start < some.stop:
            parent, child = self.turns.parent[some], self.turns.child[some]
            changes = shares[some] * (values[child] - values[self.plus[parent, self.turns.card[some]]])
            firsts = np.flatnonzero(np.diff(parent, prepend=-1))
            sums[parent[firsts] - level.start] += np.add.reduceat(changes, firsts)
        return sums

    def pass_on(self, drawing: Floats, level: slice, shares: Floats, reached: Floats) -> None:
        """Add to `reached` the orders that come of one more card, where `drawing` are those at the nodes of `level`."""
        by_hand = np.zeros((NONE + 1, *drawing.shape[1:]))
        drawn_to = drawing.reshape(len(drawing), -1).any(1)
        np.add.at(by_hand, self.hand[level][drawn_to], drawing[drawn_to])
        children = np.unique(self.plus[level])
        children = children[children < len(self.hand)]
        reached[children] += by_hand[MINUS[self.hand[children]].T].sum(0)
        some = self._turns_from(level)
        parent = self.turns.parent[some]
        turning = shares[some] * drawing[parent - level.start]
        np.add.at(reached, self.turns.child[some], turning)
        np.subtract.at(reached, self.plus[parent, self.turns.card[some]], turning)

    def within(self, kept: Mask) -> "HandGraph":
        """The graph of these nodes alone. A draw to any other leads to a bust."""
        number = np.where(np.append(kept, False), np.append(kept, False).cumsum() - 1, kept.sum())
        turns = self.turns
        some = kept[turns.parent] & kept[turns.child]
        ends = {"parent": number[turns.parent[some]], "child": number[turns.child[some]]}
        left = replace(turns, **ends, card=turns.card[some], group=turns.group[some], held=turns.held[some])
        return HandGraph(self.hand[kept], number[self.plus[kept]], left)

    def _turns_from(self, level: slice) -> slice:
        return slice(*self.turns.parent.searchsorted((level.start, level.stop)).tolist())

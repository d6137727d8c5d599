"""The hands that the bank ends on, and their chances from many shoes at once."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from banco.kinds.blackjack.hands import (
    BY_SIZE,
    COUNTS,
    MINUS,
    NATURAL,
    NONE,
    PLUS,
    SIZE,
    SOFT,
    TOTAL,
    Floats,
    Ints,
    Mask,
    falling,
    orders,
)
from banco.kinds.blackjack.rules import BlackjackRules

NATURAL_SCORE = 22  # any other hand scores its total
# Of one matrix product: little enough to stay in the processor's cache, and for BLAS to start no threads.
_MOST_WORK = 2**18
_LOWEST = (COUNTS > 0).argmax(1)
_STEM = MINUS[np.arange(NONE), _LOWEST]


@dataclass(frozen=True)
class Bank:
    """What the bank draws to one up card without busting: multisets of cards, the smallest first.

    Each is an earlier one, its stem, and one more card. One that is listed only as a stem has no orders.
    """

    counts: Ints
    size: Ints
    score: Ints
    orders: Floats  # in how many the bank draws these cards and then stands
    stem: Ints
    factor: Ints  # the card added to the stem, plus ten for each like it there
    drawing: Mask  # by hand, up card included: those that the bank can reach and must draw to

    def ways(self, shoes: Ints) -> Floats:
        """[multiset, shoe]: the ways to pick its cards in one given order, a product of falling factorials."""
        factors = (shoes.T.astype(float) - np.arange(self.factor.max() // 10 + 1)[:, None, None]).reshape(
            -1, len(shoes)
        )
        ways: Floats = factors.take(self.factor, 0)
        for rows in self._by_size[2:]:
            ways[rows] *= ways.take(self.stem[rows], 0)
        return ways

    def scores(self, shoes: Ints) -> Floats:
        """[score, shoe]: the chance that the bank ends on it. What is missing from 1 is the chance of a bust."""
        found = np.flatnonzero(np.bincount(self.score, self.orders))
        by_score = (found[:, None] == self.score) * self.orders
        all_ways = falling(shoes.sum(1), self.size[-1]).clip(1)
        chances = np.zeros((NATURAL_SCORE + 1, len(shoes)))
        width = _MOST_WORK // (len(found) * np.bincount(self.size).max())
        for first in range(0, len(shoes), width):
            part = slice(first, first + width)
            ways = self.ways(shoes[part])
            sums = np.array([by_score[:, rows] @ ways[rows] for rows in self._by_size])
            chances[found, part] = (sums / all_ways[:, None, part]).sum(0)
        return chances

    @cached_property
    def _by_size(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(np.searchsorted(self.size, range(self.size[-1] + 2)).tolist())]


def targets(rules: BlackjackRules, totals: Ints) -> Ints:
    """The total that the bank must reach against each of the player's."""
    return totals if rules.bank_stands == "match" else np.full_like(totals, 17)


def bank_for(rules: BlackjackRules, up: int, target: int) -> Bank:
    return list_hands(up, target, rules.hit_soft_17 and rules.bank_stands == 17, rules.natural_pays is not None)


@cache
def list_hands(up: int, target: int, hits_soft_17: bool, naturals: bool) -> Bank:
    draws = (SIZE < 2) | (target > TOTAL) | (hits_soft_17 & SOFT & (TOTAL == 17))
    reached = orders((np.arange(NONE) == PLUS[0, up]).astype(float), draws)
    stands = reached * ~draws
    listed = np.zeros(NONE, bool)
    listed[MINUS[stands > 0, up]] = True
    for hands in reversed(BY_SIZE[2:]):
        listed[_STEM[hands][listed[hands]]] = True
    drawn = np.flatnonzero(listed)
    hands, card = PLUS[drawn, up], _LOWEST[drawn]
    return Bank(
        counts=COUNTS[drawn],
        size=SIZE[drawn],
        score=np.where(naturals & (hands == NATURAL), NATURAL_SCORE, TOTAL[hands]),
        orders=stands[hands],
        stem=np.searchsorted(drawn, _STEM[drawn]),
        factor=card + 10 * (COUNTS[drawn, card] - 1),
        drawing=draws & (reached > 0),
    )

"""How the bank's hand ends, from many shoes at once."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from banco.exact.blackjack.hands import (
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
    orders,
)
from banco.rules.game import BlackjackRules

NATURAL_SCORE = 22  # any other hand scores its total
_SHOES_AT_ONCE = 1024  # so that the work stays in the processor's cache
_LOWEST = (COUNTS > 0).argmax(1)
_STEM = MINUS[np.arange(NONE), _LOWEST]


@dataclass(frozen=True)
class _Step:
    """The multisets of one size that the bank draws: each is one of the step before, and one more card."""

    stems: Ints
    factors: Ints  # the card, plus ten for each like it in the stem
    scores: Ints
    orders: Floats  # [score, multiset]: how many orders of the multiset end on that score


@dataclass(frozen=True)
class Bank:
    """The hands that the bank ends on, with one up card and one total to reach."""

    drawing: Mask  # the hands that it can reach and must draw to
    steps: tuple[_Step, ...]

    def scores(self, shoes: Ints) -> Floats:
        """The chance of each score, as [score, shoe]. What is missing from 1 is the chance of a bust."""
        chances = np.zeros((NATURAL_SCORE + 1, len(shoes)))
        for first in range(0, len(shoes), _SHOES_AT_ONCE):
            part = slice(first, first + _SHOES_AT_ONCE)
            self._add_scores(shoes[part].T.astype(float, order="C"), chances[:, part])
        return chances

    def _add_scores(self, shoes: Floats, chances: Floats) -> None:
        size = shoes.sum(0)
        factors = (shoes - np.arange(len(self.steps))[:, None, None]).reshape(-1, len(size))
        ways, all_ways = np.ones((1, len(size))), np.ones(len(size))
        for drawn, step in enumerate(self.steps):
            ways = ways[step.stems]
            ways *= factors[step.factors]
            all_ways *= np.maximum(size - drawn, 1)
            chances[step.scores] += step.orders @ ways / all_ways


def targets(rules: BlackjackRules, totals: Ints) -> Ints:
    """The total that the bank must reach against each of the player's."""
    return totals if rules.bank_stands == "match" else np.full_like(totals, 17)


def bank_for(rules: BlackjackRules, up: int, target: int) -> Bank:
    return _list_hands(up, target, rules.hit_soft_17 and rules.bank_stands == 17, rules.natural_pays is not None)


@cache
def _list_hands(up: int, target: int, hits_soft_17: bool, naturals: bool) -> Bank:
    draws = (SIZE < 2) | (target > TOTAL) | (hits_soft_17 & SOFT & (TOTAL == 17))
    reached = orders((np.arange(NONE) == PLUS[0, up]).astype(float), draws)
    ends = np.flatnonzero(reached * ~draws)
    # From here on a hand is what the bank draws, without its up card.
    ways, scores = np.zeros(NONE), np.zeros(NONE, np.int64)
    ways[MINUS[ends, up]] = reached[ends]
    scores[MINUS[ends, up]] = np.where(naturals & (ends == NATURAL), NATURAL_SCORE, TOTAL[ends])
    return Bank(draws & (reached > 0), _steps(ways, scores))


def _steps(ways: Floats, scores: Ints) -> tuple[_Step, ...]:
    needed, steps = ways > 0, []
    by_size = BY_SIZE[1 : SIZE[needed].max() + 1]
    for hands in reversed(by_size):
        needed[_STEM[hands][needed[hands]]] = True
    before = np.zeros(1, np.int64)
    for hands in by_size:
        drawn = hands.start + np.flatnonzero(needed[hands])
        card, found = _LOWEST[drawn], np.flatnonzero(np.bincount(scores[drawn], ways[drawn]))
        stems, factors = np.searchsorted(before, _STEM[drawn]), card + 10 * (COUNTS[drawn, card] - 1)
        steps.append(_Step(stems, factors, found, (found[:, None] == scores[drawn]) * ways[drawn]))
        before = drawn
    return tuple(steps)

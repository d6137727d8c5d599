"""Every hand that is not bust, as a graph. A *hand* is an index into these arrays, and a *card* is its pips less 1.

The chance of drawing given cards in a given order does not depend on the order. So the chance of reaching a hand is
the number of orders that lead to it (`orders`), which no shoe changes, times the chance of any one (`in_order`).
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

ACE, TEN = 0, 9
CARDS = np.arange(10)
ONE = np.eye(10, dtype=np.int64)  # each card, as counts
NAMES = "A23456789T"


def _all_hands() -> Ints:
    counts = np.zeros((1, 10), np.int64)
    for card in CARDS:
        counts = np.concatenate([counts + copies * ONE[card] for copies in range(21 // (card + 1) + 1)])
        counts = counts[counts @ (CARDS + 1) <= 21]
    return counts[np.argsort(counts.sum(1), kind="stable")]


COUNTS = _all_hands()  # [hand, card], the fewest cards first
SIZE = COUNTS.sum(1)
HARD = COUNTS @ (CARDS + 1)
SOFT = (COUNTS[:, ACE] > 0) & (HARD <= 11)
TOTAL = HARD + 10 * SOFT
IS_PAIR = (SIZE == 2) & (COUNTS.max(1) == 2)
BY_SIZE = [slice(*np.searchsorted(SIZE, [size, size + 1])) for size in range(22)]
NONE = len(COUNTS)  # no hand: a bust, or the lack of a card to take away


def _neighbours(step: int) -> Ints:
    digits = 23**CARDS
    keys = COUNTS @ digits
    ranked = np.argsort(keys)
    wanted = keys[:, None] + step * digits
    found = ranked[np.searchsorted(keys[ranked], wanted) % NONE]
    return np.where(keys[found] == wanted, found, NONE)


PLUS, MINUS = _neighbours(1), _neighbours(-1)  # [hand, card]: the hand with one such card more, or less


def hand_of(cards: Iterable[int]) -> int:
    hand = 0
    for card in cards:
        hand = PLUS.item(hand, card)
    return hand


def cards_of(hand: int) -> list[int]:
    return [card for card, copies in enumerate(COUNTS[hand].tolist()) for _ in range(copies)]


NATURAL = hand_of([ACE, TEN])


def orders(starts: Floats, draws: Mask) -> Floats:
    """In how many orders each hand is reached from `starts`, by a player who draws to the hands in `draws`.

    Both are indexed by hand, and may have further axes.
    """
    reached = starts.copy()
    drawing = np.zeros((NONE + 1, *starts.shape[1:]))
    for hands in BY_SIZE:
        reached[hands] += drawing[MINUS[hands].T].sum(0)
        drawing[hands] = reached[hands] * draws[hands]
    return reached


def falling(numbers: Ints, most: int) -> Floats:
    """[k, ...]: the ways to pick k of each of `numbers` things in order, for k up to `most`."""
    ways = np.ones((most + 1, *numbers.shape))
    for taken in range(most):
        ways[taken + 1] = ways[taken] * np.maximum(numbers - taken, 0)
    return ways


def in_order(shoe: Ints, counts: Ints) -> Floats:
    """The chance that the next cards from `shoe` are those of each row of `counts`, in one given order."""
    sizes = counts.sum(1)
    ways = falling(np.append(shoe, shoe.sum()), sizes.max(initial=0))
    chances: Floats = ways[counts.T, CARDS[:, None]].prod(0) / np.maximum(ways[sizes, -1], 1)
    return chances

"""A `StrengthTable` made ready for one numbering of the cards, and the kernel that reads it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import uint16 as u16
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.jit import inlined, kernel

# One sum over a hand's cards holds the number of its ranks, and above that a counter for each suiting. A counter starts
# so high that its top bit is set once the hand has enough cards inside.
NUMBER_BITS, COUNTER_BITS, MOST_SUITINGS = 24, 5, 8
_NUMBER = 2**NUMBER_BITS - 1
_ENOUGH = 2 ** (COUNTER_BITS - 1)
_TOP_BITS = sum(_ENOUGH << NUMBER_BITS + COUNTER_BITS * suiting for suiting in range(MOST_SUITINGS))

Cards = NDArray[np.int16]
Levels = NDArray[np.uint32]
Sums = NDArray[np.uint64]
Tables = tuple[NDArray[np.uint32], NDArray[np.int64], Levels]  # a StrengthTable's entries, lines and levels


@dataclass(frozen=True, eq=False)
class Scale:
    terms: Sums  # [place, card]
    start: int
    tables: Tables

    @classmethod
    def over(
        cls,
        ranks: NDArray[np.intp],
        inside: NDArray[np.bool_],
        least: Sequence[int],
        terms: NDArray[np.int64],
        tables: Tables,
    ) -> "Scale":
        """`inside[suiting, card]`, and `terms[place, rank]` from `numbering`."""
        ones = [1 << NUMBER_BITS + COUNTER_BITS * suiting for suiting in range(len(least))]
        start = sum(one * (_ENOUGH - cards) for one, cards in zip(ones, least, strict=True))
        counted = np.array(ones, np.uint64) @ inside
        return cls(np.ascontiguousarray(terms[:, ranks].astype(np.uint64) + counted), start, tables)

    def levels(self, cards: Cards) -> Levels:
        """The level of each hand. `cards[place, hand]` ascends with the place."""
        levels = np.empty(cards.shape[1], np.uint32)
        _look_up(cards, self.terms, u64(self.start), *self.tables, levels)
        return levels


@kernel
def _look_up(
    cards: Cards, terms: Sums, start: int, entries: Levels, lines: NDArray[np.int64], of_rating: Levels, levels: Levels
) -> None:
    for hand in range(len(levels)):
        total = start
        for place in range(len(cards)):
            total += terms[place, u16(cards[place, hand])]
        rating = entries[total & u64(_NUMBER)]
        if total & u64(_TOP_BITS):
            for suiting in range(len(lines)):
                shift = u64(NUMBER_BITS + COUNTER_BITS * suiting)
                if total >> shift & u64(_ENOUGH):
                    inside, outside = _numbers(cards, hand, terms, shift)
                    rating = max(rating, entries[u64(lines[suiting, inside]) + outside])
        levels[hand] = of_rating[rating]


@inlined
def _numbers(cards: Cards, hand: int, terms: Sums, shift: int) -> tuple[int, int]:
    """Of the hand's ranks inside the suiting whose counter is at `shift`, and of those outside it."""
    inside = outside = taken = u64(0)
    for place in range(len(cards)):
        card = u16(cards[place, hand])
        within = terms[0, card] >> shift & u64(1)
        term = terms[taken if within else u64(place) - taken, card] & u64(_NUMBER)
        inside, outside, taken = inside + term * within, outside + term * (u64(1) - within), taken + within
    return inside, outside

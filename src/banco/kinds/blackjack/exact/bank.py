"""The chance of each of the bank's scores, for many of the player's hands and all up cards at once.

Take the player's T 6, and the bank's 7 4 8 = 19 from one deck. The five cards come in any one given order with the
chance (16 · 4 · 4 · 4 · 4) / (52 · 51 · 50 · 49 · 48), whichever card is up. Only the number of the bank's orders
depends on that: under a 7 both 7 4 8 and 7 8 4 end on 19. So the chances are one matrix [hand, bank's hand], the
orders another [bank's hand, up card], and the answer is their product.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from banco import progress
from banco.kinds.blackjack.tables import hands
from banco.kinds.blackjack.tables.hands import (
    COUNTS,
    DIGITS,
    NONE,
    PLUS,
    SIZE,
    SOFT,
    TOTAL,
    Floats,
    Ints,
    Mask,
    count_orders,
    falling,
)
from banco.kinds.blackjack.tables.rulebook import BUST, NATURAL, SCORES, Rulebook

MOST_DRAWN = 64  # more than two of the player's hands and the bank's can hold
# Hands at a time: few enough to stay in the processor's cache, and for BLAS to start no threads.
_ROWS = 32
# The chance of a hand is a product over its cards, and many hands have the same small cards, or the same large ones.
_PARTS = (slice(0, 3), slice(3, 10))


@dataclass(frozen=True)
class Bank:
    """The hands that the bank ends on, by score.

    Busts are many, so they are not listed. In their place stand all first two cards but a natural, and the chance of
    a bust is what the totals leave of that.
    """

    counts: Ints  # [bank's hand, card], the up card included
    size: Ints
    orders: Floats  # [bank's hand, up]: in how many the bank draws the other cards, and then stands
    by_score: dict[int, slice]
    drawing: Mask  # [hand, up]: the bank can reach it, and must draw to it


def bank_for(book: Rulebook, target: int, ups: Ints) -> Bank:
    """`target` is the total that the bank must reach, and `ups` are cards."""
    return list_hands(target, book.hits_soft_17, book.rules.natural_pays is not None, tuple(ups.tolist()))


@lru_cache(32)
def list_hands(target: int, hits_soft_17: bool, naturals: bool, ups: tuple[int, ...]) -> Bank:
    draws = ((SIZE < 2) | (target > TOTAL) | (hits_soft_17 & SOFT & (TOTAL == 17)))[:, None]
    reached = count_orders((np.arange(NONE)[:, None] == PLUS[0, ups]).astype(float), draws)
    score = np.where(naturals & (np.arange(NONE) == hands.NATURAL), NATURAL, TOTAL)
    final = reached.any(1) & ~draws[:, 0]
    listed = {found: np.flatnonzero(final & (score == found)) for found in np.unique(score[final]).tolist()}
    listed[BUST] = np.flatnonzero(reached.any(1) & (SIZE == 2) & (score != NATURAL))
    stops = np.cumsum([len(some) for some in listed.values()]).tolist()
    by_score = {found: slice(stop - len(listed[found]), stop) for found, stop in zip(listed, stops, strict=True)}
    every = np.concatenate(list(listed.values()))
    return Bank(COUNTS[every], SIZE[every], reached[every], by_score, draws & (reached > 0))


def lowest_score(book: Rulebook) -> int:
    """Arrays by the bank's score start from this one."""
    return 17 if book.rules.bank_stands == 17 else 4


class Showdowns:
    """Some of the player's hands against one list of the bank's."""

    def __init__(self, bank: Bank, lowest: int, shoe: Floats, held: Ints) -> None:
        """`shoe` has the number of each card, before any is dealt. `held` is [row, card]: what the player has drawn."""
        self.bank, self.lowest, self.held = bank, lowest, held
        picks = falling(shoe, MOST_DRAWN - 1)
        self._all_picks = falling(shoe.sum(), MOST_DRAWN - 1).clip(1)
        self._parts = [self._ways(picks, part) for part in _PARTS]

    def chances(self, rows: Ints, totals: Ints, card: int = 0, weights: Floats | None = None) -> Floats:
        """[score, row, up]: the chance of these rows of `held`, in one given order, with that up card and score.

        A score below a row's figure in `totals` counts as a bust. It loses just the same, and that halves the work.
        `weights[k, n]` multiplies the deals of n cards in all, of which k are `card`.
        """
        bank, order = self.bank, np.argsort(totals, kind="stable")
        rows, totals = rows[order], totals[order].tolist()
        scales, scale = self._scales(self.held[rows], card, weights)
        (small, small_row), (large, large_row) = ((ways, row[rows]) for ways, row in self._parts)
        chances = np.zeros((SCORES - self.lowest, len(rows), bank.orders.shape[1]))
        for first in range(0, len(rows), _ROWS):
            progress.check()
            few = slice(first, first + _ROWS)
            scores = [(score, some) for score, some in bank.by_score.items() if score >= totals[first]]
            skipped = scores[0][1].start
            both = small[small_row[few], skipped:]
            both *= large[large_row[few], skipped:]
            both *= scales[scale[few], skipped:]
            for score, some in scores:
                own = both[:, some.start - skipped : some.stop - skipped]
                np.matmul(own, bank.orders[some], out=chances[score - self.lowest, few])
        bust = chances[BUST - self.lowest]
        bust[:] = (bust - chances[: BUST - self.lowest].sum(0)).clip(0)
        return chances.take(np.argsort(order), 1)

    def _scales(self, held: Ints, card: int, weights: Floats | None) -> tuple[Floats, Ints]:
        """The weight over the ways to pick so many cards, by [shape of a held row, bank's hand]; each row's shape."""
        copies = np.zeros(len(held), np.int64) if weights is None else held[:, card]
        by_deal = np.broadcast_to((1 if weights is None else weights) / self._all_picks, (MOST_DRAWN, MOST_DRAWN))
        shapes, shape = np.unique(copies * MOST_DRAWN + held.sum(1), return_inverse=True)
        return by_deal.take(shapes[:, None] + self.bank.counts[:, card] * MOST_DRAWN + self.bank.size), shape

    def _ways(self, picks: Floats, part: slice) -> tuple[Floats, Ints]:
        """The ways to pick just the cards in `part`, by [that part of a held row, bank's hand]; each row's part."""
        keys = self.held[:, part] @ DIGITS[part]
        _, first, row = np.unique(keys, return_index=True, return_inverse=True)
        ways = np.ones((len(first), len(self.bank.counts)))
        for card in range(part.start, part.stop):
            own = self.held[first, card]
            ways *= picks[np.arange(own.max() + 1)[:, None] + self.bank.counts[:, card], card].take(own, 0)
        return ways, row

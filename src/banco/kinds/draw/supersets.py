"""For every set of fewer cards than a hand: how many hands of each outcome hold it. Pays play no part in this."""

from functools import cached_property
from math import comb

import numpy as np
from numba import uint64 as u64
from numpy.typing import NDArray

from banco import progress, store
from banco.cards.deck import Deck
from banco.errors import MOST_BYTES, too_large
from banco.jit import kernel
from banco.kinds.draw.symmetry import weigh_deals
from banco.ranking.automata import build_automata
from banco.ranking.multisets import Multisets, count_multisets, list_multisets, numbering
from banco.ranking.ranking import Ranking
from banco.ranking.rating import Rater
from banco.ranking.symbols import find_symbols

Numbers = NDArray[np.int64]

DEALS_A_SECOND = 1.5e6
BATCH = 2**16


class Supersets:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking, rater = ranking, Rater(ranking)
        self.symbols = symbols = rater.symbols
        self.terms = numbering(len(symbols.counts), ranking.cards)
        self.hands = list_multisets(symbols.counts, ranking.cards)
        self.outcomes = np.empty(len(self.hands), np.uint8)
        self.reached = np.zeros(len(ranking.rows), np.bool_)  # whether any hand is rated as each row
        # [number of a set of cards, outcome]
        self.counts = np.zeros(
            (comb(len(symbols.counts) + ranking.cards - 1, ranking.cards - 1), len(ranking.names)), np.int64
        )
        copies = np.array(symbols.counts, np.int64)
        for start in range(0, len(self.hands), BATCH):
            progress.check()
            hands, outcomes = self.hands[start : start + BATCH], self.outcomes[start : start + BATCH]
            rows = rater.rows(hands)
            self.reached[rows] = True
            np.array(ranking.outcomes, np.uint8).take(rows, out=outcomes)
            _hand_down(hands, outcomes, copies, self.terms, self.counts)
        for size in range(ranking.cards - 1, 0, -1):
            _hand_down(list_multisets(symbols.counts, size), self.outcomes[:0], copies, self.terms, self.counts)
            # A hand was counted once for each of its cards outside the smaller set.
            end = comb(len(copies) + size - 1, size - 1)
            self.counts[end - comb(len(copies) + size - 2, size - 1) : end] //= ranking.cards - size + 1

    @property
    def nbytes(self) -> int:
        """With the room that `deals` takes, once it is asked for."""
        deals = sum(part.nbytes for part in vars(self).get("deals", ()))
        return self.hands.nbytes + self.outcomes.nbytes + self.counts.nbytes + deals

    @cached_property
    def deals(self) -> tuple[NDArray[np.intp], Numbers]:
        """One hand of each kind that differs only by suits, as indexes into `hands`, and the deals it stands for."""
        return weigh_deals(self.ranking, self.symbols, self.hands, ())


def supersets_of(ranking: Ranking, deck: Deck, seconds: float) -> Supersets:
    """The tables for `deck`. They are kept for a while, so that other pays for the same rows are quick."""
    bare = Ranking(deck, ranking.cards, ranking.rows)

    def build() -> Supersets:
        hands, room = _size(bare)
        if hands > seconds * DEALS_A_SECOND or (room > MOST_BYTES and seconds < float("inf")):
            remedy = "Use fewer ranks, suits or rows, ask `banco advise` about one hand, or give `odds` --force."
            raise too_large(f"a draw from {hands:,} kinds of hand, with tables of {room / 2**30:.1f} GiB", remedy)
        return Supersets(bare)

    return store.tables.get((Supersets, bare), build)


def _size(ranking: Ranking) -> tuple[int, int]:
    counts = find_symbols(build_automata(ranking), ranking.deck).counts
    hands, smaller = count_multisets(counts, ranking.cards), comb(len(counts) + ranking.cards - 1, ranking.cards - 1)
    return hands, hands * (2 * ranking.cards + 40) + 8 * smaller * (len(ranking.names) + 2)


@kernel
def _hand_down(sets: Multisets, outcomes: NDArray[np.uint8], copies: Numbers, terms: Numbers, counts: Numbers) -> None:
    """Add each set's counts to those of the sets one card smaller. Whole hands come with their `outcomes`."""
    size = sets.shape[1]
    for index in range(len(sets)):
        number, smaller = 0, 0  # of the set, and of the set without the card at `place`
        for place in range(size):
            number += terms[place, u64(sets[index, place])]
        for place in range(size - 1):
            smaller += terms[place, u64(sets[index, place + 1])]
        run = 0
        for place in range(size):
            symbol, run = u64(sets[index, place]), run + 1
            following = u64(sets[index, place + 1]) if place < size - 1 else symbol
            if place == size - 1 or following != symbol:
                ways, run = copies[symbol] - run + 1, 0
                if len(outcomes):
                    counts[u64(smaller), outcomes[index]] += ways
                else:
                    for outcome in range(counts.shape[1]):
                        counts[u64(smaller), outcome] += ways * counts[u64(number), outcome]
                smaller += terms[place, symbol] - terms[place, following]

"""Best play in a draw game.

A hold is a mask over a deal's sorted cards. Holds are compared as whole numbers. Of two with the same value, the
better is the one more likely to end in the highest row where they differ, and then the one that keeps more cards.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import comb, lcm
from typing import TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from banco import progress
from banco.cards.deck import Deck
from banco.cores import side_by_side
from banco.errors import InputError
from banco.jit import inlined, kernel
from banco.kinds.draw.supersets import Numbers, supersets_of
from banco.kinds.draw.symmetry import weigh_deals
from banco.ranking.matching import outcome
from banco.ranking.multisets import Multisets
from banco.ranking.ranking import Ranking

Bytes = NDArray[np.uint8]
Part = TypeVar("Part")

BATCH = 2**14


class Solver:
    def __init__(self, ranking: Ranking, nets: Sequence[Fraction], deck: Deck, seconds: float) -> None:
        size = ranking.cards
        draws = [comb(deck.size - size, size - kept) for kept in range(size + 1)]
        self.ranking, self.common = replace(ranking, deck=deck), lcm(*draws)
        self.unit = lcm(*(net.denominator for net in nets))  # a hold's value is in 1 / (unit × common) stakes
        pays = [int(net * self.unit) for net in nets]
        if max(*map(abs, pays), BATCH) * max(self.common, comb(deck.size, size)) >= 2**62:
            cause = f"{deck.size:,} cards with these pays are past the limit: draws times pays must stay below 2^62"
            if self.unit > BATCH:
                remedy = f'The pays are counted in parts of 1/{self.unit:,}. Round them, or write them like "16/3".'
                raise InputError(cause, remedy)
            raise InputError(cause, "Use a smaller shoe or smaller pays, or ask `banco advise` about one hand.")
        self.tables = tables = supersets_of(ranking, deck, seconds)
        self._pays = np.array(pays, np.int64)
        self._sums = np.einsum("ij,j->i", tables.counts, self._pays)
        self._scales = [self.common // ways for ways in draws]
        self._kept = np.array([mask.bit_count() for mask in range(2**size)], np.int64)

    def counts(self, held: Sequence[int] = ()) -> list[int]:
        """Of each outcome under best play, over the deals with the faces `held`. Each deal counts `common` times."""
        tables = self.tables
        deals, weights = weigh_deals(tables.ranking, tables.symbols, tables.hands, held) if held else tables.deals

        def count(some: slice) -> list[int]:
            # Sums are kept apart by weight, and multiplied here, where they cannot overflow.
            distinct, classes = np.unique(weights[some], return_inverse=True)
            totals = np.zeros((len(distinct), len(self._scales), len(self._pays)), np.int64)
            hands, outcomes = tables.hands[deals[some]], tables.outcomes[deals[some]]
            holds = self._solve(hands, outcomes)
            _add_finals(hands, outcomes, tables.terms, self._kept, tables.counts, holds, classes, totals)
            return list(np.array(self._scales, object) @ np.tensordot(distinct.astype(object), totals, 1))

        return [sum(column) for column in zip(*_in_batches(count, len(deals)), strict=True)]

    def holds(self) -> Bytes:
        """The best hold of every hand, by the hand's number."""
        tables = self.tables
        holds = np.zeros(comb(len(tables.symbols.counts) + self.ranking.cards, self.ranking.cards), np.uint8)

        def fill(some: slice) -> None:
            hands = tables.hands[some]
            numbers = sum(terms.take(column) for terms, column in zip(tables.terms, hands.T, strict=True))
            holds[numbers] = self._solve(hands, tables.outcomes[some])

        list(_in_batches(fill, len(tables.hands)))
        return holds

    def stays(self, faces: Sequence[int]) -> list[bool]:
        """Whether best play keeps each card of one deal."""
        symbols = self.tables.symbols.of_face[list(faces)]
        order = np.argsort(symbols, kind="stable")
        mask = int(self._solve(symbols[order][None], np.array([outcome(self.ranking, faces)], np.uint8))[0])
        return [bool(mask >> place & 1) for place in np.argsort(order).tolist()]

    def values(self, deals: NDArray[np.intp]) -> Numbers:
        """[deal, hold]: the value of every hold, for these indexes into `tables.hands`."""
        values = np.empty((len(deals), len(self._kept)), np.int64)
        self._solve(self.tables.hands[deals], self.tables.outcomes[deals], values=values)
        return values

    def _solve(self, hands: Multisets, outcomes: Bytes, values: Numbers | None = None) -> Bytes:
        holds, scales = np.empty(len(hands), np.uint8), np.array(self._scales, np.int64)[self._kept]
        values = np.empty((1, len(scales)), np.int64) if values is None else values
        terms, counts = self.tables.terms, self.tables.counts
        _best_holds(hands, outcomes, terms, self._kept, counts, self._pays, self._sums, scales, values, holds)
        return holds


def _in_batches(work: Callable[[slice], Part], deals: int) -> Iterator[Part]:
    batches = [slice(start, start + BATCH) for start in range(0, deals, BATCH)]
    with progress.track("Solving the deals", len(batches)) as advance:
        yield work(batches[0])  # any compiling happens here, where Ctrl-C can stop it
        for part in side_by_side(work, batches[1:]):
            advance(1)
            yield part


@inlined
def _number_subsets(hands: Multisets, deal: int, terms: Numbers, kept: Numbers, numbers: Numbers) -> None:
    for place in range(hands.shape[1]):
        symbol = np.uint64(hands[deal, place])
        for mask in range(1 << place):
            numbers[np.uint64(mask + (1 << place))] = numbers[mask] + terms[np.uint64(kept[mask]), symbol]


@kernel
def _finals(hold: int, dealt: int, numbers: Numbers, kept: Numbers, counts: Numbers, finals: Numbers) -> None:
    """The draws that end in each outcome: hands with the held cards, less those with a discard, and so on."""
    whole = len(numbers) - 1
    finals[:] = 0
    finals[dealt] = -1 if (kept[whole] - kept[hold]) & 1 else 1
    mask = hold
    while mask < whole:
        sign = -1 if (kept[mask] - kept[hold]) & 1 else 1
        for row in range(len(finals)):
            finals[row] += sign * counts[np.uint64(numbers[mask]), row]
        mask = (mask + 1) | hold


@kernel
def _best_holds(
    hands: Multisets,
    outcomes: Bytes,
    terms: Numbers,
    kept: Numbers,
    counts: Numbers,
    pays: Numbers,
    sums: Numbers,
    scales: Numbers,
    values: Numbers,
    holds: Bytes,
) -> None:
    """`values` has a line for each deal, or one line that each deal overwrites."""
    masks = len(kept)
    numbers, value = np.zeros(masks, np.int64), np.zeros(masks, np.int64)
    ours, theirs = np.zeros(len(pays), np.int64), np.zeros(len(pays), np.int64)
    for deal in range(len(hands)):
        _number_subsets(hands, deal, terms, kept, numbers)
        for mask in range(masks - 1):
            value[mask] = sums[np.uint64(numbers[mask])]
        value[masks - 1] = pays[outcomes[deal]]
        for place in range(hands.shape[1]):
            for pair in range(masks // 2):
                mask = pair + (pair >> place << place)
                value[np.uint64(mask)] -= value[np.uint64(mask + (1 << place))]
        line, top = min(deal, len(values) - 1), value[0] * scales[0]
        for mask in range(masks):
            values[line, mask] = value[mask] * scales[mask]
            top = max(top, values[line, mask])
        best = numba.int64(-1)
        for mask in range(masks):
            if values[line, mask] != top:
                continue
            if best < 0:
                best = mask
            elif numbers[mask] != numbers[best]:
                _finals(mask, outcomes[deal], numbers, kept, counts, ours)
                _finals(best, outcomes[deal], numbers, kept, counts, theirs)
                lead = kept[mask] - kept[best]
                for row in range(len(pays) - 1, -1, -1):
                    lead = ours[row] * scales[mask] - theirs[row] * scales[best] or lead
                best = mask if lead > 0 else best
        holds[deal] = best


@kernel
def _add_finals(
    hands: Multisets,
    outcomes: Bytes,
    terms: Numbers,
    kept: Numbers,
    counts: Numbers,
    holds: Bytes,
    classes: NDArray[np.intp],
    totals: Numbers,
) -> None:
    numbers, finals = np.zeros(len(kept), np.int64), np.zeros(counts.shape[1], np.int64)
    for deal in range(len(hands)):
        _number_subsets(hands, deal, terms, kept, numbers)
        _finals(numba.int64(holds[deal]), outcomes[deal], numbers, kept, counts, finals)
        for row in range(len(finals)):
            totals[classes[deal], kept[holds[deal]], row] += finals[row]

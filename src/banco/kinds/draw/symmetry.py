"""Deals that differ only by interchangeable suits are solved once."""

from collections import Counter
from collections.abc import Sequence
from math import comb

import numpy as np
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.jit import kernel
from banco.ranking.multisets import Multisets
from banco.ranking.picks import views
from banco.ranking.ranking import Ranking
from banco.ranking.symbols import Symbols

Numbers = NDArray[np.int64]


def weigh_deals(
    ranking: Ranking, symbols: Symbols, hands: Multisets, held: Sequence[int]
) -> tuple[NDArray[np.intp], Numbers]:
    """The indexes of the `hands` that stand for all deals with the faces `held`, and how many deals each stands for."""
    width, held_counts = len(ranking.deck.suits), symbols.count_each(held)
    families = suit_families(ranking, held)
    order = [suit for family in families for suit in family]
    starts = [place == 0 for family in families for place in range(len(family))]
    # A symbol of several faces holds whole families, so swaps leave it alone: it goes to a spare suit.
    alone = np.bincount(symbols.of_face[symbols.of_face >= 0]) == 1
    suits = [
        order.index(face % width) if single and not ranking.deck.wild[face] else width
        for face, single in zip(symbols.faces.tolist(), alone, strict=True)
    ]
    ways = [
        [comb(count - fixed, cards - fixed) if cards >= fixed else 0 for cards in range(ranking.cards + 1)]
        for count, fixed in zip(symbols.counts, held_counts, strict=True)
    ]
    chosen, weights = np.empty(len(hands), np.intp), np.empty(len(hands), np.int64)
    ranks = symbols.faces.astype(np.int64) // width
    found = _weigh(
        hands, np.array(suits), ranks, np.array(starts), np.array(ways), np.array(held_counts), chosen, weights
    )
    return chosen[:found].copy(), weights[:found].copy()


def suit_families(ranking: Ranking, held: Sequence[int] = ()) -> list[list[int]]:
    """Sets of suits that neither the deck, the held cards nor any row tells apart."""
    families: list[list[int]] = []
    for suit in range(len(ranking.deck.suits)):
        if family := next((family for family in families if _alike(ranking, held, family[0], suit)), None):
            family.append(suit)
        else:
            families.append([suit])
    return families


def _alike(ranking: Ranking, held: Sequence[int], first: int, second: int) -> bool:
    deck, holding = ranking.deck, Counter(held)
    swap = list(range(len(deck.cards)))
    for base in range(0, len(swap) - 1, len(deck.suits)):
        swap[base + first], swap[base + second] = base + second, base + first
    if any((deck.counts[face], holding[face]) != (deck.counts[to], holding[to]) for face, to in enumerate(swap)):
        return False
    seen = ([dict(view) for view in views(row, deck)] for row in ranking.rows)
    return all({swap[face]: most for face, most in view.items()} in some for some in seen for view in some)


@kernel
def _weigh(
    hands: Multisets,
    suits: Numbers,
    ranks: Numbers,
    starts: NDArray[np.bool_],
    ways: Numbers,
    held: Numbers,
    chosen: NDArray[np.intp],
    weights: Numbers,
) -> int:
    """A hand stands for its kind if, in each family, the suits' cards, read as numbers, never go up."""
    size, found, all_held = hands.shape[1], 0, held.sum()
    numbers = np.zeros(len(starts) + 1, np.int64)
    ones = 1 << 3 * suits  # add up to the number of cards in each suit, which rules out most hands quickly
    for index in range(len(hands)):
        cards, rising = 0, False
        for place in range(size):
            cards += ones[u64(hands[index, place])]
        for suit in range(1, len(starts)):
            rising |= (cards >> 3 & 7 > cards & 7) & ~starts[suit]
            cards >>= 3
        if rising:
            continue
        for place in range(size):
            symbol = hands[index, place]
            numbers[suits[symbol]] = numbers[suits[symbol]] * 128 + ranks[symbol] + 1
        for suit in range(1, len(starts)):
            rising |= (numbers[suit] > numbers[suit - 1]) & ~starts[suit]
        if not rising:
            weight, members, equal = 1, 0, 0
            for suit in range(len(starts)):
                members = 1 if starts[suit] else members + 1
                equal = equal + 1 if members > 1 and numbers[suit] == numbers[suit - 1] else 1
                weight = weight * members // equal
            run, still_held = 0, all_held
            for place in range(size):
                symbol, run = hands[index, place], run + 1
                if place == size - 1 or hands[index, place + 1] != symbol:
                    weight, run, still_held = weight * ways[symbol, run], 0, still_held - held[symbol]
            if weight and not still_held:
                chosen[found], weights[found], found = index, weight, found + 1
        for place in range(size):
            numbers[suits[hands[index, place]]] = 0
    return found

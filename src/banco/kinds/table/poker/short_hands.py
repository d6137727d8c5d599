"""Hands of so few cards that one table holds the level of each, in any order. They need no sorting and one look-up."""

import numpy as np
from numba import uint16 as u16
from numba import uint32 as u32
from numpy.typing import NDArray

from banco.cards.deck import Deck
from banco.jit import kernel
from banco.ranking.scale import Cards, Levels

MOST_HANDS = 2**18  # enough for three cards of 52


def every_order(deck: Deck, cards: int) -> tuple[Cards, NDArray[np.bool_]]:
    """`hands[place, number]` in ascending order, for each number of `cards` digits; and which the deck can deal.

    A card may come as often as its face has copies, since a counted shoe writes all those as the first of them.
    """
    hands = np.sort(np.indices([deck.size] * cards, np.int16).reshape(cards, -1), axis=0)
    faces = np.take(deck.pile(), hands)
    return hands, ((faces == faces[:, None]).sum(axis=0) <= np.take(deck.counts, faces)).all(axis=0)


@kernel
def look_up(table: Levels, deck_size: int, cards: Cards, places: NDArray[np.intp]) -> Levels:
    """The level of each round's hand, which is `cards[place, round]` at these `places`.

    Its cards are the digits of its number: in a deck of 52, the cards 3 and 10 are entry 3 × 52 + 10.
    """
    found = np.zeros(cards.shape[1], np.uint32)
    for place in places:
        for lane in range(len(found)):
            found[lane] = u32(found[lane] * u32(deck_size) + u16(cards[place, lane]))
    for lane in range(len(found)):
        found[lane] = table[found[lane]]
    return found

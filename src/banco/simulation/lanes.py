"""Many rounds dealt side by side. `cards[place, lane]` is one card of one round.

Every loop runs across the lanes, does one small thing, and casts back to a narrow type: so it becomes vector code.
A card is its position in the ordered deck.
"""

import numpy as np
from numba import int16 as i16
from numba import uint8 as u8
from numba import uint16 as u16
from numba import uint32 as u32
from numpy.typing import NDArray

from banco.compiled.jit import kernel
from banco.simulation.dealer import VOID, Outcomes
from banco.simulation.generator import Words, fill

Cards = NDArray[np.int16]

WIDTH = 512  # lanes: a round's cards and draws then stay in the first-level cache


@kernel
def deal(state: Words, deck_size: int, cards: Cards, void: Outcomes) -> None:
    """The top cards of a fair shuffle, in order. `void` is VOID in a lane that must not count, and else 0."""
    words = np.empty(len(void) // 2, np.uint32)
    void[:] = 0
    for place in range(len(cards)):
        fill(state, words)
        draw_below(words.view(np.uint16), deck_size - place, cards[place], void)
    # Each draw counts among the cards not yet dealt, so it steps over each earlier card at or below it.
    for earlier in range(len(cards) - 2, -1, -1):
        for later in range(earlier + 1, len(cards)):
            _step_over(cards[later], cards[earlier])


@kernel
def draw_below(draws: NDArray[np.uint16], bound: int, drawn: Cards, void: Outcomes) -> None:
    """Lemire's method: scale by multiplying, and reject the few draws that would favour some results."""
    scale, unfair = u16(bound), u16(2**16 % bound)
    for lane in range(len(void)):
        drawn[lane] = i16(u32(u32(draws[lane]) * u32(scale)) >> 16)
        void[lane] |= u8(VOID) if u16(draws[lane] * scale) < unfair else u8(0)


@kernel
def _step_over(later: Cards, earlier: Cards) -> None:
    for lane in range(len(later)):
        later[lane] = i16(later[lane] + (later[lane] >= earlier[lane]))


@kernel
def sort(cards: Cards) -> None:
    for top in range(1, len(cards)):
        for place in range(top, 0, -1):
            low, high = cards[place - 1], cards[place]
            for lane in range(len(low)):
                low[lane], high[lane] = min(low[lane], high[lane]), max(low[lane], high[lane])


@kernel
def rate(cards: Cards, columns: Cards, table: Words, root: int, outcomes: Outcomes) -> None:
    """Walk each lane's sorted cards through the table, and merge the label into `outcomes`, where VOID stays VOID.

    `columns` gives each card's column of the table; it is empty where every card has its own.
    """
    nodes = np.full(len(outcomes), root, np.uint32)
    for place in range(len(cards)):
        card = cards[place]
        if len(columns):
            for lane in range(len(nodes)):
                nodes[lane] = table[u32(nodes[lane] + u16(columns[u16(card[lane])]))]
        else:
            for lane in range(len(nodes)):
                nodes[lane] = table[u32(nodes[lane] + u16(card[lane]))]
    for lane in range(len(nodes)):
        outcomes[lane] |= u8(nodes[lane])


@kernel
def deal_and_rate(
    state: Words, deck_size: int, hand_size: int, columns: Cards, table: Words, root: int, outcomes: Outcomes
) -> None:
    cards = np.empty((hand_size, WIDTH), np.int16)
    for start in range(0, len(outcomes), WIDTH):
        some = outcomes[start : start + WIDTH]
        deal(state, deck_size, cards, some)
        sort(cards)
        rate(cards, columns, table, root, some)


@kernel
def replace_unheld(hand: Cards, stock: Cards, symbols: Cards, terms: NDArray[np.int64], holds: Outcomes) -> None:
    """Look up each sorted hand's hold, by its number, and replace its other cards from `stock`."""
    for lane in range(hand.shape[1]):
        number = 0
        for place in range(len(hand)):
            number += terms[place, u16(symbols[u16(hand[place, lane])])]
        hold = holds[u32(number)]
        for place in range(len(hand)):
            kept, new = hand[place, lane], stock[place, lane]
            hand[place, lane] = kept if hold >> place & 1 else new

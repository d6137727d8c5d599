"""Shoes shuffled, counted and played, a batch at a time."""

from collections.abc import Iterator

import numpy as np
from numba import uint32 as u32
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.counting.countable import CountedShoe, ShoePlayer
from banco.counting.shoes import SPARE, Shoes, divisor_of
from banco.jit import inlined, kernel
from banco.simulation.generator import Words, fill

# Seeded results and checkpoints depend on these two, so they never change.
BATCH_CARDS = 2**16
WORDS = 2**10

# A card in a pile is its tag times 2^16 plus its code, so that one swap moves both.
Piles = NDArray[np.int32]


def played_shoes(shoe: CountedShoe, player: ShoePlayer, state: Words) -> Iterator[Shoes]:
    """Batches for ever, from the generator `state`. Each overwrites the last."""
    size, reach = shoe.deck.size, shoe.cut - 1 + player.longest
    pile = np.array([(shoe.tags[face] << 16) + player.codes[face] for face in shoe.deck.pile()], np.int32)
    piles = np.tile(pile, (max(BATCH_CARDS // size, 1), 1))
    shoes = Shoes(
        cards=np.empty((len(piles), reach + SPARE), np.uint16),
        running=np.empty((len(piles), reach + SPARE), np.int32),
        nets=np.zeros((len(piles), shoe.cut), np.int64),
        ends=np.zeros((len(piles), shoe.cut), np.int32),
        size=size,
        cut=shoe.cut,
        divisor=divisor_of(shoe),
    )
    while True:
        _shuffle(state, piles, min(reach, size - 1))
        _lay_out(piles, shoes.cards, shoes.running)
        player.play(shoes)
        if reach > size and _shuffle_discards(state, piles, shoes):
            player.play(shoes)  # only the rounds that ran out see other cards this time
        yield shoes


@inlined
def _swap(pile: Piles, top: int, size: int, word: int) -> int:
    """One step of Fisher and Yates's shuffle, by Lemire's multiply-and-reject. Returns the new top, if accepted."""
    left = u64(size - top)
    wide = u64(word) * left
    if u64(u32(wide)) < left and u64(u32(wide)) < u64(2**32) % left:
        return top
    place = u64(top) + (wide >> u64(32))
    pile[place], pile[u64(top)] = pile[u64(top)], pile[place]
    return top + 1


@kernel
def _shuffle(state: Words, piles: Piles, depth: int) -> None:
    """Make the first `depth` cards of each pile those of a fair shuffle."""
    words, word = np.empty(WORDS, np.uint32), WORDS
    for pile in piles:
        top = 0
        while top < depth:
            if word == WORDS:
                fill(state, words)
                word = 0
            top, word = _swap(pile, top, len(pile), words[u64(word)]), word + 1


@kernel
def _lay_out(piles: Piles, cards: NDArray[np.uint16], running: NDArray[np.int32]) -> None:
    """Past its end a pile starts again, which stands in for the discards until a round is found to need them."""
    size, width = piles.shape[1], cards.shape[1]
    for shoe in range(len(piles)):
        count = 0
        for start in range(0, width, size):
            for place in range(min(size, width - start)):
                card = piles[shoe, u64(place)]
                cards[shoe, u64(start + place)], running[shoe, u64(start + place)] = card & 0xFFFF, count
                count += card >> 16


@kernel
def _shuffle_discards(state: Words, piles: Piles, shoes: Shoes) -> bool:
    """Where a shoe's last round ran out, put the earlier rounds' cards after it, shuffled. Says whether any did."""
    ran_out = False
    for shoe in range(len(piles)):
        start = last = 0
        while shoes.ends[shoe, last] < shoes.cut:
            start, last = shoes.ends[shoe, last], last + 1
        if shoes.ends[shoe, last] > shoes.size:
            ran_out, discards = True, piles[shoe : shoe + 1, :start].copy()
            _shuffle(state, discards, start - 1)
            count = shoes.running[shoe, shoes.size]
            for place in range(shoes.size, min(shoes.size + start, shoes.cards.shape[1])):
                card = discards[0, place - shoes.size]
                shoes.cards[shoe, place], shoes.running[shoe, place] = card & 0xFFFF, count
                count += card >> 16
    return ran_out

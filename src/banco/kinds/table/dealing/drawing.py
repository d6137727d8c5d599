"""Single cards drawn at random, for rounds that take an unknown number."""

import numpy as np
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.jit import inlined, kernel
from banco.simulation.dealer import Numbers
from banco.simulation.generator import LANES, STEPS, Words, fill

WORDS = STEPS * LANES  # that are made at a time


@inlined
def below(bound: int, state: Words, words: Words, used: int) -> tuple[int, int]:
    """A fair number below `bound`, by Lemire's method, and how many of `words` are used by then.

    The words are filled again from the generator `state` when all are used.
    """
    drawn = -1
    while drawn < 0:
        if used == len(words):
            fill(state, words)
            used = 0
        product = np.int64(u64(words[used]) * u64(bound))
        used += 1
        if product % 2**32 >= bound or product % 2**32 >= 2**32 % bound:
            drawn = int(product >> 32)
    return drawn, used


@kernel
def draw_each(state: Words, decks: NDArray[np.int16], dealt: Numbers, lanes: Numbers, faces: Numbers) -> None:
    """Draw a card for each of `lanes` into `faces`. The first `dealt[lane]` cards of `decks[lane]` are gone.

    This is a step of Fisher and Yates's shuffle, so a deck may start a round in whatever order the last left it.
    """
    words, used = np.empty(WORDS, np.uint32), WORDS
    for index in range(len(lanes)):
        lane = lanes[index]
        top = dealt[lane]
        offset, used = below(decks.shape[1] - top, state, words, used)
        faces[index] = decks[lane, top + offset]
        decks[lane, top + offset], decks[lane, top] = decks[lane, top], faces[index]
        dealt[lane] += 1

"""A batch of shuffled shoes, as a kind's kernel sees it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from banco.counting.countable import CountedShoe
from banco.jit import inlined

SPARE = 8  # cards that a kernel may look at beyond the longest round, so long as it does not use them


class Divisor(NamedTuple):
    """The count to go by is `running * times / (unseen * per_card + fixed)`, rounded down."""

    times: int
    per_card: int
    fixed: int


class Shoes(NamedTuple):
    """A player reads `cards`, and writes the first places of `nets` and `ends`.

    If the first shoe's rounds take 5, 4 and 6 cards and the cut is 12, `ends[0]` starts 5, 9, 15.
    """

    cards: NDArray[np.uint16]  # [shoe, place]: the player's code for the card. Discards follow the shoe's last card.
    running: NDArray[np.int32]  # [shoe, place]: the sum of the whole-number tags of the cards before this place
    nets: NDArray[np.int64]  # [shoe, round], in the player's units
    ends: NDArray[np.int32]  # [shoe, round]: the cards dealt by the end of the round
    size: int  # of a shoe
    cut: int
    divisor: Divisor


def divisor_of(shoe: CountedShoe) -> Divisor:
    return Divisor(shoe.deck.size, shoe.scale * shoe.decks, 0) if shoe.balanced else Divisor(1, 0, shoe.scale)


@inlined
def count_of(divisor: Divisor, running: int, unseen: int) -> int:
    """The true count, or the running count where tags are unbalanced. Hi-Lo at 7 with 104 cards unseen gives 3.

    Floats divide faster than integers, and with numbers this small they never round across a whole number.
    """
    return int(np.floor(running * divisor.times / (max(unseen, 1) * divisor.per_card + divisor.fixed)))

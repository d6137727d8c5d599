"""A batch of shuffled shoes, as a kind's kernel sees it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from banco.counting.countable import CountedShoe
from banco.jit import inlined

SPARE = 8  # cards that a kernel may look at beyond the longest round, so long as it does not use them
# A product of floats can fall just short of a whole count. This lifts it back. A count that truly falls short does so
# by more, even in the largest shoe.
HAIR = 2.0**-18

Running = NDArray[np.int32]
Factors = NDArray[np.float64]


class Shoes(NamedTuple):
    """A player reads `cards`, and writes the first places of `nets` and `ends`.

    If the first shoe's rounds take 5, 4 and 6 cards and the cut is 12, `ends[0]` starts 5, 9, 15.
    """

    cards: NDArray[np.uint16]  # [shoe, place]: the player's code for the card. Discards follow the shoe's last card.
    running: Running  # [shoe, place]: the sum of the whole-number tags of the cards before this place
    nets: NDArray[np.int64]  # [shoe, round], in the player's units
    ends: NDArray[np.int32]  # [shoe, round]: the cards dealt by the end of the round
    size: int  # of a shoe
    cut: int
    factors: Factors  # [cards seen]: for `count_of`


def count_factors(shoe: CountedShoe, places: int) -> Factors:
    """[cards seen]: what turns a running count into the count to go by. For a true count, one over the decks unseen."""
    decks_unseen = (shoe.deck.size - np.arange(places)).clip(1) * shoe.decks / shoe.deck.size
    return 1 / (shoe.scale * (decks_unseen if shoe.balanced else np.ones(places)))


@inlined
def count_of(running: int, factor: float) -> int:
    """Rounded down: Hi-Lo at 7 with two decks unseen has a factor of 0.5, and gives 3."""
    return int(np.floor((running + HAIR) * factor))

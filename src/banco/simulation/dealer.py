"""What each kind of game gives the simulator: an endless stream of outcomes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from banco.simulation.generator import Words

Outcomes = NDArray[np.uint8]

# Marks in the stream that are not rounds.
VOID = 255  # a deal rejected to keep the others exactly fair
SHUFFLE = 254  # the shoe was shuffled here; only where `independent` is false


class Dealer(ABC):
    """Holds only arrays and plain data, so that threads can share it and a cluster can be sent it."""

    names: tuple[str, ...]  # of the outcomes
    nets: tuple[Fraction, ...] | None
    independent = True  # false where several rounds come from one shuffle

    @abstractmethod
    def deal(self, state: Words) -> Iterator[Outcomes]:
        """Deal real cards from the generator `state`, for ever, and yield each round's outcome.

        A chunk takes a few milliseconds at most, and may be overwritten by the next.
        """

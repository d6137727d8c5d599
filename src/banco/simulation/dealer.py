"""What each kind of game gives the simulator: a stream of rounds, dealt from real cards.

A dealer holds only arrays and plain data, so that threads can share it and a cluster can be sent it. It deals in chunks
of a few milliseconds at most, and may overwrite one chunk with the next.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banco.simulation.generator import Words

Outcomes = NDArray[np.unsignedinteger[Any]]  # bytes, which are fastest, or 16 bits for more than 254 outcomes
Numbers = NDArray[np.int64]

# The two largest values of a stream's type are marks, not rounds. These are a byte's; 16 bits have 65,535 and 65,534.
VOID = 255  # a deal rejected to keep the others exactly fair
SHUFFLE = 254  # the shoe was shuffled here; only where `independent` is false


class Dealer(ABC):
    """For a game whose outcomes can be listed beforehand."""

    names: tuple[str, ...]  # of the outcomes
    nets: tuple[Fraction, ...] | None
    independent = True  # false where several rounds come from one shuffle

    @abstractmethod
    def deal(self, state: Words) -> Iterator[Outcomes]:
        """Deal from the generator `state`, for ever, and yield each round's outcome."""


@dataclass(frozen=True)
class WagerLines:
    name: str
    side: bool
    lines: tuple[str, ...]
    pays: tuple[Fraction, ...]  # of each line, to one
    times: int = 1  # that a round settles it, where several hands are played


class NetDealer(ABC):
    """For a round of several wagers or hands, whose nets are too many to list. Each round has a fresh shuffle."""

    unit: Fraction  # nets are whole numbers of this part of a stake
    largest: Fraction  # no round wins or loses more stakes than this
    wagers: tuple[WagerLines, ...]

    @abstractmethod
    def deal(self, state: Words, rounds: int, line_counts: Numbers) -> Iterator[Numbers]:
        """Deal just `rounds` rounds from the generator `state`, and yield their nets, in units.

        Add 1 to `line_counts` for each line that settles a wager. It has the first wager's lines, then the second's…
        """

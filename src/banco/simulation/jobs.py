"""A simulation as numbered blocks. Each block has its own stream, so it gives the same counts wherever it runs."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from banco.simulation import generator, tallies
from banco.simulation.dealer import SHUFFLE, Dealer, Outcomes

# Seeded counts and checkpoints depend on it, so it never changes.
BLOCK_ROUNDS = 2**22


class Cancelled(Exception):
    """The run was stopped while this block was being dealt."""


@dataclass
class Tally:
    """What some blocks have found. Tallies are added in the blocks' order, so even their floats are repeatable."""

    counts: list[int] = field(default_factory=list)  # of each outcome, or of each way that a match ends
    sums: list[float] = field(default_factory=list)
    lengths: dict[int, int] = field(default_factory=dict)  # matches of each length

    def __add__(self, other: "Tally") -> "Tally":
        if not self.counts:
            return other
        lengths = Counter(self.lengths)
        lengths.update(other.lengths)
        return Tally(
            [a + b for a, b in zip(self.counts, other.counts, strict=True)],
            [a + b for a, b in zip(self.sums, other.sums, strict=True)],
            dict(lengths),
        )


@dataclass
class Job(ABC):
    dealer: Dealer
    seed: int
    total: int  # rounds or matches
    block_size: int = BLOCK_ROUNDS

    unit = ""

    @property
    def blocks(self) -> int:
        return -(-self.total // self.block_size)

    def run(self, block: int, cancelled: Callable[[], bool] = bool) -> Tally:
        size = min(self.block_size, self.total - block * self.block_size)
        return self.tally(self.chunks(block, cancelled), size)

    def chunks(self, block: int, cancelled: Callable[[], bool] = bool) -> Iterator[Outcomes]:
        for chunk in self.dealer.deal(generator.start(self.seed, block)):
            if cancelled():
                raise Cancelled
            yield chunk

    @abstractmethod
    def prepare(self) -> None:
        """Run the kernels once, so that they are compiled before the workers start."""

    @abstractmethod
    def tally(self, chunks: Iterator[Outcomes], size: int) -> Tally: ...


class Rounds(Job):
    """Where rounds share a shoe, `sums` are over shoes: their number, and net², net × rounds and rounds²."""

    unit = "rounds"

    def prepare(self) -> None:
        self.tally(self.chunks(0), 1)

    def tally(self, chunks: Iterator[Outcomes], size: int) -> Tally:
        counts, shoe, sums = np.zeros(len(self.dealer.names), np.int64), np.zeros(2), np.zeros(4)
        nets = np.zeros(256)
        nets[: len(counts)] = self.dealer.nets or 0
        while (wanted := size - int(counts.sum())) > 0:
            chunk = next(chunks)
            used = tallies.count_rounds(chunk, wanted, counts)
            if not self.dealer.independent:
                tallies.sum_shoes(chunk[:used], nets, shoe, sums)
        if self.dealer.independent:
            return Tally(counts.tolist())
        tallies.sum_shoes(np.array([SHUFFLE], np.uint8), nets, shoe, sums)
        return Tally(counts.tolist(), sums.tolist())

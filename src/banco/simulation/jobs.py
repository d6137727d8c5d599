"""A simulation as numbered blocks. Each block has its own stream, so it gives the same counts wherever it runs."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import lcm

import numpy as np

from banco.errors import InputError
from banco.rules.terms import Terms
from banco.simulation import generator, tallies
from banco.simulation.dealer import SHUFFLE, VOID, Dealer, Outcomes

# Seeded counts and checkpoints depend on both, so they never change.
BLOCK_ROUNDS = 2**22
PILOT_ROUNDS = 2**17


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


@dataclass
class Matches(Job):
    """`counts` are player broke, bank broke and undecided; `sums` are of the lengths and their squares."""

    terms: Terms = field(default_factory=Terms)

    unit = "matches"

    def __post_init__(self) -> None:
        """Count money in whole units, so that a match is exact."""
        terms, nets = self.terms, self.dealer.nets or ()
        stake = lcm(*(amount.denominator for amount in (*nets, terms.player, terms.bank or terms.player)))
        step = max(map(abs, nets))
        most = terms.player + (terms.bank or step * (terms.rounds or 10**12) + 1)
        if (most + step) * stake >= 2**63:
            cause = "the capitals, counted in the finest part of a stake that is paid, are past the limit of 2^63"
            raise InputError(cause, "Round the pays, or give smaller capitals and a limit on the bank.")
        self._nets = np.zeros(256, np.int64)
        self._nets[: len(nets)] = [int(net * stake) for net in nets]
        self._limits = int(terms.player * stake), stake, int(most * stake), terms.rounds or 2**62

    def prepare(self) -> None:
        """Also size the blocks, by a short pilot run that depends only on the game, the terms and the seed."""
        chunks, standing, rounds, matches = self.chunks(-1), self._start(), 0, 0
        while rounds < PILOT_ROUNDS:
            chunk = next(chunks)[: PILOT_ROUNDS - rounds]
            rounds += int(np.count_nonzero(chunk != VOID))
            matches += len(self._play(chunk, standing, len(chunk), np.zeros(3, np.int64)))
        self.block_size = 1 << max(int(matches * BLOCK_ROUNDS // rounds).bit_length() - 1, 0)

    def tally(self, chunks: Iterator[Outcomes], size: int) -> Tally:
        standing, ends, parts = self._start(), np.zeros(3, np.int64), [np.zeros(0, np.int64)]
        while (wanted := size - int(ends.sum())) > 0:
            if len(ended := self._play(next(chunks), standing, wanted, ends)):
                parts.append(ended)
        lengths, matches = tallies.histogram(np.concatenate(parts))
        found = list(zip(lengths.tolist(), matches.tolist(), strict=True))
        coarse: Counter[int] = Counter()
        for length, count in found:
            coarse[_rounded_up(length)] += count
        return Tally(ends.tolist(), [float(sum(n * length**power for length, n in found)) for power in (1, 2)], coarse)

    def _start(self) -> tallies.Numbers:
        return np.array([self._limits[0], 0, 0], np.int64)

    def _play(self, chunk: Outcomes, standing: tallies.Numbers, wanted: int, ends: tallies.Numbers) -> tallies.Numbers:
        lengths = np.empty(min(wanted, len(chunk)), np.int64)
        fresh_shoes = not self.dealer.independent
        return lengths[: tallies.play_matches(chunk, self._nets, *self._limits, fresh_shoes, standing, ends, lengths)]


def _rounded_up(length: int) -> int:
    """To 14 binary digits, so that a tally stays small however many matches it holds."""
    dropped = max(length.bit_length() - 14, 0)
    return -(-length >> dropped) << dropped

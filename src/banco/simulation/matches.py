"""Whole matches, played from a dealer's stream of rounds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import lcm

import numpy as np

from banco.errors import InputError
from banco.rules.terms import Terms
from banco.simulation import tallies
from banco.simulation.dealer import VOID, Outcomes
from banco.simulation.jobs import BLOCK_ROUNDS, Job, Tally
from banco.simulation.tallies import Numbers

PILOT_ROUNDS = 2**17  # checkpoints depend on it, so it never changes
LENGTH_BITS = 14  # a tally rounds lengths up to this many, so that it stays small however many matches it holds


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
        chunks, table, rounds = self.chunks(-1), self._table(), 0
        while rounds < PILOT_ROUNDS:
            chunk = next(chunks)[: PILOT_ROUNDS - rounds]
            rounds += int(np.count_nonzero(chunk != VOID))
            table.play(chunk, len(chunk))
        self.block_size = 1 << max((table.ended * BLOCK_ROUNDS // rounds).bit_length() - 1, 0)

    def tally(self, chunks: Iterator[Outcomes], size: int) -> Tally:
        table = self._table()
        while table.ended < size:
            table.play(next(chunks), size - table.ended)
        lengths = table.lengths()
        coarse: Counter[int] = Counter()
        for length, count in lengths.items():
            coarse[_rounded_up(length)] += count
        sums = [float(sum(count * length**power for length, count in lengths.items())) for power in (1, 2)]
        return Tally(table.ends.tolist(), sums, coarse)

    def _table(self) -> "_Table":
        return _Table(self._nets, *self._limits, fresh_shoes=not self.dealer.independent)


class _Table:
    """Matches played one after another, from chunk to chunk. Money is in whole units."""

    def __init__(self, nets: Numbers, start: int, stake: int, everything: int, limit: int, fresh_shoes: bool) -> None:
        self._rules, self._broke_at = (nets, start, stake, everything, limit, fresh_shoes), (stake, everything)
        self._standing, self._room = np.array([start, 0, 0], np.int64), np.empty((2, 0), np.int64)
        self._short, self._long = np.zeros(2**LENGTH_BITS, np.int64), Counter[int]()
        self.ends = np.zeros(3, np.int64)

    @property
    def ended(self) -> int:
        return int(self.ends.sum())

    def play(self, chunk: Outcomes, most: int) -> None:
        if self._room.shape[1] < len(chunk):
            self._room = np.empty((2, len(chunk)), np.int64)
        capitals, lengths = self._room[:, :most]
        ended = tallies.play_matches(chunk, *self._rules, self._standing, capitals, lengths)
        long = tallies.count_matches(capitals[:ended], lengths[:ended], *self._broke_at, self.ends, self._short)
        self._long.update(lengths[:long].tolist())

    def lengths(self) -> dict[int, int]:
        """The number of matches of each length."""
        return {length: int(self._short[length]) for length in np.flatnonzero(self._short).tolist()} | self._long


def _rounded_up(length: int) -> int:
    dropped = max(length.bit_length() - LENGTH_BITS, 0)
    return -(-length >> dropped) << dropped

"""A forward pass by Fourier transform, whose cost does not grow with the number of nets.

A transform's rounding errors are in proportion to the largest chances, so it loses the digits of tiny ones. Each
round adds the most that they can come to into `lost`, which makes the result a pair of bounds.
"""

import math

import numpy as np

from banco.ruin import forward, tails
from banco.ruin.forward import SCALE, ForwardPass
from banco.ruin.walk import Floats, LatticeMatch

LONGEST = 2 * 10**7  # numbers in one transform
# A transform of n numbers errs by at most 7 × 2^-53 × log2(n) of their Euclidean length. A round takes three.
ERROR = 21 * 2.0**-53


def seconds(match: LatticeMatch, floor: float) -> float:
    span = (match.walk.steps[-1] - match.walk.steps[0]) / match.walk.stride
    return forward.seconds(match, floor, lambda cells: _round_seconds(cells + min(cells, span), len(match.walk.steps)))


def _round_seconds(length: float, nets: int) -> float:
    return 2e-4 + 1e-8 * nets + 3e-8 * length if length < LONGEST else math.inf


class FourierPass(ForwardPass):
    def __init__(self, match: LatticeMatch, floor: float, *, haven: bool = False) -> None:
        super().__init__(match, floor, haven=haven)
        self._lengths, self._spectrum = (0, 0), np.zeros(0, complex)

    def _play(self, most: int) -> Floats:
        walk, cells, shifts = self.match.walk, self.cells, self.shifts
        # Rounding errors hide where the chances fall under the floor, so Chernoff's bound says where they must have.
        lowest = math.floor(tails.lowest_place(walk, self.round + 1, self.floor))
        highest = math.ceil(-tails.lowest_place(walk.mirrored, self.round + 1, self.floor))
        places = 1 - self.match.down, self.match.up, lowest, highest + 1
        safe_from, safe_to, likely_from, likely_to = map(self._next_edge, places)
        start, stop = max(safe_from, likely_from, 0), min(safe_to, likely_to, cells.size + int(shifts[-1]))

        before = np.concatenate(([0], cells.cumsum()))
        onward = np.concatenate((cells[::-1].cumsum()[::-1], [0]))
        low = (walk.weights * before.take(safe_from - shifts, mode="clip")).sum()
        high = (walk.weights * onward.take(safe_to - shifts, mode="clip")).sum()
        lost = 2 * self.floor * SCALE
        if start < stop and before[-1] > self.floor * SCALE:
            spread = self._spread(stop)
            lost += ERROR * math.log2(spread.size) * math.sqrt((stop - start) * (cells * cells).sum())
            self.cells, self.first = spread[start:stop], self.first + start
        else:
            self.cells = cells[:0]
        return np.array([[max(low, 0)], [max(high, 0)], [lost]])

    def _spread(self, stop: int) -> Floats:
        """The cells after a round, right as far as `stop`. The steps' transform is reused while its length serves."""
        reach = min(_padded(stop), int(self.shifts[-1]) + 1)
        length = _padded(self.cells.size + reach)
        if self._lengths != (reach, length):
            near = self.shifts < reach
            one_round = np.bincount(self.shifts[near], self.match.walk.weights[near])
            self._lengths, self._spectrum = (reach, length), np.fft.rfft(one_round, length)
        self.seconds += _round_seconds(length, self.shifts.size)
        return np.fft.irfft(np.fft.rfft(self.cells, length) * self._spectrum, length)


def _padded(length: int) -> int:
    """The next length that is quick to transform: 4, 5 or 6 times a power of two."""
    power = 1 << max(length.bit_length() - 3, 0)
    return next(factor * power for factor in (4, 5, 6, 8) if factor * power >= length)

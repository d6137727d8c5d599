"""The distribution of the total net of many rounds: a power of one round's, taken by Fourier transform."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MOST_CELLS = 2**20
OUTSIDE = 1e-11  # the most probability that may lie beyond either end of the cells
TIE = 1e-9  # rounding must not move a quantile that falls exactly on a step


@dataclass(frozen=True)
class Total:
    quantiles: tuple[Fraction, ...]
    ahead: float  # the chance that it is above 0
    exact: bool


def total_net(nets: Mapping[Fraction, Fraction], rounds: int, shares: Sequence[float]) -> Total:
    """For each share, the least total that this share of all runs do not exceed. `nets` has each net's chance."""
    nets = _capped(nets, rounds, max(shares))
    origin = max(nets, key=nets.__getitem__)
    common = math.lcm(*(net.denominator for net in nets))
    unit = Fraction(math.gcd(*(int((net - origin) * common) for net in nets)) or 1, common)
    steps = np.array([float((net - origin) / unit) for net in nets])
    chances = np.array(list(nets.values()), float)
    low, high = _window(steps, chances, rounds)
    coarseness = (high - low) // MOST_CELLS + 1
    if coarseness > 1:
        steps, chances = _on_grid(steps / coarseness, chances)
        low, high = _window(steps, chances, rounds)
        unit *= coarseness
    below = np.cumsum(_power(steps, chances, rounds, low, high))
    start = rounds * origin + low * unit
    quantiles = tuple(start + int(np.argmax(below >= share - TIE)) * unit for share in shares)
    even = min(math.floor(-start / unit), len(below) - 1)
    ahead = 1.0 if even < 0 else abs(round(1 - float(below[even]), 8))
    return Total(quantiles, ahead, coarseness == 1)


def _capped(nets: Mapping[Fraction, Fraction], rounds: int, share: float) -> Mapping[Fraction, Fraction]:
    """Cut a jackpot down to one that still lifts any run past 0 and past the quantile: same answer, fewer cells."""
    mean = sum(net * chance for net, chance in nets.items())
    variance = sum((net - mean) ** 2 * chance for net, chance in nets.items())
    beyond = max(rounds * mean + math.sqrt(rounds * variance * share / (1 - share)), 0)  # by Cantelli's inequality
    cap = min(nets) + math.ceil(beyond - rounds * min(nets)) + 1
    if max(nets) <= 2 * cap - min(nets):
        return nets
    jackpots = sum((chance for net, chance in nets.items() if net >= cap), Fraction(0))
    return _capped({net: chance for net, chance in nets.items() if net < cap} | {cap: jackpots}, rounds, share)


def _window(steps: Floats, chances: Floats, rounds: int) -> tuple[int, int]:
    """The lowest and highest total worth a cell, by Chernoff's bound."""
    tilts = np.geomspace(1e-6 / (np.abs(steps).max() or 1), 30, 300)

    def reach(moves: Floats) -> int:
        cumulants = np.logaddexp.reduce(np.outer(tilts, moves) + np.log(chances), axis=1)
        return math.ceil(min(((rounds * cumulants - math.log(OUTSIDE)) / tilts).min(), rounds * moves.max()))

    return -reach(-steps), reach(steps)


def _on_grid(steps: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Share each step between the two whole numbers around it, so that the mean stays as it is."""
    floors = np.floor(steps)
    upper = chances * (steps - floors)
    shared = np.concatenate([chances - upper, upper])
    return np.concatenate([floors, floors + 1])[shared > 0], shared[shared > 0]


def _power(steps: Floats, chances: Floats, rounds: int, low: int, high: int) -> Floats:
    """The chance of each total from `low` on. The cells are a ring, on which the totals left out weigh nothing."""
    cells = 1 << (high - low).bit_length()
    one_round = np.bincount(np.mod(steps, cells).astype(np.int64), chances, cells)
    spectrum = np.fft.rfft(one_round)
    return np.roll(np.fft.irfft((spectrum / spectrum[0]) ** rounds, cells), -low % cells)

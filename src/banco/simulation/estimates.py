"""What a tally says, with 95% intervals, and whether it fits the exact figures."""

import heapq
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from scipy import special

from banco.simulation.jobs import Tally

Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
LEAST_EXPECTED = 5

Interval = tuple[float, float | None, float | None]  # an estimate and its ends, which need two observations


def mean_net(tally: Tally, nets: Sequence[Fraction]) -> Interval:
    """Where rounds share a shoe, the shoes are the independent observations."""
    rounds = sum(tally.counts)
    mean = sum(net * count for net, count in zip(nets, tally.counts, strict=True)) / Fraction(rounds)
    if tally.sums:
        shoes, net_squares, products, round_squares = tally.sums
        return _around(float(mean), net_squares - 2 * mean * products + mean**2 * round_squares, int(shoes), rounds)
    spread = sum((net - mean) ** 2 * count for net, count in zip(nets, tally.counts, strict=True))
    return _around(float(mean), float(spread), rounds, rounds)


def mean_length(tally: Tally) -> Interval:
    matches, (lengths, squares) = sum(tally.counts), tally.sums
    return _around(lengths / matches, squares - lengths**2 / matches, matches, matches)


def _around(mean: float, squared_deviations: float, observations: int, divisor: int) -> Interval:
    if observations < 2:
        return mean, None, None
    error = math.sqrt(max(squared_deviations, 0) * observations / (observations - 1)) / divisor
    margin = float(special.stdtrit(observations - 1, 0.975)) * error
    return mean, mean - margin, mean + margin


def share(hits: int, trials: int) -> tuple[float, float, float]:
    """With Wilson's interval, which stays honest for a share near 0 or 1."""
    from scipy.stats import binomtest

    low, high = binomtest(hits, trials, hits / trials).proportion_ci(method="wilson")
    return hits / trials, float(low), float(high)


def median_length(lengths: Mapping[int, int], limit: int | None) -> tuple[int, int | None, int | None]:
    """The interval is between two order statistics."""
    matches, ordered = sum(lengths.values()), sorted(lengths.items())

    def nth(rank: int) -> int:
        seen = 0
        return next(min(length, limit or length) for length, count in ordered if (seen := seen + count) >= rank)

    middle, below = nth(-(-matches // 2)), math.floor((matches - Z * math.sqrt(matches)) / 2)
    return (middle, nth(below), nth(matches + 1 - below)) if below >= 1 else (middle, None, None)


def fit(counts: Sequence[int], chances: Sequence[float]) -> float | None:
    """The p-value of Pearson's test, with the rarest outcomes pooled. None where there is too little to test."""
    if any(count and not chance for count, chance in zip(counts, chances, strict=True)):
        return 0.0
    trials = sum(counts)
    cells = sorted((chance * trials, count) for chance, count in zip(chances, counts, strict=True))
    while len(cells) > 1 and cells[0][0] < LEAST_EXPECTED:
        (first, first_count), (second, second_count) = heapq.heappop(cells), heapq.heappop(cells)
        heapq.heappush(cells, (first + second, first_count + second_count))
    if len(cells) < 2:
        return None
    spread = sum((count - expected) ** 2 / expected for expected, count in sorted(cells))
    return float(special.chdtrc(len(cells) - 1, spread))


def fit_mean(estimate: Interval, expected: float) -> float | None:
    """The p-value of a mean, where only the mean is known exactly."""
    mean, _, high = estimate
    return None if high is None or high == mean else math.erfc(abs(mean - expected) * Z / (high - mean) / math.sqrt(2))

"""The nets of the rounds that are split, estimated by dealing only such rounds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from banco.simulation.generator import start
from banco.simulation.shoe import ShoeDealer

ROUNDS = 4_000_000
SEED = 0
_Z = 1.959963984540054  # 95%


class Estimate(NamedTuple):
    chance: float
    low: float
    high: float


def estimate(dealer: ShoeDealer, splits: Sequence[tuple[int, int, float]], ev: float) -> list[Estimate]:
    """The chance of a split round with each of the dealer's outcomes.

    `splits` holds the pips of each up card and pair, and their chance. `ev` is what such rounds add to the game's value.
    """
    whole = sum(chance for _, _, chance in splits)
    shares = np.zeros(len(dealer.names))
    for block, (up, pair, chance) in enumerate(splits):
        rounds = math.ceil(ROUNDS * chance / whole)
        shares += chance / whole * dealer.count_from((pair, pair, up), rounds, start(SEED, block)) / rounds
    # The least change, in the sense of chi-square, that gives the shares their exact mean.
    nets = np.array(dealer.nets, float)
    offsets = nets - shares @ nets
    if (variance := shares @ offsets**2) > 1e-12:
        shares *= 1 + offsets * (ev / whole - shares @ nets) / variance
    return [Estimate(*(whole * x for x in (share, *_wilson(share)))) for share in shares.clip(0, 1).tolist()]


def _wilson(share: float) -> tuple[float, float]:
    extra = _Z**2 / ROUNDS
    spread = math.sqrt(extra * share * (1 - share) + extra**2 / 4)
    low, high = ((share + extra / 2 + side * spread) / (1 + extra) for side in (-1, 1))
    return min(max(low, 0.0), share), max(high, share)

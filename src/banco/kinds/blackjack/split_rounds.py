"""The nets of the rounds that are split, estimated by dealing only such rounds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from banco.kinds.blackjack.dealer import ShoeDealer
from banco.simulation import estimates
from banco.simulation.generator import start

ROUNDS = 4_000_000
SEED = 0


class Estimate(NamedTuple):
    chance: float
    low: float
    high: float


def estimate(dealer: ShoeDealer, splits: Sequence[tuple[int, int, float]], ev: float) -> list[Estimate]:
    """The chance of a split round with each of the dealer's outcomes.

    `splits` holds the pips of each up card and pair, and their chance. `ev` is what they add to the game's value.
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
    return [_scaled(share, whole) for share in shares.clip(0, 1).tolist()]


def _scaled(share: float, whole: float) -> Estimate:
    _, low, high = estimates.share(round(share * ROUNDS), ROUNDS)
    return Estimate(whole * share, whole * min(low, share), whole * max(high, share))

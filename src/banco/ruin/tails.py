"""Bounds that cost next to nothing and always hold: Chernoff's, and those of Lundberg's martingale."""

import math

import numpy as np

from banco.ruin.walk import Floats, LatticeMatch, RandomWalk


def _growth(walk: RandomWalk, rounds: float) -> Floats:
    """For each rate t, the log of the most that the mean of exp(-t × place) can reach within `rounds`."""
    return np.maximum(walk.cumulants[1], 0) * min(rounds, 1e200)


def fall_chance(walk: RandomWalk, depth: float, rounds: float) -> float:
    """At most this is the chance of falling by `depth` at some time within `rounds`."""
    return math.exp(min(np.min(_growth(walk, rounds) - walk.cumulants[0] * float(depth)), 0))


def safe_depth(walk: RandomWalk, rounds: float, chance: float) -> float:
    """A fall that happens within `rounds` with `chance` at most."""
    depth = np.min((_growth(walk, rounds) - math.log(chance)) / walk.cumulants[0])
    return min(
        math.ceil(depth * (1 + 1e-12)) if depth < 1e100 else math.inf, rounds * walk.fall + 1 if walk.fall else 1
    )


def lowest_place(walk: RandomWalk, rounds: float, chance: float) -> float:
    """After `rounds`, the walk is below this place with `chance` at most."""
    rates, logs = walk.cumulants
    return max(float(np.max((math.log(chance) - rounds * logs) / rates)), rounds * walk.steps[0])


def _decays(match: LatticeMatch) -> tuple[Floats, Floats]:
    """Pairs (a, b) such that the match outlasts n rounds with a chance of exp(a - b × n) at most."""
    walk = match.walk
    heads, slopes = [np.zeros(1)], [np.zeros(1)]
    for side, distance in ((walk.mirrored, match.down), (walk, match.up)):
        if distance < math.inf:
            heads.append(side.cumulants[0] * float(distance))
            slopes.append(-side.cumulants[1])
    if walk.variance and not walk.drift:
        # From no place does a fair match last longer on average, and Markov's inequality applies again and again.
        longest = (match.down + match.up + walk.fall + walk.rise) ** 2 / (4 * walk.variance)
        heads.append(np.ones(1))
        slopes.append(np.array([1 / (math.e * longest)]))
    return np.concatenate(heads), np.concatenate(slopes)


def lasting_chance(match: LatticeMatch) -> float:
    """At most this is the chance that the match is undecided at its limit."""
    heads, slopes = _decays(match)
    return math.exp(np.min(heads - slopes * min(float(match.rounds), 1e200)))


def last_round(match: LatticeMatch, chance: float) -> float:
    """A round that the match outlasts with `chance` at most."""
    heads, slopes = _decays(match)
    return float(np.min((heads[slopes > 0] - math.log(chance)) / slopes[slopes > 0], initial=math.inf))


def ceilings(match: LatticeMatch) -> tuple[float, float, float]:
    """The most that the chances can be: that the player is broke, that the bank is, and that neither is."""
    player = fall_chance(match.walk, match.down, match.rounds) if match.player_can_break else 0.0
    bank = fall_chance(match.walk.mirrored, match.up, match.rounds) if match.bank_can_break else 0.0
    return player, bank, lasting_chance(match)


def exit_chance(root: float, below: float, above: float) -> float:
    """The chance of reaching `-below` before `above`, for a walk that never oversteps either."""
    if not root:
        return 1.0 if above == math.inf else above / (above + below)
    rate = -abs(root)
    return math.exp(-max(root, 0) * below) * math.expm1(rate * above) / math.expm1(rate * (above + below))


def ruin_range(match: LatticeMatch) -> tuple[float, float]:
    """The least and the most that the player's chance of going broke can be, whatever the oversteps."""
    walk = match.walk
    if not match.player_can_break:
        return 0.0, 0.0
    low = exit_chance(walk.root, match.down + walk.fall - 1, match.up)
    high = exit_chance(walk.root, match.down, match.up + max(walk.rise - 1, 0))
    if match.rounds == math.inf:
        return low, high
    return max(low - lasting_chance(match), 0.0), min(high, fall_chance(walk, match.down, match.rounds))

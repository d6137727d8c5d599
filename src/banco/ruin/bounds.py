"""Bounds from both sides, for a race that is too large to settle on its own lattice.

Rounding every net up can only help the player, and rounding down only harm. Lundberg's martingale bounds the
chance a second way, and the narrower of each side is kept.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction

from banco.ruin import plans, tails
from banco.ruin.walk import TINY, Ending, Race, Walk
from banco.rules.terms import Terms

# Cells to a stake, finest first.
FINENESS = sorted((base * 10**power for base in (4, 6, 10, 15, 20, 30) for power in range(6)), reverse=True)
ROUNDING = 1e-10  # the bounds are themselves computed in floating point


@dataclass(frozen=True)
class Bounded:
    low: float
    high: float
    estimate: Ending


def bound(walk: Walk, terms: Terms, budget: float) -> Bounded | None:
    """None where nothing useful can be said. Each of the three coarser races gets `budget` seconds."""
    race = Race.of(walk, terms)
    low, high = tails.ruin_range(race)
    endings = [settled[0] for each in _coarse_races(walk, terms, budget) if (settled := plans.settle(each, budget))]
    if len(endings) == 3:
        better, estimate, worse = endings
        low, high = max(low, better.player_broke), min(high, worse.player_broke + worse.slack)
    elif race.rounds == math.inf or tails.lasting_chance(race) < TINY:
        estimate = _wald(race)
    else:
        return None
    estimate = _moved(estimate, min(max(estimate.player_broke, low), high))
    return Bounded(low * (1 - ROUNDING), min(high * (1 + ROUNDING), 1.0), estimate)


def stand_in(walk: Walk, terms: Terms) -> Race:
    """The race to follow for an estimated median and quantiles: a coarser one, where that is quicker."""
    coarse = _rounded(walk, Fraction(1, 20), walk.steps[0] * walk.unit)[1]
    return Race.of(walk if walk.stride * walk.unit >= coarse.stride * coarse.unit else coarse, terms)


def _coarse_races(walk: Walk, terms: Terms, budget: float) -> list[Race]:
    """The race with its nets rounded up, at random and down, on the finest lattice that `budget` allows."""
    for fineness in FINENESS:
        # A lattice through the lowest net keeps cash back exact, but only a Flow gains from it.
        for anchor in dict.fromkeys((walk.steps[0] * walk.unit, Fraction(0))):
            races = [Race.of(each, terms) for each in _rounded(walk, Fraction(1, fineness), anchor)]
            if races[1].walk != walk and all(plans.affordable(race, budget) for race in races):
                return races
    return []


def _rounded(walk: Walk, gap: Fraction, anchor: Fraction) -> list[Walk]:
    """Up, at random so that the mean is kept, and down."""
    up, fair, down = (defaultdict[Fraction, Fraction](Fraction) for _ in range(3))
    for step, chance in zip(walk.steps, walk.chances, strict=True):
        net = step * walk.unit
        rest = (net - anchor) % gap
        down[net - rest] += chance
        up[net + -rest % gap] += chance
        fair[net - rest] += chance * (1 - rest / gap)
        fair[net - rest + gap] += chance * rest / gap
    return [Walk.of(nets) for nets in (up, fair, down)]


def _wald(race: Race) -> Ending:
    """Wald's estimate for a race with no limit, taking each overstep at its long-run mean."""
    walk = race.walk
    below, above = race.down + _overstep(walk.mirrored), race.up + _overstep(walk)
    player = tails.exit_chance(walk.root, below, above)
    if above == math.inf:
        never = -math.expm1(-walk.root * below) if walk.drift > 0 else 0.0
        return Ending(player, 0.0, never, below / float(-walk.drift) if walk.drift < 0 else math.inf)
    bank = tails.exit_chance(-walk.root, above, below)
    if abs(walk.root) * (below + above) < 1e-6:
        return Ending(player, bank, 0.0, below * above / walk.variance)
    return Ending(player, bank, 0.0, max((bank * above - player * below) / float(walk.drift), 1))


def _overstep(walk: Walk) -> float:
    rises = [(step, chance) for step, chance in zip(walk.steps, walk.chances, strict=True) if step > 0]
    return (
        float(sum(p * step * (step - 1) for step, p in rises) / sum(2 * p * step for step, p in rises)) if rises else 0
    )


def _moved(ending: Ending, player_broke: float) -> Ending:
    """`ending` with another chance for the player, and the rest scaled so that they still add up to 1."""
    rest = ending.bank_broke + ending.undecided
    scale = max(1 + (ending.player_broke - player_broke) / rest, 0) if rest else 0
    return replace(
        ending, player_broke=player_broke, bank_broke=ending.bank_broke * scale, undecided=ending.undecided * scale
    )

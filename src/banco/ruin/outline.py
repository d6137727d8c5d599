"""The median length and the quantiles of capital, where the race was settled without following it."""

import math
from dataclasses import replace

from banco.ruin import forward, tails
from banco.ruin.forward import TIE, Flow, Mark
from banco.ruin.walk import Ending, Race

FLOOR = 1e-20
ENDLESS_ROUNDS = 1000  # shown of a match that need never end


def has_median(ending: Ending) -> bool:
    """Whether more than half of all matches end before any limit."""
    return ending.player_broke + ending.bank_broke > 0.5 + TIE


def follow(race: Race, ending: Ending, chart_seconds: float, median_seconds: float) -> Flow:
    """A Flow that has gone as far as its marks are worth, and on to the median if that is within reach."""
    seek = has_median(ending) and forward.seconds(replace(race, rounds=_soonest(race)), FLOOR) < median_seconds
    shown = ENDLESS_ROUNDS if race.rounds == math.inf and ending.mean_rounds == math.inf else math.inf

    def enough(flow: Flow) -> bool:
        if seek and flow.median is None:
            return flow.seconds > median_seconds
        return flow.seconds > chart_seconds or flow.round >= shown or flow.ended >= 0.99

    flow = Flow(race, FLOOR)
    first_rounds = forward.seconds(replace(race, rounds=min(race.rounds, 10)), FLOOR)
    return flow.run(enough) if first_rounds < (median_seconds if seek else chart_seconds) else flow


def _soonest(race: Race) -> int:
    """A round by which fewer than half of all matches have ended, and near the last such."""
    rounds = 1
    while rounds < 1e18 and sum(tails.ceilings(replace(race, rounds=2 * rounds))[:2]) < 0.5:
        rounds *= 2
    return rounds


def even_marks(flow: Flow) -> list[Mark]:
    """At most about a hundred evenly spaced marks, and the last."""
    last = flow.marks[-1]
    gap = 10 ** max(len(str(last.round - 1)) - 2, 0) if last.round else 1
    return [mark for mark in flow.marks if mark.round % gap == 0 or mark is last]

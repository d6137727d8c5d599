"""The exact ways to settle a race, each with its cost, and the choice among them."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from banco.ruin import banded, forward, ladder, tails
from banco.ruin.forward import LOWEST_FLOOR, Flow
from banco.ruin.walk import TINY, Ending, Race

# A Flow that ran the whole race also has its median and its quantiles.
Settled = tuple[Ending, Flow | None]

MARGIN = 1e-24  # from the ceiling of a chance down to the cells that may be dropped
SLIGHT = 1e-15
PATIENCE = 10.0  # the seconds that the digits of an undecided chance under SLIGHT are worth


@dataclass(frozen=True)
class Plan:
    seconds: float
    run: Callable[[], Settled]
    whole_flow: bool = False


def settle(race: Race, budget: float, *, flow_worth: float = 0.0) -> Settled | None:
    """By the quickest plan within `budget` seconds, if there is one. A whole Flow may take `flow_worth` longer."""
    for plan in sorted(_plans(race, budget), key=lambda plan: plan.seconds - flow_worth * plan.whole_flow):
        if plan.seconds < budget:
            with suppress(ladder.UnsettledError):
                return plan.run()
    return None


def affordable(race: Race, budget: float) -> bool:
    return any(plan.seconds < budget for plan in _plans(race, budget))


def _plans(race: Race, budget: float) -> Iterator[Plan]:
    player, bank, lasting = tails.ceilings(race)
    if player < TINY and bank < TINY:
        yield Plan(0, lambda: (Ending(0.0, 0.0, 1.0, race.rounds), None))
        return
    floor = _floor(player, bank, lasting)
    if lasting >= TINY and forward.seconds(race, floor) > min(budget, PATIENCE):
        floor = _floor(player, bank, max(lasting, SLIGHT))
    following = forward.seconds(race, floor)
    yield Plan(following, lambda: _follow(race, floor, budget, haven=False), whole_flow=True)

    if bank < TINY and (sheltered := _sheltered(race, floor)).up < math.inf:
        yield Plan(forward.seconds(sheltered, floor), lambda: _follow(race, floor, budget, haven=True))

    # A limit that next to no match reaches is as good as none.
    if race.rounds == math.inf or lasting < (TINY if following < min(budget, PATIENCE) else 1e-30):
        method = ladder if race.up == math.inf else banded
        slack = 0.0 if race.rounds == math.inf else lasting
        yield Plan(method.seconds(race), lambda: (replace(method.solve(race), slack=slack), None))


def _floor(*ceilings: float) -> float:
    return max(MARGIN * min((ceiling for ceiling in ceilings if ceiling >= TINY), default=1), LOWEST_FLOOR)


def _sheltered(race: Race, floor: float) -> Race:
    """The race up to a haven: a place from which the player goes broke with a chance of `floor` at most."""
    return replace(race, up=max(tails.safe_depth(race.walk, race.rounds, floor) - race.down, 1))


def _follow(race: Race, floor: float, budget: float, *, haven: bool) -> Settled:
    """Run a Flow; run it again with a lower floor if what it dropped could change a chance's digits."""
    course = _sheltered(race, floor) if haven else race
    flow = Flow(course, floor, haven=haven).run(expected=forward.horizon(course, floor))
    ending = flow.ending()
    chances = zip((ending.player_broke, ending.bank_broke, ending.undecided), tails.ceilings(race), strict=True)
    player, bank, undecided = (p if top >= TINY and not ending.keeps_digits(p) else 1.0 for p, top in chances)
    if race.rounds > 20 * flow.round:
        undecided = 1.0  # what has all but died out so soon is not followed to the limit
    for least, allowed in ((undecided, min(budget, PATIENCE)), (max(undecided, SLIGHT), budget)):
        lower = _floor(max(min(player, bank, least), TINY))
        if lower < floor and forward.seconds(_sheltered(race, lower) if haven else race, lower) < allowed:
            return _follow(race, lower, budget, haven=haven)
    return ending, None if haven else flow

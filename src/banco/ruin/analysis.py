"""A match's figures in stakes and rounds: exact where the budget allows, and bounded where it does not."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from banco.errors import InputError, too_large
from banco.results.risk import Capital, Risk
from banco.ruin import bankroll, bounds, outline, plans, tails
from banco.ruin.forward import Flow, Mark
from banco.ruin.walk import TINY, Ending, Nets, Race, Walk
from banco.rules.game import Game
from banco.rules.terms import Terms

CHART_SECONDS = 2.0
COARSE_SECONDS = 2.0
CHANCES = ("player_broke", "bank_broke", "undecided")


@dataclass(frozen=True)
class Answer:
    race: Race
    ending: Ending
    flow: Flow | None = None
    bounds: tuple[float, float] | None = None  # of the player's chance, where it is not exact


def _answer(walk: Walk, terms: Terms, budget: float, flow_worth: float = 0.0) -> Answer:
    race = Race.of(walk, terms)
    if settled := plans.settle(race, budget, flow_worth=flow_worth):
        return Answer(race, *settled)
    if bounded := bounds.bound(walk, terms, min(budget / 3, COARSE_SECONDS)):
        return Answer(race, bounded.estimate, None, (bounded.low, bounded.high))
    work = f"{terms.rounds:,} rounds with these capitals and pays"
    if budget == math.inf:
        raise InputError(f"too large to fit in memory: {work}", "Use fewer rounds, or --rounds unlimited.")
    remedy = "Use fewer rounds, or --rounds unlimited, which is far quicker. Or add --force, or ask `banco simulate`."
    raise too_large(work, remedy)


def ruin_chance(nets: Nets, terms: Terms, budget: float) -> tuple[float, bool]:
    """The player's chance of going broke, and whether it is exact."""
    answer = _answer(Walk.of(nets), terms, budget)
    return min(answer.ending.player_broke, 1.0), answer.bounds is None


def least_bankroll(nets: Nets, terms: Terms, target: float, budget: float) -> tuple[int | None, bool]:
    """The bankroll, or None if none is enough; and whether that is exact, or only on the safe side."""
    walk = Walk.of(nets)
    exact = True

    def chance(capital: int) -> float:
        nonlocal exact
        answer = _answer(walk, replace(terms, player=Fraction(capital)), budget / 4)
        if answer.bounds is None:
            return answer.ending.player_broke
        exact &= not answer.bounds[0] <= target < answer.bounds[1]
        return answer.bounds[1]

    return bankroll.least_bankroll(walk, terms, target, chance), exact


def analyse(game: Game, nets: Nets, terms: Terms, budget: float) -> Risk:
    """Raises InputError, before any long work, if not even bounds can be had in about `budget` seconds."""
    chart_seconds = min(budget / 4, CHART_SECONDS) if budget < math.inf else 60
    answer = _answer(Walk.of(nets), terms, budget, chart_seconds)
    race, ending = answer.race, answer.ending
    followed = bounds.stand_in(race.walk, terms) if answer.bounds else race
    flow = answer.flow or outline.follow(followed, ending, chart_seconds, budget / 3)
    limits = _less_than(race, ending)
    if answer.bounds and answer.bounds[1] >= TINY:
        limits.pop("player_broke", None)
    player, bank, undecided = (0.0 if name in limits else min(getattr(ending, name), 1.0) for name in CHANCES)
    low, high = answer.bounds or (player, limits.get("player_broke", player))
    median_lost = flow.median is None and outline.has_median(ending)
    return Risk(
        game=game,
        terms=terms,
        player_broke=player,
        bank_broke=bank,
        undecided=undecided,
        mean_rounds=None if ending.mean_rounds == math.inf else float(min(ending.mean_rounds, race.rounds)),
        median_rounds=None if median_lost else flow.median or terms.rounds,
        exact=not answer.bounds and all(limits.get(name, 0) <= TINY for name in CHANCES[:2]),
        player_broke_low=low,
        player_broke_high=high,
        less_than=limits,
        capital=tuple(_capital(mark, followed.walk, terms) for mark in outline.even_marks(flow)),
        notes=tuple(_notes(answer, median_lost=median_lost)),
    )


def _less_than(race: Race, ending: Ending) -> dict[str, float]:
    """A power of ten above each chance that may be more than 0 but has no digits to give."""
    endless = race.rounds == math.inf
    possible = (race.player_can_break, race.bank_can_break, not endless and (ending.slack > 0 or _can_last(race)))
    limits = {}
    for name, can, ceiling in zip(CHANCES, possible, tails.ceilings(race), strict=True):
        chance = getattr(ending, name)
        if can and (chance < TINY or not ending.keeps_digits(chance)):
            most = max(min(chance + ending.slack, ceiling), TINY / 2)
            limits[name] = float(f"1e{math.floor(math.log10(most)) + 1}")
    return limits


def _can_last(race: Race) -> bool:
    """False where a look at the steps shows that every match ends within the limit."""
    steps = race.walk.steps
    return (
        race.rounds * steps[0] < race.up
        and race.rounds * steps[-1] > -race.down
        and any(-race.down < step < race.up for step in steps)
    )


def _capital(mark: Mark, walk: Walk, terms: Terms) -> Capital:
    def stakes(place: float) -> Fraction:
        if math.isinf(place):
            return Fraction(0) if place < 0 else terms.player + (terms.bank or 0)
        return terms.player + int(place) * walk.unit

    q05, q25, q50, q75, q95 = map(stakes, mark.places)
    return Capital(mark.round, q05, q25, q50, q75, q95, mark.player_broke, mark.bank_broke)


def _notes(answer: Answer, *, median_lost: bool) -> list[str]:
    notes = []
    if answer.bounds:
        notes.append(
            "The capitals hold too many of the smallest step between these pays to compute exactly. The player's "
            "chance of going broke is certain to lie within its bounds; the other figures are estimates."
        )
    if answer.ending.mean_rounds == math.inf:
        fair = answer.race.player_can_break and not answer.race.walk.drift
        why = "Every match ends, but so many last so long that" if fair else "A match may go on for ever, so"
        notes.append(f"{why} the length has no finite mean.")
    if median_lost:
        notes.append("The median length is left out: it would take too long to compute. --force computes it anyway.")
    return notes

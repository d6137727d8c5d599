"""The odds of one round."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from banco.cards.card import Hand
from banco.results.base import Result, optional
from banco.rules.game import Game


@dataclass(frozen=True)
class Outcome:
    name: str
    count: int | None  # None in blackjack
    probability: float
    net: Fraction | None  # None in a table without pays
    matching: int | None = optional()
    # Only an estimated probability has an interval (95%).
    probability_low: float | None = optional()
    probability_high: float | None = optional()


@dataclass(frozen=True)
class Odds(Result):
    """Money is net, in stakes, from the player's side. A figure that does not apply is None."""

    game: Game
    total: int | None
    outcomes: tuple[Outcome, ...]
    ev: float | None = None
    ev_exact: Fraction | None = None
    house_edge: float | None = None
    rtp: float | None = None
    variance: float | None = None
    standard_deviation: float | None = None
    hit_frequency: float | None = None
    win: float | None = None
    push: float | None = None
    lose: float | None = None
    estimated: bool = False  # whether some outcomes' probabilities are; `ev` never is
    holding: Hand = ()
    seen: Hand = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Comparison(Result):
    """The odds for each of several values of one key."""

    key: str
    values: tuple[object, ...]
    results: tuple[Odds, ...]

    def to_dict(self) -> dict[str, object]:
        found = super().to_dict()
        found["results"] = [{"value": v} | odds for v, odds in zip(found["values"], found["results"], strict=True)]
        return found


def net_chances(odds: Odds) -> dict[Fraction, Fraction]:
    """The chance of each net that can happen: exact where the outcomes are counted, and adding up to 1."""
    weights: dict[Fraction, Fraction] = defaultdict(Fraction)
    for outcome in odds.outcomes:
        weight = outcome.probability if outcome.count is None else outcome.count
        if weight and outcome.net is not None:
            weights[outcome.net] += Fraction(weight)
    whole = sum(weights.values())
    return {net: weight / whole for net, weight in sorted(weights.items())}


def summarise(odds: Odds) -> Odds:
    """`odds` with the money figures that follow from its outcomes. An `ev` that it already has is kept."""
    chances = net_chances(odds)
    ev: float | Fraction | None = odds.ev
    if chances:
        mean = sum((net * chance for net, chance in chances.items()), Fraction(0))
        variance = float(sum((net - mean) ** 2 * chance for net, chance in chances.items()))
        win, lose = (sum(chance for net, chance in chances.items() if net * side > 0) for side in (1, -1))
        ev = mean if ev is None else ev
        odds = replace(
            odds,
            ev_exact=None if odds.total is None else mean,
            variance=variance,
            standard_deviation=math.sqrt(variance),
            hit_frequency=float(1 - lose),
            win=float(win),
            push=float(1 - win - lose),
            lose=float(lose),
        )
    return odds if ev is None else replace(odds, ev=float(ev), house_edge=float(0 - ev), rtp=float(1 + ev))


def counted(game: Game, names: Sequence[str], counts: Sequence[int], nets: Sequence[Fraction] | None) -> Odds:
    """The odds that follow from exact counts."""
    total = sum(counts)
    rows = zip(names, counts, (None,) * len(names) if nets is None else nets, strict=True)
    return summarise(Odds(game, total, tuple(Outcome(name, count, count / total, net) for name, count, net in rows)))

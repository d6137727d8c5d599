"""A local search for the list whose loss against best play, plus a price for each line, is least.

It works in floating point, on a sample, and only proposes: the list's value is counted afresh, exactly.
Here a line is an index into the candidates.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from banco.jit import kernel
from banco.kinds.draw.strategy.holds import Indexes
from banco.kinds.draw.strategy.sample import Floats, Sample

Lines = tuple[int, ...]

LAST = 0  # the candidate that fits every deal, and ends every list
MOST_LINES = 250
MOST_TRIALS = 600


@dataclass(frozen=True)
class Plan:
    lines: Lines
    places: Indexes  # [deal]: of the line that plays it
    losses: Floats  # [deal]
    cost: float


class Search:
    def __init__(self, sample: Sample, members: Sequence[Indexes], prices: Floats) -> None:
        """`members` are the sample's holds that each candidate fits."""
        self._sample, self._members, self._prices = sample, members, prices
        self._slack = prices[LAST] / 1000  # costs closer than this are equal
        fitted = np.concatenate(members)
        owners = np.repeat(np.arange(len(members), dtype=np.uint16), [len(some) for some in members])
        self._fitting = owners[np.argsort(fitted, kind="stable")]
        self._starts = np.append(0, np.bincount(fitted, minlength=len(sample.holds)).cumsum())
        self._play = lru_cache(maxsize=2 * MOST_LINES)(self._play_afresh)

    def best(self, plain: Sequence[int]) -> Lines:
        """Starts from the `plain` lines in their order of worth: from an empty list it finds odd ones."""
        floor = self._worth(LAST)
        seeds = sorted((line for line in plain if self._worth(line) > floor), key=self._worth, reverse=True)
        return self._tidied(self._improved(self._pruned(self._plan((*seeds, LAST))))).lines

    def _pruned(self, plan: Plan) -> Plan:
        """Without the lines that do not pay their price."""
        playing = (plan.lines[place] for place in np.unique(plan.places))
        plan = self._plan((*_without(tuple(playing), LAST), LAST))
        for line in plan.lines[-2::-1]:
            plan = min(plan, self._plan(_without(plan.lines, line)), key=lambda plan: plan.cost)
        return plan

    def _improved(self, plan: Plan) -> Plan:
        """Go round the lines, trying changes to each, until none helps."""
        gains = np.zeros((len(plan.lines), len(self._prices)))
        self._add_gains(np.arange(len(plan.places)), plan, gains)
        plan, gains = self._grown(plan, gains)
        place = failures = 0
        for _ in range(MOST_TRIALS):
            if failures >= len(plan.lines) - 1:
                break
            place, failures = (place - 1) % (len(plan.lines) - 1), failures + 1
            for changed in self._changes(plan, place):
                trial = self._grown(changed, self._gains(changed, plan, gains), plan.lines[place])
                if trial[0].cost < plan.cost - self._slack:
                    (plan, gains), failures = trial, 0
                    break
        return plan

    def _changes(self, plan: Plan, place: int) -> Iterator[Plan]:
        """Ways to clear a line's place, so that it can be dropped, moved, split, or merged with the next like it."""
        line = plan.lines[place]
        others = _without(plan.lines, line)
        yield self._plan(others)
        # Lower down: past the first line that competes for its deals, and past them all.
        taken = plan.places == place
        rivals = [at for at in range(place, len(others) - 1) if taken[self._play(others[at])[0]].any()]
        for at in dict.fromkeys([*rivals[:1], *rivals[-1:]]):
            yield self._plan((*others[: at + 1], line, *others[at + 1 :]))
        alike = (other for other in others[place:-1] if np.isin(self._members[line], self._members[other]).any())
        yield from (self._plan(_without(others, other)) for other in islice(alike, 1))

    def _grown(self, plan: Plan, gains: Floats, lowered: int = LAST) -> tuple[Plan, Floats]:
        """Put in or move up the best line, for as long as one pays. One just `lowered` may not go first."""
        while len(plan.lines) < MOST_LINES:
            prices = self._prices.copy()
            prices[list(plan.lines)] = self._slack
            prices[list({LAST, lowered} & set(plan.lines))] = np.inf
            profits = gains.copy()
            for place in reversed(range(len(profits) - 1)):
                profits[place] += profits[place + 1]
            profits -= prices
            place, line = map(int, np.unravel_index(profits.argmax(), profits.shape))
            if profits[place, line] <= 0:
                break
            grown = self._plan((*plan.lines[:place], line, *_without(plan.lines[place:], line)))
            if grown.cost >= plan.cost:  # only by rounding
                break
            plan, gains, lowered = grown, self._gains(grown, plan, gains), LAST
        return plan, gains

    def _tidied(self, plan: Plan) -> Plan:
        """With each line as near as it may be, at no cost, to its place by worth, and then by rarity."""
        worth = {line: (round(self._worth(line), 9), -len(self._play(line)[0])) for line in plan.lines[:-1]}
        for line in 2 * sorted(worth, key=worth.__getitem__, reverse=True):
            others, now = _without(plan.lines, line), plan.lines.index(line)
            due = sum(value > worth[line] for value in worth.values())
            step = 1 if due < now else -1
            trials = (self._plan((*others[:place], line, *others[place:])) for place in range(due, now, step))
            plan = next((trial for trial in trials if trial.cost <= plan.cost + self._slack), plan)
        return plan

    def _plan(self, lines: Lines) -> Plan:
        places, losses = np.empty(len(self._sample.best), np.intp), np.empty_like(self._sample.best)
        for place in reversed(range(len(lines))):
            deals, lost = self._play(lines[place])
            places[deals], losses[deals] = place, lost
        return Plan(lines, places, losses, float(losses.sum() + self._prices.take(lines).sum()))

    def _play_afresh(self, line: int) -> tuple[Indexes, Floats]:
        """The deals that a line fits, and its loss in each."""
        member = np.zeros(len(self._sample.holds), np.bool_)
        member[self._members[line]] = True
        fits = member.take(self._sample.kinds)
        deals = np.flatnonzero(fits.any(axis=1))
        return deals, self._sample.losses[deals, fits[deals].argmax(axis=1)]

    def _worth(self, line: int) -> float:
        """The mean value of playing a line wherever it fits."""
        deals, lost = self._play(line)
        return float((self._sample.best[deals] - lost).sum() / self._sample.chances[deals].sum())

    def _gains(self, plan: Plan, known: Plan, gains: Floats) -> Floats:
        """[place, candidate]: what the candidate would save on that line's deals. `gains` are those of `known`."""
        moved = np.flatnonzero(np.take(plan.lines, plan.places) != np.take(known.lines, known.places))
        leaving = np.zeros_like(gains)
        self._add_gains(moved[np.isin(known.lines, plan.lines)[known.places[moved]]], known, leaving)
        kept = dict(zip(known.lines, gains - leaving, strict=True))
        gains = np.array([kept.get(line, np.zeros(len(self._prices))) for line in plan.lines])
        self._add_gains(moved, plan, gains)
        return gains

    def _add_gains(self, deals: Indexes, plan: Plan, gains: Floats) -> None:
        sample = self._sample
        _add_gains(deals, plan.places, plan.losses, sample.kinds, sample.losses, self._starts, self._fitting, gains)


def _without(lines: Lines, line: int) -> Lines:
    return tuple(other for other in lines if other != line)


@kernel
def _add_gains(
    deals: Indexes,
    places: Indexes,
    present: Floats,
    kinds: Indexes,
    losses: Floats,
    starts: Indexes,
    fitting: NDArray[np.uint16],
    gains: Floats,
) -> None:
    """`fitting[starts[kind] : starts[kind + 1]]` are the candidates that fit a kind. Each takes its first hold."""
    last_deal = np.full(gains.shape[1], -1)
    for deal in deals:
        saved = gains[places[deal]]
        for hold in range(kinds.shape[1]):
            gain = present[deal] - losses[deal, hold]
            for line in fitting[starts[kinds[deal, hold]] : starts[kinds[deal, hold] + 1]]:
                saved[line] += gain * (last_deal[line] != deal)
                last_deal[line] = deal

"""A line of the list, and all the lines that are worth trying."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, combinations, islice, product, repeat

import numpy as np

from banco import progress
from banco.cards.card import Notation
from banco.kinds.draw.strategy.conditions import HoldCondition, HoldConditions
from banco.kinds.draw.strategy.holds import Flags, Holds, Indexes
from banco.kinds.draw.strategy.sample import DealSample
from banco.kinds.draw.strategy.shapes import HoldShape, only_wilds, shapes, so_many
from banco.kinds.draw.supersets import Supersets

Fitted = tuple["ListLine", Indexes]  # with the holds that it fits

# The most that each plain line gets, in their order of use. The rest get only themselves.
VARIANTS = [300] * 25 + [40] * 25


@dataclass(frozen=True)
class ListLine:
    shape: HoldShape
    wilds: int  # held
    dropped: int = 0  # wild cards dealt but not held
    conditions: tuple[HoldCondition, ...] = ()

    @property
    def words(self) -> str:
        dropping = [f"discarding {so_many(self.dropped, 'wild card')}"] if self.dropped else []
        return ", ".join([self.shape.words, *(condition.words for condition in self.conditions), *dropping])

    @property
    def effort(self) -> float:
        """To learn it, where a plain line takes 1."""
        return 1 + self.shape.effort + sum(condition.effort for condition in self.conditions)

    def fits(self, holds: Holds) -> Flags:
        fits: Flags = self.shape.fits(holds) & (holds.size - holds.naturals == self.wilds)
        for condition in self.conditions:
            fits &= condition.met(holds)
        return fits


def candidates(tables: Supersets, sample: DealSample, wilds: int, notation: Notation) -> list[Fitted]:
    """For deals with `wilds` wild cards: the line that fits them all, then lines that fit some best hold."""
    holds, wanted, conditions = sample.holds, sample.wanted, HoldConditions(tables.ranking, tables.symbols, notation)
    plain = (
        ListLine(shape, held, wilds - held)
        for held in np.unique((holds.size - holds.naturals)[wanted > 0]).tolist()
        for shape in shapes(tables.ranking, tables.reached.tolist(), held)
    )
    fitted = ((line, np.flatnonzero(line.fits(holds))) for line in plain)
    useful = _easiest((line, members) for line, members in fitted if wanted[members].any())
    # The lines that most often fit a best hold, and least often others, get the most variants.
    useful.sort(key=lambda found: -wanted[found[1]].sum() * (wanted[found[1]] > 0).mean())
    variants = (
        (variant, members[fits])
        for (line, members), most in zip(useful, chain(VARIANTS, repeat(1)), strict=False)
        for variant, fits in islice(_variants(line, conditions, holds[members], wanted[members] > 0), most)
    )
    last = ListLine(only_wilds(wilds), wilds)
    return [(last, np.flatnonzero(last.fits(holds))), *_easiest(variants)]


def _easiest(fitted: Iterable[Fitted]) -> list[Fitted]:
    """One of each set of lines that fit the same holds, the easiest first."""
    distinct: dict[bytes, Fitted] = {}
    for line, members in sorted(fitted, key=lambda found: found[0].effort):
        distinct.setdefault(members.tobytes(), (line, members))
    return list(distinct.values())


def _variants(
    line: ListLine, conditions: HoldConditions, holds: Holds, wanted: Flags
) -> Iterator[tuple[ListLine, Flags]]:
    """Of those that fit the same wanted holds, the easiest, and any that fits fewer others."""
    progress.check()
    yield line, np.ones(len(holds), np.bool_)
    topics = conditions.topics(line.shape, holds[wanted])
    met = {condition: condition.met(holds) for topic in topics for condition in topic}
    some_topics = (some for size in range(1, line.shape.most_conditions + 1) for some in combinations(topics, size))
    choices = [choice for some in some_topics for choice in product(*some)]
    fewest = {wanted[wanted].tobytes(): len(holds)}
    for choice in sorted(choices, key=lambda choice: sum(condition.effort for condition in choice)):
        fits = np.ones(len(holds), np.bool_)
        for condition in choice:
            fits &= met[condition]
        hits, number = fits[wanted], int(np.count_nonzero(fits))
        if hits.any() and number < fewest.get(key := hits.tobytes(), len(holds) + 1):
            fewest[key] = number
            yield replace(line, conditions=choice), fits

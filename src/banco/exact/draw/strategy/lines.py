"""A line of the list, and all the lines that are worth trying."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from banco.exact.draw.strategy.conditions import Condition, Conditions
from banco.exact.draw.strategy.holds import Flags, Holds, Indexes
from banco.exact.draw.strategy.shapes import Shape, counted, only_wilds, shapes
from banco.rules.game import Game

Fitted = tuple["Line", Indexes]  # with the holds that it fits

MOST_CANDIDATES = 6000


@dataclass(frozen=True)
class Line:
    shape: Shape
    wilds: int  # held
    dropped: int = 0  # wild cards dealt but not held
    conditions: tuple[Condition, ...] = ()

    @property
    def words(self) -> str:
        dropping = [f"discarding {counted(self.dropped, 'wild card')}"] if self.dropped else []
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


def plain_lines(game: Game, reached: Sequence[bool], wilds: int, wanted: Holds) -> Iterator[Line]:
    """Without conditions, for deals with `wilds` wild cards. Some discard wild cards if `wanted` holds do."""
    for held in np.unique(wanted.size - wanted.naturals).tolist():
        yield from (Line(shape, held, wilds - held) for shape in shapes(game, reached, held))


def candidates(wilds: int, plain: Iterable[Line], conditions: Conditions, holds: Holds, wanted: Flags) -> list[Fitted]:
    """The line that fits every deal, then `plain` lines and narrower ones that fit some `wanted` holds."""
    last = Line(only_wilds(wilds), wilds)
    fitted = ((line, np.flatnonzero(line.fits(holds))) for line in plain)
    variants = (
        (variant, members[fits])
        for line, members in _easiest(fitted)
        if wanted[members].any()
        for variant, fits in _variants(line, conditions, holds[members], wanted[members])
    )
    return [(last, np.flatnonzero(last.fits(holds))), *_easiest(variants)[:MOST_CANDIDATES]]


def _easiest(fitted: Iterable[Fitted]) -> list[Fitted]:
    """One of each set of lines that fit the same holds, the easiest first."""
    distinct: dict[bytes, Fitted] = {}
    for line, members in sorted(fitted, key=lambda found: found[0].effort):
        distinct.setdefault(members.tobytes(), (line, members))
    return list(distinct.values())


def _variants(line: Line, conditions: Conditions, holds: Holds, wanted: Flags) -> Iterator[tuple[Line, Flags]]:
    """Of those that fit the same wanted holds, the easiest, and any that fits fewer others."""
    topics = conditions.topics(line.shape, holds[wanted])
    met = {condition: condition.met(holds) for topic in topics for condition in topic}
    some_topics = (some for size in range(line.shape.most_conditions + 1) for some in combinations(topics, size))
    choices = [choice for some in some_topics for choice in product(*some)]
    fewest: dict[bytes, int] = {}
    for choice in sorted(choices, key=lambda choice: sum(condition.effort for condition in choice)):
        fits = np.ones(len(holds), np.bool_)
        for condition in choice:
            fits &= met[condition]
        hits, number = fits[wanted], int(np.count_nonzero(fits))
        if hits.any() and number < fewest.get(key := hits.tobytes(), len(holds) + 1):
            fewest[key] = number
            yield replace(line, conditions=choice), fits

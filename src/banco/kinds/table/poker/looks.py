"""The deals that a game has left, and the readings that its conditions make of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from banco.kinds.table.language import terms as t
from banco.kinds.table.poker.comparisons import Comparisons
from banco.kinds.table.poker.gauges import Gauge, HandGauge, NumberGauge
from banco.kinds.table.poker.limits import require
from banco.kinds.table.position import UNSEEN, Position
from banco.kinds.table.rules import Deal


@dataclass(frozen=True, order=True)
class Lot:
    """The cards that one step deals."""

    step: int
    pile: str
    cards: int
    seen: bool  # before some decision


@dataclass(frozen=True, eq=False)
class Look:
    """A reading, made when its piles hold these lots and the faces `held` from the start."""

    reading: t.Reading
    lots: frozenset[Lot]
    held: tuple[int, ...]
    gauge: Gauge

    @property
    def size(self) -> int:
        return cards_in(self.lots) + len(self.held)


@dataclass(frozen=True)
class Looks:
    """Some looks, and the pairs of them that are compared."""

    each: tuple[Look, ...] = ()
    pairs: tuple[tuple[Look, Look], ...] = ()

    def only(self, wanted: Iterable[Look]) -> "Looks":
        kept = set(wanted)
        return Looks(tuple(filter(kept.__contains__, self.each)), tuple(filter(kept.issuperset, self.pairs)))


def cards_in(lots: Iterable[Lot]) -> int:
    return sum(lot.cards for lot in lots)


def lots_left(start: Position) -> list[Lot]:
    """In the order dealt. Hidden cards are among them, even where their step lies behind."""
    rules, lots = start.rules, []
    require(not any(move.cards for move in rules.moves))
    for index, step in enumerate(rules.steps):
        if isinstance(step, Deal):
            require(step.conditions == (t.ALWAYS,))
            cards = step.cards if step.hidden or index > start.step else start.due if index == start.step else 0
            lots.append(Lot(index, step.to, cards, not step.hidden and index < rules.last_choice))
    return [lot for lot in lots if lot.cards]


def find_looks(conditions: Sequence[t.Term], start: Position, lots: Sequence[Lot]) -> Looks:
    """Those of these conditions, once these lots are dealt."""
    comparisons = Comparisons(conditions)

    def look(reading: t.Reading) -> Look:
        read = frozenset(lot for lot in lots if lot.pile in reading.piles)
        held = tuple(face for pile in reading.piles for face in start.piles[pile] if face != UNSEEN)
        size = cards_in(read) + len(held)
        if isinstance(reading, t.HandOf):
            return Look(reading, read, held, HandGauge(reading, size, comparisons.cuts[reading]))
        return Look(reading, read, held, NumberGauge(reading, size, start.rules.deck))

    looks: Mapping[t.Reading, Look] = {reading: look(reading) for reading in t.readings(conditions)}
    return Looks(tuple(looks.values()), tuple((looks[one], looks[other]) for one, other in comparisons.pairs))

"""The first words of a line, such as "4 to a flush" or "low pair", and the holds that they fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, compress

import numpy as np

from banco.cards.deck import Deck
from banco.kinds.draw.strategy.holds import NO_CARD, Flags, Holds, as_number
from banco.kinds.draw.symmetry import Numbers
from banco.present.figures import plural
from banco.ranking.picks import ANY_NUMBER, named_jokers, picks, views
from banco.ranking.ranking import Group, Ranking, Row

_SETS = {"pair": (2,), "three of a kind": (3,), "two pair": (2, 2), "four of a kind": (4,)}


@dataclass(frozen=True)
class HoldShape:
    """`size` cards that are all or part of a pick for one of `rows`."""

    words: str
    size: int
    rows: tuple[Row, ...]
    effort: float = 0  # to learn, beyond that of any line
    most_conditions: int = 2
    term: str = ""  # that the legend must explain
    made: str | None = None  # if given, the first of `rows` that fits must have this name

    def fits(self, holds: Holds) -> Flags:
        fits: Flags = holds.size == self.size
        sized = holds[fits]
        fits[fits] = np.any([_part_of(row, sized) for row in self.rows if self.made in (None, row.name)], axis=0)
        if self.made is not None and fits.any():
            likely = holds[fits]
            first = np.argmax([_part_of(row, likely) for row in self.rows], axis=0)
            fits[fits] = np.array([row.name == self.made for row in self.rows])[first]
        return fits


def only_wilds(wilds: int) -> HoldShape:
    return HoldShape(f"{_wild_cards(wilds)} alone" if wilds else "draw all", wilds, (Row("", wilds),))


def shapes(ranking: Ranking, reached: Sequence[bool], wilds: int) -> Iterator[HoldShape]:
    """For holds with this many wild cards."""
    yield only_wilds(wilds)
    rows = tuple(row for row in ranking.rows if not row.catch_all)
    dealt = (row for row in compress(ranking.rows, reached) if not row.catch_all)
    for name in dict.fromkeys(row.name for row in dealt):
        named = [row for row in rows if row.name == name]
        sizes = sorted({row.size for row in named})
        for size in sizes:
            words = name if len(sizes) == 1 else f"{name} ({so_many(size, 'card')})"
            alike = tuple(row for row in rows if row.size == size)
            yield HoldShape(words, size, alike, most_conditions=int(size < ranking.cards), term="made", made=name)
        for size in range(wilds + 1, sizes[-1]):
            longer = tuple(row for row in named if row.size > size)
            # Players speak of drawing to runs and suits, seldom to sets or totals, and never with one card.
            effort = 0.6 * bool(named[0].groups or named[0].total) + 0.6 * (size == wilds + 1)
            yield HoldShape(f"{size} to {_with_article(named[0])}", size, longer, effort, 1 if effort else 2, "to")
    taken = {name.casefold() for name in ranking.names}
    yield from (
        shape
        for shape in _plain_shapes(ranking, wilds)
        if wilds < shape.size <= ranking.cards and shape.words not in taken
    )


def _plain_shapes(ranking: Ranking, wilds: int) -> Iterator[HoldShape]:
    """Those that need no row of their own."""
    if high := high_ranks(ranking):
        for word, ranks in (("high", high), ("low", frozenset(range(len(ranking.deck.ranks))) - high)):
            yield HoldShape(f"{word} pair", 2, (Row("", 2, groups=(Group(2),), ranks=ranks),), -0.02, 0, "high")
    for words, sizes in _SETS.items():
        yield HoldShape(words, sum(sizes), (Row("", sum(sizes), groups=tuple(map(Group, sizes))),), 0.01, term="set")
        if not wilds:
            row = Row("", sum(sizes) + 1, groups=tuple(map(Group, (*sizes, 1))))
            yield HoldShape(f"{words} and a kicker", row.size, (row,), 0.3, 1, "set")
    totals = any(row.total for row in ranking.rows)
    for size in range(wilds + 1, ranking.cards + 1):
        others = size - wilds
        if high:
            words = _beside_wilds(others, "high card", wilds)
            yield HoldShape(words, size, (Row("", size, ranks=high),), 0.02, term="high")
        # Several cards of no pattern say little, unless their total counts.
        effort = 0.05 if others == 1 or totals else 0.5
        most_conditions = 2 if others < 3 or totals else 0
        yield HoldShape(_beside_wilds(others, "card", wilds), size, (Row("", size),), effort, most_conditions)


def high_ranks(ranking: Ranking) -> frozenset[int]:
    """The ranks of the last row for a pair or a single card that takes the top rank, but not every rank."""
    every = frozenset(range(len(ranking.deck.ranks)))
    for row in reversed(ranking.rows):
        if row.size == 1 or [group.size for group in row.groups] == [2]:
            limits = [row.ranks, *(group.ranks for group in row.groups)]
            ranks = every.intersection(*(limit for limit in limits if limit is not None))
            if max(every) in ranks and ranks != every:
                return ranks
    return frozenset()


def so_many(number: int, noun: str) -> str:
    return plural(number, noun) if number else f"no {noun}s"


def _wild_cards(wilds: int) -> str:
    return "wild cards" if wilds > 1 else "wild card"


def _beside_wilds(number: int, noun: str, wilds: int) -> str:
    return f"{_wild_cards(wilds)} and {so_many(number, noun)}" if wilds else so_many(number, noun)


def _with_article(row: Row) -> str:
    if row.groups or not (row.run or row.same) or not row.name[0].isalpha() or row.name.lower().startswith("a "):
        return row.name
    return f"{'an' if row.name[0].lower() in 'aeiou' else 'a'} {row.name}"


def _part_of(row: Row, holds: Holds) -> Flags:
    deck = holds.deck
    named = named_jokers(row, deck)
    wilds = holds.size - holds.naturals + np.maximum(named - holds.jokers, 0)  # with the named jokers still to come
    fits: Flags = holds.naturals + wilds <= row.size
    if row.wilds is not None:
        fits &= (wilds <= row.wilds) & (holds.naturals <= row.size - row.wilds)
    if row.groups or row.run or row.total or row.cards:
        fits &= np.isin(holds.height, _heights(row, deck, holds.faces.shape[1]))
    if not fits.any():
        return fits
    faces = np.where(holds.natural, holds.faces, NO_CARD)[fits]
    copies = (faces[:, :, None] == faces[:, None, :]).sum(axis=2) if row.cards else 1
    in_view = np.zeros(len(faces), np.bool_)
    for most in _limits(row, deck):
        in_view |= (copies <= most[faces]).all(axis=1)
    fits[fits] = in_view
    return fits


@lru_cache(maxsize=256)
def _limits(row: Row, deck: Deck) -> list[Numbers]:
    """For each view, the most copies of each face in a pick, and then of NO_CARD."""
    faces = range(len(deck.cards))
    return [np.array([*(view.get(face, 0) for face in faces), ANY_NUMBER]) for view in views(row, deck)]


@lru_cache(maxsize=256)
def _heights(row: Row, deck: Deck, cards: int) -> Numbers:
    """Of every part of every pick."""
    size, base = row.size - named_jokers(row, deck), len(deck.ranks) + 1
    found = list(picks(row, deck, [size] * len(deck.ranks), 0))
    ranks = -np.sort(-np.array(found, np.int64).reshape(len(found), size), axis=1)
    if row.wilds is not None:  # only a wild card can stand at a wild rank
        wild = np.array([rank in deck.wild_ranks for rank in deck.ranks])
        ranks = ranks[wild[ranks].sum(axis=1) + row.size - size <= row.wilds]
    parts = (list(part) for held in range(size + 1) for part in combinations(range(size), held))
    return np.unique([as_number(ranks[:, part] + 1, base) * base ** (cards - len(part)) for part in parts])

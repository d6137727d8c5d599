"""A ranking taken apart by the cards that its rows look at.

Most rows look at ranks alone. Each of the others looks at one *suiting* at a time: a suit, a colour, or the cards that
it names. Seen through one suiting, a card is only its rank and whether it is inside. So poker becomes two rankings on
smaller decks: one without suits, and one that serves for each of the four.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from banco.cards.deck import Deck
from banco.ranking.picks import views
from banco.ranking.ranking import Ranking, Row

INSIDE, OUTSIDE = 0, 1  # the suits of the smaller decks


@dataclass(frozen=True)
class Suiting:
    faces: frozenset[int]  # those inside, which all wild cards are
    least: int  # with fewer cards inside, a hand matches none of the rows that look through it
    ranking: Ranking  # those rows, and the ones that ignore suits


def split_by_suits(ranking: Ranking) -> tuple[Ranking, list[Suiting]] | None:
    """The ranking without suits, and its suitings. A hand's rating is the best that any of these gives.

    None where a row names two cards of one rank and the deck has copies, since it must then tell those two apart.
    """
    deck = ranking.deck
    if any(_names_twins(row, deck) for row in ranking.rows):
        return None
    everything = frozenset(range(len(deck.counts)))
    looks = [set(_insides(row, deck)) for row in ranking.rows]

    def through(inside: frozenset[int]) -> Ranking:
        rows = [
            _rewritten(row, deck, inside_only=everything not in seen) if seen & {inside, everything} else _never(row)
            for row, seen in zip(ranking.rows, looks, strict=True)
        ]
        return replace(ranking, deck=_halved(deck, inside, ranking.cards), rows=tuple(rows))

    def least(inside: frozenset[int]) -> int:
        return min(row.size for row, seen in zip(ranking.rows, looks, strict=True) if inside in seen)

    insides = sorted(set().union(*looks) - {everything}, key=sorted)
    return through(everything), [Suiting(inside, least(inside), through(inside)) for inside in insides]


def _names_twins(row: Row, deck: Deck) -> bool:
    named = {face for face in row.cards if not deck.wild[face]}
    twins = len({face // len(deck.suits) for face in named}) < len(named)
    return twins and any(max(deck.counts[face], row.cards.count(face)) > 1 for face in named)


def _insides(row: Row, deck: Deck) -> Iterator[frozenset[int]]:
    """Limits on ranks are left to the row, so that a royal flush and a flush look through the same suitings."""
    wilds = frozenset(face for face, wild in enumerate(deck.wild) if wild)
    for view in views(row, deck):
        suits = {face % len(deck.suits) for face in view}
        yield wilds.union(view if row.cards else (f for f in range(deck.joker) if f % len(deck.suits) in suits))


def _rewritten(row: Row, deck: Deck, inside_only: bool) -> Row:
    cards = tuple(2 * (face // len(deck.suits)) + INSIDE for face in row.cards)
    return replace(row, cards=cards, suits=frozenset({INSIDE}) if inside_only else None, same=None)


def _never(row: Row) -> Row:
    return Row(row.name, row.size, ranks=frozenset())


def _halved(deck: Deck, inside: frozenset[int], most: int) -> Deck:
    counts = [0] * (2 * len(deck.ranks) + 1)
    for face, copies in enumerate(deck.counts):
        counts[2 * (face // len(deck.suits)) + (INSIDE if face in inside else OUTSIDE)] += copies
    return replace(deck, suits=("inside", "outside"), counts=tuple(min(copies, most) for copies in counts))

"""How a row's pick fills up as a hand is read rank by rank, from the lowest.

A *way* is one unfinished pick: what it still lacks, and the pips taken so far. A hand keeps several ways open,
each with the wild cards that it has left.
"""

from collections.abc import Iterator
from typing import NamedTuple

from banco.cards.card import PIPS, best_total
from banco.cards.deck import Deck
from banco.rules.game import Row
from banco.rules.picks import fixed_picks, named_jokers, spare_wilds

# What a pick lacks, as (cards, the ranks that they may have).
Lacking = tuple[tuple[int, frozenset[int] | None], ...]


class Way(NamedTuple):
    lacking: Lacking
    pips: int = 0
    ace: bool = False


Ways = frozenset[tuple[Way, int]]

MATCHED: Ways = frozenset({(Way(()), 0)})


def first_ways(row: Row, deck: Deck, jokers: int, wilds: int, left: int) -> Ways:
    """The ways open to a hand with these wild cards, and `left` other cards at most."""
    spare = spare_wilds(row, deck, jokers, wilds)
    if spare < 0:
        return frozenset()
    starts: list[Lacking]
    if row.run or row.cards:
        fixed = fixed_picks(row, deck)
        starts = [tuple((pick.count(rank), frozenset({rank})) for rank in sorted(set(pick))) for pick in fixed]
    elif row.groups:
        starts = [tuple((group.size, group.ranks) for group in row.groups)]
    else:
        starts, spare = [((1, None),) * (row.size - spare - named_jokers(row, deck))], 0
    return _open(row, ((Way(lacking), spare) for lacking in starts), left)


def next_ways(row: Row, deck: Deck, ways: Ways, rank: int, have: int, spoiled: bool, left: int) -> Ways:
    """The ways open after `have` cards of `rank` in the view. `spoiled`: the hand has others, outside the view."""
    if ways == MATCHED or (row.ranks is not None and rank not in row.ranks):
        return ways
    pips = PIPS[deck.ranks[rank]] if row.total else 0
    moves = (
        (Way(lacking, way.pips + taken * pips, way.ace or (pips == 1 and taken > 0)), spare - max(taken - have, 0))
        for way, spare in ways
        for lacking, taken in _takes(row, way.lacking, rank, have, spoiled)
    )
    return _open(row, moves, left)


def _takes(row: Row, lacking: Lacking, rank: int, have: int, spoiled: bool) -> Iterator[tuple[Lacking, int]]:
    """Each number of cards of this rank that may go into the pick, with what it then lacks."""
    if row.run or row.cards:
        size, ranks = lacking[0]
        yield (lacking[1:], size) if ranks and rank in ranks else (lacking, 0)
    elif row.groups:
        yield lacking, 0
        for place, (size, ranks) in enumerate(lacking):
            if (ranks is None or rank in ranks) and not (row.exact and (spoiled or have != size)):
                yield lacking[:place] + lacking[place + 1 :], size
    else:
        most = min(have, len(lacking))
        for taken in range(0 if row.total else most, most + 1):
            yield lacking[taken:], taken


def _open(row: Row, moves: Iterator[tuple[Way, int]], left: int) -> Ways:
    """The moves that can still succeed, each way with the most wild cards that it can keep."""
    low, high = row.total or (0, 0)
    kept: dict[Way, int] = {}
    for way, spare in moves:
        missing = sum(size for size, _ in way.lacking)
        if spare < 0 or missing > spare + left or way.pips > high:
            continue
        if missing:
            kept[way] = max(min(spare, missing), kept.get(way, 0))
        elif low <= best_total(way.pips, way.ace) <= high:
            return MATCHED
    return frozenset(kept.items())

"""How a row's pick fills up as a hand is read rank by rank, from the lowest.

A *way* is one unfinished pick. A hand keeps several ways open; ways are numbered, so a set of them is the bits
of one integer.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from banco.cards.card import PIPS, best_total
from banco.cards.deck import Deck
from banco.ranking.picks import fixed_picks, named_jokers, spare_wilds
from banco.ranking.ranking import Row

Ways = int
NO_WAY, MATCHED = 0, 1  # a finished pick is way 0, and makes the others needless

# What a pick lacks, as (cards, the ranks that they may have).
Lacking = tuple[tuple[int, frozenset[int] | None], ...]


class _Way(NamedTuple):
    lacking: Lacking
    spare: int  # wild cards left
    pips: int = 0
    ace: bool = False


class Progression:
    def __init__(self, row: Row, deck: Deck) -> None:
        self.row, self.deck = row, deck
        self._ways = [_Way((), 0)]
        self._numbers: dict[_Way, int] = {}
        self._within = [MATCHED] * (row.size + 1)  # [n]: the ways that need at most n more cards
        self._needless = [0]  # [way]: the ways that differ only in having fewer wild cards left
        # Ranks that the row treats alike share their moves.
        limits = [row.ranks, *(group.ranks for group in row.groups)]
        traits = [[some is None or rank in some for some in limits] for rank in range(len(deck.ranks))]
        self._alike = [
            rank if row.run or row.cards or row.total else traits.index(own) for rank, own in enumerate(traits)
        ]
        self._moves = cache(self._find_moves)
        self._can_finish = cache(self._find_finish)

    def start(self, jokers: int, wilds: int, left: int) -> Ways:
        """The ways open to a hand with these wild cards, and `left` other cards at most."""
        row, spare = self.row, spare_wilds(self.row, self.deck, jokers, wilds)
        starts: list[Lacking]
        if spare < 0:
            return NO_WAY
        if row.run or row.cards:
            picks = fixed_picks(row, self.deck)
            starts = [tuple((pick.count(rank), frozenset({rank})) for rank in sorted(set(pick))) for pick in picks]
        elif row.groups:
            starts = [tuple((group.size, group.ranks) for group in row.groups)]
        else:
            starts, spare = [((1, None),) * (row.size - spare - named_jokers(row, self.deck))], 0
        return self.within(sum({self._bit(_Way(lacking, spare), 0) for lacking in starts}), left)

    def advance(self, ways: Ways, rank: int, have: int, spoiled: bool) -> Ways:
        """The ways open after `have` cards of `rank` in the view. `spoiled`: the hand has others, outside the view."""
        onward = ways & MATCHED
        for way in _members(ways & ~MATCHED):
            onward |= self._moves(way, self._alike[rank], have, spoiled)
        for way in _members(onward) if self.deck.wild_count else ():
            onward &= ~self._needless[way]
        return onward

    def within(self, ways: Ways, left: int) -> Ways:
        """Those that `left` more cards can finish."""
        return MATCHED if ways & MATCHED else ways & self._within[min(left, self.row.size)]

    def _find_moves(self, number: int, rank: int, have: int, spoiled: bool) -> Ways:
        way, pips = self._ways[number], PIPS[self.deck.ranks[rank]] if self.row.total else 0
        moves = NO_WAY
        for lacking, taken in self._takes(way.lacking, rank, have, spoiled):
            spare, ace = way.spare - max(taken - have, 0), way.ace or (pips == 1 and taken > 0)
            moves |= self._bit(_Way(lacking, spare, way.pips + taken * pips, ace), rank + 1)
        return moves

    def _takes(self, lacking: Lacking, rank: int, have: int, spoiled: bool) -> Iterator[tuple[Lacking, int]]:
        """Each number of cards of this rank that may go into the pick, with what it then lacks."""
        row = self.row
        if row.ranks is not None and rank not in row.ranks:
            yield lacking, 0
        elif row.run or row.cards:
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

    def _bit(self, way: _Way, rank: int) -> Ways:
        """The set of just this way, or the empty set if no cards from `rank` on can finish it."""
        low, high = self.row.total or (0, 0)
        missing = sum(size for size, _ in way.lacking)
        if way.spare < 0 or way.pips > high:
            return NO_WAY
        if not missing:
            return MATCHED if low <= best_total(way.pips, way.ace) <= high else NO_WAY
        number = self._number(way._replace(spare=min(way.spare, missing)), missing)
        return 1 << number if not self.row.total or self._can_finish(number, rank) else NO_WAY

    def _find_finish(self, number: int, rank: int) -> bool:
        haves = range(self.row.size + 1) if rank < len(self.deck.ranks) else ()
        return any(self._moves(number, rank, have, False) for have in haves)

    def _number(self, way: _Way, missing: int) -> int:
        if way not in self._numbers:
            poorer = [self._number(way._replace(spare=spare), missing) for spare in range(way.spare)]
            self._numbers[way] = number = len(self._ways)
            self._ways.append(way)
            self._needless.append(sum(1 << other for other in poorer))
            for cards in range(missing - way.spare, len(self._within)):
                self._within[cards] |= 1 << number
        return self._numbers[way]


def _members(ways: Ways) -> Iterator[int]:
    while ways:
        yield (number := ways.bit_length() - 1)
        ways ^= 1 << number

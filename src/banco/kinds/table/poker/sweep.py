"""How many of the bank's hands are below, level with and above the player's, in every situation.

For one outer hand, the bank's hands are taken from the weakest up. A table keeps, for each small set of cards, how many
of them so far hold it. Those that share no card with the player's hand follow by inclusion and exclusion.

The table has a row for each orbit of sets, and counts for all the orbit's sets together, so a set's own count is that
over their number. Counts are whole numbers below 2^53, which floats hold, add and divide without error.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import uint16 as u16
from numba import uint32 as u32
from numba import uint64 as u64
from numpy.typing import NDArray

from banco import progress
from banco.jit import inlined, kernel
from banco.kinds.table.poker.alphabet import Symbols
from banco.kinds.table.poker.layers import Block
from banco.kinds.table.poker.orbits import Numbers

Cells = NDArray[np.unsignedinteger[Any]]
Floats = NDArray[np.float64]

# The cells of a situation: for each code of the bank's, so many of its hands.
BELOW, LEVEL, ABOVE, SIDES = 0, 1, 2, 3
# An *event* is a strength, one of these, and a column. Each but ASK adds a bank's hand to one count of its code.
_ALL, _THROUGH, _ASK, _UNDER = 0, 1, 2, 3
_COLUMN_BITS = 32
_EVENTS = 2**18  # of one line, in one call


class Subsets(NamedTuple):
    """What the kernel needs of some `Orbits`."""

    hands: Symbols
    members: NDArray[np.uint8]
    firsts: Numbers
    terms: Numbers
    places: NDArray[np.int32]
    binomials: Floats


def count_bank(
    block: Block,
    sizes: tuple[int, int],
    mine: NDArray[np.int32],
    theirs: NDArray[np.int32],
    codes: NDArray[np.uint16],
    deals: int,
    cells: Cells,
) -> None:
    """Fill `cells[line, column, cell]`. `sizes` are of an inner hand and of the bank's, which has so many `deals`.

    `mine[line, column]` and `theirs[line, bank's column]` are strengths, and `codes` those of the bank's hands.
    """
    orbits, events = block.orbits, _events(mine, theirs)
    subsets = Subsets(
        orbits.hands, orbits.members, np.array(orbits.firsts), orbits.terms, orbits.places, orbits.binomials
    )
    left = orbits.left_beside(block.outers)
    table, ways = np.zeros((orbits.firsts[min(sizes) + 1], cells.shape[2])), np.zeros(len(orbits.hands))
    # The table lasts from call to call, so that a long line can be stopped.
    width = theirs.shape[1]
    pieces = [(0, events.shape[1] + width)]
    if pieces[0][1] > _EVENTS:
        pieces = [(start, min(start + _EVENTS, pieces[0][1])) for start in range(0, pieces[0][1], _EVENTS)]
    for lines in [slice(None)] if len(pieces) == 1 else [slice(line, line + 1) for line in range(len(left))]:
        for piece in pieces:
            progress.check()
            _sweep(subsets, *sizes, deals, left[lines], events[lines], codes[lines], *piece, ways, table, cells[lines])


def _events(mine: NDArray[np.int32], theirs: NDArray[np.int32]) -> Numbers:
    """[line, event], in order. The bank's hands of the player's strength are in _THROUGH, but not yet in _UNDER."""

    def events(strengths: NDArray[np.int32], what: int) -> Numbers:
        return (strengths.astype(np.int64) << _COLUMN_BITS + 2) + (
            np.arange(strengths.shape[1]) + (what << _COLUMN_BITS)
        )

    found = np.hstack([events(theirs, _THROUGH), events(mine, _ASK), events(theirs, _UNDER)])
    found.sort(axis=1)
    return found


@kernel
def _sweep(
    subsets: Subsets,
    inner_cards: int,
    bank_cards: int,
    deals: int,
    left: Numbers,
    events: Numbers,
    codes: NDArray[np.uint16],
    first: int,
    end: int,
    ways: Floats,
    table: Floats,
    cells: Cells,
) -> None:
    """Take each line's steps from `first` to `end`: one for each bank's hand, to count them _ALL, and then its events.

    `left[line, letter]` is the deck beside the outer hand. `ways[place]` gets the real hands that an orbit stands for.
    `table[place]` has, for each code in turn, the counts _UNDER, _THROUGH and _ALL. The last code needs no count of
    all, since that is the rest of the `deals`.
    """
    hands, firsts, terms, places = subsets.hands, subsets.firsts, subsets.terms, subsets.places
    deepest, last_code, width = min(inner_cards, bank_cards), table.shape[1] // SIDES - 1, codes.shape[1]
    numbers, sizes = np.zeros(2 ** max(inner_cards, bank_cards), np.uint32), np.zeros(2 ** len(terms), np.uint32)
    sums = np.zeros(table.shape[1])
    for line in range(len(left)):
        if first == 0:
            _count_ways(subsets, left[line], ways)
            table[:] = 0
        for step in range(first, end):
            event = step if step < width else events[line, u64(step - width)]
            what, column = event >> _COLUMN_BITS & 3, u64(u32(event))
            cards = inner_cards if what == _ASK else bank_cards
            hand = u64(firsts[cards]) + column
            if not ways[hand] or (what == _ALL and codes[line, column] == last_code):
                continue
            found = u64(1)
            for card in range(cards):
                letter = u16(hands[hand, card])
                for subset in range(found):
                    if sizes[subset] < deepest:
                        numbers[found], sizes[found] = numbers[subset] + terms[sizes[subset], letter], sizes[subset] + 1
                        found += u64(1)
            if what != _ASK:
                count = u64(SIDES * codes[line, column] + (2 if what == _ALL else 1 if what == _THROUGH else 0))
                for subset in range(found):
                    table[u32(places[numbers[subset]]), count] += ways[hand]
                continue
            sums[:] = 0
            for subset in range(found):
                place = u32(places[numbers[subset]])
                signed = -ways[place] if sizes[subset] & 1 else ways[place]
                for count in range(len(sums)):
                    sums[count] += table[place, count] / signed
            rest = float(deals)
            for code in range(last_code + 1):
                at = u64(SIDES * code)
                under, through = sums[at], sums[at + u64(1)]
                every = rest if code == last_code else sums[at + u64(2)]
                rest -= every
                cells[line, column, at + u64(BELOW)] = under
                cells[line, column, at + u64(LEVEL)] = through - under
                cells[line, column, at + u64(ABOVE)] = every - through


@inlined
def _count_ways(subsets: Subsets, left: Numbers, ways: Floats) -> None:
    hands, firsts, binomials = subsets.hands, subsets.firsts, subsets.binomials
    for cards in range(len(firsts) - 1):
        for place in range(u64(firsts[cards]), u64(firsts[cards + 1])):
            found, run = float(subsets.members[place]), 0
            for card in range(cards):
                run += 1
                if card == cards - 1 or hands[place, card + 1] != hands[place, card]:
                    found, run = found * binomials[u64(left[u16(hands[place, card])]), u64(run)], 0
            ways[place] = found

"""Real cards dealt through the table of a `Walk`."""

from collections.abc import Iterator

import numpy as np
from numba import uint16 as u16
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.jit import kernel
from banco.kinds.table.dealing.base import TableDealer, add_lines
from banco.kinds.table.dealing.drawing import WORDS, below
from banco.kinds.table.dealing.walk import Walk
from banco.kinds.table.rules import TableRules
from banco.simulation.dealer import Numbers
from banco.simulation.generator import Words
from banco.simulation.lanes import WIDTH, Cards, deal

CHUNK = 2**16  # rounds
DEALT_AHEAD = 8  # cards that every round is dealt, side by side, whether it needs them or not


class WalkDealer(TableDealer):
    def __init__(self, rules: TableRules, walk: Walk) -> None:
        super().__init__(rules)
        self._walk = walk
        self._classes = walk.of_face[rules.deck.pile()].astype(np.uint16)
        self._nets, self._places = self.accounts(walk.endings)

    def deal(self, state: Words, rounds: int, line_counts: Numbers) -> Iterator[Numbers]:
        walk, nets = self._walk, np.empty(CHUNK, np.int64)
        cards = np.empty((min(walk.longest, DEALT_AHEAD, len(self._classes)), WIDTH), np.int16)
        for done in range(0, rounds, CHUNK):
            some, ended = nets[: min(CHUNK, rounds - done)], np.zeros(len(walk.endings), np.int64)
            _deal_rounds(state, self._classes, walk.table, walk.root, walk.width, self._nets, cards, some, ended)
            add_lines(line_counts, self._places, ended)
            yield some


@kernel
def _deal_rounds(
    state: Words,
    classes: NDArray[np.uint16],
    table: Words,
    root: int,
    width: int,
    ending_nets: Numbers,
    cards: Cards,
    nets: Numbers,
    ended: Numbers,
) -> None:
    """Fill `nets`, and count the rounds of each ending in `ended`. `classes` has the class of every card of the deck.

    Each lane is dealt the first cards of a round into `cards`, and looks them all up without a branch, since an ending
    stays where it is. The few rounds that need more go on one by one.
    """
    void, rows = np.empty(WIDTH, np.uint8), np.empty(WIDTH, np.uint32)
    words, used = np.empty(WORDS, np.uint32), WORDS
    taken_in = np.full(len(classes), -1)  # [card]: the last round that drew it one by one
    unfinished, done = len(ending_nets) * width, 0
    while done < len(nets):
        deal(state, len(classes), cards, void)
        rows[:] = root
        for place in range(len(cards)):
            for lane in range(WIDTH):
                rows[lane] = table[u64(rows[lane]) + u64(classes[u16(cards[place, lane])])]
        for lane in range(WIDTH):
            if void[lane] or done == len(nets):
                continue
            row = u64(rows[lane])
            if row >= unfinished:
                for place in range(len(cards)):
                    taken_in[cards[place, lane]] = done
                while row >= unfinished:
                    card, used = below(len(classes), state, words, used)
                    if taken_in[card] != done:
                        taken_in[card], row = done, u64(table[row + u64(classes[card])])
            ending = table[row + u64(width - 1)]
            nets[u64(done)] = ending_nets[ending]
            ended[ending] += 1
            done += 1

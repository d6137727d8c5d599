"""A diagram packed into one table, so that rating a hand takes one look-up a card.

Start with `address = root`. For each card of the hand, from the lowest, `address = table[address + card]`. After the
last card the address is the hand's label.

With two cards of the symbols Q, K and A (columns 0, 1 and 2), and the labels 0 for a pair and 1 for any other hand:

    address      Q   K   A
    6 (root)     3   8   9      the first card leads to the line that rates the second
    3            0   1   1      after a queen
    8                0   1      after a king no queen can come, so this line's first entry is 8 + 1
    9                    0      after an ace
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from banco.ranking.diagram import NO_HAND, Diagram, TooWide

LARGEST_TABLE = 2**24

Numbers = NDArray[np.int64]
_IMPOSSIBLE = 256  # an answer that no hand gives. Labels have the numbers below it, and questions those above.


@dataclass(frozen=True)
class Lookup:
    table: NDArray[np.uint32]
    root: int

    def labels(self, cards: NDArray[np.int16]) -> NDArray[np.uint8]:
        """`cards[hand]` is in ascending order."""
        addresses = np.full(len(cards), self.root, np.uint32)
        for column in cards.T:
            addresses = self.table.take(np.add(addresses, column, dtype=np.intp))
        return addresses.astype(np.uint8)


class _Questions(NamedTuple):
    """Each asks "is the hand's next card of this symbol?". An answer leads to another question, or to a label."""

    first: int
    symbols: Numbers  # [question]
    if_yes: Numbers  # the card is taken, and the question is about the one after it
    if_no: Numbers  # the question is about the same card, and a higher symbol


def build_lookup(diagram: Diagram, labels: tuple[int, ...], columns: NDArray[np.int16]) -> Lookup:
    """`labels[row]` is what a hand of that row gets. `columns[card]` is the symbol of each card, ascending.

    A *line* of the table settles one card. It follows the questions that "no" after "no" leads to, and under each
    one's symbol it holds the address for "yes". A question that some line already passes through uses that line's
    address, since the hand has no lower card left. That keeps the table small enough for the processor's cache.
    """
    questions = _as_questions(diagram, labels)
    first_columns = np.searchsorted(columns, np.arange(len(diagram.levels) + 1))  # of each symbol
    need_address = np.unique(np.append(questions.if_yes, questions.first))
    addresses = np.arange(len(questions.symbols))  # a label is its own address
    lines = asked = np.zeros(0, np.int64)  # each line's address, and the question that it has come to
    size, entries = len(columns), []
    for symbol, column in enumerate(first_columns[:-1].tolist()):
        new = np.setdiff1d(need_address[questions.symbols[need_address] == symbol], asked)
        length = len(columns) - column
        lines, asked = np.append(lines, size - column + length * np.arange(len(new))), np.append(asked, new)
        if (size := size + length * len(new)) > LARGEST_TABLE:
            raise TooWide
        here = np.flatnonzero(questions.symbols[asked] == symbol)
        addresses[asked[here]] = lines[here]
        entries.append((lines[here], questions.if_yes[asked[here]]))
        asked[here] = questions.if_no[asked[here]]
    table = np.zeros(size, np.uint32)
    for symbol, (starts, onward) in enumerate(entries):
        table[starts[:, None] + np.arange(first_columns[symbol], first_columns[symbol + 1])] = addresses[onward, None]
    return Lookup(table, int(addresses[questions.first]))


def _as_questions(diagram: Diagram, labels: tuple[int, ...]) -> _Questions:
    """A node of the diagram asks how many cards of a symbol a hand has. That becomes a question for each card.

    They are made from the last symbol back, and from a node's last card back, so that both answers are known by then
    and equal questions can be merged.
    """
    parts = [np.tile([-1, _IMPOSSIBLE, _IMPOSSIBLE], (_IMPOSSIBLE + 1, 1))]  # the labels, which ask nothing
    made = _IMPOSSIBLE + 1
    of_node = np.array(labels, np.int64)[diagram.rows]
    for symbol in reversed(range(len(diagram.levels))):
        level, left = diagram.levels[symbol], diagram.left[symbol].astype(np.int64)
        children = np.where(level == NO_HAND, _IMPOSSIBLE, of_node[level])
        of_node = np.full(len(level), _IMPOSSIBLE, np.int64)
        for to_come in range(int(left.max()) + 1):
            nodes = np.flatnonzero((left >= to_come) & (left - to_come < level.shape[1]))
            if_yes, if_no = of_node[nodes], children[nodes, left[nodes] - to_come]
            asks = if_yes != _IMPOSSIBLE
            pairs, places = np.unique(if_yes[asks] << 32 | if_no[asks], return_inverse=True)
            if_no[asks] = made + places  # where "yes" is impossible, no question is needed
            of_node[nodes] = if_no
            parts.append(np.column_stack([np.full(len(pairs), symbol), pairs >> 32, pairs & 0xFFFFFFFF]))
            made += len(pairs)
    return _Questions(int(of_node[0]), *np.concatenate(parts).T.copy())

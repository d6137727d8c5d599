"""A diagram packed into one table, so that rating a hand takes one look-up a card.

With the hand's cards in ascending order: `node = table[node + card]`, from `root`. The last node is the label.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from banco.ranking.diagram import NO_HAND, Diagram, TooWide

LARGEST_TABLE = 2**24

Numbers = NDArray[np.int64]
_NO_NODE = 256  # labels are below it, and nodes above


@dataclass(frozen=True)
class Lookup:
    table: NDArray[np.uint32]
    root: int

    def labels(self, cards: NDArray[np.int16]) -> NDArray[np.uint8]:
        """`cards[hand]` is in ascending order."""
        nodes = np.full(len(cards), self.root, np.uint32)
        for column in cards.T:
            nodes = self.table.take(np.add(nodes, column, dtype=np.intp))
        return nodes.astype(np.uint8)


def build_lookup(diagram: Diagram, labels: tuple[int, ...], columns: NDArray[np.int16]) -> Lookup:
    """`labels[row]` is what a hand of that row gets. `columns[card]` is the symbol of each card, ascending.

    A line of the table follows one chain of "no" answers, from some symbol to the last. A question that a card
    leads to starts a new line only if none passes through it, which keeps the table small enough for the cache.
    """
    root, symbols, takes, skips = _reduce(diagram, labels)
    firsts = np.searchsorted(columns, np.arange(len(diagram.levels) + 1))
    led_to = np.unique(np.append(takes, root))
    addresses = np.arange(len(symbols))  # a label is its own address
    lines = questions = np.zeros(0, np.int64)
    end, entries = len(columns), []
    for symbol, first in enumerate(firsts[:-1].tolist()):
        new, length = np.setdiff1d(led_to[symbols[led_to] == symbol], questions), len(columns) - first
        lines, questions = np.append(lines, end - first + length * np.arange(len(new))), np.append(questions, new)
        if (end := end + length * len(new)) > LARGEST_TABLE:
            raise TooWide
        asking = np.flatnonzero(symbols[questions] == symbol)
        addresses[questions[asking]] = lines[asking]
        entries.append((lines[asking], takes[questions[asking]]))
        questions[asking] = skips[questions[asking]]
    table = np.zeros(end, np.uint32)
    for symbol, (starts, targets) in enumerate(entries):
        table[starts[:, None] + np.arange(firsts[symbol], firsts[symbol + 1])] = addresses[targets, None]
    return Lookup(table, int(addresses[root]))


def _reduce(diagram: Diagram, labels: tuple[int, ...]) -> tuple[int, Numbers, Numbers, Numbers]:
    """The diagram as questions "one more card of this symbol?", with equal ones merged.

    Returns the first question, and for each its symbol and the questions that follow a yes and a no.
    """
    parts = [np.tile([-1, _NO_NODE, _NO_NODE], (_NO_NODE + 1, 1))]
    made = _NO_NODE + 1
    later = np.array(labels, np.int64)[diagram.rows]
    for symbol in reversed(range(len(diagram.levels))):
        level, left = diagram.levels[symbol], diagram.left[symbol].astype(np.int64)
        children = np.where(level == NO_HAND, _NO_NODE, later[level])
        later = np.full(len(level), _NO_NODE, np.int64)
        for to_come in range(int(left.max()) + 1):
            nodes = np.flatnonzero((left >= to_come) & (left - to_come < level.shape[1]))
            take, skip = later[nodes], children[nodes, left[nodes] - to_come]
            asks = take != _NO_NODE
            pairs, places = np.unique(take[asks] << 32 | skip[asks], return_inverse=True)
            skip[asks] = made + places
            later[nodes] = skip
            parts.append(np.column_stack([np.full(len(pairs), symbol), pairs >> 32, pairs & 0xFFFFFFFF]))
            made += len(pairs)
    symbols, takes, skips = np.concatenate(parts).T.copy()
    return int(later[0]), symbols, takes, skips

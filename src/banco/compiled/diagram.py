"""All of a game's hands in one decision diagram.

Level by level it asks how many cards of the next symbol a hand holds. Hands that leave every reader in the same
state share a node, so 134 million hands of seven cards need only some thousands of nodes a level.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from banco import progress
from banco.compiled.automata import FAIL, MATCH, Automata
from banco.compiled.symbols import Symbols

NO_HAND = -1
NUMBERS_A_SECOND = 3e7

# A node is a line of numbers: the cards still to come, the best row matched so far, and each reader's state.
Nodes = NDArray[np.int32]
_LEFT, _BEST, _READERS = 0, 1, slice(2, None)


class TooWide(Exception):
    """The diagram would take longer than it was allowed."""


@dataclass(frozen=True)
class Diagram:
    levels: tuple[NDArray[np.int32], ...]  # [symbol][node, cards of the symbol]: a node of the next level, or NO_HAND
    left: tuple[NDArray[np.int8], ...]  # [symbol][node]: cards still to come
    rows: NDArray[np.int32]  # [node after the last level]: the row that its hands are rated as


def build_diagram(
    automata: Automata, symbols: Symbols, cards: int, held: Sequence[int] = (), seconds: float = math.inf
) -> Diagram:
    """The hands of `cards` cards that have at least `held[symbol]` of each."""
    counts, held = symbols.counts, held or [0] * len(symbols.counts)
    stages = [*automata.stages[symbols.faces].tolist(), int(automata.stages.max()) + 1]
    nodes = np.array([[cards, automata.rows[-1], *automata.starts]], np.int32)
    _close(automata, nodes, stages[0])
    levels, left, work = [], [], []
    with progress.track("Compiling the rows", len(counts)) as advance:
        for symbol, face in enumerate(symbols.faces):
            takes = np.arange(min(counts[symbol], cards) + 1)
            after = nodes[:, _LEFT, None] - takes
            fits = (takes >= held[symbol]) & (after >= sum(held[symbol + 1 :])) & (after <= sum(counts[symbol + 1 :]))
            work.append(int(fits.sum()) * nodes.shape[1])
            if sum(work) + work[-1] * (len(counts) - symbol) > seconds * NUMBERS_A_SECOND:
                raise TooWide
            children = _children(automata, nodes, automata.letters[face], fits)
            _close(automata, children, stages[symbol + 1] - stages[symbol])
            _settle(automata, children)
            left.append(nodes[:, _LEFT].astype(np.int8))
            nodes, places = _merge(children)
            level = np.full(fits.shape, NO_HAND, np.int32)
            level.T[fits.T] = places
            levels.append(level)
            advance(1)
    return Diagram(tuple(levels), tuple(left), nodes[:, _BEST].copy())


def _children(automata: Automata, nodes: Nodes, letters: NDArray[np.uint8], fits: NDArray[np.bool_]) -> Nodes:
    """The nodes after no card of a symbol, then those after one, and so on."""
    concerned = np.flatnonzero(letters)
    states = nodes[:, 2 + concerned]
    parts = []
    for taken, chosen in enumerate(fits.T):
        part = nodes[chosen]
        if taken:
            states = automata.step.take(states * automata.step.shape[1] + letters[concerned])
            part[:, 2 + concerned] = states[chosen]
            part[:, _LEFT] -= taken
        parts.append(part)
    return np.concatenate(parts)


def _close(automata: Automata, nodes: Nodes, stages: int) -> None:
    for _ in range(stages):
        nodes[:, _READERS] = automata.close.take(nodes[:, _READERS])


def _settle(automata: Automata, nodes: Nodes) -> None:
    """Forget every reader that can no longer change the rating, so that more nodes are equal."""
    states, left = nodes[:, _READERS], nodes[:, _LEFT, None]
    possible = automata.need.take(states) <= left.astype(np.int8)
    matched = (states == MATCH) | (possible & (left == 0))
    matched[:, -1] = True
    nodes[:, _BEST] = np.minimum(nodes[:, _BEST], automata.rows[matched.argmax(axis=1)])
    states[~possible | (automata.rows >= nodes[:, _BEST, None])] = FAIL


def _merge(nodes: Nodes, salt: int = 0) -> tuple[Nodes, NDArray[np.intp]]:
    """The distinct nodes, and the place of each node among them. Hashes sort fast, and are then checked."""
    weights = np.random.default_rng(salt).integers(2**64, size=nodes.shape[1], dtype=np.uint64)
    hashes, places = np.unique(np.einsum("ij,j->i", nodes.view(np.uint32), weights), return_inverse=True)
    sample = np.empty(len(hashes), np.intp)
    sample[places] = np.arange(len(nodes))
    distinct = nodes.take(sample, axis=0)
    return (distinct, places) if np.array_equal(distinct.take(places, axis=0), nodes) else _merge(nodes, salt + 1)

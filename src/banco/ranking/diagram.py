"""All of a game's hands in one decision diagram.

Level by level it asks how many cards of the next symbol a hand holds. Hands that leave every reader in the same
state share a node, so 134 million hands of seven cards need only some thousands of nodes a level.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from banco import progress, seeds
from banco.ranking.automata import MATCH, Automata
from banco.ranking.symbols import Symbols

NO_HAND = -1
NUMBERS_A_SECOND = 3e7

# A node is a column of numbers: the cards still to come, the best row matched so far, and each reader's state.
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
    nodes = np.array([[cards, automata.rows[-1], *automata.starts]], np.int32).T.copy()
    _close(automata, nodes, stages[0])
    levels, left, work = [], [], []
    with progress.track("Compiling the rows", len(counts)) as advance:
        for symbol, face in enumerate(symbols.faces):
            takes = np.arange(min(counts[symbol], cards) + 1)[:, None]
            after = nodes[_LEFT] - takes
            fits = (takes >= held[symbol]) & (after >= sum(held[symbol + 1 :])) & (after <= sum(counts[symbol + 1 :]))
            work.append(int(np.count_nonzero(fits)) * len(nodes))
            if _projected(work, len(counts), len(set(stages))) > seconds * NUMBERS_A_SECOND:
                raise TooWide
            children = _children(automata, nodes, automata.letters[face], fits)
            _close(automata, children, stages[symbol + 1] - stages[symbol])
            _settle(automata, children)
            left.append(nodes[_LEFT].astype(np.int8))
            level = np.full(fits.shape, NO_HAND, np.int32)
            nodes, level[fits] = _merge(children)
            levels.append(level.T)
            advance(1)
    return Diagram(tuple(levels), tuple(left), nodes[_BEST].copy())


def _projected(work: list[int], levels: int, stages: int) -> float:
    """The work of all levels. In the first half, they are taken to grow once more as they did over the last stage."""
    earlier = work[max(len(work) - 2 - levels // stages, 0)]
    growth = min(max(work[-1] / earlier, 1), 4) if 2 * len(work) < levels else 1
    return sum(work) + work[-1] * growth * (levels - len(work))


def _children(automata: Automata, nodes: Nodes, letters: NDArray[np.uint8], fits: NDArray[np.bool_]) -> Nodes:
    """The nodes after no card of a symbol, then those after one, and so on."""
    concerned = np.flatnonzero(letters)
    nodes, parts = nodes.copy(), []
    for taken, chosen in enumerate(fits):
        if taken:
            states = nodes[_READERS]
            cells = states[concerned] * automata.step.shape[1] + letters[concerned, None]
            states[concerned] = automata.step.take(cells)
            nodes[_LEFT] -= 1
        parts.append(nodes.compress(chosen, axis=1))
    return np.concatenate(parts, axis=1)


def _close(automata: Automata, nodes: Nodes, stages: int) -> None:
    for _ in range(stages):
        nodes[_READERS] = automata.close.take(nodes[_READERS])


def _settle(automata: Automata, nodes: Nodes) -> None:
    """Forget every reader that can no longer change the rating, so that more nodes are equal."""
    states, left, rows = nodes[_READERS], nodes[_LEFT].astype(np.int8), automata.rows.astype(np.uint8)[:, None]
    possible = automata.need.take(states) <= left
    matched = (states == MATCH) | (possible & (left == 0))
    last = rows[-1]
    nodes[_BEST] = best = np.minimum(nodes[_BEST].astype(np.uint8), last - (matched * (last - rows)).max(axis=0))
    states *= possible & (rows < best)  # FAIL is 0


def _merge(nodes: Nodes, salt: int = 0) -> tuple[Nodes, NDArray[np.intp]]:
    """The distinct nodes, and the place of each node among them. Hashes sort fast, and are then checked."""
    hashed = np.einsum("i,ij->j", _weights(len(nodes), salt), nodes.view(np.uint32))
    hashes, places = np.unique(hashed, return_inverse=True)
    sample = np.empty(len(hashes), np.intp)
    sample[places] = np.arange(len(places))
    distinct = nodes.take(sample, axis=1)
    return (distinct, places) if np.array_equal(distinct.take(places, axis=1), nodes) else _merge(nodes, salt + 1)


def _weights(count: int, salt: int) -> NDArray[np.uint64]:
    return np.frombuffer(seeds.stream(salt, "merge", 0, 8 * count), np.uint64)

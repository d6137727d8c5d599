"""An automaton played with a real deck. A *node* is a state and the cards that are gone, by the state's classes.

So the order of the cards is forgotten, and so is the pile that each went to, as soon as the rules no longer care.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from banco import progress
from banco.jit import kernel
from banco.kinds.table.general.automaton import CARD, Automaton
from banco.kinds.table.general.exploring import NOWHERE
from banco.kinds.table.general.limits import TooLarge, allowance
from banco.kinds.table.general.numbering import Numbering, Numbers, Slots, number_of
from banco.ranking.multisets import count_multisets

EDGES_A_SECOND = 8e6
_BYTES_AN_EDGE = 12
_EDGES_A_NODE = 8  # the time and the memory that a node takes, in those of an edge
_FIRST_CHUNK, _EDGES_A_CHUNK = 2**11, 2**18
_SAMPLE = 1000  # of the waiting nodes, by which the work ahead is judged
STATE_SHIFT = 16  # a node's first word is its state shifted by this, plus the number of cards gone

Nodes = NDArray[np.int32]


@dataclass(frozen=True)
class Graph:
    """The root is node 0. A node has an edge for each of its state's classes or moves."""

    automaton: Automaton
    states: Nodes  # [node]
    gone: NDArray[np.int16]  # [node]: how many cards
    first: Numbers  # [node]: its first edge; the next node's is its end
    children: Nodes  # [edge]: a node, or NOWHERE
    cards: NDArray[np.int16]  # [edge]: how many of its class are left; 1 for a move

    def after_cards(self, nodes: Numbers, faces: Numbers) -> Nodes:
        """Each node, which waits for a card, after that face."""
        automaton = self.automaton
        columns = np.array([classes.of_face for classes in automaton.classes])
        return self.children[self.first[nodes] + columns[automaton.sorting[self.states[nodes]], faces]]


class Packing(NamedTuple):
    """Where a node's words hold the cards gone of each class. All are [sorting, class]."""

    counts: Numbers  # the cards of the class; 0 past the last class
    words: Numbers
    shifts: Numbers
    masks: Numbers
    faces: Numbers  # one face of the class
    of_face: Numbers  # [sorting, face]: its class


def build_graph(automaton: Automaton, most_cards: int, seconds: float) -> Graph:
    """A round takes no more than `most_cards`."""
    packing, allowed = _packing(automaton, most_cards), allowance(seconds, EDGES_A_SECOND, _BYTES_AN_EDGE)
    widths, nodes = np.diff(automaton.first), Numbering(1 + int(packing.words.max()))
    nodes.numbers(np.array([[automaton.root << STATE_SHIFT, *[0] * int(packing.words.max())]]))
    rules = automaton.waits, automaton.sorting, automaton.first, automaton.onward
    children, cards = [], []
    _check_first_cards(automaton, allowed)
    done = edges = 0
    with progress.track("Counting the deals", None) as advance:
        while done < nodes.count:
            room = min(_EDGES_A_CHUNK, _FIRST_CHUNK + 2 * edges)
            nodes.make_room(room)
            some_children, some_cards = np.empty(room, np.int32), np.empty(room, np.int16)
            done, nodes.count, made = _expand(
                *rules, packing, nodes.store, nodes.slots, done, nodes.count, some_children, some_cards
            )
            children.append(some_children[:made])
            cards.append(some_cards[:made])
            edges += made
            if edges + _EDGES_A_NODE * done + _work_in_sight(automaton, nodes.rows[done:, 0]) > allowed:
                raise _too_large(automaton, int(nodes.rows[-1, 0]) % (1 << STATE_SHIFT), nodes.count)
            advance(1)
    states, gone = (nodes.rows[:, 0] >> STATE_SHIFT).astype(np.int32), nodes.rows[:, 0].astype(np.int16)
    del nodes
    first = np.append(0, np.cumsum(widths[states]))
    return Graph(automaton, states, gone, first, np.concatenate(children), np.concatenate(cards))


def _check_first_cards(automaton: Automaton, allowed: float) -> None:
    """While the root's classes last, each set of cards is at least one node."""
    counts = automaton.classes[automaton.sorting[automaton.root]].counts.tolist()
    cards = min(int(automaton.lasting[automaton.root]) - 1, 100)
    if cards > 0 and (ways := count_multisets([*counts, cards], cards)) * (len(counts) + _EDGES_A_NODE) > allowed:
        raise _too_large(automaton, cards, ways)


def _work_in_sight(automaton: Automaton, waiting: Numbers) -> float:
    """The nodes that wait must be expanded, and while their classes last, each card leaves at least as many again."""
    states = waiting[:: len(waiting) // _SAMPLE + 1] >> STATE_SHIFT
    each = (automaton.first[states + 1] - automaton.first[states] + _EDGES_A_NODE) * automaton.lasting[states]
    return float(each.mean() * len(waiting)) if len(waiting) else 0


def _too_large(automaton: Automaton, cards: int, ways: int) -> TooLarge:
    kinds = len(automaton.classes[automaton.sorting[automaton.root]])
    return TooLarge(f"the rules tell {kinds} kinds of card apart, and {cards} cards fall in over {ways:,} ways")


def _packing(automaton: Automaton, most_cards: int) -> Packing:
    packing = Packing(*np.zeros((6, len(automaton.classes), len(automaton.deck.counts) + 1), np.int64))
    for sorting, classes in enumerate(automaton.classes):
        packing.of_face[sorting, :-1] = classes.of_face
        word, shift = 1, 0
        for index, (count, face) in enumerate(zip(classes.counts.tolist(), classes.faces, strict=True)):
            if shift + (bits := min(count, most_cards).bit_length()) > 63:
                word, shift = word + 1, 0
            for table, value in zip(packing, (count, word, shift, 2**bits - 1, face), strict=False):
                table[sorting, index] = value
            shift += bits
    return packing


@kernel
def _expand(
    waits: NDArray[np.int8],
    sortings: Nodes,
    first: Numbers,
    onward: Nodes,
    packing: Packing,
    store: Numbers,
    slots: Slots,
    done: int,
    count: int,
    children: Nodes,
    cards: NDArray[np.int16],
) -> tuple[int, int, int]:
    """Write the edges of the nodes from `done` on, while they fit `children` and `cards`.

    The first four arguments are the automaton's. `store`, `slots` and `count` are the numbering of the nodes, to which
    new ones are added. Returns `done` and `count` as they are then, and the number of edges written.
    """
    counts, words, shifts, masks, faces, of_face = packing
    gone, packed, child = np.zeros(counts.shape[1], np.int64), store[0].copy(), store[0].copy()
    edge = 0
    while done < count:
        state = store[done, 0] >> STATE_SHIFT
        if edge + first[state + 1] - first[state] > len(children):
            break
        own, packed_for, deals, kinds = sortings[state], -1, waits[state] == CARD, 0
        while counts[own, kinds]:
            gone[kinds] = store[done, words[own, kinds]] >> shifts[own, kinds] & masks[own, kinds]
            kinds += 1
        for column in range(first[state + 1] - first[state]):
            after = onward[first[state] + column]
            cards[edge] = counts[own, column] - gone[column] if deals else 1
            children[edge] = NOWHERE
            if after != NOWHERE and cards[edge]:
                coarser = sortings[after]
                if coarser != packed_for:
                    packed_for = coarser
                    for word in range(len(packed)):
                        packed[word] = 0
                    for kind in range(kinds):
                        merged = of_face[coarser, faces[own, kind]]
                        packed[words[coarser, merged]] += gone[kind] << shifts[coarser, merged]
                for word in range(len(packed)):
                    child[word] = packed[word]
                child[0] = (np.int64(after) << STATE_SHIFT) + (store[done, 0] & (1 << STATE_SHIFT) - 1) + deals
                if deals:
                    merged = of_face[coarser, faces[own, column]]
                    child[words[coarser, merged]] += 1 << shifts[coarser, merged]
                children[edge] = number_of(child, store, slots, count)
                count = max(count, children[edge] + 1)
            edge += 1
        done += 1
    return done, count, edge

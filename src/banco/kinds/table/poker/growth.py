"""A game's layers, each grown from the one before by one more card."""

import threading
from collections.abc import Sequence

import numpy as np
from numba import uint16 as u16
from numpy.typing import NDArray

from banco import seeds
from banco.cards.deck import Deck
from banco.cores import side_by_side
from banco.jit import kernel
from banco.kinds.table.poker.alphabet import Alphabet, Symbols
from banco.kinds.table.poker.layers import Layer
from banco.kinds.table.poker.limits import Budget, require
from banco.kinds.table.poker.links import Links
from banco.kinds.table.poker.looks import Lot
from banco.kinds.table.poker.orbits import Numbers, Orbits
from banco.kinds.table.poker.shape import Shape, grouped

_BATCH = 2**15  # hands that are given their form in one call

Renamings = NDArray[np.uint8]


class Layers:
    """`layers[depth]` has so many cards dealt. Each is built when it is first asked for, out of `budget`."""

    def __init__(self, shape: Shape, deck: Deck, budget: Budget) -> None:
        self.shape, self.alphabet, self._budget = shape, Alphabet(shape, deck), budget
        self._layers = [self._layer(0, np.zeros((1, 0), np.int16), ())[0]]
        self._links: list[Links] = []
        self._lock = threading.Lock()

    def __getitem__(self, depth: int) -> Layer:
        with self._lock:
            while len(self._layers) <= depth:
                self._grow()
        return self._layers[depth]

    def links(self, depth: int) -> Links:
        """From the layer at this depth to the next."""
        self[depth + 1]
        return self._links[depth]

    def _grow(self) -> None:
        depth, parent = len(self._layers), self._layers[-1]
        lot = self.shape.cards[depth - 1]
        shape = len(parent.outers), max(len(orbits.symbols) for orbits in parent.orbits)
        self._budget.spend(300 * shape[0] * shape[1], 100 * shape[0] * shape[1])
        left, cards = np.zeros(shape, np.int32), np.zeros(shape, np.int16)
        for block in parent.whole_blocks():
            letters = slice(len(block.orbits.symbols))
            left[block.lines, letters] = block.orbits.left_beside(block.outers)
            cards[block.lines, letters] = block.orbits.symbols
        lines, renamings = np.zeros(shape, np.int32), np.zeros(shape, np.uint8)
        if lot in self.shape.inner:
            child, lines.T[:], renamings.T[:] = self._layer(depth, parent.outers, parent.owners)
        else:
            dealt = left > 0
            hands = np.column_stack([parent.outers.repeat(dealt.sum(axis=1), axis=0), cards[dealt]])
            child, lines[dealt], renamings[dealt] = self._layer(depth, hands, (*parent.owners, lot))
        self._links.append(Links(self.alphabet, parent, child, left, lines, renamings))
        self._layers.append(child)

    def _layer(self, depth: int, hands: Symbols, owners: Sequence[Lot]) -> tuple[Layer, Numbers, Renamings]:
        """The layer that these outer hands make, the line of each, and the renaming that takes it there."""
        alphabet, looks, symbols = self.alphabet, self.shape.pending(depth), len(self.alphabet)
        require(symbols ** len(owners) < 2**63)
        groups = grouped(owners, lambda lot: tuple(lot in look.lots for look in looks))
        group_of = np.array([[lot in group for group in groups].index(True) for lot in owners], np.int64)
        # Any weights give right answers. These give alike hands one form, and make the longest suit the first.
        noise = np.frombuffer(seeds.stream(0, "forms", 0, 4 * len(groups) * symbols), "<u4").reshape(-1, symbols)
        weights = np.ascontiguousarray((noise + (alphabet.marks << 40))[:, alphabet.renamed.T])

        def formed(some: Symbols) -> tuple[Numbers, Renamings]:
            blurred = alphabet.blurred[alphabet.live(some, owners, looks)[:, None], some]
            keys, renamings = np.zeros(len(some), np.int64), np.zeros(len(some), np.uint8)
            _find_forms(blurred, group_of, weights, alphabet.renamed, keys, renamings)
            return keys, renamings

        parts = side_by_side(formed, (hands[start : start + _BATCH] for start in range(0, len(hands), _BATCH)))
        keys, renamings = (np.concatenate(part) for part in zip(*parts, strict=True))
        forms, form_of = np.unique(keys, return_inverse=True)
        outers = (forms[:, None] // symbols ** np.arange(len(owners))[::-1] % symbols).astype(np.int16)
        owners = tuple(group[0] for group in groups for _ in group)
        orbits, orbits_of = self._orbits(depth, outers, owners, np.sort(group_of))
        order = np.argsort(orbits_of, kind="stable")
        layer = Layer(outers[order], owners, self.shape.inner_cards(depth), orbits, orbits_of[order].astype(np.int32))
        require(layer.size < 2**31 and len(outers) < 2**26)
        return layer, np.argsort(order)[form_of], renamings

    def _orbits(
        self, depth: int, outers: Symbols, owners: Sequence[Lot], group_of: Numbers
    ) -> tuple[list[Orbits], Numbers]:
        """An outer hand's orbits depend on what it leaves live, and on the renamings that leave it as it is."""
        alphabet, shape, renamings = self.alphabet, self.shape, range(len(self.alphabet.renamed))
        size = max(shape.inner_cards(depth), shape.bank_cards if depth == len(shape.cards) else 0)
        traits = alphabet.live(outers, owners, shape.pending(depth)) << len(renamings) | 1
        apart = (group_of * len(alphabet)).astype(np.int32)
        for renaming in renamings[1:] if size else ():
            kept = (np.sort(alphabet.renamed[renaming].take(outers) + apart, axis=1) == outers + apart).all(axis=1)
            traits[kept] |= 1 << renaming
        distinct, orbits_of = np.unique(traits, return_inverse=True)
        return [
            Orbits(
                alphabet, trait >> len(renamings), [one for one in renamings if trait >> one & 1], size, self._budget
            )
            for trait in distinct.tolist()
        ], orbits_of


@kernel
def _find_forms(
    hands: Symbols, group_of: Numbers, weights: Numbers, renamed: Symbols, keys: Numbers, renamings: Renamings
) -> None:
    """Give each hand the renaming under which it weighs least, by `weights[group, symbol, renaming]`.

    Its key has the renamed symbols as digits: group by group, and ascending within each.
    """
    symbols, size = renamed.shape[1], hands.shape[1]
    totals, form = np.zeros(len(renamed), np.int64), np.zeros(size, np.int64)
    for hand in range(len(hands)):
        totals[:] = 0
        for place in range(size):
            group, symbol = u16(group_of[place]), u16(hands[hand, place])
            for renaming in range(len(totals)):
                totals[renaming] += weights[group, symbol, renaming]
        least = 2**62
        for renaming in range(len(totals)):
            least = min(least, totals[renaming] << 8 | renaming)
        renamings[hand] = least & 255
        for place in range(size):
            rising = group_of[place] << 16 | renamed[least & 255, u16(hands[hand, place])]
            for lower in range(place):
                form[lower], rising = min(form[lower], rising), max(form[lower], rising)
            form[place] = rising
        for place in range(size):
            keys[hand] = keys[hand] * symbols + (form[place] & 0xFFFF)

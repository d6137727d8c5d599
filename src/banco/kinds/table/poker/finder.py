"""From real cards to their situations, for many rounds side by side."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numba import uint16 as u16
from numba import uint32 as u32
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.jit import kernel
from banco.kinds.table.poker.alphabet import Symbols
from banco.kinds.table.poker.growth import Layers, Renamings
from banco.kinds.table.poker.layers import Layer
from banco.kinds.table.poker.links import Indexes
from banco.kinds.table.poker.orbits import Numbers
from banco.ranking.scale import Cards


class _Step(NamedTuple):
    """A layer's `Links`."""

    orbits_of: Indexes
    letters: Symbols  # [orbits, renaming, card]
    lines: Indexes
    renamings: Renamings


class _Columns(NamedTuple):
    """A layer's `Orbits`, laid end to end."""

    orbits_of: Indexes
    letters: Symbols
    terms: Numbers  # [orbits, place, letter]
    first_numbers: Numbers  # [orbits]
    columns: Indexes  # [number of a hand]
    starts: Numbers


class Finder:
    """A round follows the links card by card, and remembers the renaming that takes its suits to the layer's."""

    def __init__(self, layers: Layers, faces: NDArray[np.integer], depths: Collection[int]) -> None:
        """For the layers of these `depths`. Cards will be indexes into `faces`."""
        renamed = layers.alphabet.renamed
        self._symbols = renamed[:, layers.alphabet.of_face[faces]]  # [renaming, card]
        numbers = {renaming.tobytes(): number for number, renaming in enumerate(renamed)}
        self._then = np.array([[numbers[then[one].tobytes()] for then in renamed] for one in renamed], np.uint8)
        self._inner = [place for place, lot in enumerate(layers.shape.cards) if lot in layers.shape.inner]
        links = map(layers.links, range(max(depths, default=0)))
        self._steps = [
            _Step(one.parent.orbits_of, self._letters(one.parent), one.lines, one.renamings) for one in links
        ]
        self._layers = {depth: self._columns(layers[depth]) for depth in depths}

    def situations(self, cards: Cards) -> dict[int, Numbers]:
        """By depth, for as many as `cards[place, round]` reach."""
        lines, renamings, found = np.zeros(cards.shape[1], np.int32), np.zeros(cards.shape[1], np.uint8), {}
        for depth in range(min(len(cards), len(self._steps)) + 1):
            if depth:
                _follow(self._steps[depth - 1], self._then, cards[depth - 1], lines, renamings)
            if depth in self._layers:
                inner, found[depth] = [place for place in self._inner if place < depth], np.empty(len(lines), np.int64)
                _locate(self._layers[depth], cards[inner], lines, renamings, found[depth])
        return found

    def _letters(self, layer: Layer) -> Symbols:
        return np.ascontiguousarray([orbits.letters[self._symbols] for orbits in layer.orbits])

    def _columns(self, layer: Layer) -> _Columns:
        size = layer.inner_cards
        terms = np.zeros((len(layer.orbits), size, max(len(orbits.symbols) for orbits in layer.orbits)), np.int64)
        for some, orbits in zip(terms, layer.orbits, strict=True):
            some[:, : len(orbits.symbols)] = orbits.terms[:size]
        columns = [
            orbits.places[: orbits.terms[:size, -1].sum() + 1] - np.int32(orbits.firsts[size])
            for orbits in layer.orbits
        ]
        firsts = np.cumsum([0, *map(len, columns)])
        return _Columns(layer.orbits_of, self._letters(layer), terms, firsts, np.concatenate(columns), layer.starts)


@kernel
def _follow(step: _Step, then: Renamings, cards: Cards, lines: Indexes, renamings: Renamings) -> None:
    """Move each round's line and renaming on by its next card. `then[first, second]` is two renamings as one."""
    orbits_of, letters, onward, turns = step
    for lane in range(len(cards)):
        line, renaming = u32(lines[lane]), renamings[lane]
        letter = u16(letters[u32(orbits_of[line]), renaming, u16(cards[lane])])
        lines[lane], renamings[lane] = onward[line, letter], then[renaming, turns[line, letter]]


@kernel
def _locate(layer: _Columns, inner: Cards, lines: Indexes, renamings: Renamings, situations: Numbers) -> None:
    orbits_of, letters, terms, first_numbers, columns, starts = layer
    hand = np.zeros(len(inner), np.int16)
    for lane in range(len(lines)):
        line = u32(lines[lane])
        orbits = u32(orbits_of[line])
        for card in range(len(hand)):
            rising = letters[orbits, renamings[lane], u16(inner[card, lane])]
            for place in range(card):
                hand[place], rising = min(hand[place], rising), max(hand[place], rising)
            hand[card] = rising
        number = first_numbers[orbits]
        for place in range(len(hand)):
            number += terms[orbits, place, u16(hand[place])]
        situations[lane] = starts[line] + columns[u64(number)]

"""All that conditions can tell of some looks, as one number: the band of each, and the order of each pair."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banco.cards.deck import Deck
from banco.kinds.table.language.plain import Evaluator
from banco.kinds.table.language.terms import Reading
from banco.kinds.table.poker.alphabet import Alphabet, Symbols
from banco.kinds.table.poker.gauges import HandGauge
from banco.kinds.table.poker.layers import Block, Layer
from banco.kinds.table.poker.limits import require
from banco.kinds.table.poker.looks import Look, Looks, Lot
from banco.ranking.scale import Levels
from banco.simulation import lanes

MOST_CODES = 2**16

Codes = NDArray[np.int64]
Example = tuple[int, ...]  # a level for each look


class StandIn(Evaluator):
    """Evaluates conditions for cards of which only the readings are known."""

    def __init__(self, deck: Deck, values: Mapping[Reading, Any], bets: Mapping[str, Fraction]) -> None:
        super().__init__(deck, {}, bets)
        self._values = values

    def read(self, reading: Reading) -> Any:
        return self._values[reading]


class Coder:
    """Turns levels into codes below `span`. Cards that have one code meet the same conditions."""

    def __init__(self, looks: Looks) -> None:
        self.looks, self._digits, step = looks, [], 3 ** len(looks.pairs)
        bands = [int(look.gauge.bands.max()) + 1 for look in looks.each]
        self.span = step * prod(bands)
        require(self.span < 2**62)
        for look, count in zip(looks.each, bands, strict=True):
            self._digits.append(look.gauge.bands.astype(np.int64) * step)
            step *= count
        self._orders = [common_order(*pair) for pair in looks.pairs]

    def codes(self, levels: Mapping[Look, Levels], shape: tuple[int, ...]) -> Codes:
        codes = np.zeros(shape, np.int64)
        for (one, other), (ones, others) in zip(self.looks.pairs, self._orders, strict=True):
            codes *= 3
            codes += np.sign(ones.take(levels[one]) - others.take(levels[other])) + 1
        for look, digits in zip(self.looks.each, self._digits, strict=True):
            codes += digits.take(levels[look])
        return codes

    def values(self, example: Iterable[int]) -> dict[Reading, Any]:
        return {look.reading: look.gauge.value(level) for look, level in zip(self.looks.each, example, strict=True)}


def common_order(one: Look, other: Look) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each level of two hands, its place among the levels of both."""
    assert isinstance(one.gauge, HandGauge) and isinstance(other.gauge, HandGauge)
    ones, others = one.gauge.table.strengths, other.gauge.table.strengths
    both = np.union1d(ones, others)
    return np.searchsorted(both, ones).astype(np.int32), np.searchsorted(both, others).astype(np.int32)


@dataclass(frozen=True)
class Survey:
    """Of a block of situations."""

    levels: dict[Look, Levels]  # each broadcasts to [line, column]
    codes: NDArray[np.uint16]  # [line, column]
    examples: dict[int, Example]  # for each code that occurs


class Surveyor:
    """Makes some looks all over a layer, whose columns are hands of so many `cards` from the lots `own`."""

    def __init__(self, looks: Looks, alphabet: Alphabet, layer: Layer, own: Collection[Lot], cards: int) -> None:
        self.coder, self._alphabet, self._layer, self._own, self._cards = Coder(looks), alphabet, layer, own, cards
        require(self.coder.span <= MOST_CODES)
        self._scales = {look: look.gauge.scale(alphabet.stands_for) for look in looks.each}

    def survey(self, block: Block) -> Survey:
        shape = len(block.outers), block.orbits.count(self._cards)
        levels = {look: self._levels(look, block) for look in self._scales}
        codes = self.coder.codes(levels, shape)
        places = np.full(self.coder.span, -1)
        places[codes.ravel()] = np.arange(codes.size)
        met = np.flatnonzero(places >= 0)
        found = [np.broadcast_to(some, shape).flat[places[met]].tolist() for some in levels.values()]
        examples = {code: tuple(some[at] for some in found) for at, code in enumerate(met.tolist())}
        return Survey(levels, codes.astype(np.uint16), examples)

    def _levels(self, look: Look, block: Block) -> Levels:
        """A look that reads only the outer hand, or only the other, is made once for each."""
        parts: list[Symbols] = [self._alphabet.of_face[list(look.held)].reshape(-1, 1, 1)]
        if places := [place for place, lot in enumerate(self._layer.owners) if lot in look.lots]:
            parts.append(block.outers.T[places][:, :, None])
        if not look.lots.isdisjoint(self._own):
            parts.append(block.orbits.of_size(self._cards)[:, None, :])
        shape = np.broadcast_shapes(*(part.shape[1:] for part in parts))
        cards = np.empty((look.size, prod(shape)), np.int16)
        np.concatenate([np.broadcast_to(part, (len(part), *shape)) for part in parts], out=cards.reshape(-1, *shape))
        lanes.sort(cards)
        return self._scales[look].levels(cards).reshape(shape)


@dataclass(frozen=True)
class Facts:
    """The codes that a layer has, numbered from 0."""

    of_situation: NDArray[np.uint16]
    examples: list[Example]

    @classmethod
    def renumbered(cls, codes: NDArray[np.uint16], examples: Mapping[int, Example]) -> "Facts":
        met = sorted(examples)
        if met[-1] >= len(met):
            codes = np.searchsorted(met, np.arange(met[-1] + 1)).astype(np.uint16)[codes]
        return cls(codes, [examples[code] for code in met])

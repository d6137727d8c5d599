"""Faces that no row tells apart, merged into *symbols*. With no condition on suits, a symbol is a rank."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from banco.cards.deck import Deck
from banco.ranking.automata import Automata


@dataclass(frozen=True)
class Symbols:
    """In the order of their stages."""

    of_face: NDArray[np.int16]  # -1 for a face that the deck lacks
    faces: NDArray[np.int16]  # one face of each symbol
    counts: tuple[int, ...]  # cards in the deck

    def count_each(self, faces: Sequence[int]) -> list[int]:
        """How many of these cards each symbol has."""
        return list(map(int, np.bincount(self.of_face[list(faces)], minlength=len(self.counts))))

    def pile(self) -> NDArray[np.int16]:
        """The symbol of every card, in order."""
        return np.repeat(np.arange(len(self.counts), dtype=np.int16), self.counts)


def find_symbols(automata: Automata, deck: Deck) -> Symbols:
    alike: dict[tuple[int, bytes], list[int]] = {}
    for face in np.argsort(automata.stages, kind="stable").tolist():
        if deck.counts[face]:
            alike.setdefault((automata.stages[face], automata.letters[face].tobytes()), []).append(face)
    of_face = np.full(len(deck.counts), -1, np.int16)
    for symbol, faces in enumerate(alike.values()):
        of_face[faces] = symbol
    counts = tuple(sum(deck.counts[face] for face in faces) for faces in alike.values())
    return Symbols(of_face, np.array([faces[0] for faces in alike.values()], np.int16), counts)

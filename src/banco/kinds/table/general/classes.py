"""Classes of cards: the faces that something cannot tell apart."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from banco.cards.deck import Deck
from banco.kinds.table.general.numbering import Numbers


class Classes:
    def __init__(self, deck: Deck, labellings: Iterable[Sequence[Hashable]] = ()) -> None:
        """Two faces share a class if every labelling gives them the same label."""
        numbers: dict[Hashable, int] = {}
        labels = zip(deck.counts, *labellings, strict=True)
        # A face that the deck lacks is put in class 0, to which it adds no card.
        self.labels = tuple(numbers.setdefault(tuple(own), len(numbers)) if copies else 0 for copies, *own in labels)
        self.of_face: Numbers = np.array(self.labels)
        self.counts: Numbers = np.bincount(self.of_face, deck.counts).astype(np.int64)
        present = np.flatnonzero(deck.counts)[::-1]
        self.faces: Numbers = np.zeros(len(self.counts), np.int64)  # the lowest of each class
        self.faces[self.of_face[present]] = present

    def __len__(self) -> int:
        return len(self.counts)

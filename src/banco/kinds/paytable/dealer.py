"""Hands dealt and paid at speed."""

from collections.abc import Iterator

import numpy as np

from banco.kinds.rated.dealer import BATCH, RowDealer
from banco.simulation import lanes
from banco.simulation.dealer import Outcomes
from banco.simulation.generator import Words

CHUNK = 2**17  # rounds, where one kernel does all the work


class PaytableDealer(RowDealer):
    def deal(self, state: Words) -> Iterator[Outcomes]:
        if self.lookup is None:
            yield from self._deal_without_a_table(state)
            return
        table, root, outcomes = self.lookup.table, self.lookup.root, np.empty(CHUNK, np.uint8)
        while True:
            lanes.deal_and_rate(state, self.deck_size, self.hand_size, self.columns, table, root, outcomes)
            yield outcomes

    def _deal_without_a_table(self, state: Words) -> Iterator[Outcomes]:
        """The very cards that `deal_and_rate` deals, so that a seed's counts do not depend on which is used."""
        cards = np.empty((BATCH // lanes.WIDTH, self.hand_size, lanes.WIDTH), np.int16)
        void = np.empty((len(cards), lanes.WIDTH), np.uint8)
        while True:
            for some_cards, some_void in zip(cards, void, strict=True):
                lanes.deal(state, self.deck_size, some_cards, some_void)
            yield self._rate(np.hstack(list(cards)), void.ravel())

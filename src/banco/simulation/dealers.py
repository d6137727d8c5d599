"""Dealers for the kinds of game that have rows."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from banco.compiled.multisets import numbering
from banco.compiled.rating import Rater
from banco.rules.game import TIE_NETS, Game
from banco.simulation import lanes
from banco.simulation.dealer import Dealer, Outcomes
from banco.simulation.generator import Words
from banco.simulation.lanes import Cards

CHUNK = 2**17  # rounds, where one kernel does all the work
BATCH = 2**14  # rounds, where their cards pass from kernel to kernel
SMALL_DECK = 64  # up to here a table has a column for every card, which saves a look-up


class RowDealer(Dealer):
    """Rates hands by a table, or by the readers where the table would be too large."""

    def __init__(self, game: Game) -> None:
        self.names, self.nets = game.names, game.nets
        self.rater = Rater(game)
        self.deck_size, self.hand_size = game.deck.size, game.cards
        self.symbols = self.rater.symbols.pile()
        self.faces = self.rater.symbols.faces[self.symbols]
        by_card = self.rater.walk(game.outcomes, self.symbols) if self.deck_size <= SMALL_DECK else None
        self.walk = by_card or self.rater.walk(game.outcomes)
        self.columns = self.symbols[:0] if by_card else self.symbols

    def _deals(self, state: Words, hands: int) -> Iterator[tuple[list[Cards], Outcomes]]:
        """So many hands from each shuffle, and the marks of the void deals."""
        cards, void = np.empty((hands * self.hand_size, BATCH), np.int16), np.empty(BATCH, np.uint8)
        parts = np.split(cards, hands)
        while True:
            lanes.deal(state, self.deck_size, cards, void)
            yield parts, void

    def _rate(self, cards: Cards, outcomes: Outcomes) -> Outcomes:
        if self.walk:
            lanes.sort(cards)
            lanes.rate(cards, self.columns, self.walk.table, self.walk.root, np.empty(BATCH, np.uint32), outcomes)
        else:
            outcomes |= self.rater.outcomes(self.faces.take(cards).T)
        return outcomes


class PaytableDealer(RowDealer):
    def deal(self, state: Words) -> Iterator[Outcomes]:
        if self.walk is None:
            yield from self._deal_without_a_table(state)
            return
        table, root, outcomes = self.walk.table, self.walk.root, np.empty(CHUNK, np.uint8)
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


class DrawDealer(RowDealer):
    def __init__(self, game: Game, holds: Outcomes) -> None:
        """`holds[number of a hand]` has a bit set for each of its sorted cards that stays."""
        super().__init__(game)
        self.holds, self.terms = holds, numbering(len(self.rater.symbols.counts), game.cards)

    def deal(self, state: Words) -> Iterator[Outcomes]:
        for (hand, stock), void in self._deals(state, 2):
            lanes.sort(hand)
            lanes.replace_unheld(hand, stock, self.symbols, self.terms, self.holds)
            yield self._rate(hand, void)


class ShowdownDealer(RowDealer):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.names = ("player", "bank", "push") if game.ties == "push" else ("player", "bank")
        self.nets = tuple(Fraction(TIE_NETS[name]) for name in self.names)
        self.tie, self.by_rank = np.uint8(self.names.index(game.ties)), game.tiebreak == "ranks"

    def deal(self, state: Words) -> Iterator[Outcomes]:
        for hands, void in self._deals(state, 2):
            ours, theirs = (self._rate(hand, np.zeros_like(void)) for hand in hands)
            lost, tied = ours > theirs, ours == theirs
            if self.by_rank:
                close = np.flatnonzero(tied)
                first, second = (self.rater.strengths(self.faces.take(hand.take(close, axis=1)).T) for hand in hands)
                lost[close], tied[close] = first < second, first == second
            yield void | lost | tied * self.tie

"""A shoe, the up cards that are asked about, and the chances of the bank's scores against every hand."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from banco.cards.card import PIPS, Hand
from banco.kinds.blackjack.exact.bank import Showdowns, bank_for, lowest_score
from banco.kinds.blackjack.rules import USUAL_INSURANCE
from banco.kinds.blackjack.tables.hands import ACE, COUNTS, NONE, SIZE, TEN, TOTAL, Floats, Ints, distinct
from banco.kinds.blackjack.tables.rulebook import SCORES, Rulebook
from banco.kinds.blackjack.tables.sorts import Sorts


@dataclass(frozen=True)
class Unseen:
    """The cards that a round is dealt from.

    A 7 that was seen without its suit is gone from `cards`, but stays in `sorts`: it says nothing of the other sevens'
    suits. The numbers need not be whole, so that a counter can ask about an average shoe.
    """

    cards: Floats
    sorts: Floats

    @classmethod
    def of(cls, sorts: Sorts, seen: Hand = ()) -> "Unseen":
        by_sort = np.bincount(sorts.of_face, sorts.deck.counts[:-1], len(sorts))
        by_card = np.bincount(sorts.card, by_sort)
        for card, copies in Counter(seen).items():
            by_card[PIPS[card.rank] - 1] -= copies
            if len(known := sorts.of(card)) == 1:
                by_sort[known] -= copies
        return cls(by_card.astype(float), by_sort.astype(float))


@dataclass(frozen=True, eq=False)
class Spot:
    """In arrays, an *up* is a place in `ups`."""

    book: Rulebook
    unseen: Unseen
    ups: Ints  # sorts

    @cached_property
    def up_cards(self) -> Ints:
        cards: Ints = self.book.sorts.card[self.ups]
        return cards

    @cached_property
    def nets(self) -> Floats:
        """[end, score], for the scores that `chances` has."""
        return self.book.nets[:, lowest_score(self.book) :]

    @cached_property
    def pools(self) -> Floats:
        """[up, sort]: what the up card leaves."""
        return self.unseen.sorts - np.eye(len(self.book.sorts))[self.ups]

    @cached_property
    def shares(self) -> Floats:
        return self.book.nodes.graph.shares(self.pools)

    @cached_property
    def chances(self) -> Floats:
        """[score, hand, up]: the chance of the hand in one given order, the up card, and the bank's score against it.

        The last score is a natural. A total that loses to the hand may be counted as a bust.
        """
        if self.book.rules.bank_stands == 17:
            return self.weighted(np.arange(NONE))
        chances = np.zeros((SCORES - lowest_score(self.book), NONE, len(self.ups)))
        for total in distinct(TOTAL).tolist():
            hands = np.flatnonzero(total == TOTAL)
            chances[:, hands] = self.against(COUNTS[hands], TOTAL[hands], total)
        return chances

    @cached_property
    def dealt(self) -> Floats:
        """[hand, up]: the chance of the hand in one given order and the up card. It is 0 if they leave no card."""
        dealt: Floats = self.chances.sum(0)
        return dealt

    def given_hand(self, joint: Floats, hands: Ints) -> Floats:
        """[..., row, up]: what was multiplied by the chance of each of `hands`, without that."""
        dealt = self.dealt[hands]
        return np.divide(joint, dealt, out=np.zeros_like(joint), where=dealt > 0)

    def weighted(self, hands: Ints, card: int = 0, weights: Floats | None = None) -> Floats:
        """`chances` for some hands, against a bank that stands on 17, and weighted as `Showdowns.chances` says."""
        return self._every_hand.chances(hands, TOTAL[hands], card, weights).take(self._bank_columns, -1)

    def against(self, held: Ints, totals: Ints, target: int = 17) -> Floats:
        """`chances` for any cards `held` [row, card], with the bank's scores told apart from `totals` up."""
        return self._showdowns(held, target).chances(np.arange(len(held)), totals).take(self._bank_columns, -1)

    def insurance(self, hands: Ints | int) -> Floats:
        """The value of one unit of insurance with each of `hands` against an ace."""
        cards, pays = self.unseen.cards, self.book.rules.insurance
        tens = (cards[TEN] - COUNTS[hands, TEN]) / np.maximum(cards.sum() - SIZE[hands] - 1, 1)
        values: Floats = tens * float(1 + (USUAL_INSURANCE if pays is None else pays)) - 1
        return values

    @property
    def insurable(self) -> Floats:
        """By up: 1 where insurance is offered, or else 0."""
        return np.where(self.up_cards == ACE, float(self.book.rules.insurance is not None), 0)

    @cached_property
    def _every_hand(self) -> Showdowns:
        return self._showdowns(COUNTS, 17)

    def _showdowns(self, held: Ints, target: int) -> Showdowns:
        bank = bank_for(self.book, target, distinct(self.up_cards))
        return Showdowns(bank, lowest_score(self.book), self.unseen.cards, held)

    @cached_property
    def _bank_columns(self) -> Ints:
        """The bank does not look at suits, so up cards of equal points share a column."""
        return np.unique(self.up_cards, return_inverse=True)[1]

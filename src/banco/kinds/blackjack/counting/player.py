"""Rounds played from the shoes that a counter's simulation has shuffled."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np
from numba import uint64 as u64

from banco.counting.countable import ShoePlayer
from banco.counting.shoes import Shoes
from banco.jit import borrowing_kernel
from banco.kinds.blackjack.dealing.rounds import Counted, play_round
from banco.kinds.blackjack.dealing.transitions import Transitions, build
from banco.kinds.blackjack.rules import possible_nets
from banco.kinds.blackjack.tables.hands import Ints
from banco.kinds.blackjack.tables.policy import Policy
from banco.kinds.blackjack.tables.rulebook import Rulebook


class BlackjackPlayer(ShoePlayer):
    reshuffles = True

    def __init__(self, book: Rulebook, policies: Sequence[Policy], counts: Sequence[int] = ()) -> None:
        """From each of `counts` upwards, play goes by the next of `policies`."""
        self.tables, self.nets = build(book, policies, counts), possible_nets(book.game)
        self.by_count = bool(counts)
        self.codes = [*book.sorts.of_face.tolist(), 0]  # the last is for the joker, which the shoe lacks
        self.unit = Fraction(1, lcm(*(net.denominator for net in self.nets)))
        self.largest, self.longest = max(map(abs, self.nets)), _most_cards(book)

    @cached_property
    def _whole_nets(self) -> Ints:
        return np.array([int(net / self.unit) for net in self.nets], np.int64)

    def play(self, shoes: Shoes) -> None:
        (_play_by_count if self.by_count else _play)(self.tables, self._whole_nets, shoes)


def _most_cards(book: Rulebook) -> int:
    """Before its last card a hand has at most 20 pips. A round takes the most cards if those are the smallest."""
    hands = book.rules.split_hands + 1
    smallest_first = np.sort(book.sorts.card[book.sorts.of_face[book.game.deck.pile()]] + 1)
    return int((smallest_first.cumsum() <= 20 * hands).sum()) + hands


@borrowing_kernel
def _play(tables: Transitions, nets: Ints, shoes: Shoes) -> None:
    for shoe in range(len(shoes.cards)):
        cards, top, nth = shoes.cards[shoe], u64(0), u64(0)
        while top < u64(shoes.cut):
            outcome, top = play_round(tables, cards, top, None)
            shoes.nets[shoe, nth], shoes.ends[shoe, nth], nth = nets[outcome], top, nth + u64(1)


@borrowing_kernel
def _play_by_count(tables: Transitions, nets: Ints, shoes: Shoes) -> None:
    for shoe in range(len(shoes.cards)):
        cards, running, top, nth = shoes.cards[shoe], shoes.running[shoe], u64(0), u64(0)
        while top < u64(shoes.cut):
            hole = running[top + u64(4)] - running[top + u64(3)]
            outcome, top = play_round(tables, cards, top, Counted(running, hole, shoes.size, shoes.divisor))
            shoes.nets[shoe, nth], shoes.ends[shoe, nth], nth = nets[outcome], top, nth + u64(1)

"""The rules of blackjack and a strategy, as tables that turn a state and a card into the next state.

A card is its pips less 1. States below `RESTS` need no card: they are how the player's hand ended, or the bank's score.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from banco.cards.card import best_total
from banco.kinds.blackjack.rules import Move, possible_nets
from banco.rules.game import Game

# The strategy: given the pips of the up card and of a hand, the moves that such a hand has unsplit, best first.
Preference = Callable[[int, Sequence[int]], Sequence[Move]]

RESTS = 64
BUST, NATURAL = 22, 23  # scores; any other is a total
# A hand ends on twice its score, plus 1 if it was doubled, or else on one of these.
SURRENDERED, SPLIT = 48, 49
MOST_STAKES = 8

States = NDArray[np.uint16]
Pips = tuple[int, ...]


class Transitions(NamedTuple):
    step: States  # [10 * state + card]; a state at rest stays there
    opening: States  # [first card, second card, up, hole]
    after_split: States  # [pair, second card, up]
    bank: States  # [end, up, hole]
    most_hands: NDArray[np.uint8]  # [pair]
    outcome: NDArray[np.uint8]  # [end, score]
    net: NDArray[np.int8]  # [end, score], for a split hand
    split_outcome: NDArray[np.uint8]  # [net + MOST_STAKES]


def build(game: Game, shoe: Sequence[int], preference: Preference) -> Transitions:
    """`shoe` holds the number of each card. The strategy is asked only about hands that the shoe can deal."""
    rules, states = game.rules, _States(game, shoe, preference)
    opening, after_split = np.zeros((10, 10, 10, 10), np.uint16), np.zeros((10, 10, 10), np.uint16)
    for first, second, up in product(range(1, 11), repeat=3):
        state = opening[first - 1, second - 1, up - 1] = states.player(up, (first, second))
        if rules.peek and states.score((up, 11 - up)) == NATURAL and state not in (SURRENDERED, 2 * NATURAL):
            opening[first - 1, second - 1, up - 1, 10 - up] = 2 * BUST
        if states.player(up, (first, first)) == SPLIT:
            after_split[first - 1, second - 1, up - 1] = states.player(up, (first, second), split=True)
    bank = np.zeros((RESTS, 10, 10), np.uint16)
    for end in range(SPLIT):
        bank[end] = states.bank_openings(end // 2)
    most_hands = [rules.split_hands if pair > 1 or rules.resplit_aces else 2 for pair in range(1, 11)]
    step = np.array([*([rest] * 10 for rest in range(RESTS)), *states.drawing], np.uint16).ravel()
    return Transitions(step, opening, after_split, bank, np.array(most_hands, np.uint8), *_settlements(game))


class _States:
    """Numbers the states as they are first reached."""

    def __init__(self, game: Game, shoe: Sequence[int], preference: Preference) -> None:
        self.rules, self.shoe, self.preference = game.rules, shoe, preference
        self.drawing: dict[tuple[int, ...], int] = {}
        self.known: dict[tuple[object, ...], int] = {}

    def score(self, hand: Pips) -> int:
        total = best_total(sum(hand), 1 in hand)
        return NATURAL if total == 21 and len(hand) == 2 and self.rules.natural_pays is not None else min(total, BUST)

    def player(self, up: int, hand: Pips, split: bool = False) -> int:
        if sum(hand) > 21:
            return 2 * BUST
        if split and hand[0] == 1 and not self.rules.hit_split_aces:
            return 2 * best_total(sum(hand), True)
        key = ("player", up, tuple(sorted(hand)), split)
        if key not in self.known:
            self.known[key] = self._move(up, hand, split)
        return self.known[key]

    def _move(self, up: int, hand: Pips, split: bool) -> int:
        cards = (up, *hand)
        if any(cards.count(pips) > self.shoe[pips - 1] for pips in cards):
            return 2 * BUST
        barred = ("split", "surrender", None if self.rules.double_after_split else "double") if split else ()
        match next(move for move in self.preference(up, hand) if move not in barred):
            case "stand":
                return 2 * (best_total(sum(hand), 1 in hand) if split else self.score(hand))
            case "hit":
                return self._drawing([self.player(up, (*hand, pips)) for pips in range(1, 11)])
            case "double":
                return self._drawing([2 * self.score((*hand, pips)) + 1 for pips in range(1, 11)])
            case "split":
                return SPLIT
            case "surrender":
                return SURRENDERED

    def bank_openings(self, player_score: int) -> list[list[int]]:
        target = 0 if player_score > 21 else player_score if self.rules.bank_stands == "match" else 17
        return [[self._bank(target, (up, hole)) for hole in range(1, 11)] for up in range(1, 11)]

    def _bank(self, target: int, hand: Pips) -> int:
        score = self.score(hand)
        hits_17 = self.rules.hit_soft_17 and self.rules.bank_stands == target == score == 17 and sum(hand) == 7
        if score >= target and not hits_17:
            return score
        key = ("bank", target, score, sum(hand))
        if key not in self.known:
            self.known[key] = self._drawing([self._bank(target, (*hand, pips)) for pips in range(1, 11)])
        return self.known[key]

    def _drawing(self, after: list[int]) -> int:
        """States that go on alike are one, which keeps the table small."""
        return self.drawing.setdefault(tuple(after), RESTS + len(self.drawing))


def _settlements(game: Game) -> tuple[NDArray[np.uint8], NDArray[np.int8], NDArray[np.uint8]]:
    index = {net: place for place, net in enumerate(possible_nets(game))}
    outcomes, nets = np.zeros((RESTS, 32), np.uint8), np.zeros((RESTS, 32), np.int8)
    for end, score in product(range(SPLIT), range(NATURAL + 1)):
        net = _net(game, end, score)
        outcomes[end, score], nets[end, score] = index.get(net, 0), net if end < 2 * NATURAL else 0
    by_net = [index.get(Fraction(net), 0) for net in range(-MOST_STAKES, MOST_STAKES + 1)]
    return outcomes, nets, np.array(by_net, np.uint8)


def _net(game: Game, end: int, bank: int) -> Fraction:
    score, doubled = divmod(end, 2)
    if end == SURRENDERED:
        return Fraction(-1, 1 if bank == NATURAL and game.rules.surrender == "late" else 2)
    if score == BUST or (score < bank != BUST) or (score == bank and game.ties == "bank"):
        return Fraction(-1 - doubled)
    if score == bank and game.ties == "push":
        return Fraction(0)
    return Fraction((game.rules.natural_pays or 0) if score == NATURAL else 1 + doubled)

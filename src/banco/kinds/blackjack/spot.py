"""The player's spot against one up card: what standing pays there, and which moves are legal.

Chances are joint with "play goes on", which it does unless the bank peeks and finds a natural. A *payback* is what
a stake of 1 brings back, itself included, so a bust and a bank's natural both pay back 0 and need no counting.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from banco.kinds.blackjack.bank import NATURAL_SCORE, bank_for, targets
from banco.kinds.blackjack.hands import (
    ACE,
    COUNTS,
    HARD,
    IS_PAIR,
    NATURAL,
    NONE,
    SIZE,
    SOFT,
    TEN,
    TOTAL,
    Floats,
    Ints,
    Mask,
    in_order,
    orders,
)
from banco.kinds.blackjack.rules import MOVES
from banco.rules.game import Game

STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(MOVES))
_LEAST_TO_DOUBLE = {"9-11": 9, "10-11": 10, "none": 12}


@dataclass(frozen=True, eq=False)
class Spot:
    game: Game
    up: int
    shoe: Ints  # without the up card, but with the player's cards

    @property
    def peeks(self) -> bool:
        return self.game.rules.peek and self.game.rules.natural_pays is not None

    def most_hands(self, pair: int) -> int:
        rules = self.game.rules
        return min(rules.split_hands, 2) if pair == ACE and not rules.resplit_aces else rules.split_hands

    def bank_natural(self, shoes: Ints) -> Floats:
        """The chance of a bank's natural, when what is left is each of `shoes`."""
        if self.up not in (ACE, TEN) or self.game.rules.natural_pays is None:
            return np.zeros(len(shoes))
        chances: Floats = shoes[:, ACE + TEN - self.up] / shoes.sum(1).clip(1)
        return chances

    def goes_on(self, shoes: Ints) -> Floats:
        chances: Floats = (1 - self.peeks * self.bank_natural(shoes)) * shoes.any(1)
        return chances

    def stand(self, shoes: Ints, totals: Ints) -> tuple[Floats, Floats]:
        """The chances to win and to push by standing on each of `totals`, when what is left is each of `shoes`."""
        beaten, tied = np.zeros((2, len(totals)))
        goals = targets(self.game.rules, totals)
        for goal in np.flatnonzero(np.bincount(goals)).tolist():
            rows = np.flatnonzero(goals == goal)
            scores = bank_for(self.game.rules, self.up, goal).scores(shoes[rows])
            tied[rows] = scores[totals[rows], np.arange(len(rows))]
            beaten[rows] = (scores * (np.arange(NATURAL_SCORE + 1)[:, None] > totals[rows])).sum(0)
        ahead = (1 - beaten - tied).clip(0) * shoes.any(1)
        return ahead + tied * (self.game.ties == "player"), tied * (self.game.ties == "push")

    @cached_property
    def fits(self) -> Mask:
        """The hands of two cards or more that the shoe can deal."""
        fits: Mask = (self.shoe >= COUNTS).all(1) & (SIZE >= 2)
        return fits

    @cached_property
    def left(self) -> Ints:
        """The shoe that each hand leaves."""
        left: Ints = (self.shoe - COUNTS) * self.fits[:, None]
        return left

    @cached_property
    def peeked(self) -> Floats:
        """For each hand, the chance that the bank peeks and finds a natural."""
        return self.peeks * self.bank_natural(self.left)

    @cached_property
    def next_card(self) -> Floats:
        chances: Floats = self.left / self.left.sum(1, keepdims=True).clip(1)
        return chances

    @cached_property
    def in_order(self) -> Floats:
        """The chance that the player draws each hand in one given order."""
        return in_order(self.shoe, COUNTS)

    def orders(self, openings: Floats, hits: Mask) -> Floats:
        """What `in_order` is multiplied by for the chance of reaching each hand, given that of each opening."""
        return orders(np.divide(openings, self.in_order, out=np.zeros(NONE), where=openings > 0), hits)

    @cached_property
    def standing(self) -> Floats:
        """The chances to win and to push by standing on each hand, with 21 in two cards as an ordinary 21."""
        chances = np.zeros((2, NONE))
        chances[:, self.fits] = self.stand(self.left[self.fits], TOTAL[self.fits])
        return chances

    def natural(self) -> tuple[float, float]:
        """The chances that the player's natural is paid, and that it pushes."""
        tied = float(self.bank_natural(self.left[[NATURAL]])[0])
        return 1 - tied * (self.game.ties != "player"), tied * (self.game.ties == "push")

    def surrender(self) -> Floats:
        """The chance that a surrender of each hand saves half the stake."""
        return 1 - self.bank_natural(self.left) * int(self.game.rules.surrender == "late")

    @cached_property
    def legal(self) -> Mask:
        """[move, hand], for a hand that does not come from a split."""
        rules = self.game.rules
        legal = np.ones((len(MOVES), NONE), bool)
        legal[HIT] = HARD < 21
        legal[DOUBLE] = SIZE == 2
        if rules.double != "any":
            legal[DOUBLE] &= ~SOFT & (_LEAST_TO_DOUBLE[rules.double] <= HARD) & (HARD <= 11)
        legal[SPLIT] = IS_PAIR & (rules.split_hands > 1)
        legal[SURRENDER] = (SIZE == 2) & (rules.surrender != "none")
        legal[HIT:, NATURAL] &= rules.natural_pays is None
        return legal

    def legal_after_split(self) -> Mask:
        """[move, hand], leaving aside resplits and the limits on split aces."""
        legal = self.legal.copy()
        legal[DOUBLE] &= self.game.rules.double_after_split
        legal[[SPLIT, SURRENDER]] = False
        return legal

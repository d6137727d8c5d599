"""Best play for a whole shoe: its value, its moves, and the chance of each net."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from banco.cards.card import PIPS, Card, Hand
from banco.kinds.blackjack.hands import (
    BY_SIZE,
    CARDS,
    COUNTS,
    NATURAL,
    NONE,
    ONE,
    Floats,
    Ints,
    cards_of,
    hand_of,
    in_order,
)
from banco.kinds.blackjack.rules import MOVES, Move
from banco.kinds.blackjack.shortage import check_deal, check_unsplit
from banco.kinds.blackjack.splits import stood_on
from banco.kinds.blackjack.spot import DOUBLE, HIT, SPLIT, SURRENDER, Spot
from banco.kinds.blackjack.values import TIE, best_moves, best_values
from banco.results.advice import Option
from banco.rules.game import Game

_ROUNDING = 1e-14


@dataclass(frozen=True)
class AgainstUp:
    """Best play against one up card."""

    spot: Spot
    values: Floats  # [move, hand]

    def ranked(self, hand: int) -> dict[Move, float]:
        """The value of each legal move, the best first."""
        values = zip(MOVES, self.values[:, hand].tolist(), strict=True)
        left, ranked = {move: value for move, value in values if value > -np.inf}, {}
        while left:
            best = max(left.values())
            move = next(move for move, value in left.items() if value >= best - TIE)
            ranked[move] = left.pop(move)
        return ranked

    def options(self, cards: Iterable[Card], allowed: Container[Move] = MOVES) -> tuple[Option, ...]:
        """The moves, best first, valued given that play goes on. Early surrender comes before that is known."""
        hand, rules = _hand(cards), self.spot.game.rules
        values = {move: value for move, value in self.ranked(hand).items() if move in allowed}
        best, natural = max(values.values()), float(self.spot.peeked[hand])
        if natural == 1:
            natural = 0  # nothing can be given that cannot happen
        if hand == NATURAL and natural:
            return (Option("stand", float(rules.natural_pays or 0), 0.0),)
        early = "surrender" in values and rules.surrender == "early"
        return tuple(
            Option(
                move,
                -0.5 if move == "surrender" and natural else (value + natural) / (1 - natural),
                (best - value) / (1 if early else 1 - natural) if best - value > TIE else 0.0,
            )
            for move, value in values.items()
        )

    def peeked_natural(self, cards: Iterable[Card]) -> float:
        """The chance that the bank's peek ends the round."""
        return float(self.spot.peeked[_hand(cards)])


def _solve_up(game: Game, shoe: Ints, up: int, held: Ints) -> AgainstUp:
    """Values for the hands that include `held`. `shoe` still holds those cards and the up card."""
    spot = Spot(game, up, shoe - ONE[up])
    pairs = [card for card in range(10) if held[card] == held.sum() <= 2 and game.rules.split_hands > 1]
    check_unsplit(spot, held.clip(0, 1) if pairs else held)
    return AgainstUp(spot, best_values(spot, pairs))


@dataclass(frozen=True)
class Solution:
    """Best play against every up card, for rounds in which the player's first cards are `held`."""

    shoe: Ints
    held: Ints
    by_up: dict[int, AgainstUp]

    def openings(self, up: int) -> Floats:
        """The chance that a round opens with this up card and each hand."""
        drawn = COUNTS[BY_SIZE[2]] - self.held
        ways = (drawn >= 0).all(1) * (1 + ((drawn > 0).sum(1) == 2))
        chances = np.zeros(NONE)
        chances[BY_SIZE[2]] = ways * in_order(self.shoe - self.held, drawn.clip(0) + ONE[up])
        return chances

    @property
    def ev(self) -> float:
        return float(sum(self.openings(up) @ solved.values.max(0) for up, solved in self.by_up.items()))

    def preference(self, up: int, hand: Iterable[int]) -> list[Move]:
        """The legal moves, best first, for an up card and a hand given as pips."""
        solved = self.by_up.get(up - 1)  # None where the player holds every such card
        return list(solved.ranked(hand_of(pips - 1 for pips in hand))) if solved else ["stand"]

    def splits(self) -> Iterator[tuple[int, int, float]]:
        """The pips of each up card and pair that best play splits, and the chance of that opening."""
        for up, solved in self.by_up.items():
            chances = self.openings(up) * (best_moves(solved.values) == SPLIT)
            for hand in np.flatnonzero(chances).tolist():
                yield up + 1, cards_of(hand)[0] + 1, float(chances[hand])

    def unsplit_nets(self) -> dict[Fraction, float]:
        """The chance of each net, leaving out the openings in `splits`."""
        chances: dict[Fraction, float] = defaultdict(float)
        for up, solved in self.by_up.items():
            for net, chance in _nets(solved, self.openings(up)):
                chances[Fraction(net)] += float(chance)
        rest = 1 - sum(chances.values()) - sum(chance for _, _, chance in self.splits())
        chances[Fraction(-1)] += rest
        # Losses are what the other outcomes leave, so rounding can leave a trace of one that cannot happen.
        return {net: chance for net, chance in chances.items() if chance > _ROUNDING}


def solve(game: Game, holding: Hand = (), seen: Hand = ()) -> Solution:
    shoe, held = _shoe(game, seen), _count(holding)
    check_deal(game, shoe, 2)
    return Solution(shoe, held, {up: _solve_up(game, shoe, up, held) for up in CARDS[shoe > held].tolist()})


def solve_hand(game: Game, hand: Hand, up: Card, seen: Hand = ()) -> AgainstUp:
    shoe = _shoe(game, seen)
    check_deal(game, shoe, len(hand))
    return _solve_up(game, shoe, PIPS[up.rank] - 1, _count(hand))


def _shoe(game: Game, seen: Hand) -> Ints:
    return _count(game.deck.cards[face] for face in game.deck.pile()) - _count(seen)


def _count(cards: Iterable[Card]) -> Ints:
    return np.bincount(np.array([PIPS[card.rank] - 1 for card in cards], np.int64), minlength=10)


def _hand(cards: Iterable[Card]) -> int:
    return hand_of(PIPS[card.rank] - 1 for card in cards)


def _nets(solved: AgainstUp, openings: Floats) -> Iterator[tuple[Fraction | int, float]]:
    """The chance of each net but a single loss, for rounds that open with these chances and are not split."""
    spot, moves = solved.spot, best_moves(solved.values)
    if (pays := spot.game.rules.natural_pays) is not None:
        paid, pushed = spot.natural()
        yield from ((pays, openings[NATURAL] * paid), (0, openings[NATURAL] * pushed))
        openings = openings * (np.arange(NONE) != NATURAL)
    yield Fraction(-1, 2), float(openings * (moves == SURRENDER) @ spot.surrender())
    reached = spot.orders(openings, moves == HIT)
    single, doubled = (spot.standing @ (ways * spot.in_order) for ways in stood_on(reached, moves))
    yield from ((1, single[0]), (2, doubled[0]), (0, single[1] + doubled[1]))
    yield -2, openings * (moves == DOUBLE) @ spot.goes_on(spot.left) - doubled.sum()

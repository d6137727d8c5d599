"""The exact value of splitting, when each hand is played by its own cards alone (CDZ-).

Cards that nobody looks at might as well stay in the shoe. So a split hand's value depends on the other hands only
through which of their second cards were pair cards. "Not a pair card" is "any card" less "a pair card", which
turns each way that the resplits can go into a signed sum over shoes that lack some more pair cards.
"""

from collections.abc import Iterator
from functools import cache
from math import comb

import numpy as np

from banco.exact.blackjack.hands import (
    ACE,
    BY_SIZE,
    COUNTS,
    MINUS,
    NONE,
    ONE,
    PLUS,
    TOTAL,
    Floats,
    Ints,
    in_order,
    orders,
)
from banco.exact.blackjack.shortage import check_split
from banco.exact.blackjack.spot import DOUBLE, HIT, STAND, Spot


def split_values(spot: Spot, pairs: list[int], moves: Ints) -> Floats:
    """The value of splitting each of `pairs`. A split hand that is not split again makes its move in `moves`."""
    values = np.zeros(len(pairs))
    for place, pair in enumerate(pairs):
        own = np.full_like(moves, STAND) if pair == ACE and not spot.game.rules.hit_split_aces else moves
        starts = np.zeros((NONE, 2))  # the second card is [another, a pair card]
        starts[PLUS[PLUS[0, pair]]] = np.stack([1 - ONE[pair], ONE[pair]], 1)
        reached = orders(starts, (own == HIT)[:, None])
        check_split(spot, pair, own, reached > 0)
        values[place] = _value(spot, pair, own, starts, reached)
    return values


def stood_on(reached: Floats, moves: Ints) -> tuple[Floats, Floats]:
    """The orders in which a hand is stood on, for a single stake and for a doubled one, as [hand, ...]."""
    three = BY_SIZE[3]
    doubling, doubled = np.zeros((2, NONE + 1, *reached.shape[1:]))
    doubling[:NONE] = (reached.T * (moves == DOUBLE)).T
    doubled[three] = doubling[MINUS[three]].sum(1)
    return (reached.T * (moves == STAND)).T, doubled[:NONE]


def _value(spot: Spot, pair: int, moves: Ints, starts: Floats, reached: Floats) -> float:
    single, doubled = stood_on(reached, moves)
    weights, shoes, hands = _terms(spot, pair, single + 2 * doubled)
    win, push = spot.stand(shoes, TOTAL[hands])
    payback = weights @ (2 * win + push)
    weights, shoes, _ = _terms(spot, pair, starts * (1 + (moves == DOUBLE))[:, None])
    staked = weights @ spot.goes_on(shoes)
    lost_at_once = 1 - spot.goes_on(spot.shoe - 2 * ONE[[pair]])[0]
    return float(payback - staked - lost_at_once)


def _terms(spot: Spot, pair: int, ways: Floats) -> tuple[Floats, Ints, Ints]:
    """The signed sum for the hands that are reached in `ways`: each term's weight, the shoe it leaves, its hand."""
    hands = np.flatnonzero(ways.any(1) & spot.fits)
    times = ways[hands] @ _coefficients(spot.most_hands(pair))
    rows, lacking = np.nonzero(times)
    shoe = spot.shoe - 2 * ONE[pair]
    drawn = COUNTS[hands[rows]]
    drawn[:, pair] += lacking - 1
    weights = times[rows, lacking] * in_order(shoe, drawn)
    possible = weights != 0
    return weights[possible], shoe - drawn[possible], hands[rows[possible]]


@cache
def _coefficients(most: int) -> Floats:
    """How often a hand counts, by [whether its second card is a pair card, further pair cards drawn before it]."""
    times = np.zeros((2, 2 * most))
    for hands, settled in _resplits(2, 0, most):
        for paired in range(settled + 1):
            times[:, hands - 2 + paired] += (hands - settled) * (-1) ** paired * comb(settled, paired)
        for paired in range(settled):
            times[0, hands - 2 + paired] += settled * (-1) ** paired * comb(settled - 1, paired)
    return times


def _resplits(hands: int, settled: int, most: int) -> Iterator[tuple[int, int]]:
    """Each way that the second cards can fall: the hands made, and how many are known not to hold a pair."""
    if hands in (most, settled):
        yield hands, settled
    else:
        yield from _resplits(hands + 1, settled, most)
        yield from _resplits(hands, settled + 1, most)

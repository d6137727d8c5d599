"""The exact value of splitting, when each hand is played by its own cards alone (CDZ-).

The order of the deal changes no chance. So to value one split hand, deal its cards first, then the bank's, and only
then the other hands' second cards, which decide the resplits. Their further cards might as well stay in the shoe.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from banco.kinds.blackjack.bank import bank_for
from banco.kinds.blackjack.hands import (
    ACE,
    BY_SIZE,
    COUNTS,
    MINUS,
    NONE,
    ONE,
    PLUS,
    SIZE,
    TEN,
    TOTAL,
    Floats,
    Ints,
    falling,
    in_order,
    orders,
)
from banco.kinds.blackjack.shortage import check_split
from banco.kinds.blackjack.spot import DOUBLE, HIT, STAND, Spot
from banco.rules.game import TIE_NETS

_MOST_DRAWN = 48  # more than one hand and the bank can draw


def split_values(spot: Spot, pairs: list[int], moves: Ints) -> list[float]:
    """The value of splitting each of `pairs`. A split hand that is not split again makes its move in `moves`."""
    # Arrays are by [hand, pair, whether the hand's second card is another of the pair].
    one_card = np.equal(pairs, ACE) & (not spot.game.rules.hit_split_aces)
    own = np.where(one_card, STAND, moves[:, None])[:, :, None]
    starts = np.zeros((NONE, len(pairs), 2))
    for place, pair in enumerate(pairs):
        starts[PLUS[PLUS[0, pair]], place] = np.stack([1 - ONE[pair], ONE[pair]], 1)
    reached = orders(starts, own == HIT)
    for place, pair in enumerate(pairs):
        check_split(spot, pair, own[:, place, 0], reached[:, place])
    single, doubled = stood_on(reached, own)
    standing, staked = single + 2 * doubled, starts * (1 + (own == DOUBLE))
    return [
        _payback(spot, pair, standing[:, place]) - _staked(spot, pair, staked[:, place])
        for place, pair in enumerate(pairs)
    ]


def stood_on(reached: Floats, moves: Ints) -> tuple[Floats, Floats]:
    """The orders in which each hand is stood on, for a single stake and for a doubled one."""
    two, three = BY_SIZE[2:4]
    doubling, doubled = np.zeros((two.stop + 1, *reached.shape[1:])), np.zeros_like(reached)
    doubling[two] = reached[two] * (moves[two] == DOUBLE)
    doubled[three] = doubling[MINUS[three].clip(0, two.stop)].sum(1)
    return reached * (moves == STAND), doubled


def _payback(spot: Spot, pair: int, stakes: Floats) -> float:
    """What all the hands bring back: twice their stakes, less what each of the bank's hands takes of that."""
    hands, paired, weights = _deals(spot, pair, stakes)
    if not len(hands):
        return 0.0
    shoe, copies = spot.shoe - 2 * ONE[pair], _copies(spot, pair)
    drawn = COUNTS[hands] - ONE[pair]
    bank = bank_for(spot.game.rules, spot.up, 17)
    # What the bank takes depends on few traits of the two hands, so it is worked out once for each sort.
    (is_paired, pair_cards, size, total), sort = _sorts(paired, drawn[:, pair], SIZE[hands] - 1, TOTAL[hands])
    (bank_pair_cards, bank_size, score), bank_sort = _sorts(bank.counts[:, pair], bank.size, bank.score)
    tie = 1 - TIE_NETS[spot.game.ties]
    taken = copies[is_paired, pair_cards + bank_pair_cards[:, None], size + bank_size[:, None]]
    taken *= np.array([0.0, tie, 2])[np.sign(score[:, None] - total) + 1]
    taken /= np.maximum(falling(shoe.sum() - size, bank.size[-1]), 1)[bank_size]
    lost = np.einsum("b,bh,bh->h", bank.orders, bank.ways(shoe - drawn), taken.take(sort, 1).take(bank_sort, 0))
    return float(weights @ (2 * copies[is_paired, pair_cards, size][sort] - lost))


def _sorts(*traits: Ints) -> tuple[Ints, Ints]:
    """The traits of each distinct sort of item, and the sort of each item."""
    stacked = np.stack(traits)
    _, first, sort = np.unique(_MOST_DRAWN ** np.arange(len(traits)) @ stacked, return_index=True, return_inverse=True)
    return stacked[:, first], sort


def _staked(spot: Spot, pair: int, stakes: Floats) -> float:
    """What is put on all the hands, or else the one stake that the bank's peek takes."""
    hands, paired, weights = _deals(spot, pair, stakes)
    shoe, copies = spot.shoe - 2 * ONE[pair], _copies(spot, pair)
    natural = spot.peeks * spot.bank_natural(np.vstack([shoe, shoe + ONE[pair] - COUNTS[hands]]))
    hole_is_pair_card = pair == ACE + TEN - spot.up
    unplayed = natural[1:] * copies[paired, paired + hole_is_pair_card, 2]
    return float(natural[0] + weights @ (copies[paired, paired, 1] - unplayed))


def _deals(spot: Spot, pair: int, stakes: Floats) -> tuple[Ints, Ints, Floats]:
    """The hands that have a stake, whether their second card is a pair card, and the stake times their chance."""
    hands, paired = np.divmod(np.flatnonzero(stakes > 0), 2)
    weights = stakes[hands, paired] * in_order(spot.shoe - 2 * ONE[pair], COUNTS[hands] - ONE[pair])
    possible = weights > 0
    return hands[possible], paired[possible], weights[possible]


def _copies(spot: Spot, pair: int) -> Floats:
    return mean_copies(spot.most_hands(pair), int(spot.shoe[pair]) - 2, int(spot.shoe.sum()) - 2)


@lru_cache(64)
def mean_copies(most: int, pair_cards: int, size: int) -> Floats:
    """How many of the round's hands a given hand stands for, on average over the other hands' second cards.

    By [whether its own second card is a pair card, the pair cards that it and the bank drew, all that they drew].
    """
    pairs_drawn, drawn = np.indices((_MOST_DRAWN, _MOST_DRAWN))
    pairs, others = (
        falling(left, most) for left in (pair_cards - pairs_drawn, size - drawn - pair_cards + pairs_drawn)
    )
    anything = falling(size - drawn, 2 * most).clip(1)
    copies = np.zeros((2, _MOST_DRAWN, _MOST_DRAWN))
    for hands, unpaired in _resplits(2, 0, most):
        resplits = hands - 2
        copies += (hands - unpaired) * pairs[resplits] * others[unpaired] / anything[resplits + unpaired]
        if unpaired:
            copies[0] += unpaired * pairs[resplits] * others[unpaired - 1] / anything[resplits + unpaired - 1]
    return copies


def _resplits(hands: int, unpaired: int, most: int) -> Iterator[tuple[int, int]]:
    """Each way that second cards can fall while a resplit is allowed: the hands made, and those that got no pair."""
    if hands in (most, unpaired):
        yield hands, unpaired
    else:
        yield from _resplits(hands + 1, unpaired, most)
        yield from _resplits(hands, unpaired + 1, most)

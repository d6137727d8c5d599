"""The value of every move in every hand against one up card.

A value is the mean net of the whole round, as it stands before the bank peeks. An illegal move has minus infinity.
"""

import numpy as np

from banco.kinds.blackjack.hands import BY_SIZE, NATURAL, NONE, PLUS, Floats, Ints, Mask, hand_of
from banco.kinds.blackjack.splits import split_values
from banco.kinds.blackjack.spot import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Spot

# Values this close count as equal, so that rounding cannot make two machines play differently.
TIE = 1e-12


def best_moves(values: Floats) -> Ints:
    """The best move along the first axis: of equals, the first."""
    moves: Ints = (values >= values.max(0) - TIE).argmax(0)
    return moves


def unsplit_values(spot: Spot, hits: Mask | None = None) -> Floats:
    """[move, hand], without splits. After a hit the player hits the hands in `hits`, or else plays best."""
    win, push = spot.standing
    paybacks = np.full(spot.legal.shape, -np.inf)
    stand, hit = paybacks[STAND], paybacks[HIT]
    stand[:] = 2 * win + push
    played = np.zeros(NONE + 1)
    for hands in reversed(BY_SIZE):
        hit[hands] = (spot.next_card[hands] * played[PLUS[hands]]).sum(1)
        again = hit[hands] > stand[hands] if hits is None else hits[hands]
        played[hands] = np.where(again, hit[hands], stand[hands])
    two = BY_SIZE[2]
    one_card = (spot.next_card[two] * np.append(stand, 0)[PLUS[two]]).sum(1)
    paybacks[DOUBLE, two] = 2 * one_card - spot.goes_on(spot.left[two])
    paybacks[SURRENDER] = spot.surrender() / 2
    if (pays := spot.game.rules.natural_pays) is not None:
        paid, pushed = spot.natural()
        stand[NATURAL] = paid * float(1 + pays) + pushed
    return np.where(spot.legal, paybacks - 1, -np.inf)


def with_splits(spot: Spot, values: Floats, moves: Ints, pairs: list[int]) -> Floats:
    """`values`, and those of splitting each of `pairs` and then playing `moves`."""
    values = values.copy()
    if pairs := [card for card in pairs if spot.shoe[card] >= 2 and spot.most_hands(card) > 1]:
        values[SPLIT, [hand_of([card, card]) for card in pairs]] = split_values(spot, pairs, moves)
    return values


def best_values(spot: Spot, pairs: list[int]) -> Floats:
    """[move, hand] under best play, with the splits of `pairs`."""
    values = unsplit_values(spot)
    return with_splits(spot, values, best_moves(np.where(spot.legal_after_split(), values, -np.inf)), pairs)

"""Whether a round can call for a card when none is left. If so, some move has no value, and the shoe is refused.

A round runs short just when the whole shoe can be laid out as hands of which one still needs a card.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from banco.errors import InputError
from banco.kinds.blackjack.bank import bank_for, targets
from banco.kinds.blackjack.hands import (
    CARDS,
    COUNTS,
    HARD,
    NAMES,
    NATURAL,
    NONE,
    ONE,
    PLUS,
    TOTAL,
    Floats,
    Ints,
    cards_of,
    hand_of,
)
from banco.kinds.blackjack.spot import DOUBLE, HIT, STAND, Spot
from banco.rules.game import Game

# How the player's hands stand. Of several hands, the largest counts.
_BUST, _STOOD, _NEEDS_A_CARD = range(3)
# In pips: the most that a player's hand holds, and the most that the bank draws to.
_LONGEST_HAND, _LONGEST_DRAWING = 30, 16
_MORE_CARDS = "Use more cards (deck.copies)"


def check_deal(game: Game, shoe: Ints, player_cards: int) -> None:
    if shoe.sum() < player_cards + 2:
        raise InputError("the shoe runs out before the bank has its two cards", f"{_MORE_CARDS}.", game.source.origin)


def check_unsplit(spot: Spot, held: Ints) -> None:
    """Refuse a shoe that any legal play of a hand that includes `held` can exhaust, without a split."""
    rules, pips = spot.game.rules, _pips(spot.shoe)
    for hand in np.flatnonzero(spot.fits & (held <= COUNTS).all(1) & (pips - HARD <= 21)).tolist():
        rest, target = spot.left[hand], targets(rules, TOTAL[[hand]]).item()
        may_hit = spot.legal[HIT, hand] and _is_hole_card(spot, rest)
        is_played = hand != NATURAL or rules.natural_pays is None
        if may_hit or (is_played and _leaves_bank_drawing(spot, rest, target)):
            cards = " ".join(NAMES[card] for card in reversed(cards_of(hand)))
            raise _short(spot, f"the player holds {cards}", f"{_MORE_CARDS}.")


def check_split(spot: Spot, pair: int, moves: Ints, reached: Floats) -> None:
    """Refuse a shoe that a split can exhaust. `reached` is by [hand, whether its second card was a pair card]."""
    most = spot.most_hands(pair)
    if _pips(spot.shoe) > most * _LONGEST_HAND + _LONGEST_DRAWING:
        return
    for count in range(2, min(most, spot.shoe[pair]) + 1):
        # Below the limit a second pair card would have been split.
        hands = np.flatnonzero((reached.sum(1) if count == most else reached[:, 0]) * spot.fits)
        if _exhausts(spot, count, set(_pieces(pair, hands, moves))):
            remedy = f"{_MORE_CARDS}, or allow fewer hands: --set rules.split_hands={count - 1}."
            raise _short(spot, f"the player splits {NAMES[pair]} {NAMES[pair]} into {count} hands", remedy)


def _pieces(pair: int, hands: Ints, moves: Ints) -> Iterator[tuple[int, int, int]]:
    """Each state of a split hand: its pips, its packed cards, and how it stands."""
    yield pair + 1, _pack(ONE[pair]), _NEEDS_A_CARD
    for hand in hands.tolist():
        pips, cards = HARD.item(hand), _pack(COUNTS[hand])
        yield pips, cards, _STOOD if moves[hand] == STAND else _NEEDS_A_CARD
        for card in range(10 * (moves.item(hand) != STAND)):
            if (bust := PLUS[hand, card] == NONE) or moves[hand] == DOUBLE:
                yield pips + card + 1, cards + (1 << 16 * card), _BUST if bust else _STOOD


def _exhausts(spot: Spot, count: int, pieces: set[tuple[int, int, int]]) -> bool:
    """Whether `count` of the pieces and the bank's cards can make up the shoe, with someone still to draw."""
    longest_first = sorted(pieces, reverse=True)
    bank_hands = COUNTS[bank_for(spot.game.rules, spot.up, 17).drawing] - ONE[spot.up]
    endings = {(_pack(cards), _STOOD) for cards in bank_hands if cards.any()}
    endings |= {(_pack(cards), _NEEDS_A_CARD) for cards in ONE if _is_hole_card(spot, cards)}
    borrows = _pack(np.full(10, 2**15))

    @cache
    def search(rest: int, pips: int, hands: int, state: int) -> bool:
        if not hands:
            return (rest, state) in endings
        for used, cards, own in longest_first:
            if hands * used + _LONGEST_DRAWING < pips:
                break
            fits = ((rest | borrows) - cards) & borrows == borrows
            if fits and search(rest - cards, pips - used, hands - 1, max(state, own)):
                return True
        return False

    return search(_pack(spot.shoe), _pips(spot.shoe), count, _BUST)


def _is_hole_card(spot: Spot, rest: Ints) -> bool:
    """Whether `rest` is only the bank's second card, and one with which play goes on."""
    return bool(rest.sum() == 1 and spot.goes_on(rest[None])[0])


def _leaves_bank_drawing(spot: Spot, rest: Ints, target: int) -> bool:
    if not rest.any() or _pips(rest) + spot.up + 1 > 21:
        return False
    hand = hand_of([spot.up, *np.repeat(CARDS, rest).tolist()])
    return bool(bank_for(spot.game.rules, spot.up, target).drawing[hand])


def _pips(counts: Ints) -> int:
    return int(counts @ (CARDS + 1))


def _pack(counts: Ints) -> int:
    """Counts as one number, 16 bits to a card."""
    return int.from_bytes(counts.astype("<u2").tobytes(), "little")


def _short(spot: Spot, when: str, remedy: str) -> InputError:
    cause = f"a shoe of {spot.shoe.sum() + 1} cards can run out within a round: when {when} against {NAMES[spot.up]}"
    return InputError(cause, remedy, spot.game.source.origin)

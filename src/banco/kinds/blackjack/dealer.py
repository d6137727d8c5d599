"""Blackjack dealt from a real shoe, at speed.

Only the top of the pile is shuffled. A round that reads past that part is played again once more of it is.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numba import uint32 as u32
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.jit import kernel
from banco.kinds.blackjack.rules import possible_nets
from banco.kinds.blackjack.transitions import MOST_STAKES, RESTS, SPLIT, Preference, States, Transitions, build
from banco.results.odds import net_name
from banco.rules.game import Game
from banco.simulation.dealer import SHUFFLE, Dealer, Outcomes
from banco.simulation.generator import Words, fill

CHUNK = 2**16
WORDS = 2**10
AHEAD = 7  # cards shuffled beyond the cut card, enough for most rounds
PADDING = 128  # after the pile, for a round to read: more cards than any round takes

Cards = NDArray[np.uint32]  # which swap faster than bytes


class ShoeDealer(Dealer):
    def __init__(self, game: Game, shoe: Sequence[int], preference: Preference) -> None:
        """`shoe` holds the number of aces, twos, and so on up to tens."""
        self.nets = possible_nets(game)
        self.names = tuple(map(net_name, self.nets))
        self.shoe = np.array(shoe)
        self.transitions = build(game, shoe, preference)
        self.cut = math.ceil(game.rules.penetration * sum(shoe))
        self.independent = not self.cut

    def deal(self, state: Words) -> Iterator[Outcomes]:
        pile, dealt, out = self.pile(), self.cut, np.empty(CHUNK, np.uint8)
        while True:
            filled, dealt = play(self.transitions, pile, 0, dealt, self.cut, state, out)
            yield out[:filled]

    def count_from(self, opening: Sequence[int], rounds: int, state: Words) -> NDArray[np.int64]:
        """The outcomes of rounds from a full shoe that open with these pips: the player's two, and the up card."""
        pile, counts = self.pile(opening), np.zeros(len(self.names), np.int64)
        for done in range(0, rounds, CHUNK):
            out = np.empty(min(CHUNK, rounds - done), np.uint8)
            play(self.transitions, pile, len(opening), 0, 0, state, out)
            counts += np.bincount(out, minlength=len(counts))
        return counts

    def pile(self, opening: Sequence[int] = ()) -> Cards:
        first = np.array(opening, np.int64) - 1
        rest = np.repeat(np.arange(10), self.shoe - np.bincount(first, minlength=10))
        return np.concatenate([first, rest, np.zeros(PADDING)]).astype(np.uint32)


@kernel
def _pick(pile: Cards, top: int, size: int, word: int) -> int:
    """One step of Fisher and Yates's shuffle, by Lemire's multiply-and-reject. Returns the new top, if accepted."""
    left = size - top
    wide = u64(word) * left
    if u64(u32(wide)) < left and u64(u32(wide)) < u64(2**32) % left:
        return top
    place = top + (wide >> u64(32))
    pile[place], pile[top] = pile[top], pile[place]
    top += u64(1)
    return top


@kernel
def _run(step: States, state: int, pile: Cards, top: int, blind: int) -> tuple[int, int]:
    """Draw until `state` is at rest. The first `blind` steps have no branch for the processor to guess wrong."""
    for place in range(top, top + u64(blind)):
        top += u64(state >= RESTS)
        state = step[u64(10) * state + pile[place]]
    while state >= RESTS:
        state, top = step[u64(10) * state + pile[top]], top + u64(1)
    return state, top


@kernel
def _split(transitions: Transitions, pair: int, up: int, hole: int, pile: Cards, top: int) -> tuple[int, int]:
    hands, played, ends, lowest = 2, 0, 0, RESTS
    while played < hands:
        card, top = pile[top], top + u64(1)
        if card == pair and hands < transitions.most_hands[pair]:
            hands += 1
        else:
            end, top = _run(transitions.step, transitions.after_split[pair, card, up], pile, top, 1)
            played, ends, lowest = played + 1, ends * RESTS + end, min(lowest, end)
    # The lowest end is a bust only if all are, and only then does the bank not draw.
    score, top = _run(transitions.step, transitions.bank[lowest, up, hole], pile, top, 2)
    net = 0
    for _ in range(hands):
        ends, net = ends // RESTS, net + transitions.net[ends % RESTS, score]
    return transitions.split_outcome[net + MOST_STAKES], top


@kernel
def play(
    transitions: Transitions, pile: Cards, fixed: int, dealt: int, cut: int, state: Words, out: Outcomes
) -> tuple[int, int]:
    """Fill `out` with rounds, but for the last place if there is a cut card. Returns the places and the cards used.

    The first `fixed` cards of the pile are never shuffled.
    """
    words, word, filled = np.empty(WORDS, np.uint32), u64(WORDS), u64(0)
    size, top, shuffled = u64(len(pile) - PADDING), u64(dealt), u64(dealt)
    while filled < u64(len(out) - (cut > 0)):
        if top >= u64(cut):
            top, shuffled, out[filled] = u64(0), u64(fixed), SHUFFLE
            filled += u64(cut > 0)
        wanted, spent = u64(cut + AHEAD), False
        while True:
            while shuffled < min(wanted, size):
                if word == WORDS:
                    fill(state, words)
                    word = u64(0)
                shuffled, word = _pick(pile, shuffled, size, words[word]), word + u64(1)
            first, second, up, hole = pile[top], pile[top + u64(1)], pile[top + u64(2)], pile[top + u64(3)]
            end, after = _run(transitions.step, transitions.opening[first, second, up, hole], pile, top + u64(4), 1)
            if end == SPLIT:
                out[filled], after = _split(transitions, first, up, hole, pile, after)
            else:
                score, after = _run(transitions.step, transitions.bank[end, up, hole], pile, after, 2)
                out[filled] = transitions.outcome[end, score]
            if after <= shuffled or shuffled - top == size:
                break
            if shuffled == size:  # this round's cards go to the top, and the discards are shuffled in below them
                for place in range(size - top):
                    pile[place], pile[top + place] = pile[top + place], pile[place]
                top, shuffled, spent = u64(0), size - top, True
            wanted = shuffled + u64(AHEAD)
        filled, top = filled + u64(1), size if spent else after
    return filled, top

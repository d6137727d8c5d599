"""Blackjack dealt from a real shoe, at speed."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numba import uint32 as u32
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.compiled.jit import kernel
from banco.rules.blackjack import outcome_name, possible_nets
from banco.rules.game import Game
from banco.simulation.dealer import SHUFFLE, Dealer, Outcomes
from banco.simulation.generator import Words, fill
from banco.simulation.machine import MOST_STAKES, RESTS, SPLIT, Machine, Preference, States, build

CHUNK = 2**16
WORDS = 2**12
ROUND_WORDS = 2**8  # more than twice what the longest round takes

Cards = NDArray[np.uint8]
# The next word, the next place in the pile, the end of the cards left to deal, and the end of the discards.
Cursor = tuple[int, int, int, int]


class ShoeDealer(Dealer):
    def __init__(self, game: Game, shoe: Sequence[int], preference: Preference) -> None:
        """`shoe` holds the number of aces, twos, and so on up to tens."""
        self.nets = possible_nets(game)
        self.names = tuple(map(outcome_name, self.nets))
        self.shoe = np.array(shoe)
        self.machine = build(game, shoe, preference)
        self.cut = math.ceil(game.rules.penetration * sum(shoe))
        self.independent = not self.cut

    def deal(self, state: Words) -> Iterator[Outcomes]:
        pile, out = _pile(self.shoe), np.empty(CHUNK, np.uint8)
        dealt, no_opening = len(pile), np.empty(0, np.uint8)
        while True:
            filled, dealt = play(self.machine, pile, dealt, self.cut, no_opening, state, out)
            yield out[:filled]

    def count_from(self, opening: tuple[int, int, int], rounds: int, state: Words) -> NDArray[np.int64]:
        """The outcomes of rounds from a full shoe that open with these pips: the player's two, and the up card."""
        cards, counts = np.array(opening, np.uint8) - np.uint8(1), np.zeros(len(self.names), np.int64)
        pile = _pile(self.shoe - np.bincount(cards, minlength=10))
        for done in range(0, rounds, CHUNK):
            out = np.empty(min(CHUNK, rounds - done), np.uint8)
            play(self.machine, pile, 0, 0, cards, state, out)
            counts += np.bincount(out, minlength=len(counts))
        return counts


def _pile(shoe: NDArray[np.int64]) -> Cards:
    return np.repeat(np.arange(10, dtype=np.uint8), shoe)


@kernel
def _pick(pile: Cards, words: Words, word: int, top: int, stop: int) -> tuple[int, int]:
    """One step of Fisher and Yates's shuffle, by Lemire's multiply-and-reject. So a shuffle itself costs nothing."""
    left = stop - top
    while True:
        wide = u64(words[word % u64(WORDS)]) * left
        word += u64(1)
        if u64(u32(wide)) >= left or u64(u32(wide)) >= u64(2**32) % left:
            break
    place = top + (wide >> u64(32))
    card = pile[place]
    pile[place], pile[top] = pile[top], card
    return u64(card), word


@kernel
def _draw(pile: Cards, words: Words, cursor: Cursor) -> tuple[int, Cursor]:
    word, top, stop, discards = cursor
    if top == stop:
        top, stop = u64(0), discards
    card, word = _pick(pile, words, word, top, stop)
    return card, (word, top + u64(1), stop, discards)


@kernel
def _run(step: States, state: int, ahead: int, pile: Cards, words: Words, cursor: Cursor) -> tuple[int, Cursor]:
    """Draw until `state` is at rest. To pick `ahead` cards and put back those not needed is quicker than to ask."""
    word, top, stop, discards = cursor
    if top + u64(ahead) <= stop:
        used = top
        for picked in range(ahead):
            used += u64(state >= RESTS)
            card, word = _pick(pile, words, word, top + u64(picked), stop)
            state = step[u64(10) * state + card]
        cursor = (word, used, stop, discards)
    while state >= RESTS:
        card, cursor = _draw(pile, words, cursor)
        state = step[u64(10) * state + card]
    return state, cursor


@kernel
def _split(
    machine: Machine, pair: int, up: int, hole: int, pile: Cards, words: Words, cursor: Cursor
) -> tuple[int, Cursor]:
    hands, played, ends, lowest = 2, 0, 0, RESTS
    while played < hands:
        card, cursor = _draw(pile, words, cursor)
        if card == pair and hands < machine.most_hands[pair]:
            hands += 1
        else:
            end, cursor = _run(machine.step, machine.after_split[pair, card, up], 1, pile, words, cursor)
            played, ends, lowest = played + 1, ends * RESTS + end, min(lowest, end)
    # The lowest end is a bust only if all are, and only then does the bank not draw.
    score, cursor = _run(machine.step, machine.bank[lowest, up, hole], 2, pile, words, cursor)
    net = 0
    for _ in range(hands):
        ends, net = ends // RESTS, net + machine.net[ends % RESTS, score]
    return machine.split_outcome[net + MOST_STAKES], cursor


@kernel
def play(
    machine: Machine, pile: Cards, dealt: int, cut: int, opening: Cards, state: Words, out: Outcomes
) -> tuple[int, int]:
    """Fill `out` with rounds, but for the last place if there is a cut card. Returns the places and cards used."""
    words = np.empty(WORDS, np.uint32)
    word, top, size, filled = u64(WORDS), u64(dealt), u64(len(pile)), u64(0)
    while filled < u64(len(out) - (cut > 0)):
        if word > WORDS - ROUND_WORDS:
            fill(state, words)
            word = u64(0)
        if top >= u64(cut):
            top = u64(0)
            out[filled] = SHUFFLE
            filled += u64(cut > 0)
        cursor = (word, top, size, top)
        if len(opening):
            first, second, up = u64(opening[0]), u64(opening[1]), u64(opening[2])
        else:
            first, cursor = _draw(pile, words, cursor)
            second, cursor = _draw(pile, words, cursor)
            up, cursor = _draw(pile, words, cursor)
        hole, cursor = _draw(pile, words, cursor)
        end, cursor = _run(machine.step, machine.opening[first, second, up, hole], 1, pile, words, cursor)
        if end == SPLIT:
            out[filled], cursor = _split(machine, first, up, hole, pile, words, cursor)
        else:
            score, cursor = _run(machine.step, machine.bank[end, up, hole], 2, pile, words, cursor)
            out[filled] = machine.outcome[end, score]
        filled += u64(1)
        word, top, stop, _ = cursor
        top = top if stop == size else size
    return filled, top

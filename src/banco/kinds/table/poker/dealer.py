"""Rounds dealt side by side from real cards. Only the moves come from the solution: every hand is rated afresh."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banco.kinds.table.dealing.base import TableDealer, add_lines
from banco.kinds.table.poker.facts import Coder, StandIn
from banco.kinds.table.poker.finder import Finder
from banco.kinds.table.poker.ledger import Ledger
from banco.kinds.table.poker.limits import Unsuited, require
from banco.kinds.table.poker.looks import Look, find_looks, lots_left
from banco.kinds.table.poker.plan import State
from banco.kinds.table.poker.solution import PokerSolution
from banco.kinds.table.position import Position, settle
from banco.kinds.table.rules import TableRules
from banco.kinds.table.solution import Solution
from banco.ranking.scale import Cards, Levels
from banco.simulation import lanes
from banco.simulation.dealer import Numbers
from banco.simulation.generator import Words

BATCH = 2**14


@dataclass(frozen=True)
class _Turn:
    """A stop of the solution. The next state is `after[starts[state] + situation * strides[state]]`."""

    depth: int
    after: NDArray[np.integer[Any]]
    starts: Numbers
    strides: Numbers


class BestPlayer:
    def __init__(self, solution: PokerSolution, faces: NDArray[np.int16]) -> None:
        plan, policy = solution.plan, solution.answers().policy
        stops = max(stop for stop, fork in enumerate(plan.forks) if fork.moves) + 1
        self.states, self._turns = plan.states[stops], []
        for stop, fork in enumerate(plan.forks[:stops]):
            afters = [fork.after(state, policy.get((stop, state))) for state in range(len(fork.onward))]
            sizes = np.array([len(after) for after in afters])
            self._turns.append(_Turn(fork.depth, np.concatenate(afters), sizes.cumsum() - sizes, np.sign(sizes - 1)))
        self._finder = Finder(solution.layers, faces, {turn.depth for turn in self._turns})

    def play(self, shown: Cards) -> NDArray[np.integer[Any]]:
        """The state that each round ends in, from its face-up cards."""
        situations = self._finder.situations(shown)
        states: NDArray[np.integer[Any]] = np.zeros(1, np.intp)
        for turn in self._turns:
            states = turn.after.take(turn.starts.take(states) + situations[turn.depth] * turn.strides.take(states))
        return states


class PokerDealer(TableDealer):
    """Rounds with one code end alike, so each code is settled once, from the first round that has it."""

    def __init__(self, rules: TableRules, solution: Callable[[], Solution]) -> None:
        super().__init__(rules)
        opening, faces = Position.opening(rules), np.array(rules.deck.pile(), np.int16)
        lots = lots_left(opening)
        looks = find_looks(rules.tests, opening, lots)
        dealt = [lot for lot in lots for _ in range(lot.cards)]
        self._cards, self._shown = len(dealt), [place for place, lot in enumerate(dealt) if lot.seen]
        self._places = {look: [place for place, lot in enumerate(dealt) if lot in look.lots] for look in looks.each}
        stands_for = faces[:, None] == np.arange(len(rules.deck.counts))
        self._scales, self._coder = {look: look.gauge.scale(stands_for) for look in looks.each}, Coder(looks)
        self._player, self._states = None, [State((), folded=False)]
        if rules.moves:
            if not isinstance(best := solution(), PokerSolution):
                raise Unsuited
            self._player = BestPlayer(best, faces)
            self._states = self._player.states
        require(self._coder.span * len(self._states) < 2**63)
        self._accounts: dict[int, tuple[int, Numbers]] = {}  # a code's net, and the places of its lines

    def deal(self, state: Words, rounds: int, line_counts: Numbers) -> Iterator[Numbers]:
        cards, void = np.empty((self._cards, BATCH), np.int16), np.empty(BATCH, np.uint8)
        ledger = Ledger()
        while rounds:
            lanes.deal(state, self.rules.deck.size, cards, void)
            levels = {look: self._levels(look, cards) for look in self._places}
            codes = self._coder.codes(levels, (BATCH,)) * len(self._states)
            if self._player:
                codes += self._player.play(cards[self._shown])
            entries = ledger.find(codes, lambda code, lane: self._account(code, levels, lane))  # noqa: B023
            entries = entries[void == 0][:rounds]
            add_lines(line_counts, ledger.places, np.bincount(entries, minlength=len(ledger.nets)))
            rounds -= len(entries)
            yield ledger.nets.take(entries)

    def _levels(self, look: Look, cards: Cards) -> Levels:
        hands = cards[self._places[look]]
        lanes.sort(hands)
        return self._scales[look].levels(hands)

    def _account(self, code: int, levels: dict[Look, Levels], lane: int) -> tuple[int, Numbers]:
        if code not in self._accounts:
            state = self._states[code % len(self._states)]
            bets: dict[str, Fraction] = {wager.name: wager.stake for wager in self.rules.wagers} | dict(state.bets)
            value = StandIn(self.rules.deck, self._coder.values(int(some[lane]) for some in levels.values()), bets)
            nets, places = self.accounts([tuple(settle(one, value, bets, state.folded) for one in self.rules.wagers)])
            self._accounts[code] = int(nets[0]), places[0]
        return self._accounts[code]

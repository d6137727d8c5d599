"""Every state that a round can be in, whatever cards are left in the deck, and where each card or move leads.

States wait in *pools*, one for each point in the program, where equal ones merge. Pools are expanded in the order of
play, so each has all its states by then. Elsewhere a state is known by a *reference*: its pool and its number there.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from banco import progress
from banco.cards.deck import Deck
from banco.kinds.table.general.classes import Classes
from banco.kinds.table.general.limits import TooLarge, allowance
from banco.kinds.table.general.numbering import Numbering, Numbers
from banco.kinds.table.general.program import Memory, Program, PutOff, Reveal
from banco.kinds.table.general.running import IMPOSSIBLE, NumberedHand, Raters, Running, running_number, told_apart
from banco.kinds.table.general.states import Machinery, Purse, Purses, States
from banco.kinds.table.language import terms as t
from banco.kinds.table.position import UNSEEN
from banco.kinds.table.reading.lengths import certain_cards, most_cards
from banco.kinds.table.rules import Choose, Deal
from banco.ranking.multisets import count_multisets
from banco.rules.schema import MOST_CARDS

NOWHERE = -1  # in place of a reference: a card that cannot come, or a move that is not offered
POOL_SHIFT = 32  # a reference is its pool's index shifted by this, plus the state's number
EDGES_A_SECOND = 3e6
_BYTES_AN_EDGE = 20
_EDGES_A_POOL = 2000  # the time that even the smallest takes
_EDGES_A_CHUNK = 2**17


class Point(NamedTuple):
    """In the program. Points sort in the order of play."""

    stage: int
    lap: int  # how often the stage has come again
    to: str = ""  # the pile that is being dealt to; none at a decision
    minus_due: int = 0  # minus the cards that are still due
    again: bool = False


@dataclass
class StatePool:
    index: int
    point: Point
    classes: Classes | None  # the cards that lead to different states; None at a decision
    width: int  # those classes, or the moves
    states: Numbering
    onward: list[Numbers] = field(default_factory=list)  # [state, class or move]: a reference, in chunks


class Explorer:
    """The endings are pool 0, and `pools` has the others in the order of play."""

    def __init__(self, program: Program, deck: Deck, seconds: float, every_card: bool) -> None:
        """`deck` still has the cards that the start shows. With `every_card`, a fold does not cut a round short."""
        self._program, self._deck, self._most = program, deck, most_cards(program.rules)
        self._allowed, self._edges = allowance(seconds, EDGES_A_SECOND, _BYTES_AN_EDGE), 0
        self._fold_ends = not every_card and not any(wager.side for wager in program.rules.wagers)
        self._labels = {reading: Classes(deck, [told_apart(reading, deck)]) for reading in program.readings}
        self._waiting: dict[Point, StatePool] = {}
        raters = Raters(deck)
        readers = {reading: self._reader(reading, raters) for reading in program.readings}
        self.shared = Machinery(program, Purses(program), readers)
        self.endings = Numbering(1 + len(program.lines))
        self.pools: list[StatePool] = []
        self.root = self._start()
        with progress.track("Compiling the steps", None) as advance:
            while self._waiting:
                self._expand(min(self._waiting), advance)

    def _reader(self, reading: t.Reading, raters: Raters) -> Running:
        if not isinstance(reading, t.HandOf):
            return running_number(reading, self._deck, self._program.scales)
        classes, start = self._labels[reading], self._program.start
        known = sum(face != UNSEEN for pile in reading.piles for face in start.piles[pile])
        to_come = min(certain_cards(start.rules, reading.piles), MOST_CARDS) - known
        hands = count_multisets(classes.counts.tolist(), max(to_come, 0))
        if hands * to_come > self._allowed:
            raise TooLarge(f"hand({' + '.join(reading.piles)}) tells {hands:,} sets of cards apart")
        most = min(sum(self._most[pile] for pile in reading.piles), MOST_CARDS)
        return NumberedHand(classes.of_face, self._deck, most, raters)

    def _start(self) -> int:
        start = self._program.start
        running = {reading: np.zeros(1, np.int64) for reading in self.shared.readers}
        states = States(self.shared, np.zeros(1, np.int64), {}, running)
        for pile, face in start.dealt:
            if face != UNSEEN:
                states = self._dealt(states, pile, np.array([face]))
        if start.due:
            return int(self._pooled(states, Point(0, 0, start.to, -start.due, start.again))[0])
        return int(self._enter(states, 0)[0])

    def _expand(self, point: Point, advance: progress.Advance) -> None:
        pool, memory = self._waiting.pop(point), self._program.memory(point.stage)
        rows, chunk = pool.states.rows, _EDGES_A_CHUNK // pool.width
        self.pools.append(pool)
        self._edges += len(rows) * pool.width + _EDGES_A_POOL
        for first in range(0, len(rows), chunk):
            self._check_size()
            states = self._unpacked(rows[first : first + chunk], memory)
            pool.onward.append(self._cards(states, point, pool.classes) if pool.classes else self._moves(states, point))
            advance(1)
        pool.states = Numbering(0)

    def _cards(self, states: States, point: Point, classes: Classes) -> Numbers:
        dealt = self._dealt(states, point.to, classes.faces)
        possible, onward = np.ones(len(dealt), np.bool_), np.full(len(dealt), NOWHERE)
        for reading, hands in dealt.running.items():
            if isinstance(reading, t.HandOf):
                possible &= hands != IMPOSSIBLE
        onward[possible] = self._go_on(dealt.only(possible), point._replace(minus_due=point.minus_due + 1))
        return onward.reshape(len(states), -1)

    def _moves(self, states: States, point: Point) -> Numbers:
        stage = self._program.stages[point.stage]
        assert isinstance(stage, Choose)
        onward = np.full((len(states), len(stage.moves)), NOWHERE)
        for column, move in enumerate(stage.moves):
            offered = states.holds(move.when)
            moved = states.only(offered).changed(partial(Purse.after, move=move))
            onward[offered, column] = self._go_on(
                moved, Point(point.stage, point.lap, move.to, -move.cards, move.again)
            )
        return onward

    def _dealt(self, states: States, pile: str, faces: Numbers) -> States:
        """Each state after each of the faces."""
        dealt = states.only(np.repeat(np.arange(len(states)), len(faces)))
        for reading, values in states.running.items():
            if pile in reading.piles:
                dealt.running[reading] = self.shared.readers[reading].add(values[:, None], faces[None, :]).ravel()
        return dealt

    def _go_on(self, states: States, point: Point) -> Numbers:
        if point.minus_due:
            return self._pooled(states, point)
        return self._enter(states, point.stage, point.lap + 1) if point.again else self._enter(states, point.stage + 1)

    def _enter(self, states: States, first: int, lap: int = 0) -> Numbers:
        """Send each state to the first stage from this one on that has something to do in it, or else to its ending."""
        references, places = np.full(len(states), NOWHERE), np.arange(len(states))
        if self._fold_ends and (folded := states.folded).any():
            references[folded] = self._ended(states.only(folded))
            states, places = states.only(~folded), places[~folded]
        for index, stage in enumerate(self._program.stages[first:], first):
            if not len(states):
                return references
            acting = states.acting(stage, repeated=lap > 0)
            if isinstance(stage, PutOff):
                owing = states.changed(partial(Purse.owing, pile=stage.deal.to, more=stage.deal.cards))
                states = States(
                    self.shared, np.where(acting, owing.purses, states.purses), states.settled, states.running
                )
            elif acting.any():
                # No real deck lasts for more laps than this, but the states know nothing of the deck.
                if lap <= sum(self._most[pile] for pile in stage.piles):
                    references[places[acting]] = self._begin(states.only(acting), index, lap)
                states, places = states.only(~acting), places[~acting]
            lap = 0
        references[places] = self._ended(states)
        return references

    def _begin(self, states: States, index: int, lap: int) -> Numbers:
        stage = self._program.stages[index]
        if isinstance(stage, Reveal):
            paid = states.changed(partial(Purse.owing, pile=stage.to, more=-1))
            return self._pooled(paid, Point(index, lap, stage.to, -1, again=True))
        if isinstance(stage, Deal):
            return self._pooled(states, Point(index, lap, stage.to, -stage.cards, stage.repeat is not None))
        return self._pooled(states, Point(index, lap))

    def _ended(self, states: States) -> Numbers:
        return self.endings.numbers(states.endings())

    def _pooled(self, states: States, point: Point) -> Numbers:
        memory = self._program.memory(point.stage)
        if point not in self._waiting:
            self._waiting[point] = self._new_pool(point, memory)
        pool = self._waiting[point]
        columns = [states.purses, *map(states.value, memory.settled), *map(states.running.__getitem__, memory.running)]
        return pool.states.numbers(np.column_stack(columns)) + (pool.index << POOL_SHIFT)

    def _unpacked(self, rows: Numbers, memory: Memory) -> States:
        purses, *columns = rows.T
        settled = dict(zip(memory.settled, columns, strict=False))
        return States(self.shared, purses, settled, dict(zip(memory.running, columns[len(settled) :], strict=True)))

    def _new_pool(self, point: Point, memory: Memory) -> StatePool:
        index, stage = 1 + len(self.pools) + len(self._waiting), self._program.stages[point.stage]
        states = Numbering(1 + len(memory.settled) + len(memory.running))
        if isinstance(stage, Choose) and not point.to:
            return StatePool(index, point, None, len(stage.moves), states)
        classes = Classes(self._deck, {self._labels[one].labels for one in memory.running if point.to in one.piles})
        return StatePool(index, point, classes, len(classes), states)

    def _check_size(self) -> None:
        """The states that wait are sure to be expanded, so the work that they bring is known before it is done."""
        waiting = self._waiting.values()
        numbers = sum(pool.states.rows.size for pool in waiting)
        if self._edges + numbers + sum(pool.states.count * pool.width for pool in waiting) > self._allowed:
            widest = max([self.pools[-1], *waiting], key=lambda pool: pool.states.count * pool.width)
            where = f"as {widest.point.to} is dealt" if widest.point.to else "at one decision"
            raise TooLarge(f"the conditions tell over {widest.states.count:,} situations apart {where}")

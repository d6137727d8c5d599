"""Rounds played side by side, step by step, in columns. This needs no table, so it deals any game."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from banco.kinds.table.dealing.base import TableDealer, add_lines
from banco.kinds.table.dealing.drawing import draw_each
from banco.kinds.table.general.columns import Column
from banco.kinds.table.general.numbering import Numbering, Numbers
from banco.kinds.table.general.program import Program
from banco.kinds.table.general.running import NO_CARD, Raters, Running, running_number
from banco.kinds.table.general.solver import GeneralSolution
from banco.kinds.table.general.states import Machinery, Purse, Purses, States
from banco.kinds.table.language import terms as t
from banco.kinds.table.position import Position
from banco.kinds.table.reading.lengths import most_cards
from banco.kinds.table.rules import Choose, Deal, TableRules
from banco.kinds.table.solution import Ending
from banco.rules.schema import MOST_CARDS
from banco.simulation.generator import Words

LANES = 2**13
_MOST_CARDS_LAID_OUT = 2**22  # in the decks of all lanes together

Draw = Callable[[Numbers], Numbers]  # the next card of each of these lanes


class BestMoves:
    """Best play, followed through the solver's graph: each lane has a node."""

    def __init__(self, solution: GeneralSolution) -> None:
        self._graph, self._chosen = solution.graph, solution.passes.chosen

    def after_cards(self, nodes: Numbers, faces: Numbers) -> Numbers:
        """A lane with no decision ahead stays where it is."""
        graph = self._graph
        ahead, nodes = graph.automaton.decides[graph.states[nodes]], nodes.copy()
        nodes[ahead] = graph.after_cards(nodes[ahead], faces[ahead])
        return nodes

    def moves(self, nodes: Numbers) -> tuple[Column, Column]:
        """The index of each lane's move, and its node after that."""
        chosen = self._chosen[nodes]
        return chosen, self._graph.children[self._graph.first[nodes] + chosen]


class _HandCards(Running):
    """Its value is a line of faces, which fills up from the back."""

    def __init__(self, raters: Raters) -> None:
        self._raters = raters

    def add(self, values: Numbers, faces: Numbers) -> Numbers:
        return np.column_stack([values[:, 1:], faces.astype(values.dtype)])

    def read(self, term: t.Term, values: Numbers) -> Column:
        return self._raters.rate(term, values)


class ColumnRounds:
    """Plays batches of rounds on one thread. `endings` lists those met so far."""

    def __init__(self, rules: TableRules, policy: BestMoves | None, raters: Raters) -> None:
        self._rules, self._policy, most = rules, policy, most_cards(rules)
        program, readers = Program(Position.opening(rules)), dict[t.Reading, Running]()
        self._blanks: dict[t.Reading, Column] = {}  # the running value of each reading before any card
        for reading in t.readings(rules.conditions):
            if isinstance(reading, t.HandOf):
                size = min(sum(most[pile] for pile in reading.piles), MOST_CARDS)
                readers[reading], self._blanks[reading] = _HandCards(raters), np.full((1, size or 1), NO_CARD, np.int16)
            else:
                readers[reading] = running_number(reading, rules.deck, program.scales)
                self._blanks[reading] = np.zeros(1, np.int64)
        self._shared, self._numbers = Machinery(program, Purses(program), readers), Numbering(1 + len(rules.wagers))
        self.endings: list[Ending] = []

    def play(self, lanes: int, draw: Draw) -> Numbers:
        """The ending of a round in each lane, as an index into `endings`."""
        running = {reading: np.repeat(blank, lanes, axis=0) for reading, blank in self._blanks.items()}
        self._states = States(self._shared, np.zeros(lanes, np.int64), {}, running)
        self._nodes, self._draw = np.zeros(lanes, np.int64), draw
        for step in self._rules.steps:
            acting, repeated = np.arange(lanes), False
            while len(acting) and len(acting := acting[self._states.only(acting).acting(step, repeated)]):
                acting, repeated = (
                    self._deal(step, acting) if isinstance(step, Deal) else self._move(step, acting),
                    True,
                )
        numbers = self._numbers.numbers(self._states.endings())
        self.endings += map(self._shared.ending, self._numbers.rows[len(self.endings) :].tolist())
        return numbers

    def _deal(self, step: Deal, lanes: Numbers) -> Numbers:
        """Returns the lanes in which the step comes again, as `_move` does."""
        self._take(step.cards, step.to, lanes)
        return lanes[:0] if step.repeat is None else lanes

    def _move(self, step: Choose, lanes: Numbers) -> Numbers:
        assert self._policy
        chosen, self._nodes[lanes] = self._policy.moves(self._nodes[lanes])
        purses = self._states.purses
        for index, move in enumerate(step.moves):
            some = lanes[chosen == index]
            purses[some] = self._shared.purses.changed(purses[some], partial(Purse.after, move=move))
            self._take(move.cards, move.to, some)
        return np.asarray(lanes[np.array([move.again for move in step.moves])[chosen]])

    def _take(self, cards: int, pile: str, lanes: Numbers) -> None:
        dealt = [self._draw(lanes) for _ in range(cards)]
        for reading, column in self._states.running.items():
            if pile in reading.piles:
                values = column[lanes]
                for faces in dealt:
                    values = self._shared.readers[reading].add(values, faces)
                column[lanes] = values
        if self._policy and pile not in self._rules.hidden:
            for faces in dealt:
                self._nodes[lanes] = self._policy.after_cards(self._nodes[lanes], faces)


class ColumnDealer(TableDealer):
    def __init__(self, rules: TableRules, policy: BestMoves | None) -> None:
        super().__init__(rules)
        self._policy, self._raters = policy, Raters()

    def deal(self, state: Words, rounds: int, line_counts: Numbers) -> Iterator[Numbers]:
        deck, table = self.rules.deck, ColumnRounds(self.rules, self._policy, self._raters)
        batch = min(LANES, _MOST_CARDS_LAID_OUT // max(deck.size, 1))
        decks, dealt = np.tile(np.array(deck.pile(), np.int16), (batch, 1)), np.zeros(batch, np.int64)
        nets, places = dealt[:0], dealt[:0]

        def draw(lanes: Numbers) -> Numbers:
            draw_each(state, decks, dealt, lanes, faces := np.empty(len(lanes), np.int64))
            return faces

        for done in range(0, rounds, batch):
            dealt[:] = 0
            endings = table.play(min(batch, rounds - done), draw)
            if len(nets) < len(table.endings):
                nets, places = self.accounts(table.endings)
            add_lines(line_counts, places, np.bincount(endings, minlength=len(nets)))
            yield nets[endings]

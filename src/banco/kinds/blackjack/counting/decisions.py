"""The chart as yes-or-no decisions, each of which a counter may turn at a count of its own.

A player asks them in order: surrender, split, double, and lastly stand or hit. Arrays are by [decision, node, up].
"""

from dataclasses import replace

import numpy as np

from banco.kinds.blackjack.chart.rows import Charted, row_means
from banco.kinds.blackjack.exact.nets import first_moves, go_forward
from banco.kinds.blackjack.exact.solution import Solution, insuring
from banco.kinds.blackjack.rules import DOUBLE, HIT, MOVES, RESCUE, SPLIT, STAND, SURRENDER
from banco.kinds.blackjack.tables.hands import IS_PAIR, NAMES, SOFT, TOTAL, Floats, Ints, Mask, cards_of
from banco.kinds.blackjack.tables.policy import Policy

# A decision has the number of its move. Hitting is the lack of standing, so its number serves for insurance.
INSURE = HIT
_OTHERWISE = {STAND: [HIT], DOUBLE: [STAND, HIT], SPLIT: [STAND, HIT, DOUBLE], SURRENDER: [STAND, HIT, DOUBLE, SPLIT]}


class Decisions:
    def __init__(self, charted: Charted) -> None:
        self.chart = chart = charted.solution
        spot, book, policy = chart.spot, chart.spot.book, chart.policy
        self._hand = hand = book.nodes.hand
        self._is_pair = IS_PAIR[hand, None]
        self._first = self._by_node(policy.opening)

        self.taken: Mask = np.zeros((len(MOVES), *policy.later.shape), bool)  # by the chart
        self.taken[STAND], self.taken[DOUBLE] = charted.totals.otherwise == STAND, charted.totals.move == DOUBLE
        self.taken[SPLIT], self.taken[SURRENDER] = (
            self._by_node(charted.pairs.otherwise) == SPLIT,
            self._first == SURRENDER,
        )
        self.taken[RESCUE], self.taken[INSURE] = policy.rescues, self._by_node(policy.insures)

        # The orders in which a player who follows the chart is faced with each decision.
        made = first_moves(spot, chart.openings, policy.opening)
        opened = made.sum(0)
        doubled = go_forward(book.nodes.graph, spot.shares, made, policy.later)
        self.orders = np.zeros(self.taken.shape)
        for move, others in _OTHERWISE.items():
            self.orders[move] = made[[move, *others]].sum(0)
        self.orders[RESCUE], self.orders[INSURE] = doubled, opened * spot.insurable
        self.orders = self.orders.clip(0) * np.isfinite(self.advantages(chart))

        # A pair has a cell of its own for splitting and surrender. Insurance is one cell for all hands.
        by_pair = np.isin(range(len(MOVES)), (SPLIT, SURRENDER))[:, None, None] & self._is_pair
        row = np.where(by_pair, 44 + hand[:, None], (TOTAL + 22 * SOFT)[hand, None])
        row[INSURE], row[RESCUE] = 0, TOTAL[hand, None]
        keys = (row * len(MOVES) + np.arange(len(MOVES))[:, None, None]) * 10 + spot.up_cards
        # A hand for which the chart has an exception keeps to that, and is in no cell.
        usual = (row_means(self.taken.astype(float), self.orders, keys) > 0.5) == self.taken
        self._keys = np.unique(keys[usual & (self.orders > 0)])
        self.cell: Ints = np.where(usual & np.isin(keys, self._keys), self._keys.searchsorted(keys), -1)
        self.cells = len(self._keys)

    def advantages(self, solution: Solution) -> Floats:
        """What yes is worth above no, in another shoe. It is not a number where there is no such decision."""
        values = solution.values.moves.copy()
        values[SPLIT] = self._mean_by_node(solution.opening_values[SPLIT], solution.openings)
        found = np.full(values.shape, np.nan)
        with np.errstate(invalid="ignore"):
            for move, others in _OTHERWISE.items():
                found[move] = values[move] - values[others].max(0)
        found[RESCUE] = solution.values.doubled[RESCUE] - solution.values.doubled[STAND]
        found[INSURE] = self._mean_by_node(insuring(solution.spot), solution.openings)
        return found

    def policy(self, taken: Mask) -> Policy:
        """The chart's policy, with these answers in place of its own."""
        book, chart = self.chart.spot.book, self.chart.policy
        later = self._moves(taken, book.legal)
        # An unsplit pair may have a move of its own in the chart. It keeps that until its total's move changes.
        own = self._is_pair & (self._first < SPLIT) & (later == self._moves(self.taken, book.legal))
        first = np.where(taken[SPLIT] & book.legal[SPLIT, :, None], SPLIT, np.where(own, self._first, later))
        may_surrender = book.legal[SURRENDER, :, None] & book.surrenders_to[self.chart.spot.up_cards]
        return replace(
            chart,
            opening=np.where(taken[SURRENDER] & may_surrender, SURRENDER, first)[book.nodes.openings].astype(np.int8),
            insures=taken[INSURE][book.nodes.openings],
            later=later,
            after_split=self._moves(taken, book.legal_after_split),
            rescues=taken[RESCUE] & book.legal[RESCUE, :, None],
        )

    def name(self, cell: int, taken: Mask) -> str:
        """What a player with these answers does in a cell: "hard 16 v T: stand", or "pair 8 v T: stand, not split"."""
        (row, move), up = divmod(self._keys.item(cell) // 10, len(MOVES)), NAMES[self._keys[cell] % 10]
        commonest = np.where(
            self.cell[move] == cell, self.orders[move] * self.chart.spot.dealt[self._hand], -1
        ).argmax()
        answers = taken.reshape(len(MOVES), -1)[:, commonest]
        if move == INSURE:
            return "insurance" if answers[move] else "no insurance"
        part = "doubled" if move == RESCUE else "soft" if row >= 22 else "hard"
        hand = f"pair {NAMES[cards_of(row - 44)[0]]}" if row >= 44 else f"{part} {row % 22}"
        if answers[move] or move in (STAND, RESCUE):
            return f"{hand} v {up}: {MOVES[move if answers[move] else STAND if move == RESCUE else HIT]}"
        instead = next((other for other in (SPLIT, DOUBLE, STAND) if other < move and answers[other]), HIT)
        return f"{hand} v {up}: {MOVES[instead]}, not {MOVES[move]}"

    def _moves(self, taken: Mask, legal: Mask) -> Ints:
        plain = np.where(taken[STAND] | ~legal[HIT, :, None], STAND, HIT)
        return np.where(taken[DOUBLE] & legal[DOUBLE, :, None], DOUBLE, plain).astype(np.int8)

    def _by_node(self, by_opening: Ints | Mask) -> Ints:
        """[node, up], for what a chart does alike in all the openings of a node."""
        found = np.zeros((len(self._hand), by_opening.shape[-1]), np.int64)
        first, second, up = np.nonzero(self.chart.openings)
        found[self.chart.spot.book.nodes.openings[first, second], up] = by_opening[first, second, up]
        return found

    def _mean_by_node(self, by_opening: Floats, chances: Floats) -> Floats:
        nodes, ups = self.chart.spot.book.nodes, chances.shape[-1]
        places = nodes.openings[..., None] * ups + np.arange(ups)
        found = np.full(nodes.bust * ups, -np.inf)
        found[places] = row_means(by_opening, chances, places)
        return found.reshape(-1, ups)

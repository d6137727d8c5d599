"""The search for a short list: add the line that saves most, mend the others, and stop when none is worth learning."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from banco import progress
from banco.kinds.table.general.numbering import Numbers
from banco.kinds.table.strategy.guides import RankedList
from banco.kinds.table.strategy.sights import Floats
from banco.kinds.table.strategy.tallies import Span, Tallies

MOST_LINES = 15  # with the last, which takes all that is left
MOST_CLAUSES = 3
BEAM = 4  # beginnings of a line that are followed up
SWAP_ROUNDS = 2
LINE_EFFORT = 2.0  # of a line, beside that of its clauses
# An effort of 1 must save this share of what the list still loses, or of NEGLIGIBLE if that is more.
WORTHWHILE = 0.012
NEGLIGIBLE = 1e-4  # of the opening stake


class Line(NamedTuple):
    spans: tuple[Span, ...]
    move: int


def shortest_list(tallies: Tallies, fallback: int, stake: float) -> RankedList:
    """`fallback` is the move of the last line, and is always offered."""
    search = _Search(tallies, fallback, NEGLIGIBLE * stake)
    lines = search.tidied(search.swapped(search.grown([])))
    clauses = tuple(tuple(map(tallies.clause, line.spans)) for line in lines)
    return RankedList((*clauses, ()), np.array([*(line.move for line in lines), fallback], np.uint8))


class _Search:
    def __init__(self, tallies: Tallies, fallback: int, negligible: float) -> None:
        self._tallies, self._fallback, self._negligible = tallies, fallback, negligible
        self._all = np.arange(len(tallies.chances))
        self._fitting: dict[Line, Numbers] = {}

    def grown(self, lines: list[Line]) -> list[Line]:
        while len(lines) < MOST_LINES - 1 and (longer := self._with_one_more(lines)):
            if self._burden(longer := self._mended(longer)) >= self._burden(lines):
                break
            lines = longer
        return lines

    def swapped(self, lines: list[Line]) -> list[Line]:
        """An early line may stand in the way of two better ones, so each is taken out in turn."""
        for _ in range(SWAP_ROUNDS):
            before = lines
            for line in before:
                if line in lines:
                    other = self.grown(self._mended([kept for kept in lines if kept != line]))
                    lines = other if self._burden(other) < self._burden(lines) - 1e-9 else lines
            if lines is before:
                break
        return lines

    def tidied(self, lines: list[Line]) -> list[Line]:
        """Neighbours with one move can stand in any order, so the simplest and commonest go first."""
        runs = np.cumsum([0, *(one.move != other.move for one, other in pairwise(lines))])
        chances = self._tallies.chances

        def place(index: int) -> tuple[int, int, float]:
            return runs[index], len(lines[index].spans), -chances[self._fits(lines[index])].sum()

        return [lines[index] for index in sorted(range(len(lines)), key=place)]

    def _with_one_more(self, lines: list[Line]) -> list[Line] | None:
        places, losses = self._followed(lines)
        price, moves = self._price(losses), [*(line.move for line in lines), self._fallback]
        best, found = LINE_EFFORT * price, None
        for move in range(len(self._tallies.losses)):
            gains = losses - self._tallies.losses[move]
            # A line need only be tried just before lines that make another move.
            for place in range(len(moves)):
                if moves[place] != move and (place == 0 or moves[place - 1] != moves[place]):
                    progress.check()
                    cases = np.flatnonzero((places >= place) & self._tallies.offered[move] & (gains != 0))
                    if np.maximum(gains[cases], 0).sum() > best + price:
                        worth, spans = max(self._beginnings(cases, gains, price), default=(0, ()))
                        if worth > best:
                            best, found = worth, [*lines[:place], Line(spans, move), *lines[place:]]
        return found

    def _beginnings(self, cases: Numbers, gains: Floats, price: float) -> Iterator[tuple[float, tuple[Span, ...]]]:
        """Good clauses for a new line, with what they are worth. Each round adds one to the most promising."""
        tallies = self._tallies
        beam: dict[tuple[Span, ...], Numbers] = {(): cases}
        for depth in range(MOST_CLAUSES):
            longer: dict[tuple[Span, ...], Numbers] = {}
            for spans, some in beam.items():
                by_gain, by_promise = tallies.best_spans(some, gains, price)
                for span in [*by_gain[:1], *by_promise[: BEAM if depth < MOST_CLAUSES - 1 else 0]]:
                    if all(span.trait != other.trait for other in spans):
                        longer[tuple(sorted([*spans, span]))] = tallies.within([span], some)
            promises = {}
            for spans, some in longer.items():
                net, moved = (own := gains[some]).sum(), np.abs(own).sum()
                promises[spans] = (net + moved) ** 2 / moved if moved else 0
                yield net - price * tallies.effort(spans), spans
            beam = {spans: longer[spans] for spans in sorted(longer, key=promises.__getitem__, reverse=True)[:BEAM]}

    def _mended(self, lines: list[Line]) -> list[Line]:
        """Each line with its best clauses, given the others, and without it if it no longer earns its place."""
        lines = list(lines)
        for index in reversed(range(len(lines))):
            line = lines.pop(index)
            places, losses = self._followed(lines)
            gains, after = losses - self._tallies.losses[line.move], places >= index
            cases = np.flatnonzero(after & self._tallies.offered[line.move] & (gains != 0))
            price = self._price(self._followed([*lines[:index], line, *lines[index:]])[1])
            worth, spans = self._refitted(line.spans, cases, gains, price)
            if worth > LINE_EFFORT * price:
                lines.insert(index, Line(spans, line.move))
        return lines

    def _refitted(
        self, spans: tuple[Span, ...], cases: Numbers, gains: Floats, price: float
    ) -> tuple[float, tuple[Span, ...]]:
        """Drop, change or add one clause at a time, for as long as that helps."""
        tallies = self._tallies

        def valued(some: tuple[Span, ...]) -> tuple[float, tuple[Span, ...]]:
            return gains[tallies.within(some, cases)].sum() - price * tallies.effort(some), some

        best = valued(spans)
        while True:
            kept = [tuple(other for other in best[1] if other != span) for span in best[1]]
            options = list(filter(None, kept))
            for some in [*kept, best[1]] if len(best[1]) < MOST_CLAUSES else kept:
                found = tallies.best_spans(tallies.within(some, cases), gains, price)[0]
                new = [span for span in found if all(span.trait != other.trait for other in some)]
                options += [tuple(sorted([*some, span])) for span in new[:1]]
            if (better := max(map(valued, options), default=best))[0] <= best[0] + 1e-6 * price:
                return best
            best = better

    def _followed(self, lines: list[Line]) -> tuple[Numbers, Floats]:
        """[case]: the line that takes it, and what it then loses."""
        places = np.full(len(self._all), len(lines))
        for index in reversed(range(len(lines))):
            places[self._fits(lines[index])] = index
        moves = np.array([*(line.move for line in lines), self._fallback]).take(places)
        return places, self._tallies.losses.take(moves * len(places) + self._all)

    def _fits(self, line: Line) -> Numbers:
        if line not in self._fitting:
            self._fitting[line] = self._tallies.within(line.spans, np.flatnonzero(self._tallies.offered[line.move]))
        return self._fitting[line]

    def _price(self, losses: Floats) -> float:
        return WORTHWHILE * (float(losses.sum()) + self._negligible)

    def _burden(self, lines: list[Line]) -> float:
        """What the search makes least: the logarithm of the loss, and the effort at its price."""
        effort = sum(LINE_EFFORT + self._tallies.effort(line.spans) for line in lines)
        return float(np.log(self._followed(lines)[1].sum() + self._negligible)) + WORTHWHILE * effort

"""The chart that plays by totals and pairs alone, and its exact value."""

from collections.abc import Iterator

import numpy as np

from banco.cards.card import Card
from banco.kinds.blackjack.hands import (
    ACE,
    IS_PAIR,
    NAMES,
    NONE,
    SOFT,
    TOTAL,
    Floats,
    Ints,
    Mask,
    cards_of,
)
from banco.kinds.blackjack.results import Chart, Departure
from banco.kinds.blackjack.rules import MOVES
from banco.kinds.blackjack.solution import AgainstUp, Solution
from banco.kinds.blackjack.spot import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Spot
from banco.kinds.blackjack.values import TIE, best_moves, unsplit_values, with_splits
from banco.rules.game import Game

_LETTERS = "SHDPR"
_ROW = TOTAL + 22 * SOFT
_MOST_PASSES = 10
# The weight of a hand that decides its row only where no other hand comes up there.
_TRACE = 1e-9


def chart(game: Game, solution: Solution) -> Chart:
    ev, departures = 0.0, list[Departure]()
    parts: dict[str, dict[str, dict[str, str]]] = {"hard": {}, "soft": {}, "pairs": {}}
    for up in sorted(solution.by_up, key=_ace_last):
        solved, openings = solution.by_up[up], solution.openings(up)
        values, moves, cells = _column(solved, openings)
        dealt = np.flatnonzero(openings)
        ev += float(openings[dealt] @ values[moves[dealt], dealt])
        departures += _departures(solved, dealt, moves)
        for (part, row), code in cells.items():
            parts[part].setdefault(row, {})[NAMES[up]] = code
    ordered = {part: {row: rows[row] for row in sorted(rows, key=_row_order)} for part, rows in parts.items()}
    return Chart(game, ev, solution.ev, ordered, tuple(sorted(departures, key=lambda found: -found.cost)))


def _column(solved: AgainstUp, openings: Floats) -> tuple[Floats, Ints, dict[tuple[str, str], str]]:
    """The values of the moves to one who goes on by the chart, the chart's move in each hand, and its cells."""
    spot = solved.spot
    weights = openings * np.where(IS_PAIR, _TRACE, 1)  # pairs have rows of their own
    hits, values = _hits(spot, solved.values, weights)
    plain = np.where(hits, HIT, STAND)
    means = np.array([_row_means(row, weights * legal) for row, legal in zip(values, spot.legal, strict=True)])
    means[1 - plain, np.arange(NONE)] = means[SPLIT] = -np.inf
    by_total = np.where(np.isfinite(means.max(0)), best_moves(means), plain)
    values = with_splits(spot, values, _where_legal(by_total, plain, spot.legal_after_split()), list(range(10)))
    moves = np.where(IS_PAIR, best_moves(values), _where_legal(by_total, plain, spot.legal))

    cells: dict[tuple[str, str], str] = {}
    for hand in np.flatnonzero(spot.fits).tolist():
        cells.setdefault(("soft" if SOFT[hand] else "hard", str(TOTAL[hand])), _code(by_total[hand], plain[hand]))
        if IS_PAIR[hand]:
            otherwise = np.where(np.isin(range(len(MOVES)), (DOUBLE, SURRENDER)), -np.inf, values[:, hand])
            cells["pairs", NAMES[cards_of(hand)[0]]] = _code(moves[hand], int(best_moves(otherwise)))
    return values, moves, cells


def _hits(spot: Spot, values: Floats, openings: Floats) -> tuple[Mask, Floats]:
    """Hit or stand for each total, by how often its hands come up. That depends on the choices, hence the passes."""
    hits = values[HIT] > values[STAND]
    for _ in range(_MOST_PASSES):
        weights = (spot.orders(openings, hits) + _TRACE**2) * spot.in_order * spot.fits * spot.legal[HIT]
        before, hits = hits, _row_means(values[HIT] - values[STAND], weights) > TIE
        values = unsplit_values(spot, hits)
        if (hits == before).all():
            break
    return hits, values


def _row_means(values: Floats, weights: Floats) -> Floats:
    """For each hand, the mean of `values` over its row: minus infinity for a row without weight."""
    counted = (weights > 0) & np.isfinite(values)
    sums, wholes = (np.bincount(_ROW[counted], w, 44) for w in (weights[counted] * values[counted], weights[counted]))
    means: Floats = np.divide(sums, wholes, out=np.full(44, -np.inf), where=wholes > 0)[_ROW]
    return means


def _where_legal(moves: Ints, otherwise: Ints, legal: Mask) -> Ints:
    return np.where(legal[moves, np.arange(NONE)], moves, otherwise * legal[HIT])


def _code(move: int, otherwise: int) -> str:
    return _LETTERS[move] + (_LETTERS[otherwise].lower() if move in (DOUBLE, SURRENDER) else "")


def _departures(solved: AgainstUp, hands: Ints, moves: Ints) -> Iterator[Departure]:
    for hand in hands.tolist():
        cards = tuple(NAMES[card] for card in sorted(cards_of(hand), key=_ace_last, reverse=True))
        options = solved.options(map(Card, cards))
        (made,) = (option for option in options if option.move == MOVES[moves[hand]])
        if made.cost:
            yield Departure(cards, NAMES[solved.spot.up], made.move, options[0].move, made.cost)


def _ace_last(card: int) -> int:
    return 10 if card == ACE else card


def _row_order(row: str) -> int:
    return int(row) if row.isdigit() else _ace_last(NAMES.index(row)) + 1

"""Blackjack's chart: a row for each of the player's hands, a column for each up card."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from banco.kinds.blackjack.results import Chart
from banco.present.document import Block, Cell, Facts, Note, Table, Tone, layout
from banco.present.figures import fixed, percent
from banco.present.titles import title

_UP_CARDS = "23456789TA"
_TITLES = {"hard": "Hard totals", "soft": "Soft totals", "pairs": "Pairs"}
_MOVES: dict[str, tuple[str, Tone]] = {
    "S": ("stand", "yellow"),
    "H": ("hit", "plain"),
    "D": ("double", "green"),
    "P": ("split", "blue"),
    "R": ("surrender", "red"),
}

Rows = Mapping[str, Mapping[str, str]]


@layout.register
def _(result: Chart) -> Iterator[Block]:
    cells = [cells for rows in result.chart.values() for cells in rows.values()]
    ups = [up for up in _UP_CARDS if any(up in row for row in cells)]
    yield from title(result.game, "strategy by the bank's up card")
    every_row = [[part, name, *_codes(row, ups)] for part, rows in result.chart.items() for name, row in rows.items()]
    yield Table(["part", "hand", *ups], every_row, use="csv")
    for part, rows in result.chart.items():
        if rows:
            named = {f"{card},{card}": row for card, row in rows.items()} if part == "pairs" else _merged(rows)
            # Every column is as wide as a two-letter code, so that the three tables line up.
            body = [[name.ljust(5), *_codes(row, ups)] for name, row in named.items()]
            yield Table(["hand", *(up.ljust(2) for up in ups)], body, _TITLES[part], "people")
    yield Facts(_legend({code for row in cells for code in row.values()}))
    yield Facts(
        [
            ("Value by the chart", _value(result.ev)),
            ("Value of best play", _value(result.best_ev)),
            ("Cost of the chart", f"{percent(max(result.best_ev - result.ev, 0)).text} of a stake a round"),
        ]
    )
    yield _departures(result)


def _codes(row: Mapping[str, str], ups: list[str]) -> list[Cell | str]:
    return [Cell(row[up], tone=_MOVES[row[up][0]][1]) if up in row else Cell("-", tone="muted") for up in ups]


def _merged(rows: Rows) -> Rows:
    """The lowest totals as one row where they play alike, and the highest too."""
    runs = [list(run) for _, run in groupby(rows, key=rows.__getitem__)]
    merged: dict[str, Mapping[str, str]] = {}
    for run in runs:
        at_an_end = len(run) > 1 and run in (runs[0], runs[-1])
        merged |= {f"{run[0]}-{run[-1]}": rows[run[0]]} if at_an_end else {total: rows[total] for total in run}
    return merged


def _legend(codes: set[str]) -> list[tuple[str, str]]:
    legend = []
    for code in sorted(codes, key=lambda code: (list(_MOVES).index(code[0]), code)):
        meaning = " if allowed, or else ".join(_MOVES[letter][0] for letter in code.upper())
        legend.append((code, f"{meaning} if allowed, or else go by the total" if code == "P" else meaning))
    return legend


def _value(ev: float) -> str:
    return f"{fixed(ev, 8, signed=True).text} (house edge {percent(-ev).text})"


def _departures(result: Chart) -> Block:
    if not result.departures:
        return Note("With two cards, best play never departs from the chart.")
    rows: list[list[Cell | str]] = [
        [",".join(found.cards), found.up, found.chart, found.best, fixed(found.cost)] for found in result.departures
    ]
    return Table(["hand", "up", "chart", "best", "gain"], rows, "Two-card hands where best play differs", "people")

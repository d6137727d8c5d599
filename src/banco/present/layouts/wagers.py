"""The wagers of a round: what each is worth, and how it is settled."""

import math
from collections.abc import Iterator, Sequence

from banco.present.document import Block, Cell, Table
from banco.present.figures import chance, fixed, money, one_in, percent, whole
from banco.results.odds import Line, WagerOdds


def wager_title(wager: WagerOdds) -> str:
    return f"{wager.name} (side wager)" if wager.side else wager.name


def wagers_in_full(wagers: Sequence[WagerOdds]) -> Iterator[Block]:
    for wager in wagers:
        rows = [list(line_cells(line).values()) for line in wager.lines]
        columns = ["line", "count", "probability", "1 in", "pays", "contribution"]
        keys, key = list(line_cells(wager.lines[0])), f"wager {wager.name}"
        yield Table(columns, rows, wager_title(wager), "people", minor=("count", "1 in"), keys=keys, key=key)
    if len(wagers) > 1:
        yield wagers_table(wagers)


def line_cells(line: Line) -> dict[str, Cell]:
    return {
        "outcome": Cell(line.name),
        "count": whole(line.count),
        "probability": chance(line.probability),
        "1 in": one_in(line.probability),
        "pays": money(line.pays),
        "contribution": fixed(float(line.staked * line.pays)),
    }


def wagers_table(wagers: Sequence[WagerOdds]) -> Table:
    """A main wager has no edge of its own: its value is its part of the round's."""
    rows: list[list[Cell | str]] = [
        [
            wager.name,
            "main" if not wager.side else f"side, {money(wager.placed).text} on it" if wager.placed else "side",
            fixed(wager.ev, 8, signed=True),
            percent(-wager.ev) if wager.side else "",
            fixed(math.sqrt(wager.variance), 4),
        ]
        for wager in wagers
    ]
    columns = ["wager", "kind", "value", "house edge", "deviation"]
    return Table(columns, rows, "Wagers", "people", minor=("kind",), keys=columns, key="wagers")

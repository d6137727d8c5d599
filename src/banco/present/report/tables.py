"""The report's own tables. The workbook finds their columns by name, to put formulas in them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from banco.present.document import Cell, Table
from banco.present.figures import chance, fixed, money, one_in, percent, whole
from banco.results.odds import Odds, Outcome
from banco.results.report import Report, ReturnRange

LEAST_CHANCE = 1e-4  # that is given in figures where a chance has two decimal places
RUIN_ROWS = 10


def pay_table(odds: Odds, title: str = "") -> Table:
    """The last row is the total."""
    total = {"outcome": Cell("total"), "hits": whole(odds.total or 0), "probability": chance(1)}
    total |= {"value": fixed(odds.ev or 0, signed=True), "return": percent(odds.rtp or 0)}
    return _with_total([_pay_row(odds, outcome) for outcome in odds.outcomes], total, title)


def _pay_row(odds: Odds, outcome: Outcome) -> dict[str, Cell]:
    probability = outcome.probability
    row = {"outcome": Cell(outcome.name)}
    if outcome.count is not None:
        row["hits"] = whole(outcome.count)
    row["probability"] = chance(probability)
    if odds.estimated:
        margin = ((outcome.probability_high or 0) - (outcome.probability_low or 0)) / 2
        row["95% interval"] = Cell(f"±{margin:.1e}", margin) if margin else Cell("exact", tone="muted")
    row["1 in"] = one_in(probability)
    if outcome.net is not None:
        row["pays"] = money(odds.game.pays(outcome.net))
        row["value"] = fixed(probability * outcome.net, signed=True)
        row["return"] = percent(returned(outcome))
    return row


def returned(outcome: Outcome) -> float:
    """The outcome's part of the return to the player."""
    return outcome.probability * (1 + (outcome.net or Fraction(0)))


def range_table(report: Report) -> Table:
    def row(each: ReturnRange) -> list[Cell]:
        true = [_return(each.q05), _return(each.q50), _return(each.q95), _rough(each.ahead)]
        normal = [replace(_return(end), tone="muted") for end in (each.normal_low, each.normal_high)]
        return [whole(each.rounds), *(_marked(cell, each.exact) for cell in true), *normal]

    columns = ["rounds", "5% quantile", "median", "95% quantile", "player ahead", "normal low", "normal high"]
    return Table(columns, list(map(row, report.ranges)))


def _marked(cell: Cell, exact: bool) -> Cell:
    return cell if exact or cell.text.startswith(("<", ">")) else replace(cell, text=f"≈ {cell.text}")


def _return(share: float) -> Cell:
    return Cell(f"{share:z,.2%}", share)


def _rough(share: float) -> Cell:
    if share < LEAST_CHANCE:
        return Cell(f"< {LEAST_CHANCE:.2%}", share)
    return Cell(f"> {1 - LEAST_CHANCE:.2%}" if share > 1 - LEAST_CHANCE else f"{share:.2%}", share)


def ruin_table(report: Report) -> Table:
    points = report.ruin_by_bankroll
    shown = points[:: -max(len(points) // RUIN_ROWS, 1)][:RUIN_ROWS][::-1]
    rows = [[whole(point.bankroll), _marked(_rough(point.player_broke), point.exact)] for point in shown]
    return Table(["bankroll", "player broke"], rows, "Ruin against bankroll")


def simulation_table(report: Report) -> Table:
    """A row for each row of the pay table, in its order."""
    rounds = report.simulation.rounds
    counts = {hits.name: hits.count for hits in report.simulation.outcomes}
    rows = []
    for outcome in report.odds.outcomes:
        count, expected = counts.get(outcome.name, 0), rounds * outcome.probability
        error = math.sqrt(expected * max(1 - outcome.probability, 0))
        rows.append(
            {
                "outcome": Cell(outcome.name),
                "dealt": whole(count),
                "expected": fixed(expected, 1),
                "z": fixed((count - expected) / error, 2, signed=True) if error else Cell(""),
                "share dealt": chance(count / rounds),
                "probability": chance(outcome.probability),
            }
        )
    total = {"outcome": Cell("total"), "dealt": whole(rounds), "expected": whole(rounds)}
    return _with_total(rows, total | {"share dealt": chance(1), "probability": chance(1)})


def _with_total(rows: Sequence[dict[str, Cell]], total: dict[str, Cell], title: str = "") -> Table:
    last = [replace(total.get(column, Cell("")), tone="strong") for column in rows[0]]
    return Table(list(rows[0]), [*(list(row.values()) for row in rows), last], title)

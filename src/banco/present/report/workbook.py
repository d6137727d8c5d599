"""The report as a workbook: a sheet a section, with formulas that follow the pays."""

import io
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name, xl_range_abs

from banco.present.document import Block, Cell, Facts, Note, Table
from banco.present.markup import cells
from banco.present.report.headlines import headlines
from banco.present.report.sections import Section, sections
from banco.present.report.sheet import MOST_DIGITS, STYLES, Live, Sheet, too_long
from banco.present.terminal import harmless
from banco.results.report import VOLATILITY, Report
from banco.rules.command_line import change_texts

NO_DATE = datetime(1980, 1, 1)  # a zip file's earliest, in place of the clock

# A column's formula, where {x} is the cell of column x in the same row and {x total} the last of that column.
_SIMULATION = {
    "expected": "{probability}*{dealt total}",
    "z": 'IF({expected}*(1-{probability})>0,({dealt}-{expected})/SQRT({expected}*(1-{probability})),"")',
    "share dealt": "{dealt}/{dealt total}",
}
_RANGE = {
    "normal low": "Return_to_player-Volatility_index/SQRT({rounds})",
    "normal high": "Return_to_player+Volatility_index/SQRT({rounds})",
}
_NAMED_COLUMNS = {"probability": "Probabilities", "pays": "Pays", "pays as issued": "Pays_as_issued"}
_CHANGED = "A pay has been changed. Only formulas follow it; all else is for the pays as issued."


def render(report: Report) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        title = f"{harmless(report.game.name)}: game mathematics report"
        book.set_properties({"title": title[:250], "comments": f"banco {report.version}", "created": NO_DATE})
        for section in sorted(sections(report), key=lambda section: section.name != "odds"):
            (_odds_sheet if section.name == "odds" else _other_sheet)(book, report, section)
    return content.getvalue()


def _odds_sheet(book: Any, report: Report, section: Section) -> None:
    game, (table, *rest) = report.game, section.blocks
    assert isinstance(table, Table)
    table = _with_issued_pays(table)
    rows = list(map(cells, table.rows))
    sheet = Sheet(book, "Odds", [table, *rest, Facts([(each.label, "") for each in headlines(report)])])
    sheet.line(Cell(game.name), "title")
    changes = "; ".join(change_texts(game))
    for line in filter(None, [game.about, changes and f"Changed from the game file: {changes}"]):
        sheet.line(Cell(line), "muted")
    sheet.gap()
    _headlines(sheet, report)
    as_text = any(too_long(cell) for row in rows for cell in row)
    for note in _instructions(report, as_text=as_text):
        sheet.write(note)

    top = sheet.row + 1
    summed = ["probability", "value", "return"] + ["hits"] * (not as_text)
    sheet.write(_live(table, top, _pay_formulas(report, as_text=as_text), summed))
    for column, heading in enumerate(table.columns):
        if heading in _NAMED_COLUMNS:
            book.define_name(_NAMED_COLUMNS[heading], f"=Odds!{xl_range_abs(top, column, top + len(rows) - 2, column)}")
        if heading == "pays":
            _inputs(sheet, top, column, [row[column] for row in rows[:-1]])
    for block in rest:
        sheet.write(block)


def _other_sheet(book: Any, report: Report, section: Section) -> None:
    sheet = Sheet(book, section.name.capitalize(), section.blocks)
    sheet.line(Cell(section.title), "title")
    _alarm(sheet, report)
    for block in section.blocks:
        if isinstance(block, Table) and section.name == "range":
            block = _live(block, sheet.row + 1, _RANGE)
        elif isinstance(block, Table) and section.name == "simulation":
            formulas = _SIMULATION | {"probability": "INDEX(Probabilities,{place})"}
            block = _live(block, sheet.row + 1, formulas, ["dealt", "expected", "share dealt", "probability"])
        sheet.write(block)


def _with_issued_pays(table: Table) -> Table:
    if "pays" not in table.columns:
        return table
    rows = list(map(cells, table.rows))
    for row in rows:
        pay = row[table.columns.index("pays")]
        row.append(Cell(pay.text, None if pay.value is None else float(pay.value), "muted"))
    return Table([*table.columns, "pays as issued"], rows)


def _pay_formulas(report: Report, *, as_text: bool) -> dict[str, str]:
    for_one = report.game.outline.payouts == "for-one"
    formulas = {
        "1 in": 'IF({probability}>0,1/{probability},"")',
        "value": "{probability}*({pays}-1)" if for_one else "{probability}*{pays}",
        "return": "{probability}*{pays}" if for_one else "{probability}*({pays}+1)",
    }
    share = "VALUE({hits})/VALUE({hits total})" if as_text else "{hits}/{hits total}"
    return formulas | ({"probability": share} if report.odds.total else {})


def _headlines(sheet: Sheet, report: Report) -> None:
    push, mean = int(report.game.outline.payouts == "for-one"), "SUMPRODUCT(Probabilities,Pays)"
    formulas = {
        "house edge": f"=1-{mean}" if push else f"=-{mean}",
        "return to player": "=1-House_edge",
        "hit frequency": f"=SUMPRODUCT(Probabilities*(Pays>={push}))",
        "top award": "{=MAX(IF(Probabilities>0,Pays))}",
        "standard deviation": f"=SQRT(SUMPRODUCT(Probabilities*(Pays-{mean})^2))",
        "volatility index": f"={VOLATILITY}*Standard_deviation",
    }
    for each in headlines(report):
        figure, label, style = each.figure, each.label.capitalize(), STYLES["strong"] | {"align": "right"}
        if each.label in formulas:
            figure = Live(figure.text, figure.value, formula=formulas[each.label])
            sheet.book.define_name(label.replace(" ", "_"), f"=Odds!$B${sheet.row + 1}")
        if each.label == "top award":
            style |= {"num_format": f'General" {report.game.outline.payouts.removesuffix("-one")} 1"'}
        sheet.put(sheet.row, 0, Cell(label), STYLES["plain"])
        sheet.put(sheet.row, 1, figure, style)
        sheet.put(sheet.row, 2, Cell("estimated" * each.estimated), STYLES["muted"] | {"indent": 1})
        sheet.row += 1
    _alarm(sheet, report)


def _alarm(sheet: Sheet, report: Report) -> None:
    """A line that is empty until a pay is changed."""
    formula = f'=IF(SUMPRODUCT(--(Pays<>Pays_as_issued))>0,"{_CHANGED}","")'
    sheet.line(Cell("") if report.house_edge is None else Live("", formula=formula), "alarm")


def _instructions(report: Report, *, as_text: bool) -> list[Block]:
    notes: list[Block] = []
    if report.house_edge is not None:
        pays = report.game.outline.payouts.replace("-", " ")
        notes.append(Note(f"Change a pay (in blue, {pays}), and the figures above follow."))
    if report.best_play:
        fixed = (
            "The strategy is held fixed at best play for the pays as issued. With other pays best play may differ, "
            "and return more than this sheet shows: write a new report with --set to have it solved again."
        )
        notes.append(Note(fixed, "yellow"))
    if as_text:
        notes.append(Note(f"Counts of more than {MOST_DIGITS} digits are kept as text, to lose none.", "muted"))
    return notes + [Note(note, "yellow") for note in report.notes]


def _inputs(sheet: Sheet, top: int, column: int, pays: list[Cell]) -> None:
    for row, pay in enumerate(pays, top):
        sheet.put(row, column, Cell("0", float(pay.value or 0)), STYLES["input"])
    rule = {"validate": "decimal", "criteria": "between", "minimum": -1e18, "maximum": 1e18}
    sheet.cells.data_validation(
        top, column, top + len(pays) - 1, column, rule | {"error_message": "A pay is a number."}
    )


def _live(table: Table, top: int, formulas: Mapping[str, str], summed: list[str] | None = None) -> Table:
    """`table` with formulas, for its first row to be row `top`. With `summed` columns, its last row is the total."""
    rows = list(map(cells, table.rows))
    body = len(rows) - bool(summed)
    letters = {name: xl_col_to_name(column) for column, name in enumerate(table.columns)}
    totals = {f"{name} total": f"{letter}${top + len(rows)}" for name, letter in letters.items()}
    for place, row in enumerate(rows):
        near = {name: f"{letter}{top + place + 1}" for name, letter in letters.items()}
        for column, (name, letter) in enumerate(letters.items()):
            if place < body and name in formulas:
                formula = formulas[name].format_map(near | totals | {"place": place + 1})
            elif place == body and name in (summed or ()):
                formula = f"SUM({letter}{top + 1}:{letter}{top + body})"
            else:
                continue
            row[column] = Live(row[column].text, row[column].value, row[column].tone, f"={formula}")
    return replace(table, rows=rows)

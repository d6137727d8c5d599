"""The report as a workbook: a sheet a section, with formulas that follow the pays."""

import io
import math
import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook

from banco.present.document import Block, Cell, Facts, Note, Table
from banco.present.figures import fixed, percent
from banco.present.report.headlines import headlines
from banco.present.report.live import first_row, has_long_counts, with_formulas, with_issued_pays, write_live
from banco.present.report.sections import Section, cover, sections
from banco.present.report.sheet import MOST_DIGITS, STYLES, Live, Sheet, Style
from banco.present.terminal import harmless
from banco.present.titles import game_name
from banco.results.odds import WagerOdds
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
_WAGER_NAMES = {
    "probability": "chances",
    "staked": "staked",
    "staked²": "squares",
    "pays": "pays",
    "pays as issued": "issued",
}
_HEADLINE_NAMES = {
    "house_edge": "House_edge",
    "rtp": "Return_to_player",
    "hit_frequency": "Hit_frequency",
    "top_award": "Top_award",
    "standard_deviation": "Standard_deviation",
    "volatility_index": "Volatility_index",
    "mean_stake": "Mean_stake",
}
LONGEST_SHEET_NAME = 31
_ONE_IN = 'IF({probability}>0,1/{probability},"")'
_CHANGED = "A pay has been changed. Only formulas follow it; all else is for the pays as issued."


def render(report: Report) -> bytes:
    content = io.BytesIO()
    wagers = {f"wager-{number}": (number, wager) for number, wager in enumerate(report.odds.wagers or (), 1)}
    with Workbook(content, {"in_memory": True}) as book:
        title = harmless(report.title or f"{game_name(report.game)}: game mathematics report")
        properties = {"title": title[:250], "author": harmless(report.author or "")[:250], "created": NO_DATE}
        book.set_properties(properties | {"comments": f"banco {report.version}"})
        for section in sorted(sections(report), key=lambda section: section.name != "odds"):
            if section.name in wagers:
                _wager_sheet(book, report, section, *wagers[section.name])
            else:
                (_odds_sheet if section.name == "odds" else _other_sheet)(book, report, section)
    return content.getvalue()


def _odds_sheet(book: Any, report: Report, section: Section) -> None:
    game, (table, *rest) = report.game, section.blocks
    assert isinstance(table, Table)
    table = with_issued_pays(table)
    sheet = Sheet(book, "Odds", [table, *rest, Facts([(each.label, "") for each in headlines(report)])])
    sheet.line(Cell(report.title or game_name(game)), "title")
    changes = "; ".join(change_texts(game))
    for line in filter(None, [*cover(report), changes and f"Changed from the game file: {changes}"]):
        sheet.line(Cell(line), "muted")
    sheet.gap()
    _headlines(sheet, report)
    as_text = has_long_counts(table)
    for note in _instructions(report, as_text=as_text):
        sheet.write(note)
    if table.key == "pays":
        write_live(sheet, table, _pay_formulas(report, as_text=as_text), _NAMED_COLUMNS)
    else:
        sheet.write(table)
    for block in rest:
        sheet.write(block)


def _wager_sheet(book: Any, report: Report, section: Section, number: int, wager: WagerOdds) -> None:
    table, *rest = section.blocks
    assert isinstance(table, Table)
    table = with_issued_pays(table)
    if not wager.side:
        squares = [fixed(float(line.staked_squares), 8) for line in wager.lines]
        rows = [[*row, replace(cell, tone="muted")] for row, cell in zip(table.rows, [*squares, Cell("")], strict=True)]
        table = replace(table, columns=[*table.columns, "staked²"], rows=rows)
    # A sheet's name is short, and cannot hold every character.
    name = f"Wager {number} " + " ".join(re.findall(r"[^\W_]+", wager.name))
    sheet = Sheet(book, name[:LONGEST_SHEET_NAME].strip(), [table, *rest])
    sheet.line(Cell(section.title), "title")
    staked, squared = ("probability", "probability") if wager.side else ("staked", "staked²")
    named = {heading: f"Wager_{number}_{word}" for heading, word in _WAGER_NAMES.items()}
    value = f"SUMPRODUCT({named[staked]},{named['pays']})"
    spread = f"=SQRT(MAX(SUMPRODUCT({named[squared]}*{named['pays']}^2)-{value}^2,0))"
    figures = [("Value", fixed(wager.ev, 8, signed=True), f"={value}")]
    if wager.side:
        figures.append(("House edge", percent(-wager.ev), f"=-{value}"))
    book.define_name(f"Wager_{number}_value", f"='{sheet.cells.name}'!$B${sheet.row + 1}")
    for label, figure, formula in [*figures, ("Standard deviation", fixed(math.sqrt(wager.variance), 4), spread)]:
        _figure(sheet, label, Live(figure.text, figure.value, formula=formula))
    _alarm(sheet, report)
    write_live(sheet, table, {"1 in": _ONE_IN, "value": f"{{{staked}}}*{{pays}}"}, named)
    for block in rest:
        if block.key != "wager":  # those figures are live above
            sheet.write(block)


def _other_sheet(book: Any, report: Report, section: Section) -> None:
    sheet = Sheet(book, section.name.capitalize(), section.blocks)
    sheet.line(Cell(section.title), "title")
    _alarm(sheet, report)
    for block in section.blocks:
        if isinstance(block, Table) and block.key == "range":
            block = with_formulas(block, first_row(sheet, block), _RANGE)
        elif isinstance(block, Table) and block.key == "simulation":
            linked = {"probability": "INDEX(Probabilities,{place})"} if _is_one_table(report) else {}
            summed = ["dealt", "expected", "share dealt", "probability"]
            block = with_formulas(block, first_row(sheet, block), _SIMULATION | linked, summed)
        sheet.write(block)


def _is_one_table(report: Report) -> bool:
    """Whether a round is one row of one pay table, so that all its figures follow from those pays."""
    return not report.odds.wagers and not report.odds.nets


def _headlines(sheet: Sheet, report: Report) -> None:
    formulas, outline = _headline_formulas(report), report.game.outline
    for each in headlines(report):
        figure, style = each.figure, Style()
        if each.key in formulas:
            figure = Live(figure.text, figure.value, formula=formulas[each.key])
        if each.key in _HEADLINE_NAMES:
            sheet.book.define_name(_HEADLINE_NAMES[each.key], f"=Odds!$B${sheet.row + 1}")
        if each.key == "top_award":
            unit = f"{outline.payouts.removesuffix('-one')} 1" if outline.one_stake else "stakes"
            style = {"num_format": f'General" {unit}"'}
            figure = replace(figure, text=figure.text.partition(" ")[0])
        _figure(sheet, each.label.capitalize(), figure, style, "estimated" if each.estimated else "")
    _alarm(sheet, report)


def _headline_formulas(report: Report) -> dict[str, str]:
    """Of several wagers or hands, only the mean follows from the pays alone."""
    push, mean = int(report.game.outline.payouts == "for-one"), "SUMPRODUCT(Probabilities,Pays)"
    if wagers := report.odds.wagers:
        parts = [f"{float(wager.placed)!r}*Wager_{n}_value" for n, wager in enumerate(wagers, 1) if wager.placed]
        mean = f"({'+'.join(parts) or 0})"
    formulas = {
        "house_edge": f"=1-{mean}" if push else f"=-{mean}",
        "rtp": "=1-House_edge",
        "element_of_risk": "=IF(Mean_stake>0,House_edge/Mean_stake,0)",
        "volatility_index": f"={VOLATILITY}*Standard_deviation",
    }
    if _is_one_table(report):
        formulas["hit_frequency"] = f"=SUMPRODUCT(Probabilities*(Pays>={push}))"
        formulas["top_award"] = "{=MAX(IF(Probabilities>0,Pays))}"
        formulas["standard_deviation"] = f"=SQRT(SUMPRODUCT(Probabilities*(Pays-{mean})^2))"
    return formulas


def _figure(sheet: Sheet, label: str, figure: Cell, style: Style | None = None, remark: str = "") -> None:
    sheet.put(sheet.row, 0, Cell(label), STYLES["plain"])
    sheet.put(sheet.row, 1, figure, STYLES["strong"] | {"align": "right"} | (style or {}))
    sheet.put(sheet.row, 2, Cell(remark), STYLES["muted"] | {"indent": 1})
    sheet.row += 1


def _alarm(sheet: Sheet, report: Report) -> None:
    """A line that is empty until a pay is changed."""
    pairs = [f"Wager_{n}_pays<>Wager_{n}_issued" for n, _ in enumerate(report.odds.wagers or (), 1)]
    changed = "+".join(f"SUMPRODUCT(--({pair}))" for pair in pairs or ["Pays<>Pays_as_issued"])
    formula = f'=IF({changed}>0,"{_CHANGED}","")'
    sheet.line(Cell("") if report.house_edge is None else Live("", formula=formula), "alarm")


def _pay_formulas(report: Report, *, as_text: bool) -> dict[str, str]:
    for_one = report.game.outline.payouts == "for-one"
    formulas = {
        "1 in": _ONE_IN,
        "value": "{probability}*({pays}-1)" if for_one else "{probability}*{pays}",
        "return": "{probability}*{pays}" if for_one else "{probability}*({pays}+1)",
    }
    share = "VALUE({hits})/VALUE({hits total})" if as_text else "{hits}/{hits total}"
    return formulas | ({"probability": share} if report.odds.total else {})


def _instructions(report: Report, *, as_text: bool) -> list[Block]:
    notes: list[Block] = []
    if report.odds.wagers:
        notes.append(
            Note("Change a pay (in blue) on a wager's sheet, and its figures and the house edge above follow.")
        )
    elif report.house_edge is not None:
        pays = report.game.outline.payouts.replace("-", " ")
        follow = "the figures above follow" if _is_one_table(report) else "the house edge above follows"
        notes.append(Note(f"Change a pay (in blue, {pays}), and {follow}."))
    if report.best_play:
        held = (
            "The strategy is held fixed at best play for the pays as issued. With other pays best play may differ, "
            "and return more than this sheet shows: write a new report with --set to have it solved again."
        )
        notes.append(Note(held, "yellow"))
    if as_text:
        notes.append(Note(f"Counts of more than {MOST_DIGITS} digits are kept as text, to lose none.", "muted"))
    return notes + [Note(note, "yellow") for note in report.notes]

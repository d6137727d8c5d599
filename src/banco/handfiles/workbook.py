"""A sheet of a workbook as a table of hands."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from banco.cards.parsing import is_blank
from banco.errors import InputError, quote
from banco.handfiles.headers import names_cards
from banco.handfiles.pages import Page
from banco.handfiles.parser import HandParser
from banco.handfiles.tables import ROWS_SAMPLED, Head, NumberedRow, find_head, row_pages
from banco.progress import log


def workbook_pages(file: BinaryIO, parser: HandParser, name: str) -> Iterator[Page]:
    """Reads the first visible sheet that has a plain header, or else the first that has cards."""
    found: list[tuple[str, Head, Iterator[NumberedRow]]] = []
    for sheet in _visible_sheets(file):
        rows = _rows(sheet)
        found.append((sheet.name, find_head(list(islice(rows, ROWS_SAMPLED)), parser, "row"), rows))
    found.sort(key=lambda sheet: (not sheet[1].rows, not names_cards(sheet[1].header, parser)))
    for title, head, rows in found[:1]:
        if others := [quote(other) for other, its_head, _ in found[1:] if its_head.rows]:
            log.warning("%s: only the sheet %s is read, and not %s", name, quote(title), ", ".join(others))
        yield from row_pages(rows, head, parser, name)


def _visible_sheets(file: BinaryIO) -> list[CalamineSheet]:
    try:
        book = CalamineWorkbook.from_filelike(file)
        return [
            book.get_sheet_by_name(sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except CalamineError as error:
        remedy = "If it is damaged or has a password, open it and save it again. Save the sheet as CSV if that fails."
        raise InputError(f"cannot read it as a workbook: {quote(error, 100)}", remedy) from None


def _rows(sheet: CalamineSheet) -> Iterator[NumberedRow]:
    """The rows that are neither empty nor remarks, numbered as the sheet shows them."""
    for number, row in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        cells = [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in row]
        if not is_blank("".join(cells)) and not (cells[0].startswith("# ") and not any(cells[1:])):
            yield number, cells

"""Tables in a workbook whose pays are inputs, and whose other figures are formulas."""

from collections.abc import Mapping
from dataclasses import replace

from xlsxwriter.utility import xl_col_to_name, xl_range_abs

from banco.present.document import Cell, Table
from banco.present.markup import cells
from banco.present.report.sheet import STYLES, Live, Sheet, too_long


def write_live(sheet: Sheet, table: Table, formulas: Mapping[str, str], names: Mapping[str, str]) -> None:
    """Write a table whose last row is its total. `names` are the workbook's names for some of its columns."""
    rows, top = list(map(cells, table.rows)), first_row(sheet, table)
    summed = ["probability", "staked", "value", "return", *([] if has_long_counts(table) else ["hits"])]
    sheet.write(with_formulas(table, top, formulas, summed))
    for column, heading in enumerate(table.columns):
        if heading in names:
            area = xl_range_abs(top, column, top + len(rows) - 2, column)
            sheet.book.define_name(names[heading], f"='{sheet.cells.name}'!{area}")
        if heading == "pays":
            _inputs(sheet, top, column, [row[column] for row in rows[:-1]])


def first_row(sheet: Sheet, table: Table) -> int:
    """Where the table's first row will be: under its headings, and its title if it has one."""
    return sheet.row + (2 if table.title else 1)


def has_long_counts(table: Table) -> bool:
    return any(too_long(cell) for row in table.rows for cell in cells(row))


def with_issued_pays(table: Table) -> Table:
    if "pays" not in table.columns:
        return table
    rows = list(map(cells, table.rows))
    for row in rows:
        pay = row[table.columns.index("pays")]
        row.append(Cell(pay.text, None if pay.value is None else float(pay.value), "muted"))
    return replace(table, columns=[*table.columns, "pays as issued"], rows=rows)


def _inputs(sheet: Sheet, top: int, column: int, pays: list[Cell]) -> None:
    for row, pay in enumerate(pays, top):
        sheet.put(row, column, Cell("0", float(pay.value or 0)), STYLES["input"])
    rule = {"validate": "decimal", "criteria": "between", "minimum": -1e18, "maximum": 1e18}
    sheet.cells.data_validation(
        top, column, top + len(pays) - 1, column, rule | {"error_message": "A pay is a number."}
    )


def with_formulas(table: Table, top: int, formulas: Mapping[str, str], summed: list[str] | None = None) -> Table:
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

"""Blocks as HTML, with classes for a style sheet. All text is escaped."""

import html
from collections.abc import Sequence

from banco.present.document import Block, Cell, Drawing, Facts, Heading, Note, Table
from banco.present.terminal import harmless

PHONE_CHARACTERS = 44  # of a table's row, on a narrow screen
SLIM_CHARACTERS = 66
LONGEST_CODE = 3
WRAPPED = 12  # characters that a column of words needs


def escape(text: str) -> str:
    return html.escape(harmless(text))


def markup(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h3>{escape(text)}</h3>"
        case Note(text, tone):
            return f"<p{_classes(tone)}>{escape(text)}</p>"
        case Facts(items):
            rows = (f'<tr><th scope="row">{escape(label)}</th><td>{escape(text)}</td></tr>' for label, text in items)
            return f'<table class="facts">{"".join(rows)}</table>'
        case Drawing(lines):
            return "<pre>\n{}</pre>".format("\n".join(map(escape, lines)))
        case Table(use="csv"):
            return ""
        case Table():
            return _table(block)


def cells(row: Sequence[Cell | str]) -> list[Cell]:
    return [Cell(cell) if isinstance(cell, str) else cell for cell in row]


def _table(table: Table) -> str:
    rows = list(map(cells, table.rows))
    columns = [[row[place] for row in rows] for place in range(len(table.columns))]
    numbers = [any(cell.value is not None for cell in column) for column in columns]
    caption = f"<caption>{escape(table.title)}</caption>" if table.title else ""
    head = _row("th", cells(table.columns), numbers)
    body = "\n".join(_row("td", row, numbers) for row in rows)
    shape = _classes(_shape(columns, numbers))
    return f'<div class="table"><table{shape}>{caption}<thead>{head}</thead><tbody>\n{body}</tbody></table></div>'


def _shape(columns: list[list[Cell]], numbers: list[bool]) -> str:
    """A `grid` holds only short codes. A `wide` table of figures has no room on a phone, and a `slim` one would be
    hard to read across a whole page.
    """
    widths = [max((len(cell.text) for cell in column), default=0) for column in columns]
    if not any(numbers):
        return "grid" if len(widths) > 2 and max(widths[1:]) <= LONGEST_CODE else "words"
    needed = sum(2 + (width if number else min(width, WRAPPED)) for width, number in zip(widths, numbers, strict=True))
    if sum(numbers) > 3 and (needed > PHONE_CHARACTERS or len(widths) > 6):
        return "wide"
    return "slim" if len(widths) <= 3 and sum(widths) <= SLIM_CHARACTERS else ""


def _row(tag: str, row: list[Cell], numbers: list[bool]) -> str:
    parts = (
        f"<{tag}{_classes(cell.tone, 'number' if number else '')}>{escape(cell.text)}</{tag}>"
        for cell, number in zip(row, numbers, strict=True)
    )
    return f"<tr>{''.join(parts)}</tr>"


def _classes(*names: str) -> str:
    used = " ".join(name for name in names if name not in ("", "plain"))
    return f' class="{used}"' if used else ""

"""A result as HTML tables, for a notebook."""

from collections.abc import Sequence
from html import escape
from itertools import islice

from banco.present.document import Block, Cell, Drawing, Facts, Heading, Note, Table, document
from banco.results.base import Result

MOST_ROWS = 250
_COLOURS = {"green": "#2e8540", "red": "#c53030", "yellow": "#a86b00", "blue": "#2b6cb0", "magenta": "#9b3fb0"}


def to_html(result: Result) -> str:
    # These classes stop MathJax from reading a name with dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_block, document(result)))}</div>'


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h4>{escape(text)}</h4>"
        case Note(text):
            return f"<p>{escape(text)}</p>"
        case Facts(items):
            return f"<table>{''.join(map(_row, items))}</table>"
        case Drawing(lines):
            return "<pre>{}</pre>".format(escape("\n".join(lines)))
        case Table(use="csv"):
            return ""
        case Table(columns, rows, title):
            shown = list(islice(rows, MOST_ROWS + 1))
            more = f"<p>The first {MOST_ROWS} rows are shown.</p>" if len(shown) > MOST_ROWS else ""
            caption = f"<caption>{escape(title)}</caption>" if title else ""
            head = "".join(f"<th>{escape(name)}</th>" for name in columns)
            body = "".join(map(_row, shown[:MOST_ROWS]))
            return f"<table>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{more}"


def _row(row: Sequence[Cell | str]) -> str:
    return f"<tr>{''.join(_cell(Cell(cell) if isinstance(cell, str) else cell) for cell in row)}</tr>"


def _cell(cell: Cell) -> str:
    colour = f";color:{_COLOURS[cell.tone]}" if cell.tone in _COLOURS else ""
    return f'<td style="text-align:{"left" if cell.value is None else "right"}{colour}">{escape(cell.text)}</td>'

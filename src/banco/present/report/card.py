"""A strategy as a card to print: one page, however long the strategy is."""

import math
from collections.abc import Sequence
from dataclasses import replace

from banco.present.document import Block, Cell, Facts, Heading, Note, Table, document
from banco.present.markup import cells
from banco.present.report.sections import body
from banco.present.report.templates import template
from banco.present.terminal import width
from banco.results.strategy import Strategy

# In points: the room in one of two columns that both A4 and Letter paper have, less a margin for other fonts.
COLUMN_WIDTH, COLUMN_HEIGHT = 255, 600
LARGEST_TYPE = 11.0
SHORT_CELL = 17  # characters
CHARACTER, LINE, PADDING = 0.55, 1.3, 0.3  # in sizes of the type


def render(strategy: Strategy) -> bytes:
    laid_out = [_trimmed(block) if isinstance(block, Table) else block for block in document(strategy)]
    heading, *changes = [block.text for block in laid_out if isinstance(block, Heading | Note) and block.key == "title"]
    blocks = body(laid_out)
    size = LARGEST_TYPE
    while (height := sum(_height(block, size) for block in blocks)) > 2 * COLUMN_HEIGHT:
        size *= 0.97
    columns = 1 if height < COLUMN_HEIGHT else 2
    lines = [*filter(None, [strategy.game.about]), *changes]
    page = template("card.html").render(heading=heading, lines=lines, blocks=blocks, size=size, columns=columns)
    return page.encode()


def _trimmed(table: Table) -> Table:
    kept = [place for place, column in enumerate(table.columns) if column not in table.minor]
    rows = [[_unbroken(row[place]) for place in kept] for row in map(cells, table.rows)]
    return replace(table, columns=[table.columns[place] for place in kept], rows=rows)


def _unbroken(cell: Cell) -> Cell:
    """A short cell stays on one line, so that only a table's widest column wraps."""
    return replace(cell, text=cell.text.replace(" ", "\N{NO-BREAK SPACE}")) if width(cell.text) <= SHORT_CELL else cell


def _height(block: Block, size: float) -> float:
    """An estimate that errs on the long side."""
    room = COLUMN_WIDTH / (size * CHARACTER)  # characters in a line
    if isinstance(block, Table):
        rows = [[cell.text for cell in cells(row)] for row in [block.columns, *block.rows]]
        lines = _table_lines(rows, room) + (2 if block.title else 0)
    elif isinstance(block, Facts):
        lines = _table_lines(block.items, room)
    else:
        texts = [block.text] if isinstance(block, Heading | Note) else block.lines
        lines = sum(math.ceil(width(text) / (0.9 * room)) for text in texts)
    return (lines + 0.7) * LINE * size


def _table_lines(rows: Sequence[Sequence[str]], room: float) -> float:
    """The widest column takes the room that the others leave, and wraps in it."""
    widths = [max(map(width, column)) + 1 for column in zip(*rows, strict=True)]
    widest = widths.index(max(widths))
    left = max(room - sum(widths) + widths[widest], room / 4)
    return sum(max(math.ceil(width(row[widest]) / (0.85 * left)), 1) + PADDING / LINE for row in rows)

"""A document's main table as CSV."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

from banco.present.document import Block, Cell, Table
from banco.present.terminal import harmless


def write_csv(blocks: Iterable[Block], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    for table in blocks:
        if isinstance(table, Table) and table.use != "people":
            writer.writerow(fields(table.columns))
            writer.writerows(map(fields, table.rows))
            return


def fields(row: Sequence[Cell | str]) -> list[str | int | float]:
    return [_text(c) if isinstance(c, str) else _text(c.text) if c.value is None else c.value for c in row]


def _text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula. Dashes alone are no formula."""
    text = harmless(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and text.strip("-") else text

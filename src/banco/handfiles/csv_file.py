"""CSV and TSV files of hands, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from banco.cards.parsing import is_blank
from banco.errors import InputError, at
from banco.handfiles import uci
from banco.handfiles.columns import Cells, card_columns, chosen_columns, first_hand, names_cards
from banco.handfiles.form import BAR, UCI, Form
from banco.handfiles.pages import MANY, Page, gather
from banco.progress import log

_ROWS_SAMPLED = 50
_DECLARED = re.compile(r'"?sep=([^"\n])[",;\t ]*\n', re.IGNORECASE)
# Not every #: `#N/A` and the id `#7` are no comments.
_COMMENT = re.compile("^# .*", re.MULTILINE)

Row = tuple[int, list[str]]  # its first line, and its cells


@dataclass(frozen=True)
class _Top:
    """The top of a table, as one delimiter splits it."""

    delimiter: str
    header: Cells
    header_line: int
    rows: list[Row]

    def sense(self) -> tuple[int, bool]:
        widest = max((len(cells) for _, cells in self.rows), default=0)
        return min(len(self.header), widest), widest > 1


def csv_pages(pages: Iterator[Page], form: Form, name: str) -> Iterator[Page]:
    """`name` is the file's, for the notice of a header that might be a faulty hand."""
    head = list(islice(pages, 2))
    top = _find_top("".join(page.text for page in head), form)
    if not top.rows:
        if uci.has_numbers(re.split("[\t;,]", ",".join(top.header))):
            raise InputError("it holds numbers, but no cards", "If they are suits and ranks, add --columns uci.")
        return
    body = _from_line(chain(head, pages), top.rows[0][0])
    pairs = uci.pair_columns(top.header) or (uci.WITHOUT_HEADER if form.columns == UCI else [])
    if pairs:
        yield from _uci_pages(body, top.delimiter, pairs)
        return
    columns = _columns(top, form, name)
    whole_lines = columns in (None, list(range(len(top.header)))) and top.delimiter in ",;\t"
    if whole_lines and form.size and form.players == 1 and not any("\n" in "".join(cells) for _, cells in top.rows):
        # Delimiters and quotes separate cards anyway, so the text can be read as it is.
        yield from (replace(page, text=_COMMENT.sub("", page.text)) if "#" in page.text else page for page in body)
    else:
        yield from gather(_hands(_rows(body, top.delimiter, form), columns, len(top.header), form), "line")


def _find_top(text: str, form: Form) -> _Top:
    delimiters = "\t;,"
    if declared := _DECLARED.match(text):
        delimiters, text = declared[1], text[declared.end() - 1 :]
    page = Page(text, range(1, text.count("\n") + 1))
    return max((_split_top(page, delimiter, form) for delimiter in delimiters), key=_Top.sense)


def _split_top(page: Page, delimiter: str, form: Form) -> _Top:
    rows = list(islice(_rows([page], delimiter, form, strict=False), _ROWS_SAMPLED))
    cells = [row for _, row in rows]
    start = next((index + 1 for index, row in enumerate(cells) if uci.pair_columns(row)), None)
    if start is None and form.columns == UCI:
        start = next((index for index, row in enumerate(cells) if uci.has_numbers(row)), 0)
    elif start is None:
        start = first_hand(cells, form)
    line, header = rows[start - 1] if start else (0, [])
    return _Top(delimiter, header, line, rows[start:])


def _columns(top: _Top, form: Form, name: str) -> list[int] | None:
    with at(f"line {top.header_line or 1}"):
        if form.columns:
            return chosen_columns(top.header, form.columns)
        if not top.header:
            return None
        columns = card_columns(top.header, [cells for _, cells in top.rows], form)
    if not names_cards(top.header):
        log.warning(f"{name}: line {top.header_line} holds no cards, and is taken as a header")
    return columns


def _from_line(pages: Iterable[Page], first: int) -> Iterator[Page]:
    for page in pages:
        skipped = max(first - page.numbers[0], 0)
        if skipped < len(page.numbers):
            yield replace(page, text=page.text.split("\n", skipped)[-1], numbers=page.numbers[skipped:])


def _rows(pages: Iterable[Page], delimiter: str, form: Form, *, strict: bool = True) -> Iterator[Row]:
    """The rows that are neither empty nor comments."""
    pages = iter(pages)
    first = next(pages)
    lines = (f"{line}\n" for page in chain([first], pages) for line in page.lines())
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict)
    line = start = first.numbers[0] if first.numbers else 1
    try:
        for cells in reader:
            if not is_blank("".join(cells)) and not _is_comment(cells, form):
                yield line, cells
            line = start + reader.line_num
    except csv.Error:
        if strict:
            remedy = 'Put a " at each end of the cell, and double any " inside it.'
            raise InputError("a quoted cell does not end where it should", remedy, f"line {line}") from None


def _is_comment(cells: Cells, form: Form) -> bool:
    """A remark, or a hand struck out. A header, or an id or note in front of a hand, may also start with `# `."""
    if not cells[0].startswith("# ") or names_cards(cells):
        return False
    struck_out = form.count(cells[0][2:]) and not cells[0][2:].strip().isdecimal()
    return bool(struck_out) or not any(map(form.count, cells[1:]))


def _hands(rows: Iterable[Row], columns: list[int] | None, width: int, form: Form) -> Iterator[tuple[int, str]]:
    for line, row in rows:
        cells = row
        if columns is not None:
            cells = [row[index] for index in columns if index < len(row)]
            if len(row) > width and not is_blank("".join(row[width:])):
                if columns[-1] != width - 1:
                    remedy = "Put quotes round any cell that holds the delimiter."
                    raise InputError(f"it has {len(row)} cells, but the header has {width}", remedy, f"line {line}")
                cells += row[width:]
        hand = ",".join(cells)
        if form.players == 2 and BAR not in hand and len(filled := [cell for cell in cells if cell.strip()]) == 2:
            hand = BAR.join(filled)
        yield line, hand


def _uci_pages(pages: Iterator[Page], delimiter: str, columns: list[int]) -> Iterator[Page]:
    for page in pages:
        if len(page.numbers) >= MANY and (quick := uci.page_in_letters(page, delimiter, columns)):
            yield quick
        else:
            # A quoted cell may run on into the next page.
            rest = chain([page], pages) if '"' in page.text else [page]
            yield from gather(_uci_hands(_rows(rest, delimiter, Form()), columns), "line")


def _uci_hands(rows: Iterable[Row], columns: list[int]) -> Iterator[tuple[int, str]]:
    for line, row in rows:
        with at(f"line {line}"):
            hand = uci.in_letters([row[index] if index < len(row) else "" for index in columns])
        yield line, hand

"""Where the hands of a table begin, and which of its columns hold cards."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from banco.cards.vocabulary import SUIT_WORDS, phrase
from banco.errors import InputError, quote, suggest
from banco.handfiles.form import Form
from banco.progress import log

Cells = Sequence[str]

_CARD = "(?:card|karte|carta)"
_ONE_CARD = re.compile(rf"(?:.*{_CARD}|c|k)\d+|(?:first|second|third|fourth|fifth|\d+(?:st|nd|rd|th)?){_CARD}")
_SOME_CARDS = re.compile(r"(?:hand|cards?|karten?|blatt|cart[ae]|mano|deal)|(?:hand|player|spieler|giocatore)\d")
_NO_CARDS = re.compile(
    r".*(?:id|notes?|comments?)|n[or]?|number|index|round|seat|total|points|score|bet|net|class|label|"
    r"notiz|bemerkung|kommentar|nota|punkte|punti"
)
_WORDS = re.compile(r"[^\s,;|\-\[\](){}'\"]+")
_LIKE_A_CARD = re.compile(r"\w\d?[cdhs]|\W.{1,3}|.{1,2}[^\x00-\u2000]+")
_ALSO_WORDS = ("as", "ad", "ah")


def key(name: str) -> str:
    """A column's name without its case, spaces and signs."""
    return re.sub(r"[\W_]", "", name.casefold())


def first_hand(rows: Sequence[Cells], form: Form) -> int:
    """The index of the first row of hands, faulty or not. The row before it is the header, and any others titles."""
    start = next((index for index, row in enumerate(rows) if any(map(form.count, row))), len(rows))
    if not any(map(names_cards, rows[:start])) and (after := _after_titles(rows, form)):
        return after
    while start and (any(_mentions_a_card(cell, form) for cell in rows[start - 1]) or _misspelt(rows[start - 1])):
        start -= 1
    # Below a row that is plainly the header, a row without cards is a faulty hand.
    plain = (index + 1 for index in reversed(range(start)) if names_cards(rows[index]))
    return next((after for after in plain if _width(rows[after - 1]) >= _width(rows[start - 1])), start)


def _after_titles(rows: Sequence[Cells], form: Form) -> int:
    """A title may name a card (`Trumpf;Herz As`). It shows by its words, and by a plain header below it."""
    for index, row in enumerate(rows):
        cards = [form.count(cell) for cell in row if cell.strip()]
        if names_cards(row) and not any(cards):
            return index + 1
        if all(cards) or sum(cards) >= max(form.size, 2):
            break
    return 0


def names_cards(header: Cells) -> bool:
    return any(_ONE_CARD.fullmatch(name) or _SOME_CARDS.fullmatch(name) for name in map(key, header))


@dataclass(frozen=True)
class _Column:
    index: int
    title: str
    cells: tuple[str, ...]  # the first few that are not empty

    def named(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(key(self.title)))

    def mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(cell)) for cell in self.cells) >= len(self.cells) > 0

    def numeric(self) -> bool:
        return bool(self.cells) and all(cell.strip().isdecimal() for cell in self.cells)


def card_columns(header: Cells, rows: Sequence[Cells], form: Form) -> list[int] | None:
    """The columns to read, given the first rows. None is all of them: the header tells nothing apart."""
    columns = [
        _Column(index, title, tuple(row[index] for row in rows if index < len(row) and row[index].strip()))
        for index, title in enumerate(header)
    ]
    chosen = _by_name(columns, form)
    if not chosen and _width(header) == 1 and any(len(row) > 1 for row in rows):
        return None
    if form.size and not _make_hands(chosen, rows, form):
        others = [c for c in columns if c not in chosen and not c.named(_NO_CARDS) and c.mostly(form.count)]
        if chosen and others:
            log.warning(
                f"the column {quote(others[0].title)} is read too, as {quote(chosen[0].title)} has too few cards"
            )
        chosen += others
    elif not chosen:
        chosen = _by_elimination(columns, form)
    if not form.size and len(chosen) > form.players and any(form.count(c) > 1 for x in chosen for c in x.cells):
        raise InputError("more than one column could be the hand", "List the columns to read with --columns.")
    return _in_order(chosen) or None


def _by_name(columns: Sequence[_Column], form: Form) -> list[_Column]:
    """`card3` is sure to hold a card, but `hand` may also number the hands or name their rows."""
    sure = [column for column in columns if column.named(_ONE_CARD)]
    likely = [column for column in columns if column.named(_SOME_CARDS) and not column.numeric()]
    if found := sure + [column for column in likely if column.mostly(form.count)]:
        return found
    faulty = [column for column in likely if any(_mentions_a_card(cell, form) for cell in column.cells)]
    return faulty or ([] if any(c.mostly(form.count) and not c.numeric() for c in columns) else likely)


def _by_elimination(columns: Sequence[_Column], form: Form) -> list[_Column]:
    """Where hands have no fixed size, nothing would show that a column too many or too few was read."""
    left = [column for column in columns if not column.named(_NO_CARDS)]
    for column in left:
        if len(left) > 1 and column.cells and (column.numeric() or not column.mostly(form.count)):
            remedy = "Name the columns of cards card1, card2, …, or list them with --columns."
            raise InputError(f"the column {quote(column.title)} may or may not hold cards", remedy)
    return left


def chosen_columns(header: Cells, wanted: str) -> list[int]:
    """The columns that --columns lists by name."""
    names = [key(name) for name in header]
    for name in wanted.split(","):
        if key(name) not in names:
            remedy = suggest(name, [*filter(None, header), "uci"])
            raise InputError(f"the header has no column {quote(name.strip())}", remedy)
    return [names.index(key(name)) for name in wanted.split(",")]


def _width(row: Cells) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _make_hands(columns: Sequence[_Column], rows: Sequence[Cells], form: Form) -> bool:
    counts = (sum(form.count(row[column.index]) for column in columns if column.index < len(row)) for row in rows)
    return form.size * form.players in counts


def _in_order(columns: Sequence[_Column]) -> list[int]:
    """From left to right, but `player1` before `player2`."""
    parts = [re.fullmatch(r"(\D*)(\d{1,3})", key(column.title)) for column in columns]
    numbered = {column.index: part for column, part in zip(columns, parts, strict=True) if part}
    if len(numbered) == len(columns) and len({part[1] for part in numbered.values()}) == 1:
        return sorted(numbered, key=lambda index: (int(numbered[index][2]), index))
    return sorted(column.index for column in columns)


def _mentions_a_card(cell: str, form: Form) -> bool:
    """`Ah Kd Xx` does. `Hands as dealt` and `Card 1` do not, though a word of each could be one."""
    words = _WORDS.findall(cell.casefold())
    if any(phrase(words[start : start + size]) for size in (2, 3) for start in range(len(words) - 1)):
        return True
    cards = [word for word in words if form.count(word)]
    prose = any(word.isalpha() and len(word) > 2 and word not in cards for word in words)
    sure = [word for word in cards if word not in _ALSO_WORDS and (phrase([word]) or ":" in word)]
    return bool(sure if prose else cards)


def _misspelt(row: Cells) -> bool:
    """Whether a row without one card is still an attempt at cards: `Xh,1d` or `14 cuori`."""
    cells = [words for cell in row if (words := _WORDS.findall(cell.casefold()))]
    return bool(cells) and all(
        all(map(_LIKE_A_CARD.fullmatch, words))
        or (len(words) > 1 and any(len(w) > 1 and w in SUIT_WORDS for w in words))
        for words in cells
    )

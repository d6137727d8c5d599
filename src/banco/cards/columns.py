"""Where the hands of a table begin, and which of its columns hold cards."""

import re
from collections.abc import Sequence

from banco.cards.form import Form
from banco.cards.vocabulary import PHRASES, SUIT_WORDS
from banco.errors import InputError, quote, suggest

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
    start = next((index for index, row in enumerate(rows) if any(_count(cell, form) for cell in row)), len(rows))
    while start and (any(_mentions_a_card(cell, form) for cell in rows[start - 1]) or _misspelt(rows[start - 1])):
        start -= 1
    return start


def names_cards(header: Cells) -> bool:
    return any(_ONE_CARD.fullmatch(name) or _SOME_CARDS.fullmatch(name) for name in map(key, header))


def card_columns(header: Cells, rows: Sequence[Cells], form: Form) -> list[int] | None:
    """The columns to read, given the first rows. None is all of them: the header tells nothing apart."""
    names = [key(name) for name in header]
    columns = [[row[index] for row in rows if index < len(row) and row[index].strip()] for index in range(len(names))]
    numbers = {index for index, cells in enumerate(columns) if cells and all(c.strip().isdecimal() for c in cells)}
    filled = {index for index, cells in enumerate(columns) if 2 * sum(_count(c, form) > 0 for c in cells) >= len(cells)}
    certain = {index for index, name in enumerate(names) if _ONE_CARD.fullmatch(name)}
    likely = {index for index in filled if _SOME_CARDS.fullmatch(names[index]) and columns[index]}
    # `hand` may number the hands, and in blackjack a number reads as a card.
    named = certain | (likely - numbers) or likely
    if named and _make_hands(named, rows, form):
        return _in_order(named, names)
    if not named and sum(map(bool, names)) == 1 and any(len(row) > 1 for row in rows):
        return None
    found = {index for index in filled if not _NO_CARDS.fullmatch(names[index]) and (columns[index] or not form.size)}
    if doubtful := sorted((found & numbers) - named):
        cause = f"the numbers under {quote(header[doubtful[0]])} may or may not be cards"
        raise InputError(cause, "Name the columns of cards card1, card2, …, or list them with --columns.")
    return _in_order(named | found, names) or None


def chosen_columns(header: Cells, wanted: str) -> list[int]:
    """The columns that --columns lists by name."""
    names = [key(name) for name in header]
    for name in wanted.split(","):
        if key(name) not in names:
            remedy = suggest(name, [*filter(None, header), "uci"])
            raise InputError(f"the header has no column {quote(name.strip())}", remedy)
    return [names.index(key(name)) for name in wanted.split(",")]


def _count(cell: str, form: Form) -> int:
    """The cards in a cell; 0 if it holds anything else."""
    try:
        return len(form.parse(cell))
    except InputError:
        return 0


def _make_hands(columns: set[int], rows: Sequence[Cells], form: Form) -> bool:
    counts = (sum(_count(cell, form) for index, cell in enumerate(row) if index in columns) for row in rows)
    return not form.size or form.size * form.players in counts


def _in_order(columns: set[int], names: Sequence[str]) -> list[int]:
    """From left to right, but `player1` before `player2`."""
    numbered = {index: re.fullmatch(r"(\D*)(\d{1,3})", names[index]) for index in columns}
    order = {index: int(found[2]) for index, found in numbered.items() if found}
    alike = len(order) == len(columns) and len({found[1] for found in numbered.values() if found}) == 1
    return sorted(columns, key=lambda index: (order[index] if alike else 0, index))


def _mentions_a_card(cell: str, form: Form) -> bool:
    """`Ah Kd Xx` does. `Hands as dealt` and `Card 1` do not, though a word of each could be one."""
    words = _WORDS.findall(cell.casefold())
    if any(" ".join(words[start : start + size]) in PHRASES for size in (2, 3) for start in range(len(words) - 1)):
        return True
    cards = [word for word in words if _count(word, form)]
    prose = any(word.isalpha() and len(word) > 2 and word not in cards for word in words)
    sure = [word for word in cards if word not in _ALSO_WORDS and (word in PHRASES or ":" in word)]
    return bool(sure if prose else cards)


def _misspelt(row: Cells) -> bool:
    """Whether a row without one card is still an attempt at cards: `Xh,1d` or `14 cuori`."""
    cells = [words for cell in row if (words := _WORDS.findall(cell.casefold()))]
    return bool(cells) and all(
        all(map(_LIKE_A_CARD.fullmatch, words))
        or (len(words) > 1 and any(len(w) > 1 and w in SUIT_WORDS for w in words))
        for words in cells
    )

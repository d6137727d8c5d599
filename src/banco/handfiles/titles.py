"""What the title of a column says: whether it holds cards, and whose."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

BANK, PLAYER = "bank", "player"

# The words are those of English, German, Italian, French, Spanish, Portuguese and Dutch, as `key` spells them.
_SIDES = {
    BANK: re.compile(
        r"(?:bank(?:halter|ier|er)?|banqu(?:eiro|ero|ier|e)|banc(?:hiere|[ao])|dealer|deal(?=card)|dlr|house|croupier"
        r"|crupier?|(?:karten)?geber|mazziere|cartaio|donneur|repartidor|distribuidor|deler|gever|casino|casa)"
    ),
    PLAYER: re.compile(
        r"(?:player|ply|spieler(?:in)?|giocat(?:ore|rice)|punto(?!s)|joueu(?:r|se)|j[ou]gadora?|speler|speelster)"
    ),
}
_CARD = "(?:cards?|karten?|cart[ae]s?|kaart(?:en)?)"
_HAND = f"(?:{_CARD}|hands?|blatt|mano|main|mao|deals?)"
_DRAWN = (
    "(?:hits?|draws?|drawn|extra|additional|twist|zug|zusatz|gezogene?|pescata|pioche|tirage|tiree|pedida|compra"
    "|getrokken)"
)
_BOARD = "(?:board|flop|(?<!re)turn|river|community|common|shared|table|tisch|tavolo|mesa|tafel)"
_PLACE = "(?:hole|pocket|up|down|initial|final|start(?:ing)?)"
_LINK = "(?:my|your|of|the|d[aeiou]|dell?a?|de[rs]|la|van)"
_PART = f"(?:{_BOARD}|{_PLACE}|{_LINK})"
_ORDINAL = (
    r"(?:\d+(?:st|nd|rd|th|ere|eme|[ae])?|first|second[aeo]?|third|fourth|fifth|sixth|seventh"
    "|erste|zweite|dritte|vierte|funfte|prima|terza|quarta|quinta|premiere|(?:deux|trois|quatr|cinqu)ieme"
    "|primei?ra|segunda|tercei?ra|cuarta|eerste|tweede|derde|vierde|vijfde)"
)
_NUMBER = r"(?:(?:no|nr)?\d+|one|two|three|four|five|six|seven)"
_ONE_CARD = re.compile(
    rf"(?P<stem>.*?)(?:(?:{_CARD}|{_DRAWN}){_NUMBER}|{_ORDINAL}(?:{_CARD}|{_DRAWN}))(?:{_PART}|{_HAND})*|[ck]\d+"
)
# The `s` is what `player's` leaves. `discard` only looks like di-s-card.
_PLAIN_WORDS = re.compile(f"s?(?!dis)(?:{_HAND}|{_DRAWN}|{_PART}){{0,6}}s?")
_SINGULAR = re.compile("(?:card|karte|cart[ae]|kaart)$")
_NO_CARDS = re.compile(
    r".*(?:id|notes?|comments?|total|points|score|sum|value|bet|count|name|result|number|num|n[or])\d*|"
    r"(?:total|sum|num|unnamed).*|n|index|round|seat|net|class|label|"
    r"notiz|bemerkung|kommentar|nota|punkte|punti|puntos|pontos|punten"
)
_SEAT_AND_CARD = re.compile(r"^(\D+\d)_(\d)$")  # as `player1_2`
_INITIAL = re.compile(r"[pdb](?=card|hand|c?\d|$)")


@dataclass(frozen=True)
class Title:
    # "card" is one card for sure, as `card3`. "cards" may also number the hands or name their rows, as `hand`.
    holds: Literal["card", "cards", "other", "unknown"]
    side: str = ""  # BANK, PLAYER or neither
    owner: str = ""  # the side, or another name such as `north`; empty where the cards are just "the" cards
    number: int | None = None  # that it ends in
    drawn: bool = False  # its cards add to others, as `hit1`
    shared: bool = False  # as `board`
    singular: bool = False  # as `hit card`, under which a number counts nothing


def key(name: str) -> str:
    """A column's name without its case, accents, spaces and signs."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def first_copy(name: str) -> str:
    """pandas makes a second `card1` into `card1.1`."""
    return re.sub(r"(?<=\d)\.\d+$", "", name.strip())


def read_titles(header: Sequence[str]) -> list[Title]:
    names = _with_sides([key(_SEAT_AND_CARD.sub(r"\1 card \2", first_copy(title)))[:80] for title in header])
    return [Title("other") if title.strip() == "#" else _read(name) for title, name in zip(header, names, strict=True)]


def _with_sides(names: list[str]) -> list[str]:
    """`p1,p2,d1,d2` names the player and the dealer, though neither letter would alone. An up card is the dealer's."""
    initials = {name[0] for name in names if _INITIAL.match(name)}
    if ("p" in initials and len(initials) == 2) or (initials == {"d"} and {"c1", "card1"} & set(names)):
        names = [(PLAYER if n[0] == "p" else BANK) + n[1:] if _INITIAL.match(n) else n for n in names]
    if "upcard" in names:
        names = [BANK + name if name in ("upcard", "holecard", "downcard") else name for name in names]
    return names


def sides_named(title: str) -> list[str]:
    """The sides in one title, in its order."""
    name = key(title)
    places = {side: found.start() for side, words in _SIDES.items() if (found := words.search(name))}
    return sorted(places, key=places.__getitem__)


@lru_cache(maxsize=1024)
def _read(name: str) -> Title:
    sides = sides_named(name)
    side = sides[0] if len(sides) == 1 else ""
    rest, seat = name, ""
    if side:
        before, after = _SIDES[side].split(name, maxsplit=1)
        if found := re.match(rf"\d(?={_HAND}|c\d|{_DRAWN})", after):  # as in `player2 card1`
            seat, after = found[0], after[1:]
        rest = before + after
    ending = re.search(r"\d{1,4}$", rest)
    number, words = (int(ending[0]), rest[: ending.start()]) if ending else (None, rest)
    drawn, shared = bool(re.search(_DRAWN, rest)), not side and bool(re.search(_BOARD, rest))
    if one_card := _ONE_CARD.fullmatch(rest):
        stem = one_card["stem"] or ""
        return Title("card", side, side + seat or ("" if _PLAIN_WORDS.fullmatch(stem) else stem), number, drawn, shared)
    if _PLAIN_WORDS.fullmatch(words):
        named, singular = side or drawn or re.search(_HAND, words), bool(_SINGULAR.search(words))
        return Title("cards" if named else "unknown", side, side + seat, number, drawn, shared, singular)
    return Title("other" if _NO_CARDS.fullmatch(name) else "unknown", side, side + seat or words, number, False, shared)

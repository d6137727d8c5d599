"""Every word and sign that names a rank, a suit or a card, in lower case."""

import re
from collections.abc import Sequence

from banco.cards.card import JOKER, RANKS, SUITS, Card
from banco.cards.notation import RANK_NAMES, SUIT_NAMES


def _read_as(names: dict[str, str]) -> dict[str, str]:
    return {word: key for key, words in names.items() for word in words.casefold().split()}


LETTER_RANKS = _read_as(RANK_NAMES["letters"]) | _read_as(RANK_NAMES["symbols"])
RANK_WORDS = {word: rank for names in RANK_NAMES.values() for word, rank in _read_as(names).items()}
RANK_WORDS |= dict(
    zip(("due", "tre", "quattro", "cinque", "sei", "sette", "otto", "nove", "dieci"), RANKS, strict=False)
)
RANK_WORDS |= _read_as(
    {
        "2": "deuce",
        "5": "fuenf",
        "J": "unter fante",
        "Q": "ober donna regina",
        "K": "koenig konig re",
        "A": "ass daus asso",
    }
)

SYMBOLS = _read_as({"c": "♣ ♧", "d": "♦ ♢", "h": "♥ ♡ ❤", "s": "♠ ♤"})
GERMAN_SUITS = _read_as(SUIT_NAMES["de"]) | _read_as(
    {"c": "treff eichel", "d": "schellen", "h": "rot", "s": "grün gruen laub"}
)
ITALIAN_SUITS = _read_as(SUIT_NAMES["it"])
ENGLISH_SUITS = _read_as(SUIT_NAMES["en"]) | _read_as({"c": "club", "d": "diamond", "h": "heart", "s": "spade"})
SUIT_WORDS = _read_as(SUIT_NAMES["letters"]) | SYMBOLS | GERMAN_SUITS | ITALIAN_SUITS | ENGLISH_SUITS

KNIGHT = "knight"
PICTURES = {
    chr(first + step): Card(rank, suit)
    for suit, first in zip("shdc", range(0x1F0A1, 0x1F0E0, 16), strict=True)
    for step, rank in enumerate([*"A23456789TJ", KNIGHT, *"QK"])
} | dict.fromkeys("🂿🃏🃟", JOKER)


def _terse_cards() -> dict[str, Card]:
    """The forms that need no separator between cards."""
    cards = dict(PICTURES)
    for letter, rank in LETTER_RANKS.items():
        cards |= {letter + suit: Card(rank, suit) for suit in SUITS}
        for symbol, suit in SYMBOLS.items():
            cards[letter + symbol] = cards[symbol + letter] = Card(rank, suit)
    return cards


TERSE_CARDS = _terse_cards()

_ONE_WORD = TERSE_CARDS | {"joker": JOKER, "jolly": JOKER}
_RANK_FIRST = ENGLISH_SUITS | ITALIAN_SUITS
_JOINED = re.compile(f"({'|'.join(GERMAN_SUITS)})(.+)")


def phrase(words: Sequence[str]) -> Card | None:
    """The card that these words name together, if they do."""
    match words:
        case [word] if joined := _JOINED.fullmatch(word):
            return phrase(joined.groups())
        case [word]:
            return _ONE_WORD.get(word)
        case [suit, rank] if suit in GERMAN_SUITS and rank in RANK_WORDS:
            return Card(RANK_WORDS[rank], GERMAN_SUITS[suit])
        case [rank, suit] | [rank, "of" | "di", suit] if rank in RANK_WORDS and suit in _RANK_FIRST:
            return Card(RANK_WORDS[rank], _RANK_FIRST[suit])
        case [first, second] if first in SYMBOLS or second in SYMBOLS:
            return TERSE_CARDS.get(first + second)
    return None

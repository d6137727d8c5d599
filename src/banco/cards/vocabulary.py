"""Every word and sign that names a rank, a suit or a card, in lower case."""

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


def _phrases() -> dict[str, Card]:
    """Each card in up to three words, a space between them."""
    cards = TERSE_CARDS | {"joker": JOKER, "jolly": JOKER}
    languages = [
        (GERMAN_SUITS, ("{1} {0}", "{1}{0}"), RANK_WORDS),
        (ENGLISH_SUITS, ("{0} {1}", "{0} of {1}"), RANK_WORDS),
        (ITALIAN_SUITS, ("{0} {1}", "{0} di {1}"), RANK_WORDS),
        (SYMBOLS, ("{0} {1}", "{1} {0}"), LETTER_RANKS),
    ]
    standard = {(rank, suit): Card(rank, suit) for rank in RANKS for suit in SUITS}
    for suits, forms, ranks in languages:
        for suit_word, suit in suits.items():
            for form in forms:
                cards |= {form.format(word, suit_word): standard[rank, suit] for word, rank in ranks.items()}
    return cards


TERSE_CARDS = _terse_cards()
PHRASES = _phrases()

"""Cards as they are printed."""

from collections.abc import Iterable
from functools import lru_cache

from banco.cards.card import RANKS, SUITS, Card, Notation


def _by_rank(names: str) -> dict[str, str]:
    return dict(zip(RANKS, names.split(), strict=True))


def _by_suit(names: str) -> dict[str, str]:
    return dict(zip(SUITS, names.split(), strict=True))


RANK_NAMES = {
    "letters": _by_rank("2 3 4 5 6 7 8 9 T J Q K A"),
    "symbols": _by_rank("2 3 4 5 6 7 8 9 10 J Q K A"),
    "en": _by_rank("two three four five six seven eight nine ten jack queen king ace"),
    "de": _by_rank("Zwei Drei Vier Fünf Sechs Sieben Acht Neun Zehn Bube Dame König As"),
    "it": _by_rank("2 3 4 5 6 7 8 9 10 11 12 13 1"),
}
SUIT_NAMES = {
    "letters": _by_suit("c d h s"),
    "symbols": _by_suit("♣ ♦ ♥ ♠"),
    "en": _by_suit("clubs diamonds hearts spades"),
    "de": _by_suit("Kreuz Karo Herz Pik"),
    "it": _by_suit("fiori quadri cuori picche"),
}
_FORMS = {"letters": "{0}{1}", "symbols": "{0}{1}", "en": "{0} of {1}", "de": "{1} {0}", "it": "{0} {1}"}
# Without a suit, `As` would read as the ace of spades, and 11 as an ace.
_ALONE = {"As": "Ass", "1": "asso", "11": "fante", "12": "donna", "13": "re"}


def spell(card: Card, notation: Notation) -> str:
    """A joker, and a card with a game's own name, is the same in every notation."""
    return _spell(card.rank, card.suit, notation)


@lru_cache(maxsize=4096)
def _spell(rank: str, suit: str, notation: Notation) -> str:
    rank_name, suit_name = RANK_NAMES[notation].get(rank), SUIT_NAMES[notation].get(suit)
    if rank_name and suit_name:
        return _FORMS[notation].format(rank_name, suit_name)
    return _ALONE.get(rank_name, rank_name) if rank_name and not suit else str(Card(rank, suit))


def spell_hand(cards: Iterable[Card], notation: Notation) -> str:
    names = [_spell(card.rank, card.suit, notation) for card in cards]
    terse = notation in ("letters", "symbols") and " " not in "".join(names)
    return (" " if terse else ", ").join(names)

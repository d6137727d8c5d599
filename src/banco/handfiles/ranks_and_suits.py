"""Tables that give a card's rank and its suit a column each."""

from collections.abc import Sequence

from banco.cards.vocabulary import RANK_WORDS, TERSE_RANKS
from banco.handfiles.parser import HandParser
from banco.handfiles.titles import key

_SUIT = ("suit", "farbe", "seme", "couleur", "palo", "naipe", "kleur")
_RANK = ("rank", "face", "value", "number", "wert", "rang", "valore", "numero", "valeur", "valor", "waarde")

Pairs = dict[int, int]  # the column of suits for each column of ranks


def card_text(rank: str, suit: str, parser: HandParser) -> str:
    usual = rank in RANK_WORDS or (parser.deck and rank in parser.deck.ranks)
    return f"{rank if usual else TERSE_RANKS.get(rank, rank)}:{suit}" if rank and suit else rank + suit


def paired_columns(header: Sequence[str]) -> Pairs:
    """Titles pair off if they differ only in the words for rank and suit: `dealer_rank1` and `dealer_suit1`."""
    names = [key(title) for title in header]
    pairs = {}
    for index, name in enumerate(names):
        mates = (name.replace(suit, rank) for suit in _SUIT if suit in name for rank in _RANK)
        if (mate := next(filter(names.__contains__, mates), None)) and names.count(mate) == 1:
            pairs[names.index(mate)] = index
    return pairs


def joined_header(header: Sequence[str], pairs: Pairs) -> list[str]:
    titles = list(header)
    for rank, suit in pairs.items():
        name = key(header[suit])
        word = next(filter(name.__contains__, _SUIT))
        titles[rank] = name.replace(word, "" if "card" in name else "card")
    return [title for index, title in enumerate(titles) if index not in pairs.values()]


def joined_row(row: list[str], pairs: Pairs, parser: HandParser) -> list[str]:
    cells = row + ["" for _ in range(len(row), max(*pairs, *pairs.values()) + 1)]
    for rank, suit in pairs.items():
        cells[rank] = card_text(cells[rank].strip().removesuffix(".0"), cells[suit].strip(), parser)
    return [cell for index, cell in enumerate(cells) if index not in pairs.values()]

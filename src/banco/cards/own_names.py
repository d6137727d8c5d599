"""Cards written `rank:suit`, where a game has names of its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from banco.cards.card import RANKS, SUITS, Card
from banco.cards.vocabulary import KNIGHT, RANK_WORDS, SUIT_WORDS
from banco.errors import InputError, quote, suggest

# Character classes. Both part cards, but a gap may also lie inside one: `Kreuz-Ass`, `ace of hearts`.
BREAKS = r",;\n\[\](){}'\"`´‘’‚“”„«»‹›"
GAPS = r"\s\-‐-―−"


class Names:
    """The ranks, or the suits, of one deck. Without any, every name is taken as it is."""

    def __init__(self, noun: str, names: tuple[str, ...], words: Mapping[str, str]) -> None:
        self.noun, self.names, self.words = noun, names, words
        self.folded = {_fold(name): name for name in names}
        # An own name such as "10" or "queen" also answers to the standard one, unless another does too.
        meant = {name: words.get(word, word) for word, name in self.folded.items()}
        claims = Counter(meant.values())
        self.standing_for = {usual: name for name, usual in meant.items() if claims[usual] == 1}

    def adopt(self, usual: str) -> str:
        return self.standing_for.get(usual, usual)

    def find(self, text: str) -> str:
        word = _fold(text)
        if text in self.names:
            return text
        if word in self.folded:
            return self.folded[word]
        if word in self.words:
            return self.adopt(self.words[word])
        if self.names:
            raise InputError(f"this deck has no {self.noun} {quote(text)}", suggest(text, self.names))
        return text

    def pattern(self) -> str:
        """Any one word, or a name that a separator would split."""
        longest_first = sorted(self.names, key=len, reverse=True)
        spelt = (r"\s+".join(map(re.escape, unicodedata.normalize("NFC", name).split())) for name in longest_first)
        return "|".join([*spelt, f"[^:{BREAKS}{GAPS}]+"])


class OwnNames:
    def __init__(self, ranks: tuple[str, ...], suits: tuple[str, ...]) -> None:
        self.ranks, self.suits = Names("rank", ranks, RANK_WORDS), Names("suit", suits, SUIT_WORDS)
        self.has_knight = KNIGHT in self.ranks.folded
        self.standard = set(ranks) <= set(RANKS) and set(suits) <= set(SUITS)
        self.advice = "" if self.standard else f"Write this game's cards as rank:suit, like {ranks[0]}:{suits[0]}."

    @cached_property
    def _card(self) -> re.Pattern[str]:
        inside = f"[^{BREAKS}{GAPS}]"
        return re.compile(f"(?<!{inside})({self.ranks.pattern()}) ?: ?({self.suits.pattern()})(?!{inside})", re.I)

    def split(self, text: str) -> Iterable[str | Card]:
        """Each `rank:suit` as a card, and the text round them as it is."""
        return self._parts(text) if ":" in text else [text]

    def _parts(self, text: str) -> Iterator[str | Card]:
        end = 0
        for found in self._card.finditer(text):
            yield text[end : found.start()]
            yield Card(self.ranks.find(found[1]), self.suits.find(found[2]))
            end = found.end()
        yield text[end:]

    def adopt(self, card: Card) -> Card:
        """A card in standard notation, as this deck names it."""
        return (
            card if self.standard or not card.suit else Card(self.ranks.adopt(card.rank), self.suits.adopt(card.suit))
        )


own_names = lru_cache(maxsize=32)(OwnNames)


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())

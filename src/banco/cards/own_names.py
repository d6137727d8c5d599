"""Cards written `rank:suit`, where a game has names of its own, or by rank alone, where it has one suit or none."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from banco.cards.card import JOKER, RANKS, SUITS, Card
from banco.cards.deck import NO_SUITS
from banco.cards.vocabulary import KNIGHT, RANK_WORDS, SUIT_WORDS
from banco.errors import InputError, quote, suggest

# Character classes. Both part cards, but a gap may also lie inside one: `Kreuz-Ass`, `ace of hearts`.
BREAKS = r",;\n\[\](){}'\"`´‘’‚“”„«»‹›"
GAPS = r"\s\-‐-―−"
IN_WORD = f"[^{BREAKS}{GAPS}]"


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
        return f"{_any_of(self.names)}|[^:{BREAKS}{GAPS}]+"


class OwnNames:
    def __init__(self, ranks: tuple[str, ...], suits: tuple[str, ...]) -> None:
        self.ranks, self.suits = Names("rank", ranks, RANK_WORDS), Names("suit", suits, SUIT_WORDS)
        self.has_knight = KNIGHT in self.ranks.folded
        self.standard = set(ranks) <= set(RANKS) and set(suits) <= set(SUITS)
        self.has_suits = suits != NO_SUITS
        self.only_suit = suits[0] if len(suits) == 1 else None
        # The ranks that are a card wherever they stand. Beside a suit, `queen` might go on with `of hearts`.
        self._alone = [rank for rank in ranks if len(suits) == 1 and not (suits[0] and _fold(rank) in RANK_WORDS)]

    def advice(self, word: str) -> str:
        """The remedy for a word that is no card; nothing where the usual notations serve."""
        if not self.has_suits:
            return suggest(word, self.ranks.names)
        example = "" if self.standard else f"{self.ranks.names[0]}:{self.suits.names[0]}"
        return example and f"Write this game's cards as rank:suit, like {example}."

    @cached_property
    def _card(self) -> re.Pattern[str]:
        with_suit = f"(?P<rank>{self.ranks.pattern()}) ?: ?(?P<suit>{self.suits.pattern()})"
        return re.compile(f"(?<!{IN_WORD})(?:{with_suit}|{_any_of(self._alone)})(?!{IN_WORD})", re.IGNORECASE)

    @cached_property
    def _name(self) -> re.Pattern[str]:
        return re.compile(f"(?:{_any_of(self.ranks.names + self.suits.names)})(?=:|(?!{IN_WORD}))", re.IGNORECASE)

    def cover(self, text: str, place: int) -> bool:
        """Whether this place in the text lies within one of the deck's own names."""
        return not self.standard and any(found.start() <= place < found.end() for found in self._name.finditer(text))

    def split(self, text: str) -> Iterable[str | Card]:
        """Each card in the deck's own names, and the text round them as it is."""
        return self._parts(text) if ":" in text or self._alone else [text]

    def _parts(self, text: str) -> Iterator[str | Card]:
        end = 0
        for found in self._card.finditer(text):
            yield text[end : found.start()]
            if not found["suit"]:
                yield Card(self.ranks.find(found[0]), self.suits.names[0])
            elif self.has_suits:
                yield Card(self.ranks.find(found["rank"]), self.suits.find(found["suit"]))
            else:
                raise InputError(f"{quote(found[0])} has a suit, and this deck has none", "Write the name alone.")
            end = found.end()
        yield text[end:]

    def adopt(self, card: Card) -> Card:
        """A card in standard notation, as this deck names it."""
        if not card.suit:
            return (
                card if self.only_suit is None or card == JOKER else Card(self.ranks.adopt(card.rank), self.only_suit)
            )
        return card if self.standard else Card(self.ranks.adopt(card.rank), self.suits.adopt(card.suit))


own_names = lru_cache(maxsize=32)(OwnNames)


def _any_of(names: Iterable[str]) -> str:
    """A pattern for these names, the longest first. Without any, it matches nothing."""
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    spelt = (r"\s+".join(map(re.escape, unicodedata.normalize("NFC", name).split())) for name in longest_first)
    return "|".join(spelt) or "(?!)"


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())

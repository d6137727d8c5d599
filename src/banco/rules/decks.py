"""A game file's `deck` table, as a Deck."""

from dataclasses import replace

from banco.cards.deck import Deck
from banco.cards.parsing import as_hand
from banco.errors import InputError, at, quote
from banco.rules import names
from banco.rules.schema import DeckKeys

LARGEST_SHOE = 10_000


def build_deck(keys: DeckKeys) -> Deck:
    with at("deck.ranks"):
        ranks = names.deck_ranks(keys.ranks)
    with at("deck.suits"):
        suits = names.deck_suits(keys.suits)
    with at("deck.wild"):
        wild = frozenset(ranks[index] for index in names.some_ranks(keys.wild, ranks))
        if keys.wild and not wild:
            raise InputError(f"the deck has no rank {quote(keys.wild)}", f"Its ranks are: {' '.join(ranks)}.")
    counts = [keys.copies] * (len(ranks) * len(suits)) + [keys.jokers]
    deck = Deck(ranks, suits, tuple(counts), wild, keys.ace_low)
    with at("deck.add"):
        for face in named_faces(keys.add, deck):
            counts[face] += 1
    with at("deck.remove"):
        for face in named_faces(keys.remove, deck):
            if not counts[face]:
                raise InputError(f"the deck has no {deck.cards[face]} left to remove", "Name it fewer times.")
            counts[face] -= 1
    if sum(counts) > LARGEST_SHOE:
        cause = f"the shoe is past the limit of {LARGEST_SHOE:,} cards"
        raise InputError(cause, "Lower deck.copies or deck.jokers.", "deck")
    return replace(deck, counts=tuple(counts))


def named_faces(cards: str | list[str], deck: Deck) -> list[int]:
    """The faces of cards that a game file names, however many copies the deck has of them."""
    hand = as_hand(cards, deck) if cards else ()
    for card in hand:
        if card not in deck.faces:
            remedy = "Name a card of the deck's own ranks and suits, or widen deck.ranks or deck.suits."
            raise InputError(f"{card} is not of this deck", remedy)
    return [deck.faces[card] for card in hand]

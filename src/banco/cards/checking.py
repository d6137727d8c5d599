"""Cards held against a deck and a size of hand."""

from collections.abc import Sequence

from banco.cards.card import JOKER, PIPS, Card, Notation
from banco.cards.deck import Deck
from banco.cards.notation import RANK_NAMES, SUIT_NAMES, spell, spell_hand
from banco.errors import InputError, quote

_TENS = [rank for rank, pips in PIPS.items() if pips == 10]


def check_size(cards: Sequence[Card], size: int, notation: Notation) -> None:
    if len(cards) != size:
        held = "1 card" if len(cards) == 1 else f"{len(cards) or 'no'} cards"
        shown = f": {quote(spell_hand(cards[:30], notation), 120)}" if cards else ""
        raise InputError(f"{held} where this game needs {size}{shown}", f"Give exactly {size}.")


def to_faces(cards: Sequence[Card], deck: Deck, notation: Notation) -> list[int]:
    """The face of each card, if the deck holds them all at once. A card without a suit takes a face that is left."""
    faces = [deck.faces.get(card, -1) for card in cards]
    if -1 not in faces and len(set(faces)) == len(faces) and all(map(deck.counts.__getitem__, faces)):
        return faces
    left = list(deck.counts)
    # The choosiest cards go first: those with a suit, and last the tens, which any picture may stand for.
    for place in sorted(range(len(cards)), key=lambda i: 0 if cards[i].suit else 1 + (cards[i].rank == "T")):
        choices = _choices(cards[place], deck)
        face = next(filter(left.__getitem__, choices), None)
        if face is None:
            copies = sum(deck.counts[face] for face in choices)
            raise _too_many(cards[place], copies, deck, notation) if copies else _lacking(cards[place], deck, notation)
        left[face] -= 1
        faces[place] = face
    return faces


def _choices(card: Card, deck: Deck) -> list[int]:
    if card.suit or card == JOKER or not deck.has_suits:
        face = deck.faces.get(card)
        return [] if face is None else [face]
    suits = len(deck.suits)
    ranks = [deck.ranks.index(rank) for rank in (_TENS if card.rank == "T" else [card.rank]) if rank in deck.ranks]
    return [rank * suits + suit for rank in ranks for suit in range(suits)]


def _too_many(card: Card, copies: int, deck: Deck, notation: Notation) -> InputError:
    name = spell(card, notation)
    key = "deck.jokers" if card == JOKER else "deck.copies" if deck.has_suits else f"deck.cards.{card.rank}"
    if copies == 1:
        return InputError(f"{name} is there twice, but the deck has only one", f"Take one out, or raise {key}.")
    return InputError(f"too many of {name}: the deck has only {copies}", f"Take some out, or raise {key}.")


def _lacking(card: Card, deck: Deck, notation: Notation) -> InputError:
    if card == JOKER:
        remedy = "Leave it out, or add jokers with --set deck.jokers=1."
    elif card.rank not in deck.ranks:
        remedy = f"Its ranks are {', '.join(RANK_NAMES[notation].get(rank, rank) for rank in deck.ranks)}."
    elif card.suit and not deck.has_suits:
        remedy = f"Its cards have no suits: write {card.rank}."
    elif card.suit and card.suit not in deck.suits:
        remedy = f"Its suits are {', '.join(SUIT_NAMES[notation].get(suit, suit) for suit in deck.suits)}."
    else:
        remedy = "That card was taken out of the deck. Give another."
    return InputError(f"this game's deck has no {spell(card, notation)}", remedy)

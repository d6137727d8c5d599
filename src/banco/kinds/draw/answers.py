"""Asking a person at a terminal which cards to hold."""

from collections import Counter

from banco.cards.card import Hand
from banco.cards.notation import spell
from banco.cards.parsing import parse_cards
from banco.errors import InputError, quote
from banco.results.advice import Advice, Option


def prompt(advice: Advice) -> str:
    cards = "  ".join(f"[{n}] {spell(card, advice.game.play.notation)}" for n, card in enumerate(advice.cards, 1))
    return f"{cards}  Hold which? Numbers, cards, all, none"


def read_hold(advice: Advice, answer: str) -> Option:
    wanted = Counter(_held_cards(advice, answer.removeprefix("hold").strip()))
    for option in advice.options:
        if Counter(option.hold) == wanted:
            return option
    raise InputError(f"{quote(answer)} is not part of this hand", "Type the cards to keep, or their numbers.")


def _held_cards(advice: Advice, answer: str) -> Hand:
    if answer in ("", "0", "none", "all"):
        return advice.cards if answer == "all" else ()
    numbered = {str(number): card for number, card in enumerate(advice.cards, 1)}
    if set(answer) <= {*numbered, " ", ","}:
        return tuple(card for number, card in numbered.items() if number in answer)
    if answer.replace(" ", "").replace(",", "").isdecimal():
        raise InputError(f"{quote(answer)} is not a choice", f"The cards have the numbers 1 to {len(numbered)}.")
    return parse_cards(answer, advice.game.deck)

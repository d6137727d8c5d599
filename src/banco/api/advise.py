"""The value of each move in one hand."""

from banco.api.known import known_cards
from banco.cards.parsing import CardsLike
from banco.errors import InputError
from banco.kinds import kind_of
from banco.results.advice import Advice
from banco.rules.loading import GameLike, load_game


def advise(game: GameLike, hand: CardsLike, *, up: CardsLike | None = None, seen: CardsLike | None = None) -> Advice:
    """Every move with its exact value, best first. `up` is the bank's card in blackjack; `seen` are out of the deck."""
    game = load_game(game)
    kind = kind_of(game)
    if not kind.has_decisions:
        raise kind.no_decisions()
    cards, shown, gone = known_cards(game, hand=hand, up=up, seen=seen)
    if len(shown) > 1:
        raise InputError(f"the bank shows one card, not {len(shown)}", "Give other known cards with --seen.", "up")
    return kind.advise(cards, shown[0] if shown else None, gone)

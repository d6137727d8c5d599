"""Exact odds."""

import math
from collections.abc import Iterable
from dataclasses import replace

from banco.api.known import known_cards, up_card
from banco.api.loading import GameLike, load_game, with_wager
from banco.cards.parsing import CardsLike
from banco.errors import InputError, at
from banco.kinds import kind_of
from banco.kinds.base import Question
from banco.results.odds import Comparison, Odds


def odds(
    game: GameLike,
    *,
    holding: CardsLike | None = None,
    seen: CardsLike | None = None,
    up: CardsLike | None = None,
    wager: str | None = None,
    matching: bool = False,
    distribution: bool = False,
    force: bool = False,
) -> Odds:
    """The exact odds of one round, under best play.

    `holding` are already in the player's hand, and `seen` are out of the deck. `matching` also counts the hands
    that match each row, whatever they are rated as. `distribution` asks for the chance of each net where that
    costs extra (blackjack with splits). `force` starts even on what may take more than a minute.
    `up` fixes the bank's card in blackjack. `wager` names a side wager, to be taken as the whole game.
    """
    game = with_wager(game, wager)
    kind = kind_of(game)
    held, shown, gone = known_cards(game, holding=holding, up=up, seen=seen)
    kind.check_flags(up=shown)
    question = Question(held, gone, matching, distribution, math.inf if force else Question.seconds, up_card(shown))
    return replace(kind.odds(question), holding=held, seen=gone, up=question.up)


def vary(
    game: GameLike,
    key: str,
    values: Iterable[object],
    *,
    holding: CardsLike | None = None,
    seen: CardsLike | None = None,
    up: CardsLike | None = None,
    wager: str | None = None,
    matching: bool = False,
    distribution: bool = False,
    force: bool = False,
) -> Comparison:
    """The odds for each of several values of one key: `vary("poker", "cards", [5, 6, 7])`."""
    game, values = with_wager(game, wager), tuple(values)
    if not values:
        raise InputError("there are no values to compare", "Write it like deck.copies=1,2,6.", "vary")
    variants = [load_game(game, {key: value}) for value in values]
    results = []
    for value, variant in zip(values, variants, strict=True):
        with at(f"{key}={value}"):
            found = odds(
                variant, holding=holding, seen=seen, up=up, matching=matching, distribution=distribution, force=force
            )
        results.append(found)
    return Comparison(key, values, tuple(results))

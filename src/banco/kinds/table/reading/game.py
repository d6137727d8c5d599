"""A table game's keys, as its rules."""

import keyword
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache

from banco.amounts import amount, common_step, written
from banco.cards.card import PIPS
from banco.cards.deck import Deck
from banco.errors import InputError, at, quote
from banco.kinds.table.language import terms as t
from banco.kinds.table.language.parser import Conditions
from banco.kinds.table.language.scope import Scope
from banco.kinds.table.reading.lengths import check_lengths
from banco.kinds.table.reading.rankings import Rankings
from banco.kinds.table.reading.schema import TableKeys
from banco.kinds.table.reading.steps import WrittenSteps
from banco.kinds.table.reading.wagers import WrittenWagers
from banco.kinds.table.rules import TableRules
from banco.rules import names
from banco.rules.game import Game, Outline

FINEST_POINTS = 10**12  # steps in one card's points, so that those of a whole shoe fit 64 bits


def read_table(keys: TableKeys, game: Game) -> Game:
    if game.ties != "push":
        raise InputError("a table game has no use for this key", "Give a wager a line for ties.", "ties")
    deck, wagers = game.deck, WrittenWagers(keys.wagers)
    steps = WrittenSteps(keys.steps, wagers)
    rankings, points = Rankings(keys, deck), _points(keys, deck)
    bets = {name: t.Bet(name) if name in steps.bet_on else t.Number(stake) for name, stake in wagers.stakes.items()}
    lets = _lets(keys, steps.piles)
    conditions = Conditions(
        Scope(deck, steps.piles, lets, bets, cache(lambda: _all_points(points, deck)), rankings.named)
    )
    rules = TableRules(
        deck,
        steps.read(conditions),
        wagers.read(conditions, game.meter, steps.can_fold),
        hands=rankings.hands,
        rankings=tuple(rankings.known.items()),
        lets=tuple((name, conditions.lets[name]) for name in lets),
    )
    check_lengths(rules)
    outline = Outline(
        names=rules.hands.names if rules.hands else (),
        stake=rules.stake,
        one_stake=False,
        wagers=tuple(wager.name for wager in rules.wagers),
        side_wagers=tuple(wager.name for wager in rules.wagers if wager.side),
        idle_wagers=tuple(wager.name for wager in rules.wagers if not rules.placed(wager)),
    )
    return replace(game, rules=rules, outline=outline)


def _lets(keys: TableKeys, piles: Iterable[str]) -> dict[str, str]:
    lets = {}
    for name, value in keys.let.items():
        with at(f"let.{name}"):
            if not name.isidentifier() or keyword.iskeyword(name):
                raise InputError("a condition could not use this name", "Use letters, digits and _, as in bank_draws.")
            if name in piles:
                raise InputError("a pile has this name too", "Rename one of them.")
            if not isinstance(value, str | int | Decimal):
                raise InputError("this is not a condition", 'Write one in quotes, such as "total(bank) < 17".')
            lets[name] = written(amount(value)) if isinstance(value, Decimal) else str(value)
    return lets


def _points(keys: TableKeys, deck: Deck) -> dict[int, Fraction]:
    """What each rank counts, as far as the file or the rank's name says."""
    given: dict[int, Fraction] = {}
    for ranks, value in keys.points.items():
        with at(f"points.{ranks}"):
            points = amount(value, "0, 11 or 0.5")
            for rank in names.some_ranks(ranks, deck.ranks):
                if given.setdefault(rank, points) != points:
                    raise InputError(f"the rank {quote(deck.ranks[rank])} has other points already", "List it once.")
    usual = {
        index: Fraction(PIPS[rank] if rank in PIPS else int(rank))
        for index, rank in enumerate(deck.ranks)
        if rank in PIPS or rank.isdecimal()
    }
    return usual | given


def _all_points(points: dict[int, Fraction], deck: Deck) -> tuple[Fraction, ...]:
    if lacking := [rank for index, rank in enumerate(deck.ranks) if index not in points]:
        raise InputError(f"the rank {quote(lacking[0])} has no points", f'Add points = {{ "{lacking[0]}" = 1 }}.')
    sizes = [Fraction(1), *(abs(value) for value in points.values())]
    if max(sizes) > FINEST_POINTS * common_step(sizes):
        raise InputError("the ranks' points are past the limit of 12 digits", "Use rounder numbers.")
    return tuple(points[index] for index in range(len(deck.ranks)))

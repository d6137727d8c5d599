"""A game file's keys, checked against one another, as a Game."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from banco import amounts, seeds
from banco.cards.card import RANKS
from banco.errors import InputError, at
from banco.rules.decks import build_deck
from banco.rules.game import BlackjackRules, Game, Source
from banco.rules.rows import build_rows
from banco.rules.schema import FORMAT, DeckKeys, GameKeys, PlayKeys, RulesKeys, read_keys
from banco.rules.terms import Play, Terms


def build_game(table: dict[str, Any], source: Source) -> Game:
    # Before the other keys, which a newer format may have added to.
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        cause = f"the file is in format {version}, and this banco reads up to format {FORMAT}"
        raise InputError(cause, "Please upgrade banco.", "format")
    keys = read_keys(table, GameKeys)
    game = Game(
        name=keys.name or Path(source.origin).stem,
        about=keys.about,
        kind=keys.kind,
        deck=build_deck(read_keys(keys.deck, DeckKeys, "deck.")),
        payouts=keys.payouts,
        ties=keys.ties,
        tiebreak=keys.tiebreak,
        play=_play(read_keys(keys.play, PlayKeys, "play.")),
        source=source,
    )
    return _with_rules(game, keys) if keys.kind == "blackjack" else _with_rows(game, keys)


def _play(keys: PlayKeys) -> Play:
    with at("[play]"):
        seed = None if keys.seed is None else seeds.choose_seed(keys.seed, None)
        return Play(Terms().given(keys.player, keys.bank, keys.rounds), seed, keys.currency, keys.notation)


def _with_rows(game: Game, keys: GameKeys) -> Game:
    if keys.rules:
        raise InputError("only blackjack has this table", 'Take it out, or set kind = "blackjack".', "rules")
    if not keys.cards:
        raise InputError("the key 'cards' is missing", "Say how many cards a hand has, as in: cards = 5")
    if not keys.hands:
        raise InputError("there are no 'hands'", 'List the rows, as in: hands = [{ name = "pair", groups = [2] }]')
    # A showdown deals two hands, and a draw may replace a whole one.
    needed = keys.cards * (1 if keys.kind == "paytable" else 2)
    if game.deck.size < needed:
        cause = f"a round can take {needed} cards, and the deck has {game.deck.size}"
        raise InputError(cause, "Deal fewer cards, or enlarge the deck.", "cards")
    return replace(game, cards=keys.cards, rows=build_rows(keys, game.deck))


def _with_rules(game: Game, keys: GameKeys) -> Game:
    unused = {"cards": keys.cards, "hands": keys.hands, "payouts": keys.payouts != "to-one"}
    for key, used in unused.items():
        if used:
            raise InputError("blackjack has no use for this key", "Take it out, or choose another kind.", key)
    deck = game.deck
    if deck.wild_count or deck.wild_ranks:
        raise InputError("blackjack has no jokers or wild cards", "Take them out of the deck.", "deck")
    if not set(deck.ranks) <= set(RANKS):
        raise InputError("only standard ranks have a blackjack value", 'Use ranks from "2-A".', "deck.ranks")
    if deck.size < 4:
        raise InputError(f"a deal takes 4 cards, and the deck has {deck.size}", "Enlarge the deck.", "deck")
    return replace(game, rules=_rules(read_keys(keys.rules, RulesKeys, "rules.")))


def _rules(keys: RulesKeys) -> BlackjackRules:
    with at("rules.natural_pays"):
        natural = None if keys.natural_pays is False else amounts.amount(keys.natural_pays, '"3:2", 1.2 or false')
        if natural is not None and natural < 0:
            raise InputError("a natural cannot win less than nothing", 'Write it like "3:2", 1.2 or false.')
    with at("rules.penetration"):
        penetration = amounts.share(keys.penetration) if keys.penetration != 1 else None
        if penetration is None or not 0 <= penetration < 1:
            raise InputError("the share dealt must be 0 or more, and less than 1", "Write it like 0.75.")
    if keys.bank_stands == "match" and keys.split_hands > 1:
        cause = "the bank cannot match the totals of several split hands"
        raise InputError(cause, "Set rules.split_hands = 1.", "rules.bank_stands")
    return replace(BlackjackRules(**msgspec.structs.asdict(keys)), natural_pays=natural, penetration=penetration)

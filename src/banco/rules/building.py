"""What all game files share, checked and put into a Game."""

from fractions import Fraction
from pathlib import Path
from typing import Any

from banco import amounts, seeds
from banco.errors import InputError, at
from banco.rules.decks import build_deck
from banco.rules.game import Game, Source
from banco.rules.schema import FORMAT, DeckKeys, GameKeys, PlayKeys, read_keys
from banco.rules.terms import Play, Terms, read_bet


def check_format(table: dict[str, Any]) -> None:
    """This comes before the other keys, which a newer format may have added to."""
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        cause = f"the file is in format {version}, and this banco reads up to format {FORMAT}"
        raise InputError(cause, "Please upgrade banco.", "format")


def shared_part(keys: GameKeys, kind: str, source: Source) -> Game:
    """The game, still without its kind's own rules."""
    return Game(
        name=keys.name or Path(source.origin).stem,
        about=keys.about,
        kind=kind,
        deck=build_deck(read_keys(keys.deck, DeckKeys, "deck.")),
        ties=keys.ties,
        meter=None if keys.meter is None else _meter(keys.meter),
        play=_play(read_keys(keys.play, PlayKeys, "play.")),
        source=source,
    )


def _meter(value: object) -> Fraction:
    with at("meter"):
        if (meter := amounts.amount(value, "100000 or 250k")) < 0:
            raise InputError("a meter cannot hold less than nothing", "Give its size in stakes, as in 100000.")
    return meter


def _play(keys: PlayKeys) -> Play:
    with at("[play]"):
        seed = None if keys.seed is None else seeds.choose_seed(keys.seed, None)
        terms = Terms().given(keys.player, keys.bank, keys.rounds)
        return Play(terms, seed, keys.currency, keys.notation, read_bet(1 if keys.bet is None else keys.bet))

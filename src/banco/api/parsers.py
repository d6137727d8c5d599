"""The parser of hands for a game, and for the arguments of a function that reads them."""

from dataclasses import replace

from banco import amounts
from banco.errors import InputError, at, quote
from banco.handfiles.binary import RECORD_SIZES
from banco.handfiles.parser import UCI, HandParser
from banco.rules.game import Game


def hand_parser(
    game: Game | None, columns: str | None = None, record_size: int | str | None = None, check: str | None = None
) -> HandParser:
    parser = HandParser(columns=_columns(columns), record_size=_record_size(record_size), answers=_check(check))
    if game is None:
        return parser
    return replace(
        parser, deck=game.deck, size=game.outline.cards, notation=game.play.notation, suitless=game.outline.suitless
    )


def _columns(value: object) -> str:
    if value is None:
        return ""
    if not isinstance(value, str) or not value.strip():
        remedy = "Give uci, or names from the header with commas between them."
        raise InputError(f"{quote(value)} names no columns", remedy, "columns")
    return UCI if value.strip().lower() == UCI else value


def _check(value: object) -> str:
    if value is not None and (not isinstance(value, str) or not value.strip()):
        raise InputError(f"{quote(value)} names no column", "Give the title of the column of answers.", "check")
    return value or ""


def _record_size(value: object) -> int:
    if value is None:
        return 0
    with at("record size"):
        size = amounts.amount(value, "12 or 16")
        if size not in RECORD_SIZES:
            remedy = f"Give sizeof(struct card), from {RECORD_SIZES[0]} to {RECORD_SIZES[-1]}."
            raise InputError(f"no record has {quote(value)} bytes", remedy)
    return int(size)

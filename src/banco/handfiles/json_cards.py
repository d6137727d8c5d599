"""JSON values as the text of cards."""

from typing import Any

from banco.cards.vocabulary import JOKERS, RANK_WORDS
from banco.errors import InputError, quote
from banco.handfiles.parser import HandParser
from banco.handfiles.ranks_and_suits import card_text
from banco.handfiles.titles import key, read_titles

SHAPE = 'Write a list of cards, ["Ah", "Kd"], or a list of hands, [["Ah", "Kd"], ["7c", "7s"]].'


def is_record(value: object) -> bool:
    """Whether this is an object other than a card."""
    if not isinstance(value, dict):
        return False
    names = set(map(key, value))
    like_a_card = names & {"suit", "code"} or (names and names <= {"rank", "value"})
    return not like_a_card or bool(_keys_of_cards(value))


def hand_text(value: Any, parser: HandParser) -> str:
    """A card, a text, or a list of those. `null` fills out a short hand."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        try:
            return ", ".join(value)
        except TypeError:
            return ", ".join([_one_card(card, parser) for card in value if card is not None])
    return _one_card(value, parser)


def cell_text(value: Any, parser: HandParser) -> str:
    """Any value as the cell of a table. An object gives its cards, as in {"cards": […], "total": 17}."""
    if is_record(value) and len(keys := _keys_of_cards(value)) == 1:
        value = value[keys[0]]
    try:
        return "" if value is None else hand_text(value, parser)
    except InputError:
        return str(value).lower() if isinstance(value, bool) else "{object}"


def _keys_of_cards(value: dict[str, Any]) -> list[str]:
    titles = zip(value, read_titles(list(value)), strict=True)
    return [name for name, title in titles if title.holds in ("card", "cards") and not title.side]


def _one_card(value: Any, parser: HandParser) -> str:
    if isinstance(value, dict) and not is_record(value):
        fields = {key(name): str(item).strip() for name, item in value.items() if _is_scalar(item)}
        # `value` comes last, since beside another name for the card it may be its points.
        if parser.count(code := fields.get("code", "")) == 1 and parser.parse(code)[0].suit:
            return code
        name = fields.get("name", "")
        rank = (
            fields.get("rank") or fields.get("face") or (name if name.casefold() in RANK_WORDS else fields.get("value"))
        )
        if rank and rank.casefold() in JOKERS:
            return rank
        if rank and (suit := fields.get("suit")):
            return card_text(rank, suit, parser)
        if card := code or rank:
            return card
    if not _is_scalar(value):
        shown = "a list" if isinstance(value, list) else "an object" if isinstance(value, dict) else quote(value)
        raise InputError(f"{shown} is not a card", f'{SHAPE} A card may be {{"rank": "A", "suit": "h"}}.')
    return str(value)


def _is_scalar(value: object) -> bool:
    return value is not None and not isinstance(value, bool | list | dict)

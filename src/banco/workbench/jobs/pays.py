"""A game's pays, for the screens that show them."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from banco.amounts import written
from banco.errors import InputError
from banco.kinds.base import Kind


@dataclass(frozen=True)
class Pay:
    key: str  # that --set takes
    net: Fraction
    written: str  # as in the game file, which may count the stake in


def settable_pays(kind: Kind, wager: str | None = None) -> dict[str, Pay]:
    """By the name of the row or line. None where the game, or that wager, has no pay table."""
    with suppress(InputError):
        pays = kind.pays(wager)
        rows = zip(pays.names, pays.keys, pays.nets, strict=False)
        return {name: Pay(key, net, written(kind.game.pays(net))) for name, key, net in rows if key}
    return {}

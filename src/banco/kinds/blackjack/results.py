"""Blackjack's strategy chart."""

from collections.abc import Mapping
from dataclasses import dataclass

from banco.results.strategy import Strategy


@dataclass(frozen=True)
class Departure:
    """A two-card hand whose best move is not the chart's. Cards are `A`, `2` to `9` and `T`."""

    cards: tuple[str, ...]
    up: str
    chart: str  # the chart's move
    best: str
    cost: float  # of the chart's move, in this hand


@dataclass(frozen=True)
class Chart(Strategy):
    """`chart["hard"]["16"]["T"]` is a code such as `H` or `Rh`; the other parts are `soft` and `pairs`.

    A code is the move (Stand, Hit, Double, sPlit, suRrender), then in lower case what to do where it is not allowed.
    A row or cell that the shoe cannot deal is left out.
    """

    chart: Mapping[str, Mapping[str, Mapping[str, str]]]
    departures: tuple[Departure, ...]  # the costliest first

"""Blackjack's own results: its advice, its odds and its strategy chart."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from banco.results.advice import Advice
from banco.results.base import optional
from banco.results.odds import Odds
from banco.results.strategy import Strategy


@dataclass(frozen=True)
class BlackjackAdvice(Advice):
    insurance: float | None = optional()  # under an ace, the value of one unit of it
    doubled: bool | None = optional()  # true where the last card came with a double


@dataclass(frozen=True)
class BlackjackOdds(Odds):
    # The chance of `17` to `21`, `natural` and `bust`. A mapping has no hash, and odds must keep theirs.
    bank_ends: Mapping[str, float] | None = field(default=None, hash=False)


@dataclass(frozen=True)
class Proviso:
    """Where a cell of the chart does not hold. One that names a bonus comes before one that does not."""

    part: str
    hand: str
    up: str
    code: str  # that holds instead
    least_cards: int
    most_cards: int | None
    bonus: str | None  # the first in the list that the hand can still make, of those that ask for certain cards


@dataclass(frozen=True)
class Departure:
    """A two-card hand whose best move is not the chart's.

    Cards are `A`, `2` to `9` and `T`. Where their suits keep a bonus in reach, they are written in full, as `7s`.
    """

    cards: tuple[str, ...]
    up: str
    chart: str  # the chart's move
    best: str
    cost: float  # of the chart's move, in this hand


@dataclass(frozen=True)
class Chart(Strategy):
    """`chart["hard"]["16"]["T"]` is a code such as `H` or `Rh`; the other parts are `soft` and `pairs`.

    A code is the move (Stand, Hit, Double, sPlit, suRrender), then in lower case what to do where it is not allowed.
    A row or cell that the shoe cannot deal is left out. A game with rescue also has the part `doubled`, with S or X.
    """

    chart: Mapping[str, Mapping[str, Mapping[str, str]]]
    departures: tuple[Departure, ...]  # the costliest first
    provisos: tuple[Proviso, ...] = ()
    insures: bool | None = optional()  # in a game with insurance, whether the chart takes it

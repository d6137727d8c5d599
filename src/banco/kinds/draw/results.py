"""A draw game's own results: its odds, a round of several hands, advice on what to hold, and a ranked list of holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from banco.cards.card import Hand
from banco.results.advice import Advice
from banco.results.match import Round
from banco.results.odds import Odds
from banco.results.strategy import Strategy


@dataclass(frozen=True, kw_only=True)
class DrawOdds(Odds):
    """`outcomes` are those of one hand. With several `plays`, `nets` and the other figures are of the whole round."""

    plays: int
    covariance: float  # of the nets of two hands that draw to one deal, each at a stake of 1
    covariance_exact: Fraction


@dataclass(frozen=True, slots=True)
class DrawnHand:
    cards: Hand
    hand: str
    pays: Fraction  # as the pay table writes it, on this hand's part of the stake


@dataclass(frozen=True, slots=True, kw_only=True)
class ManyHandsRound(Round):
    """`cards` are those of all the hands, and `hand` counts their rows, as in "1 × flush, 2 × nothing"."""

    hands: tuple[DrawnHand, ...]


@dataclass(frozen=True)
class HoldAdvice(Advice):
    """Each option has its `hold` and its `chances`."""


@dataclass(frozen=True)
class HoldLine:
    wilds: int  # the line is for deals with this many wild cards
    hold: str  # such as "3 to a straight flush, 1 gap"
    example: Hand  # the cards kept from one deal that the line plays
    discards: Hand  # the rest of that deal
    probability: float  # that a deal is played by this line


@dataclass(frozen=True)
class HoldList(Strategy):
    """Of the lines for the number of wild cards dealt, play the first that fits. `legend` says how to read them."""

    ev_exact: Fraction
    best_ev_exact: Fraction
    chart: tuple[HoldLine, ...]
    legend: Mapping[str, str]

"""What the names in a game's conditions stand for, and the type of each term."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from banco.cards.deck import Deck
from banco.kinds.table.language import terms as t
from banco.kinds.table.language.terms import Term
from banco.ranking.ranking import Ranking

# A hand's type is its ranking, since only hands of one ranking can be compared.
Type = Literal["a number", "a test", "cards"] | Ranking


@dataclass(frozen=True)
class Scope:
    deck: Deck
    piles: tuple[str, ...]
    lets: Mapping[str, str]  # the text of each
    bets: Mapping[str, Term]  # what `bet()` gives for each wager that has money of its own
    points: Callable[[], tuple[Fraction, ...]]  # of each rank
    ranking: Callable[[str | None], Ranking]  # by name; None is `hands`


def type_of(term: Term) -> Type:
    match term:
        case t.HandOf(ranking=ranking) | t.GivenHand(ranking=ranking):
            return ranking
        case t.Least((first, *_)) | t.Greatest((first, *_)) | t.Either(then=first):
            return type_of(first)
        case t.Truth() | t.Soft() | t.Compare() | t.Among() | t.Not() | t.And() | t.Or():
            return "a test"
        case t.Cards():
            return "cards"
    return "a number"


def type_name(kind: Type) -> str:
    return "a hand" if isinstance(kind, Ranking) else kind

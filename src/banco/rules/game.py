"""A game: frozen data, already validated."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from banco.cards.deck import Deck
from banco.errors import InputError
from banco.rules.terms import Play

KindName = Literal["paytable", "draw", "showdown", "blackjack"]
Ties = Literal["bank", "player", "push"]

# What a tie is worth to the player, by who takes it.
TIE_NETS = {"player": 1, "bank": -1, "push": 0}


@dataclass(frozen=True)
class Group:
    size: int
    ranks: frozenset[int] | None = None


@dataclass(frozen=True)
class Row:
    """One row of `hands`. Ranks and suits are indexes into the deck's lists; None allows any."""

    name: str
    size: int  # cards in the pick, whichever way it is picked
    net: Fraction | None = None  # None in a table without pays
    groups: tuple[Group, ...] = ()
    run: bool = False
    cards: tuple[int, ...] = ()  # faces
    ranks: frozenset[int] | None = None
    suits: frozenset[int] | None = None
    same: Literal["suit", "colour"] | None = None
    total: tuple[int, int] | None = None
    wilds: int | None = None
    exact: bool = False
    catch_all: bool = False  # a row without conditions; the last row always is one


@dataclass(frozen=True)
class BlackjackRules:
    bank_stands: Literal[17, "match"] = 17
    hit_soft_17: bool = False
    natural_pays: Fraction | None = Fraction(3, 2)  # None: a natural is an ordinary 21
    peek: bool = True
    double: Literal["any", "9-11", "10-11", "none"] = "any"
    double_after_split: bool = True
    split_hands: int = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: Literal["none", "late", "early"] = "none"
    penetration: Fraction = Fraction(0)


@dataclass(frozen=True)
class Source:
    """Where a game came from: enough to load it again, or to print it with its comments."""

    origin: str = ""  # a built-in name, or a path as it was given
    text: str = ""
    changes: tuple[tuple[str, object], ...] = ()  # as by --set


@dataclass(frozen=True, repr=False)
class Game:
    """A loaded game. `name`, `about` and `kind` are public; the other fields are banco's own."""

    name: str
    about: str
    kind: KindName
    deck: Deck
    cards: int = 0  # in a hand; 0 where hands have no fixed size
    rows: tuple[Row, ...] = ()
    payouts: Literal["to-one", "for-one"] = "to-one"
    ties: Ties = "push"
    tiebreak: Literal["none", "ranks"] = "none"
    rules: BlackjackRules = field(default_factory=BlackjackRules)
    play: Play = field(default_factory=Play)
    source: Source = field(default_factory=Source, compare=False)

    def __repr__(self) -> str:
        return f"<Game {self.name!r}: {self.kind}, {self.deck.size} cards>"

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The rows' names, best first. Rows that share a name are one *outcome*, an index into this."""
        return tuple(dict.fromkeys(row.name for row in self.rows))

    @cached_property
    def outcomes(self) -> tuple[int, ...]:
        """The outcome of each row."""
        return tuple(self.names.index(row.name) for row in self.rows)

    @cached_property
    def nets(self) -> tuple[Fraction, ...] | None:
        """The net win of each outcome, or None for a table without pays."""
        nets = {row.name: row.net for row in self.rows if row.net is not None}
        return tuple(nets.values()) or None

    def by_outcome(self, by_row: Sequence[int]) -> list[int]:
        """Counts of rows, added up over those that share a name."""
        counts = [0] * len(self.names)
        for outcome, count in zip(self.outcomes, by_row, strict=True):
            counts[outcome] += count
        return counts

    def need_nets(self, purpose: str) -> tuple[Fraction, ...]:
        if self.nets is None:
            remedy = "Give its rows `pays`, or play it hand against hand with --set kind=showdown."
            raise InputError(f"this pay table has no pays, so it has no {purpose}", remedy, self.source.origin)
        return self.nets

    def pays(self, net: Fraction) -> Fraction:
        """A net win as this game's file writes it."""
        return net + (self.payouts == "for-one")

"""The questions that a kind of game answers.

A kind joins `table`, `exact` and `simulation`, which know nothing of one another. It imports the last two
inside its methods, so that a command loads NumPy, Numba and SciPy only if it needs them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from banco.cards.card import Card, Hand
from banco.errors import MOST_SECONDS, InputError
from banco.results.advice import Advice, Chooser
from banco.results.odds import Odds
from banco.results.strategy import Strategy
from banco.rules.game import Game
from banco.table.match import PlayRound
from banco.table.shuffles import Pile

if TYPE_CHECKING:
    from banco.simulation.dealer import Dealer


@dataclass(frozen=True)
class Question:
    """What `odds` is asked. The cards are already checked against the deck."""

    holding: Hand = ()
    seen: Hand = ()
    matching: bool = False
    distribution: bool = False
    seconds: float = MOST_SECONDS  # work that would take longer is refused


@dataclass(frozen=True)
class Kind(ABC):
    game: Game

    has_decisions = False
    pays_by_row = True

    @abstractmethod
    def odds(self, question: Question) -> Odds:
        """The odds of a round, under best play."""

    @abstractmethod
    def table(self, pile: Pile, choose: Chooser | None) -> PlayRound:
        """Rounds dealt from `pile`. Decisions are taken by `choose`, or else by best play."""

    @abstractmethod
    def dealer(self) -> "Dealer":
        """Rounds dealt at speed, under best play."""

    def advise(self, hand: Hand, up: Card | None, seen: Hand) -> Advice:
        raise self.no_decisions()

    def strategy(self) -> Strategy:
        raise self.no_decisions()

    def no_decisions(self) -> InputError:
        cause = f"the player has no decisions in a {self.game.kind} game"
        remedy = "See `banco odds` for its value, or let the player replace cards with --set kind=draw."
        return InputError(cause, remedy, self.game.source.origin)

    def refuse(self, flag: str, reason: str, remedy: str) -> InputError:
        return InputError(f"this has no meaning in a {self.game.kind} game: {reason}", remedy, flag)

"""What each card is worth to the player, and tags that follow that."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from banco.results.base import Result, optional
from banco.rules.game import Game


@dataclass(frozen=True)
class Effect:
    """The value of the game without one such card, less that of the full deck."""

    name: str  # a rank, or a card that differs from its rank
    effect: float
    effect_exact: Fraction | None  # None where the game is solved in floating point


@dataclass(frozen=True, kw_only=True)
class Effects(Result):
    game: Game
    ev: float
    ev_exact: Fraction | None
    effects: tuple[Effect, ...]
    tags: Mapping[str, Fraction]  # each rank, and then each card whose tag is not its rank's
    level: int | None  # that the tags were proposed for; None if they were given
    balanced: bool
    correlation: float | None  # None where the tags or the effects are all the same
    insurance_correlation: float | None = optional()
    notes: tuple[str, ...] = ()

"""What the layouts of all strategies share."""

from collections.abc import Iterator

from banco.present.document import Block, Facts
from banco.present.figures import fixed, percent
from banco.results.strategy import Strategy

_ROUNDING = 1e-13  # of values that are found in floating point


def values(strategy: Strategy, form: str) -> Iterator[Block]:
    """What it is worth to follow the strategy, which is a `form` such as "chart" or "list"."""
    cost, for_one = strategy.best_ev - strategy.ev, strategy.game.outline.payouts == "for-one"
    yield Facts(
        [
            (f"Value by the {form}", _value(strategy.ev, for_one)),
            ("Value of best play", _value(strategy.best_ev, for_one)),
            (f"Cost of the {form}", f"{percent(cost).text} of a stake a round" if cost > _ROUNDING else "nothing"),
        ]
    )


def _value(ev: float, for_one: bool) -> str:
    """Where pays include the stake, as on a machine, players speak of the return."""
    gloss = f"return {percent(1 + ev).text}" if for_one else f"house edge {percent(-ev).text}"
    return f"{fixed(ev, 8, signed=True).text} ({gloss})"

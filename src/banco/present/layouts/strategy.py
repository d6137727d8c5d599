"""What the layouts of all strategies share."""

from collections.abc import Iterator

from banco.present.document import Block, Facts
from banco.present.figures import fixed, percent
from banco.results.strategy import Strategy


def values(strategy: Strategy, form: str) -> Iterator[Block]:
    """What it is worth to follow the strategy, which is a `form` such as "chart" or "list"."""
    cost = max(strategy.best_ev - strategy.ev, 0)
    yield Facts(
        [
            (f"Value by the {form}", _value(strategy.ev)),
            ("Value of best play", _value(strategy.best_ev)),
            (f"Cost of the {form}", f"{percent(cost).text} of a stake a round" if cost else "nothing"),
        ]
    )


def _value(ev: float) -> str:
    return f"{fixed(ev, 8, signed=True).text} (house edge {percent(-ev).text})"

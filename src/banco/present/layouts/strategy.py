"""What the layouts of all strategies share."""

from collections import Counter
from collections.abc import Iterator

from banco.cards.notation import spell_hand
from banco.present.document import Block, Facts, Note
from banco.present.figures import fixed, percent
from banco.present.titles import title
from banco.results.strategy import Strategy

_ROUNDING = 1e-13  # of values that are found in floating point


def opening(strategy: Strategy, subject: str) -> Iterator[Block]:
    """The title, and the cards that are out, lest the strategy be taken for that of the full deck."""
    yield from title(strategy.game, subject)
    if strategy.seen:
        spelt = Counter(spell_hand([card], strategy.game.play.notation) for card in strategy.seen)
        cards = ", ".join(card if copies == 1 else f"{copies} × {card}" for card, copies in spelt.items())
        yield Note(f"Out of the deck: {cards}", "muted", key="title")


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

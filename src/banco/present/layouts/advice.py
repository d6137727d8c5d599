from collections.abc import Iterator
from functools import singledispatch

from banco.cards.notation import spell, spell_hand
from banco.present import figures
from banco.present.document import Block, Cell, Note, Table, layout, load_layouts
from banco.present.titles import title
from banco.results.advice import Advice, Option

COLUMNS = ("move", "value", "cost")


@layout.register
def _advice(advice: Advice) -> Iterator[Block]:
    yield from title(advice.game, situation(advice))
    yield from options_tables(advice)
    yield Note("Value is the mean net in stakes; cost is what a move gives up against the best.", "muted")
    yield from (Note(note, "yellow") for note in advice.notes)


@singledispatch
def options_tables(advice: Advice) -> Iterator[Block]:
    """A kind may register its own, for its own type of advice."""
    yield Table(COLUMNS, option_rows(advice))


@singledispatch
def holding(advice: Advice) -> str:
    """What the cards are now. A kind may register its own."""
    return advice.hand


def option_rows(advice: Advice) -> list[list[Cell | str]]:
    return [
        [
            Cell(move(advice, option), tone="plain" if option.cost else "green"),
            figures.fixed(option.ev, signed=True),
            figures.fixed(option.cost) if option.cost else Cell("best", 0, "green"),
        ]
        for option in advice.options
    ]


def situation(advice: Advice) -> str:
    load_layouts(advice)
    notation = advice.game.play.notation
    now = f" ({held})" if (held := holding(advice)) else ""
    against = f" against {spell(advice.up, notation)}" if advice.up else ""
    after = f", after {', '.join(advice.after)}" if advice.after else ""
    seen = f"; seen {spell_hand(advice.seen, notation)}" if advice.seen else ""
    return f"{spell_hand(advice.cards, notation)}{now}{against}{after}{seen}"


def move(advice: Advice, option: Option) -> str:
    return f"hold {spell_hand(option.hold, advice.game.play.notation)}" if option.hold else option.move

"""A draw game's ranked list: a table for each number of wild cards dealt, then the legend and the value."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from banco.cards.card import Notation
from banco.cards.notation import spell_hand
from banco.present.document import Block, Cell, Facts, Heading, Note, Table, layout
from banco.present.figures import fixed, percent, plural, whole
from banco.results.hold_list import HoldLine, HoldList

_COLUMNS = ("line", "hold", "example", "discarding", "deals")


@layout.register
def _hold_list(result: HoldList) -> Iterator[Block]:
    game = result.game
    parts = {wilds: _rows(lines, game.play.notation) for wilds, lines in groupby(result.chart, lambda line: line.wilds)}
    yield Heading(f"{game.name}: play the first line that fits")
    yield Table(("wilds", *_COLUMNS), [[whole(wilds), *row] for wilds in parts for row in parts[wilds]], use="csv")
    # Cards spelt out in words leave no room for the discards.
    terse = game.play.notation in ("letters", "symbols")
    shown = [n for n, column in enumerate(_COLUMNS) if terse or column != "discarding"]
    for wilds, rows in parts.items():
        title = f"Dealt {plural(wilds, 'wild card') if wilds else 'no wild card'}" if game.deck.wild_count else ""
        yield Table([_COLUMNS[n] for n in shown], [[row[n] for n in shown] for row in rows], title, "people")
    yield from (Note(f"{term}: {meaning}") for term, meaning in result.legend.items())
    cost = result.best_ev_exact - result.ev_exact
    yield Facts(
        [
            ("Value by the list", _value(result.ev)),
            ("Value of best play", _value(result.best_ev)),
            ("Cost of the list", f"{percent(float(cost)).text} of a stake a round" if cost else "nothing"),
        ]
    )


def _rows(lines: Iterable[HoldLine], notation: Notation) -> list[list[Cell | str]]:
    return [
        [
            whole(number),
            line.hold,
            spell_hand(line.example, notation),
            Cell(spell_hand(line.discards, notation), tone="muted"),
            percent(line.probability, 3),
        ]
        for number, line in enumerate(lines, 1)
    ]


def _value(ev: float) -> str:
    return f"{fixed(ev, 8, signed=True).text} (return {percent(1 + ev).text})"

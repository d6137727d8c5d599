"""Blackjack's advice and odds, and its chart: a row for each of the player's hands, a column for each up card."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from banco.kinds.blackjack.results import BlackjackAdvice, BlackjackOdds, Chart, Proviso
from banco.kinds.blackjack.rules import USUAL_INSURANCE, to_one
from banco.present.document import Block, Cell, Facts, Note, Table, Tone, layout
from banco.present.figures import fixed, percent
from banco.present.layouts.advice import holding, options_tables
from banco.present.layouts.strategy import opening, values
from banco.results.advice import Advice

_UP_CARDS = "23456789TA"
_TITLES = {"hard": "Hard totals", "soft": "Soft totals", "pairs": "Pairs", "doubled": "After a double"}
_MOVES: dict[str, tuple[str, Tone]] = {
    "S": ("stand", "yellow"),
    "H": ("hit", "plain"),
    "D": ("double", "green"),
    "P": ("split", "blue"),
    "R": ("surrender", "red"),
    "X": ("rescue", "magenta"),
}

Rows = Mapping[str, Mapping[str, str]]


@holding.register
def _holding(advice: BlackjackAdvice) -> str:
    return f"{advice.hand}, doubled" if advice.doubled else advice.hand


@options_tables.register
def _options(advice: BlackjackAdvice) -> Iterator[Block]:
    yield from options_tables.dispatch(Advice)(advice)
    if advice.insurance is not None:
        offered = advice.game.rules.insurance
        pays = to_one(USUAL_INSURANCE if offered is None else offered)
        verdict = "take it" if advice.insurance > 0 else "decline it"
        yield Note(f"Insurance at {pays}: {advice.insurance:+.6f} a unit, so {verdict}.")


@layout.register
def _odds(odds: BlackjackOdds) -> Iterator[Block]:
    from banco.present.layouts.odds import odds_layout, outcomes_table

    for block in odds_layout(replace(odds, notes=())):
        if isinstance(block, Table) and block.key == "outcomes":
            # The rules allow many nets that best play never comes to, such as those of a declined insurance.
            met = replace(odds, outcomes=tuple(each for each in odds.outcomes if each.probability))
            yield replace(block, use="csv", key="")
            block = replace(outcomes_table(met, met.outcomes), use="people", key="outcomes")
        yield block
    played = "when it draws to the player's total" if odds.game.rules.bank_stands == "match" else "when played out"
    rows: list[list[Cell | str]] = [[end, percent(chance)] for end, chance in (odds.bank_ends or {}).items() if chance]
    yield Table(["bank's hand", "chance"], rows, f"How the bank's hand ends {played}", "people", key="detail")
    yield from (Note(note, "yellow") for note in odds.notes)


@layout.register
def _chart(result: Chart) -> Iterator[Block]:
    cells = [cells for rows in result.chart.values() for cells in rows.values()]
    ups = [up for up in _UP_CARDS if any(up in row for row in cells)]
    yield from opening(result, "strategy by the bank's up card")
    yield Table(["part", "hand", *ups], list(_every_row(result, ups)), use="csv")
    marked = {(one.part, one.hand, one.up) for one in result.provisos}
    for part, plain in result.chart.items():
        rows = {
            name: {up: code + ("*" if (part, name, up) in marked else "") for up, code in row.items()}
            for name, row in plain.items()
        }
        if rows:
            named = {f"{card},{card}": row for card, row in rows.items()} if part == "pairs" else _merged(rows)
            # Every column is as wide as the longest code, so that the tables line up.
            body = [[name.ljust(5), *_codes(row, ups)] for name, row in named.items()]
            yield Table(["hand", *(up.ljust(3 if marked else 2) for up in ups)], body, _TITLES[part], "people")
    legend = _legend({code for row in cells for code in row.values()})
    yield Facts([*legend, ("*", "but see the exceptions")] if marked else legend)
    if marked:
        yield from _exceptions(result.provisos)
    if result.insures is not None:
        yield Facts([("Insurance", "take it" if result.insures else "decline it")])
    yield from values(result, "chart")
    yield _departures(result)


def _every_row(result: Chart, ups: list[str]) -> Iterator[list[Cell | str]]:
    """An exception is a row of its own, with just the cells that it changes."""
    for part, rows in result.chart.items():
        yield from ([part, name, *_codes(row, ups)] for name, row in rows.items())
    changed = defaultdict[tuple[str, str], dict[str, str]](dict)
    for one in result.provisos:
        changed[one.part, f"{one.hand} {_condition(one, [one.bonus])}"][one.up] = one.code
    yield from ([part, name, *_codes(row, ups)] for (part, name), row in changed.items())


def _exceptions(provisos: Iterable[Proviso]) -> Iterator[Block]:
    bonuses = defaultdict[tuple[Proviso, bool], list[str | None]](list)
    for one in provisos:
        bonuses[replace(one, bonus=None), one.bonus is None].append(one.bonus)
    ups = defaultdict[tuple[str, str], list[str]](list)
    for (one, _), names in bonuses.items():
        hand = f"{one.hand},{one.hand}" if one.part == "pairs" else f"{one.part} {one.hand}"
        move = " or else ".join(_MOVES[letter][0] for letter in one.code.upper())
        ups[hand, f"{move} {_condition(one, names)}"].append(one.up)
    rows = [[hand, " ".join(cards), play] for (hand, play), cards in ups.items()]
    yield Table(["hand", "up", "play"], rows, "Exceptions", "people")
    if not all(without for _, without in bonuses):
        yield Note("A hand draws to the first bonus in the list that it can still make. Such exceptions come first.")


def _condition(proviso: Proviso, bonuses: list[str | None]) -> str:
    from banco.present.words import listed

    least, most = proviso.least_cards, proviso.most_cards
    cards = f"{least} or more" if most is None else f"{least} to {most}" if most > least else str(least)
    parts = [f"with {cards} cards"] if (least, most) != (2, None) else []
    if names := [name for name in bonuses if name]:
        parts.append(f"when drawing to {listed(names, 'or')}")
    return " ".join(parts)


def _codes(row: Mapping[str, str], ups: list[str]) -> list[Cell | str]:
    return [Cell(row[up], tone=_MOVES[row[up][0]][1]) if up in row else Cell("-", tone="muted") for up in ups]


def _merged(rows: Rows) -> Rows:
    """The lowest totals as one row where they play alike, and the highest too."""
    runs = [list(run) for _, run in groupby(rows, key=rows.__getitem__)]
    merged: dict[str, Mapping[str, str]] = {}
    for run in runs:
        at_an_end = len(run) > 1 and run in (runs[0], runs[-1])
        merged |= {f"{run[0]}-{run[-1]}": rows[run[0]]} if at_an_end else {total: rows[total] for total in run}
    return merged


def _legend(codes: set[str]) -> list[tuple[str, str]]:
    legend = []
    for code in sorted(codes, key=lambda code: (list(_MOVES).index(code[0]), code)):
        meaning = " if allowed, or else ".join(_MOVES[letter][0] for letter in code.upper())
        legend.append((code, f"{meaning} if allowed, or else go by the total" if code == "P" else meaning))
    return legend


def _departures(result: Chart) -> Block:
    if not result.departures:
        return Note("With two cards, best play never departs from the chart.")
    rows: list[list[Cell | str]] = [
        [",".join(found.cards), found.up, found.chart, found.best, fixed(found.cost)] for found in result.departures
    ]
    return Table(["hand", "up", "chart", "best", "gain"], rows, "Two-card hands where best play differs", "people")

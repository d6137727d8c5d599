from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import singledispatch

from banco.cards.notation import spell_hand
from banco.present import figures
from banco.present.bands import banded, margin_of
from banco.present.document import Block, Cell, Facts, Note, Table, layout, load_layouts
from banco.present.layouts.wagers import line_cells, wagers_in_full
from banco.present.titles import title
from banco.results.odds import Comparison, Odds, Outcome, SideBySide


@layout.register
def odds_layout(odds: Odds) -> Iterator[Block]:
    yield from title(odds.game, given_cards(odds), "; ")
    if odds.wagers:
        yield _every_line(odds)
        yield from wagers_in_full(odds.wagers)
    elif odds.outcomes:
        yield replace(outcomes_table(odds, odds.outcomes, "One hand" if odds.nets else ""), key="outcomes")
    # One wager at a fixed stake has the same outcomes as the round.
    if odds.nets or (odds.wagers and (len(odds.wagers) > 1 or not odds.game.outline.one_stake)):
        yield replace(outcomes_table(odds, banded(odds.nets or odds.outcomes), "The whole round"), use="people")
    facts = summary(odds)
    yield Facts([(label, cell.text + _gloss(odds, label)) for label, cell in facts.items()], key="summary")
    yield Table(("figure", "value"), facts.items(), use="csv")
    yield from (Note(note, "yellow") for note in odds.notes)


@layout.register
def _several(result: Comparison | SideBySide) -> Iterator[Block]:
    from banco.present.layouts import comparison

    return comparison.of_values(result) if isinstance(result, Comparison) else comparison.of_games(result.results)


def outcomes_table(odds: Odds, outcomes: Sequence[Outcome], heading: str = "") -> Table:
    """`outcomes` are the odds' own, or their bands."""
    game, some = odds.game, outcomes[0]
    listed = outcomes is odds.outcomes or outcomes is odds.nets
    columns: dict[str, Callable[[Outcome], Cell]] = {"outcome": lambda o: Cell(o.name)}
    if some.count is not None:
        columns["count"] = lambda o: figures.whole(o.count or 0)
    if some.matching is not None:
        columns["matching"] = lambda o: figures.whole(o.matching or 0)
    columns["probability"] = lambda o: figures.chance(o.probability)
    if any(map(margin_of, outcomes)):
        columns["95% interval"] = interval_cell
    columns["1 in"] = lambda o: figures.one_in(o.probability)
    rows = odds.nets is None or outcomes is odds.outcomes  # a round of several hands has nets, not pays
    if some.net is not None:
        pays = {o.name: pay_of(odds, o) if rows else (o.net or Fraction(0)) / (odds.bet or 1) for o in outcomes}
        if listed:
            columns["pays"] = lambda o: figures.money(pays[o.name])
        if listed and odds.bet:
            columns["net"] = lambda o: figures.cash(o.net or 0, game.play, signed=True, grouped=True)
        columns["contribution"] = lambda o: figures.fixed(o.probability * pays[o.name])
    for_one = rows and game.outline.payouts == "for-one"
    headings = ["pays (for one)" if key == "pays" and for_one else key for key in columns]
    cells = [[cell(outcome) for cell in columns.values()] for outcome in outcomes]
    return Table(headings, cells, heading, minor=("count", "95% interval", "1 in", "net"), keys=list(columns))


def pay_of(odds: Odds, outcome: Outcome) -> Fraction:
    return odds.game.pays((outcome.net or Fraction(0)) / (odds.bet or 1))


def interval_cell(outcome: Outcome) -> Cell:
    margin = margin_of(outcome)
    return Cell(f"±{margin:.1e}", margin) if margin else Cell("exact", tone="muted")


def _every_line(odds: Odds) -> Table:
    """For CSV: the round's outcomes, under no wager's name, and then the lines of each wager."""
    table = outcomes_table(odds, odds.outcomes)
    rows: list[list[Cell | str]] = [["", *row] for row in table.rows]
    for wager in odds.wagers or ():
        rows += [[wager.name, *(line_cells(line).get(name, "") for name in table.columns)] for line in wager.lines]
    return Table(["wager", *table.columns], rows, use="csv")


def summary(odds: Odds) -> dict[str, Cell]:
    raised = None if odds.game.outline.one_stake else odds.mean_stake
    found: dict[str, tuple[float | None, Callable[[float], Cell]]] = {
        "value to the player": (odds.ev, lambda ev: figures.fixed(ev, 10, signed=True)),
        "value in money": (
            None if odds.bet is None or odds.ev is None else float(odds.bet) * odds.ev,
            lambda ev: figures.fixed(ev, signed=True),
        ),
        "house edge": (odds.house_edge, figures.percent),
        "return to player": (odds.rtp, figures.percent),
        "mean stake": (raised, lambda stake: figures.fixed(stake, 4)),
        "element of risk": (raised and odds.element_of_risk, figures.percent),
        "hit frequency": (odds.hit_frequency, figures.percent),
        "wins": (odds.win if odds.push else None, figures.percent),
        "standard deviation": (odds.standard_deviation, lambda deviation: figures.fixed(deviation, 4)),
        "break-even": (odds.break_even, break_even_cell),
    }
    total = {"total count": figures.whole(odds.total)} if odds.total else {}
    load_layouts(odds)
    return (
        total | {label: cell(value) for label, (value, cell) in found.items() if value is not None} | more_figures(odds)
    )


@singledispatch
def more_figures(odds: Odds) -> dict[str, Cell]:
    """A kind may register further figures, by their labels, for its own type of odds."""
    return {}


def break_even_cell(value: float) -> Cell:
    return figures.fixed(value, 2 if abs(value) >= 100 else 4)


def _gloss(odds: Odds, label: str) -> str:
    estimated = " (estimated)" if odds.estimated else ""
    glosses = {
        "value to the player": " stakes a round" + ("" if odds.ev_exact is None else f", exactly {odds.ev_exact}"),
        "value in money": f" a round{figures.at_bet(odds.game.play)}",
        "element of risk": " of all that is staked",
        "hit frequency": (", pushes included" if odds.push else "") + estimated,
        "wins": estimated,
        "standard deviation": estimated if odds.nets is None else "",  # that of several hands is exact
        "break-even": _break_even_gloss(odds),
    }
    return glosses.get(label, "")


def _break_even_gloss(odds: Odds) -> str:
    """A meter is counted in stakes, but a player reads it as money."""
    if odds.break_even_key != "meter" or odds.bet is None or odds.break_even is None:
        return f" for {odds.break_even_key}"
    money = figures.with_currency(f"{odds.break_even * float(odds.bet):,.2f}", odds.game.play)
    return f" stakes for meter, which is {money}{figures.at_bet(odds.game.play).removeprefix(',')}"


def given_cards(odds: Odds) -> str:
    known = (("holding", odds.holding), ("against", [odds.up] if odds.up else []), ("seen", odds.seen))
    return "; ".join(f"{label} {spell_hand(cards, odds.game.play.notation)}" for label, cards in known if cards)

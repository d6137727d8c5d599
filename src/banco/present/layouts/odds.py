from collections.abc import Callable, Iterator
from dataclasses import replace

from banco.cards.notation import spell_hand
from banco.present import figures
from banco.present.document import Block, Cell, Facts, Note, Table, layout
from banco.present.titles import title
from banco.results.odds import Comparison, Odds, Outcome


@layout.register
def _odds(odds: Odds) -> Iterator[Block]:
    yield from title(odds.game, _given(odds), "; ")
    if odds.outcomes:
        yield outcomes_table(odds)
    facts = summary(odds)
    yield Facts([(label, cell.text + _gloss(odds, label)) for label, cell in facts.items()])
    yield Table(("figure", "value"), facts.items(), use="csv")
    yield from (Note(note, "yellow") for note in odds.notes)


@layout.register
def _comparison(result: Comparison) -> Iterator[Block]:
    labels = [f"{result.key}={str(value).lower() if isinstance(value, bool) else value}" for value in result.values]
    columns = [
        {("outcome", o.name): figures.chance(o.probability) for o in odds.outcomes}
        | {
            ("matching", f"{o.name}, matching"): figures.whole(o.matching)
            for o in odds.outcomes
            if o.matching is not None
        }
        | {("figure", label): cell for label, cell in summary(odds).items()}
        for odds in result.results
    ]
    rows = sorted(dict.fromkeys(row for column in columns for row in column), key=lambda row: row[0] == "figure")
    first = result.results[0]
    unvaried = replace(first.game.source, changes=first.game.source.changes[:-1])
    yield from title(replace(first.game, source=unvaried), _given(first), "; ")
    yield Table(["", *labels], [[row[1], *(column.get(row, "") for column in columns)] for row in rows])
    for note in dict.fromkeys(note for odds in result.results for note in odds.notes):
        where = [label for label, odds in zip(labels, result.results, strict=True) if note in odds.notes]
        yield Note(note if where == labels else f"{', '.join(where)}: {note}", "yellow")


def outcomes_table(odds: Odds) -> Table:
    game, some = odds.game, odds.outcomes[0]
    columns: dict[str, Callable[[Outcome], Cell]] = {"outcome": lambda o: Cell(o.name)}
    if some.count is not None:
        columns["count"] = lambda o: figures.whole(o.count or 0)
    if some.matching is not None:
        columns["matching"] = lambda o: figures.whole(o.matching or 0)
    columns["probability"] = lambda o: figures.chance(o.probability)
    if odds.estimated:
        columns["95% interval"] = _interval
    columns["1 in"] = lambda o: figures.one_in(o.probability)
    if some.net is not None:
        pays = {o.name: game.pays(o.net) for o in odds.outcomes if o.net is not None}
        columns["pays" if game.outline.payouts == "to-one" else "pays (for one)"] = lambda o: figures.money(
            pays[o.name]
        )
        columns["contribution"] = lambda o: figures.fixed(o.probability * pays[o.name])
    return Table(list(columns), [[cell(outcome) for cell in columns.values()] for outcome in odds.outcomes])


def summary(odds: Odds) -> dict[str, Cell]:
    found: dict[str, tuple[float | None, Callable[[float], Cell]]] = {
        "value to the player": (odds.ev, lambda ev: figures.fixed(ev, 10, signed=True)),
        "house edge": (odds.house_edge, figures.percent),
        "return to player": (odds.rtp, figures.percent),
        "hit frequency": (odds.hit_frequency, figures.percent),
        "standard deviation": (odds.standard_deviation, lambda deviation: figures.fixed(deviation, 4)),
    }
    total = {"total count": figures.whole(odds.total)} if odds.total else {}
    return total | {label: cell(value) for label, (value, cell) in found.items() if value is not None}


def _gloss(odds: Odds, label: str) -> str:
    if label == "value to the player":
        return " stakes a round" + ("" if odds.ev_exact is None else f", exactly {odds.ev_exact}")
    return " (estimated)" if odds.estimated and label in ("hit frequency", "standard deviation") else ""


def _interval(outcome: Outcome) -> Cell:
    if outcome.probability_low is None or outcome.probability_high is None:
        return Cell("exact", tone="muted")
    margin = (outcome.probability_high - outcome.probability_low) / 2
    return replace(figures.chance(margin), text=f"±{margin:.1e}")


def _given(odds: Odds) -> str:
    known = (("holding", odds.holding), ("against", [odds.up] if odds.up else []), ("seen", odds.seen))
    given = [f"{label} {spell_hand(cards, odds.game.play.notation)}" for label, cards in known if cards]
    return "; ".join(given)

from collections.abc import Iterator
from fractions import Fraction

from banco.amounts import written
from banco.present.document import Block, Cell, Heading, Note, Table, layout
from banco.present.figures import chance, fixed, money, percent
from banco.results.odds import Odds
from banco.results.tune import Tuning


@layout.register
def _tuning(tuning: Tuning) -> Iterator[Block]:
    game = tuning.game
    yield Heading(f"{game.name}: a house edge of {100 * tuning.target:.9g}% ± {100 * tuning.tolerance:.9g} points")
    rows: list[list[Cell | str]] = []
    for old, new in zip(tuning.before.outcomes, tuning.after.outcomes, strict=True):
        before, after = game.pays(old.net or Fraction(0)), tuning.pays[new.name]
        change = money(after - before, signed=True) if after != before else Cell("", 0)
        rows.append([new.name, chance(new.probability), money(before), money(after), change])
    yield Table(["hand", "probability", "before", "after", "change"], rows, f"Pays, {game.payouts.replace('-', ' ')}")
    labels = ["house edge", "hit frequency", "standard deviation"]
    figures = zip(labels, _figures(tuning.before), _figures(tuning.after), strict=True)
    yield Table(["", "before", "after"], list(figures))
    if not tuning.distance:
        yield Note("The present pays already have this edge.")
    else:
        yield Note(f"The pays change by {written(tuning.distance)} in all{', the least possible' * tuning.least}.")
    yield from (Note(note, "muted") for note in tuning.notes)
    if tuning.output is not None:
        yield Note(f"Wrote {tuning.output}.")


def _figures(odds: Odds) -> list[Cell]:
    return [percent(odds.house_edge or 0), percent(odds.hit_frequency or 0), fixed(odds.standard_deviation or 0, 4)]

from collections.abc import Iterator
from dataclasses import replace

from banco.present.document import Block, Facts, Note, layout
from banco.present.layouts.odds import outcomes_table
from banco.present.report.headlines import headlines
from banco.present.titles import title
from banco.results.report import Report


@layout.register
def _report(report: Report) -> Iterator[Block]:
    yield from title(report.game, "maths report")
    facts = [(each.label, each.figure.text + (" (estimated)" if each.estimated else "")) for each in headlines(report)]
    yield Facts([*facts, ("seed", str(report.seed))])
    yield replace(outcomes_table(report.odds, report.odds.outcomes), use="csv")
    yield from (Note(note, "yellow") for note in report.notes)
    if report.output is not None:
        yield Note(f"Wrote {report.output}.")

"""What a designer should know about a game's rows."""

from collections.abc import Iterator, Sequence

from banco.errors import quote
from banco.kinds.rated.rules import RatedRules
from banco.ranking.ranking import Ranking


def remarks(rules: RatedRules, by_row: Sequence[int]) -> tuple[str, ...]:
    """`by_row` has the number of hands rated as each row."""
    return (*unreachable(rules.ranking, by_row), *_out_of_order(rules, by_row))


def unreachable(ranking: Ranking, by_row: Sequence[int]) -> Iterator[str]:
    for number, (row, count) in enumerate(zip(ranking.rows[:-1], by_row, strict=False), 1):
        if not count:
            yield f"No hand can reach row {number}, {quote(row.name)}: none matches, or an earlier row takes them."


def _out_of_order(rules: RatedRules, by_row: Sequence[int]) -> Iterator[str]:
    ranking = rules.ranking
    counts = dict(zip(ranking.names, ranking.by_outcome(by_row), strict=True))
    if rules.nets and rules.nets[ranking.outcomes[-1]] < 0:
        del counts[ranking.rows[-1].name]  # the hands that just lose have to come last
    commonest = ranking.names[0]
    for name, count in counts.items():
        if 0 < count < counts[commonest]:
            yield f"{quote(name)} is rarer than {quote(commonest)}, which is ranked above it."
        elif count:
            commonest = name

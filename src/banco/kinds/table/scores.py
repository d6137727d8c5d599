"""What the piles of a finished round came to: "player 7, banker 5", or "player flush, bank pair"."""

from banco.amounts import written
from banco.kinds.table.language import terms as t
from banco.kinds.table.position import Position

MOST_SHOWN = 4


def score(end: Position) -> str | None:
    """The hands, totals and named numbers that the placed wagers compare; None if they compare none."""
    rules = end.rules
    names = {term: name for name, term in rules.lets}
    waiting = [line.test for wager in reversed(rules.reported) if rules.placed(wager) for line in reversed(wager.lines)]
    met: set[t.Term] = set()
    found: list[str] = []
    while waiting and len(found) < MOST_SHOWN:
        if (term := waiting.pop()) not in met:
            met.add(term)
            if words := _in_words(term, names.get(term), end):
                found.append(words)
            else:
                waiting += reversed(term.parts)
    return ", ".join(found) or None


def _in_words(term: t.Term, name: str | None, end: Position) -> str | None:
    if isinstance(term, t.HandOf | t.Total | t.Points):
        name = name or "+".join(term.piles)
    value = None if name is None else end.value(term)
    if isinstance(term, t.HandOf) and isinstance(value, tuple):
        return f"{name} {term.ranking.names[-value[0]]}"
    return None if value is None or isinstance(value, bool | tuple) else f"{name} {written(value)}"

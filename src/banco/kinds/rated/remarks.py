"""What a designer should know about a game's rows."""

from collections import Counter
from collections.abc import Iterator, Sequence

from banco.cards.notation import RANK_NAMES
from banco.errors import quote
from banco.kinds.rated.rules import RatedRules
from banco.ranking import matching
from banco.ranking.ranking import Ranking


def remarks(rules: RatedRules, by_row: Sequence[int]) -> tuple[str, ...]:
    """`by_row` has the number of hands rated as each row."""
    return (*unreachable(rules.ranking, by_row), *_out_of_order(rules, by_row), *unnamed_sets(rules.ranking))


def unnamed_sets(ranking: Ranking) -> Iterator[str]:
    """Rows that stop at a card of each suit were written for one plain deck. Wild cards or copies go past that."""
    deck, suits = ranking.deck, len(ranking.deck.suits)
    most = max((group.size for row in ranking.rows for group in row.groups), default=0)
    if not 1 < suits == most < ranking.cards:
        return
    pile = deck.pile()
    for rank in reversed(range(len(deck.ranks))):
        alike = [face for face in pile if deck.wild[face] or face // suits == rank]
        if len(alike) > most:
            # One of each suit first, and then a wild card or a second copy.
            faces = sorted(set(alike), key=deck.wild.__getitem__)[:most]
            faces += list((Counter(alike) - Counter(faces)).elements())[: most + 1 - len(faces)]
            smaller = ranking.sized(most + 1)
            row = ranking.rows[ranking.outcomes.index(matching.outcome(smaller, faces))]
            if row.size <= most or row.catch_all:
                name = f"{RANK_NAMES['en'].get(str(most + 1), most + 1)} of a kind"
                yield (
                    f"This deck can deal {name}, and no row asks for it, so it counts as {quote(row.name)}. "
                    f'To rank it, add the row {{ name = "{name}", groups = [{most + 1}] }}.'
                )
                return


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

"""One rated hand with the answer of every row, a list of many, or only their counts."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from banco.amounts import written
from banco.cards.notation import spell_hand
from banco.present.document import Block, Cell, Facts, Note, Table, layout
from banco.present.figures import money, percent, plural, whole
from banco.present.titles import changes
from banco.results.rate import Rated, Ratings, WrongAnswer
from banco.rules.game import Game


@layout.register
def _(result: Ratings) -> Iterator[Block]:
    yield from changes(result.game)
    yield from _ratings(result) if result.wrong is None else _marks(result, result.wrong)
    yield from (Note(note, "yellow") for note in result.notes)


def _marks(result: Ratings, wrong: Sequence[WrongAnswer]) -> Iterator[Block]:
    notation = result.game.play.notation
    rows = [(w.file, Cell(str(w.line), w.line), spell_hand(w.cards, notation), w.given, w.hand) for w in wrong]
    yield Table(["file", "line", "cards", "given", "hand"], rows, use="all" if wrong else "csv")
    answers = sum(result.counts.values())
    yield Note(f"{answers - len(wrong):,} of {plural(answers, 'answer')} right", "red" if wrong else "green")


def _ratings(result: Ratings) -> Iterator[Block]:
    if result.hands is not None:
        yield _list(result.game, result.hands)
        if len(result.hands) == 1:
            yield from _one(result.game, result.hands[0], result.tests)
            return
    hands = sum(result.counts.values())
    rows = [(name, whole(count), percent(count / hands)) for name, count in result.counts.items()]
    yield Table(["hand", "count", "share"], rows)
    yield Note(plural(hands, "hand"))


def _list(game: Game, hands: Sequence[Rated]) -> Table:
    some = hands[0]
    extra = ["points"] if some.points is not None else ["matches"] if some.net is None else ["pays", "matches"]

    @cache
    def rating(name: str, matches: tuple[str, ...], points: int | None, net: Fraction | None) -> list[Cell | str]:
        last = ", ".join(matches) if points is None else whole(points)
        return [name, last] if net is None else [name, money(game.pays(net)), last]

    rows = ([spell_hand(h.cards, game.play.notation), *rating(h.hand, h.matches, h.points, h.net)] for h in hands)
    return Table(["cards", "hand", *extra], rows, use="csv" if len(hands) == 1 else "all")


def _one(game: Game, rated: Rated, tests: Sequence[str]) -> Iterator[Block]:
    facts = [("cards", spell_hand(rated.cards, game.play.notation)), ("hand", rated.hand)]
    if rated.net is not None:
        facts.append(("pays", _pay(game, rated.net)))
    if rated.points is not None and not rated.hand.startswith(str(rated.points)):
        facts.append(("points", str(rated.points)))
    yield Facts(facts)
    if tests:
        yes, no = Cell("yes", tone="green"), Cell("no", tone="muted")
        yield Table(["row", "matches"], [[name, yes if name in rated.matches else no] for name in tests])


def _pay(game: Game, net: Fraction) -> str:
    pay = written(game.pays(net))
    if net == -1:
        return f"{pay}: the stake is lost"
    if net == 0:
        return f"{pay}: the stake is returned"
    return f"{pay} for 1" if game.outline.payouts == "for-one" else f"{pay} to 1" if net > 0 else pay

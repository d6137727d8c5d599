"""Two hands and the verdict, and the tally of many deals."""

from collections.abc import Iterator, Sequence

from banco.cards.notation import spell_hand
from banco.present.document import Block, Cell, Drawing, Facts, Note, Table, layout
from banco.present.figures import percent, plural, whole
from banco.present.titles import changes
from banco.results.judge import Deals, Side, Verdict

_WINNERS = {"1": "player 1", "2": "player 2", "push": "push"}


@layout.register
def _(result: Verdict) -> Iterator[Block]:
    rows = [
        (whole(number), spell_hand(player.cards, result.game.play.notation), _standing(player), _fate(result, number))
        for number, player in enumerate(result.players, 1)
    ]
    yield from changes(result.game)
    if result.board:
        yield Facts([("board", spell_hand(result.board, result.game.play.notation))])
    yield Table(["player", "cards", "hand", "result"], rows)
    yield from (Note(note, "yellow") for note in result.notes)
    # Scripts read the last line, so it is never wrapped.
    yield Drawing([_last_line(result)])


@layout.register
def _(result: Deals) -> Iterator[Block]:
    yield from changes(result.game)
    if result.verdicts:
        yield _each(result.verdicts)
    rows = [(_WINNERS[side], whole(wins), percent(wins / result.deals, 2)) for side, wins in result.wins.items()]
    yield Table(["winner", "deals", "share"], rows)
    yield Note(plural(result.deals, "deal"))
    yield from (Note(note, "yellow") for note in result.notes)


def _each(verdicts: Sequence[Verdict]) -> Table:
    notation, shared = verdicts[0].game.play.notation, any(verdict.board for verdict in verdicts)

    def row(verdict: Verdict) -> list[Cell | str]:
        board = [spell_hand(verdict.board or (), notation)] if shared else []
        sides = [text for side in verdict.players for text in (spell_hand(side.cards, notation), _standing(side))]
        return [Cell(str(verdict.line), verdict.line), *board, *sides, _WINNERS[str(verdict.winner or "push")]]

    sides = ["player 1 (bank)", "hand 1", "player 2", "hand 2"]
    return Table(["line", *(["board"] if shared else []), *sides, "winner"], map(row, verdicts))


def _holding(player: Side) -> str:
    return f"{player.points} points" if player.hand is None else player.hand


def _standing(player: Side) -> str:
    return _holding(player) + (", bust" if player.bust else ", a natural" if player.natural else "")


def _fate(result: Verdict, number: int) -> Cell:
    if not result.winner:
        return Cell("push")
    if result.winner != number:
        return Cell("loses", tone="muted")
    return Cell("wins the tie" if result.tie else "wins", tone="green")


def _last_line(result: Verdict) -> str:
    if not result.winner:
        return f"push at {_holding(result.players[0])}"
    best = result.players[result.winner - 1]
    return f"player {result.winner} wins" + (": both players bust" if best.bust else f" with {_holding(best)}")

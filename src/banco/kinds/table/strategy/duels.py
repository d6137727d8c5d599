"""Traits of the player's hand beside the bank's: the cards that they share, and those that the bank shows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from banco.jit import kernel
from banco.kinds.table.general.numbering import Numbers
from banco.kinds.table.strategy.draws import cards_to, flush_row, to_flush
from banco.kinds.table.strategy.hands import Showing, made, piles_in_words, rank_of
from banco.kinds.table.strategy.sights import Sight, counted
from banco.kinds.table.strategy.traits import Trait, Values, counting, either, spanning
from banco.ranking.ranking import Row
from banco.ranking.scale import Cards

_FEWEST_FOR_OUTS = 3  # cards that the bank's hand must show before one more says much about it


def duel(mine: Showing, theirs: Showing) -> Iterator[Trait]:
    board = tuple(pile for pile in theirs.piles if pile in mine.piles)
    hole = tuple(pile for pile in mine.piles if pile not in board)
    up = tuple(pile for pile in theirs.piles if pile not in board)
    if board and hole:
        yield from _on_a_board(mine, hole, board)
    if board and not up:
        yield from _board_alone(mine, theirs)
    if up:
        yield from _against(mine, theirs, up)
    if _FEWEST_FOR_OUTS <= theirs.cards < theirs.most:
        meaning = f"Unseen cards of which any one, with {piles_in_words(theirs.piles)}, would beat your hand as it is."
        yield Trait(partial(_outs, mine, theirs), counting("out against you", "outs against you"), 2, {"outs": meaning})


def _on_a_board(mine: Showing, hole: tuple[str, ...], board: tuple[str, ...]) -> Iterator[Trait]:
    def overcards(sight: Sight) -> Values:
        return counted(sight.ranks(hole) > sight.ranks(board).max(axis=0, initial=-1))

    def undercards(sight: Sight) -> Values:
        return counted(sight.ranks(hole) < sight.ranks(board).min(axis=0, initial=127))

    def pocket_pair(sight: Sight) -> Values:
        ranks = sight.ranks(hole)
        return np.asarray((ranks[:, None] == ranks).sum(axis=(0, 1), dtype=np.int16) > len(ranks))

    legend = {"hole cards": f"Those in {piles_in_words(hole)}. The board is {piles_in_words(board)}."}
    traits = [
        rank_of(hole, mine.ranking, "high hole card"),
        rank_of(hole, mine.ranking, "low hole card", lowest=True, effort=1.1),
        rank_of(board, mine.ranking, "top board card", effort=1.2),
        rank_of(board, mine.ranking, "lowest board card", lowest=True, effort=1.3),
        Trait(overcards, counting("hole card above the board", "hole cards above the board"), 1.1),
        Trait(undercards, counting("hole card below the board", "hole cards below the board"), 1.1),
        Trait(pocket_pair, either("pocket pair", "no pocket pair")),
        Trait(partial(_matches, hole, board), either("a hole card pairs the board", "no hole card pairs the board")),
    ]
    if (row := flush_row(mine)) and mine.cards < mine.most:
        traits.append(Trait(partial(_flush_card, mine, row, hole), _flush_card_words(mine, row), 1.2))
    yield from (replace(trait, legend=legend) for trait in traits)


def _board_alone(mine: Showing, board: Showing) -> Iterator[Trait]:
    meaning = "Your hand is of a better row than the board makes alone, as with a hidden pair."
    words = either("hand improves on the board", "hand does not improve on the board")
    yield Trait(lambda sight: mine.rows(sight) > board.rows(sight), words, 0.9, {"improves on the board": meaning})
    yield from made(board, "board shows {}", 1.1, deepest=1)
    if row := flush_row(board):
        yield Trait(partial(to_flush, board, row), cards_to(row, " on the board"), 1.1)


def _against(mine: Showing, theirs: Showing, up: tuple[str, ...]) -> Iterator[Trait]:
    def above(sight: Sight) -> Values:
        return counted(sight.ranks(mine.piles) > sight.ranks(up).max(axis=0, initial=-1))

    noun = "up card" if theirs.cards == 1 else "top up card"
    legend = {"up card": f"The bank's, in {piles_in_words(up)}."}
    traits = [
        rank_of(up, mine.ranking, noun),
        Trait(partial(_matches, mine.piles, up), either("you match an up card", "you match no up card")),
        Trait(above, counting(f"card above the {noun}", f"cards above the {noun}"), 1.1),
    ]
    if theirs.cards > 1:
        traits += made(theirs, "bank shows {}", 1.1, deepest=2)
        words = either("you beat what the bank shows", "you do not beat what the bank shows")
        traits.append(Trait(lambda sight: sight.strengths(mine.reading) > sight.strengths(theirs.reading), words))
    yield from (replace(trait, legend={**trait.legend, **legend}) for trait in traits)


def _matches(some: tuple[str, ...], others: tuple[str, ...], sight: Sight) -> Values:
    return np.asarray((sight.ranks(some)[:, None] == sight.ranks(others)).any(axis=(0, 1)))


def _flush_card(mine: Showing, row: Row, hole: tuple[str, ...], sight: Sight) -> Values:
    """The rank of the highest hole card in a suit that is at most one card short of the row, or -1."""
    short = (sight.suits(hole)[:, None] == sight.suits(mine.piles)).sum(axis=1, dtype=np.int8) + sight.wilds(mine.piles)
    drawing = (short >= row.size - 1) & (sight.suits(hole) >= 0)
    return np.asarray(np.where(drawing, sight.ranks(hole), -1).max(axis=0, initial=-1))


def _flush_card_words(mine: Showing, row: Row) -> "partial[str]":
    draw = cards_to(row)(row.size - 1, None)
    with_card = spanning(mine.ranking.deck.ranks.__getitem__, draw + " with a hole {}", "higher", "lower")

    def words(least: int | None, most: int | None) -> str:
        bounds = [] if least is None or least < 0 else [with_card(least, None)]
        return " and ".join(bounds if most is None else [*bounds, f"not {with_card(most + 1, None)}"])

    return partial(words)


def _outs(mine: Showing, theirs: Showing, sight: Sight) -> Values:
    """Situations come in runs that show the bank the same cards, so those are rated once with each further card."""
    shown, pack = sight.of(theirs.piles), sight.pack
    new = np.append(True, (shown[:, 1:] != shown[:, :-1]).any(axis=0))
    cards = np.arange(len(pack.copies), dtype=np.int16)
    hands = np.vstack([np.repeat(shown[:, new], len(cards), axis=1), np.tile(cards, np.count_nonzero(new))])
    strengths = pack.strengths(theirs.ranking, hands).reshape(-1, len(cards))
    outs = np.empty(len(sight), np.int64)
    seen = np.ascontiguousarray(sight.cards)
    _count_outs(strengths, np.cumsum(new) - 1, pack.copies, seen, sight.strengths(mine.reading), outs)
    return outs


@kernel
def _count_outs(
    strengths: Numbers, runs: Numbers, copies: Numbers, seen: Cards, mine: NDArray[np.int64], outs: Numbers
) -> None:
    """Count the `copies` of each card that give the bank more than `mine`, less those among `seen[place, situation]`.

    `strengths[runs[situation], card]` is what the bank has with that card.
    """
    for situation in range(len(outs)):
        theirs, own, count = strengths[runs[situation]], mine[situation], 0
        for card in range(len(copies)):
            count += copies[card] * (theirs[card] > own)
        for place in range(len(seen)):
            count -= theirs[seen[place, situation]] > own
        outs[situation] = count

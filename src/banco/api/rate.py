"""Rating hands: typed, from files, or in an array."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from banco.api.forms import hand_form
from banco.cards.card import Hand
from banco.cards.form import Deal
from banco.cards.reading import Batch, HandLike, one_hand, read_hands
from banco.errors import InputError, quote, suggest
from banco.results.rate import Rated, Ratings
from banco.rules.game import Game
from banco.rules.loading import GameLike, load_game
from banco.rules.matching import matched, outcome
from banco.table.verdict import by_points

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from banco.compiled.rating import Rater

_NATURAL, _BUST = "natural", "bust"
_TOTALS = (_NATURAL, *(f"{points} points" for points in range(21, 1, -1)), _BUST)


def rate(
    game: GameLike,
    *hands: HandLike | Iterable[HandLike],
    summary: bool = False,
    columns: str | None = None,
    record_size: int | str | None = None,
) -> Ratings:
    """Rate hands by the game's rows or, in blackjack, by their points.

    Each of `hands` is a typed hand, a list of cards, the path of a file, "-" for standard input, or a list of these.
    `summary` keeps only the counts, so that memory does not grow with a file. `columns` is "uci", or the names of a
    table's columns of cards, with commas between them. `record_size` is that of a binary file, in bytes.
    """
    loaded = load_game(game)
    if not hands:
        raise InputError("there is no hand to rate", 'Give one, like "Ah Kh Qh Jh Th", or a file of hands.')
    rating = _Rating(loaded)
    batches = read_hands(hands, hand_form(loaded, columns, record_size))
    rated = None
    counts: Counter[str] = Counter()
    if summary:
        for batch in batches:
            counts.update(rating.counts(batch))
    else:
        rated = tuple(hand for batch in batches for hand in rating.hands(batch))
        counts.update(hand.hand for hand in rated)
    return Ratings(loaded, {name: counts[name] for name in loaded.names or filter(counts.get, _TOTALS)}, rated)


def matches(game: GameLike, hand: HandLike, row: str) -> bool:
    """Whether the hand matches the row of this name, whatever it is rated as: a full house also holds a pair.

    A last row without conditions matches only a hand that no other row does.
    """
    loaded = _with_rows(game)
    alike = [name for name in loaded.names if name.casefold() == str(row).casefold()]
    if row not in alike and len(alike) != 1:
        raise InputError(f"this game has no row {quote(row)}", suggest(str(row), loaded.names), "row")
    form = hand_form(loaded)
    (rated,) = _Rating(loaded).hands(form.check(one_hand(hand, form)))
    return (row if row in alike else alike[0]) in (rated.hand, *rated.matches)


def rate_array(game: GameLike, hands: "ArrayLike") -> "NDArray[np.object_]":
    """The name of each hand's row, for an array of shape (hands, cards in a hand).

    Its cells are card texts, or integer faces: `rank * len(suits) + suit`, both counted from 0 in the order of the
    game's deck, with the joker last. In a standard deck 0 is 2c, 1 is 2d, 2 is 2h, 3 is 2s and 51 is As.
    """
    import numpy as np

    from banco.cards.bulk import from_array

    loaded = _with_rows(game)
    try:
        array = np.asarray(hands)
    except ValueError:
        raise InputError("the hands differ in length", f"Give {loaded.cards} cards in each.") from None
    faces = from_array(array, loaded.deck, hand_form(loaded))
    return np.array(loaded.names, object)[_Rating(loaded).rater.outcomes(faces)]


def _with_rows(game: GameLike) -> Game:
    loaded = load_game(game)
    if not loaded.rows:
        raise InputError(f"a {loaded.kind} game has no rows", "Use banco.points or banco.rate.", loaded.source.origin)
    return loaded


class _Rating:
    """Rates a single hand by the plain reading of the rows, and an array of them by compiled tables."""

    def __init__(self, game: Game) -> None:
        self.game = game

    @cached_property
    def rater(self) -> "Rater":
        from banco.compiled.rating import Rater

        return Rater(self.game)

    def counts(self, batch: Batch) -> dict[str, int]:
        if isinstance(batch, Deal):
            return {hand.hand: 1 for hand in self.hands(batch)}
        import numpy as np

        return dict(zip(self.game.names, np.bincount(self.rater.outcomes(batch)).tolist(), strict=False))

    def hands(self, batch: Batch) -> Iterable[Rated]:
        if not isinstance(batch, Deal):
            return self._many(batch)
        (cards,), (faces,) = batch
        if self.game.rows:
            return [Rated(cards, *self._reading(faces))]
        return [self._by_points(cards)]

    def _reading(self, faces: list[int]) -> tuple[Any, ...]:
        """A hand's row, matches and net."""
        row = outcome(self.game, faces)
        return self.game.names[row], matched(self.game, faces), self.game.nets[row] if self.game.nets else None

    def _many(self, hands: "NDArray[np.int16]") -> Iterator[Rated]:
        import numpy as np

        card = self.game.deck.cards.__getitem__
        # Hands that match the same rows and are rated alike share one reading.
        kinds = np.column_stack([self.rater.outcomes(hands), np.packbits(self.rater.matching(hands), axis=1)])
        readings: dict[bytes, tuple[Any, ...]] = {}
        for faces, kind in zip(hands.tolist(), map(bytes, kinds.tolist()), strict=True):
            if kind not in readings:
                readings[kind] = self._reading(faces)
            yield Rated(tuple(map(card, faces)), *readings[kind])

    def _by_points(self, cards: Hand) -> Rated:
        hand = by_points(self.game, cards)
        name = _NATURAL if hand.natural else _BUST if hand.bust else f"{hand.points} points"
        return Rated(cards, name, (), points=hand.points)

"""What the kinds of game that have rows share."""

from collections.abc import Iterator, Sequence

from banco.cards.checking import to_faces
from banco.cards.deck import Deck
from banco.errors import InputError, quote
from banco.kinds.base import Question
from banco.rules.game import Game


def known_faces(game: Game, question: Question, needed: int) -> tuple[Deck, list[int]]:
    """The deck less the seen cards, which must leave `needed`, and the faces held."""
    if len(question.holding) > game.cards:
        cause = f"{len(question.holding)} cards are more than a hand of {game.cards} holds"
        raise InputError(cause, "Give fewer, or raise `cards`.", "holding")
    deck = game.deck.without(to_faces(question.seen, game.deck, game.play.notation))
    if deck.size < needed:
        raise InputError(f"they leave {deck.size} cards, and a round can take {needed}", "Give fewer.", "seen")
    return deck, to_faces(question.holding, deck, game.play.notation)


def remarks(game: Game, by_row: Sequence[int]) -> tuple[str, ...]:
    """What a designer should know about the rows, from the number of hands rated as each."""
    return (*unreachable(game, by_row), *_out_of_order(game, by_row))


def unreachable(game: Game, by_row: Sequence[int]) -> Iterator[str]:
    for number, (row, count) in enumerate(zip(game.rows[:-1], by_row, strict=False), 1):
        if not count:
            yield f"No hand can reach row {number}, {quote(row.name)}: none matches, or an earlier row takes them."


def _out_of_order(game: Game, by_row: Sequence[int]) -> Iterator[str]:
    counts = dict(zip(game.names, game.by_outcome(by_row), strict=True))
    if (game.rows[-1].net or 0) < 0:
        del counts[game.rows[-1].name]  # the hands that just lose have to come last
    commonest = game.names[0]
    for name, count in counts.items():
        if 0 < count < counts[commonest]:
            yield f"{quote(name)} is rarer than {quote(commonest)}, which is ranked above it."
        elif count:
            commonest = name

"""The value of each move in one hand."""

from collections.abc import Iterable

from banco.api.known import known_cards, up_card
from banco.api.loading import GameLike, load_game
from banco.cards.parsing import CardsLike
from banco.kinds import kind_of
from banco.kinds.base import Situation
from banco.results.advice import Advice


def advise(
    game: GameLike,
    hand: CardsLike,
    *,
    up: CardsLike | None = None,
    seen: CardsLike | None = None,
    after: str | Iterable[str] = (),
    doubled: bool = False,
) -> Advice:
    """Every move with its exact value, best first. `seen` are out of the deck.

    In blackjack, `up` is the bank's card, and `doubled` says that the last card came with a double. In a table game,
    `hand` is all the face-up cards in the order dealt, and `after` the moves made so far.
    """
    game = load_game(game)
    kind = kind_of(game)
    if not kind.has_decisions:
        raise kind.no_decisions()
    cards, shown, gone = known_cards(game, hand=hand, up=up, seen=seen)
    moves = (after,) if isinstance(after, str) else tuple(map(str, after))
    kind.check_flags(up=shown, after=moves, doubled=doubled)
    return kind.advise(Situation(cards, gone, up_card(shown), moves, doubled))

"""Who wins when two hands meet. Player 1 is the bank."""

from banco.cards.card import Hand, total
from banco.cards.form import Deal
from banco.results.judge import Player, Verdict
from banco.rules.game import Game
from banco.rules.matching import outcome, strength

PUSH = 0
TIE_GOES_TO = {"bank": 1, "player": 2, "push": PUSH}

_BEST = 21


def verdict(game: Game, deal: Deal) -> Verdict:
    first, second = (_player(game, *hand) for hand in zip(deal.hands, deal.faces, strict=True))
    return Verdict(game, winner(game, deal), _ahead(game, deal) == PUSH, (first, second))


def winner(game: Game, deal: Deal) -> int:
    return _ahead(game, deal) or TIE_GOES_TO[game.ties]


def by_points(game: Game, cards: Hand) -> Player:
    points = total(cards)
    natural = points == _BEST and len(cards) == 2 and game.rules.natural_pays is not None
    return Player(cards, points=points, bust=points > _BEST, natural=natural)


def _player(game: Game, cards: Hand, faces: list[int]) -> Player:
    return Player(cards, hand=game.names[outcome(game, faces)]) if game.rows else by_points(game, cards)


def _ahead(game: Game, deal: Deal) -> int:
    """The player with the better hand, before any rule for ties."""
    if game.rows:
        first, second = (strength(game, faces) for faces in deal.faces)
    else:
        bank, player = (by_points(game, cards) for cards in deal.hands)
        if player.bust or bank.bust:
            return 1 if player.bust else 2
        first, second = ((side.points or 0, bool(side.natural)) for side in (bank, player))
    return PUSH if first == second else 1 if first > second else 2

"""One round of each kind of game that has rows."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from banco.results.match import Round
from banco.rules.game import TIE_NETS, Game
from banco.rules.matching import outcome, strength
from banco.table.shuffles import Pile


def paytable_round(game: Game, nets: Sequence[Fraction], pile: Pile) -> Round:
    pile.shuffle()
    rated = outcome(game, pile.faces[: game.cards])
    return Round(cards=pile.cards(0, game.cards), hand=game.names[rated], net=nets[rated])


def showdown_round(game: Game, pile: Pile) -> Round:
    """The player gets the top cards, and the bank the next."""
    pile.shuffle()
    size = game.cards
    player, bank = pile.faces[:size], pile.faces[size : 2 * size]
    ours, theirs = strength(game, player), strength(game, bank)
    return Round(
        cards=pile.cards(0, size),
        hand=game.names[outcome(game, player)],
        net=Fraction(TIE_NETS[game.ties] if ours == theirs else 1 if ours > theirs else -1),
        bank_cards=pile.cards(size, 2 * size),
        bank_hand=game.names[outcome(game, bank)],
    )


def draw_round(game: Game, nets: Sequence[Fraction], pile: Pile, hold: Callable[[list[int]], list[bool]]) -> Round:
    """`hold` says of each dealt face whether it stays. Each other card is replaced from the top of the deck."""
    pile.shuffle()
    dealt, stock = pile.faces[: game.cards], iter(pile.faces[game.cards :])
    stays = list(zip(dealt, hold(dealt), strict=True))
    final = [face if held else next(stock) for face, held in stays]
    rated, cards = outcome(game, final), game.deck.cards
    return Round(
        cards=tuple(cards[face] for face in final),
        hand=game.names[rated],
        net=nets[rated],
        dealt=pile.cards(0, game.cards),
        held=tuple(cards[face] for face, held in stays if held),
    )

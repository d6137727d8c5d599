"""One round, card by card."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from banco.playing.shuffles import Pile
from banco.ranking.matching import outcome
from banco.ranking.ranking import Ranking
from banco.results.match import Round


def play_round(
    ranking: Ranking, nets: Sequence[Fraction], pile: Pile, hold: Callable[[list[int]], list[bool]]
) -> Round:
    """`hold` says of each dealt face whether it stays. Each other card is replaced from the top of the deck."""
    pile.shuffle()
    dealt, stock = pile.faces[: ranking.cards], iter(pile.faces[ranking.cards :])
    stays = list(zip(dealt, hold(dealt), strict=True))
    final = [face if held else next(stock) for face, held in stays]
    rated, cards = outcome(ranking, final), ranking.deck.cards
    return Round(
        cards=tuple(cards[face] for face in final),
        hand=ranking.names[rated],
        net=nets[rated],
        dealt=pile.cards(0, ranking.cards),
        held=tuple(cards[face] for face, held in stays if held),
    )

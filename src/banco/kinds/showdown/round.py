"""One round, card by card."""

from fractions import Fraction

from banco.playing.shuffles import Pile
from banco.ranking.matching import outcome, strength
from banco.ranking.ranking import Ranking
from banco.results.match import Round
from banco.rules.game import TIE_NETS, Ties


def play_round(ranking: Ranking, ties: Ties, pile: Pile) -> Round:
    """The player gets the top cards, and the bank the next."""
    pile.shuffle()
    size = ranking.cards
    player, bank = pile.faces[:size], pile.faces[size : 2 * size]
    ours, theirs = strength(ranking, player), strength(ranking, bank)
    return Round(
        cards=pile.cards(0, size),
        hand=ranking.names[outcome(ranking, player)],
        net=Fraction(TIE_NETS[ties] if ours == theirs else 1 if ours > theirs else -1),
        bank_cards=pile.cards(size, 2 * size),
        bank_hand=ranking.names[outcome(ranking, bank)],
    )

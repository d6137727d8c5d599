"""One round, card by card."""

from collections.abc import Sequence
from fractions import Fraction

from banco.playing.shuffles import Pile
from banco.ranking.matching import outcome
from banco.ranking.ranking import Ranking
from banco.results.match import Round


def play_round(ranking: Ranking, nets: Sequence[Fraction], pile: Pile) -> Round:
    pile.shuffle()
    rated = outcome(ranking, pile.faces[: ranking.cards])
    return Round(cards=pile.cards(0, ranking.cards), hand=ranking.names[rated], net=nets[rated])

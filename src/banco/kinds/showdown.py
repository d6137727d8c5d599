"""Bank and player each get a hand from one deck, and the better hand wins one stake."""

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from banco.kinds.base import Kind, Question
from banco.kinds.rows import known_faces, remarks
from banco.results.advice import Chooser
from banco.results.odds import Odds, counted
from banco.rules.game import TIE_NETS
from banco.table.match import PlayRound
from banco.table.rounds import showdown_round
from banco.table.shuffles import Pile

if TYPE_CHECKING:
    from banco.simulation.dealer import Dealer


class Showdown(Kind):
    pays_by_row = False

    def odds(self, question: Question) -> Odds:
        from banco.exact.dealt import count_rows
        from banco.exact.showdown import count_showdowns

        game = self.game
        if question.matching:
            raise self.refuse("matching", "its outcomes are not rows", "Count the rows with --set kind=paytable.")
        deck, held = known_faces(game, question, 2 * game.cards)
        won, tied, lost = count_showdowns(game, deck, held, question.seconds)
        counts = {"player": won, "bank": lost}
        if tied:
            counts[game.ties] = counts.get(game.ties, 0) + tied
        odds = counted(game, list(counts), list(counts.values()), [Fraction(TIE_NETS[name]) for name in counts])
        if question.holding or question.seen:
            return odds
        return replace(odds, notes=remarks(game, count_rows(game, deck, held, question.seconds)))

    def table(self, pile: Pile, choose: Chooser | None) -> PlayRound:
        return lambda capital: showdown_round(self.game, pile)

    def dealer(self) -> "Dealer":
        from banco.simulation.dealers import ShowdownDealer

        return ShowdownDealer(self.game)

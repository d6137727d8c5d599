"""A dealt hand is paid by its row."""

from dataclasses import replace
from typing import TYPE_CHECKING

from banco.kinds.base import Kind, Question
from banco.kinds.rows import known_faces, remarks
from banco.results.advice import Chooser
from banco.results.odds import Odds, counted
from banco.table.match import PlayRound
from banco.table.rounds import paytable_round
from banco.table.shuffles import Pile

if TYPE_CHECKING:
    from banco.simulation.dealer import Dealer


class Paytable(Kind):
    def odds(self, question: Question) -> Odds:
        from banco.exact import dealt

        game, seconds = self.game, question.seconds
        deck, held = known_faces(game, question, game.cards)
        by_row = dealt.count_rows(game, deck, held, seconds)
        odds = counted(game, game.names, game.by_outcome(by_row), game.nets)
        if question.matching:
            both = zip(odds.outcomes, dealt.count_matching(game, deck, held, seconds), strict=True)
            odds = replace(odds, outcomes=tuple(replace(outcome, matching=count) for outcome, count in both))
        return odds if question.holding or question.seen else replace(odds, notes=remarks(game, by_row))

    def table(self, pile: Pile, choose: Chooser | None) -> PlayRound:
        nets = self.game.need_nets("match")
        return lambda capital: paytable_round(self.game, nets, pile)

    def dealer(self) -> "Dealer":
        from banco.simulation.dealers import PaytableDealer

        return PaytableDealer(self.game)

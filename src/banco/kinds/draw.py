"""The player replaces any cards, once, and is paid by the final hand's row."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from banco.cards.card import Card, Hand
from banco.cards.checking import check_size
from banco.cards.deck import Deck
from banco.errors import InputError, at
from banco.kinds.base import Kind, Question
from banco.kinds.rows import known_faces, unreachable
from banco.results.advice import Advice, Chooser
from banco.results.odds import Odds, counted
from banco.results.strategy import Strategy
from banco.rules.matching import outcome
from banco.table.match import PlayRound
from banco.table.rounds import draw_round
from banco.table.shuffles import Pile

if TYPE_CHECKING:
    from banco.exact.draw.solver import Solver
    from banco.simulation.dealer import Dealer

MOST_CARDS = 5


class Draw(Kind):
    has_decisions = True

    def odds(self, question: Question) -> Odds:
        game = self.game
        if question.matching:
            raise self.refuse("matching", "the hands depend on play", "Count dealt hands with --set kind=paytable.")
        deck, held = known_faces(game, question, 2 * game.cards)
        solver = self._solver(deck, question.seconds)
        odds = counted(game, game.names, solver.counts(held), game.nets)
        return odds if question.seen else replace(odds, notes=tuple(unreachable(game, solver.tables.reached.tolist())))

    def advise(self, hand: Hand, up: Card | None, seen: Hand) -> Advice:
        from banco.exact.draw.advice import rank_holds

        game, nets = self.game, self._nets()
        if up:
            raise self.refuse("up", "the bank has no cards", "Give cards that are out of the deck with --seen.")
        with at("hand"):
            check_size(hand, game.cards, game.play.notation)
        deck, faces = known_faces(game, Question(hand, seen), 2 * game.cards)
        options = rank_holds(game, nets, deck, faces, Question.seconds)
        return Advice(game, hand, game.names[outcome(game, faces)], tuple(options), seen=seen)

    def strategy(self) -> Strategy:
        solver = self._solver(self.game.deck)
        from banco.exact.draw.strategy.building import hold_list

        return hold_list(solver)

    def table(self, pile: Pile, choose: Chooser | None) -> PlayRound:
        game, nets = self.game, self._nets()
        if choose is None:
            best = self._solver(game.deck).stays
            return lambda capital: draw_round(game, nets, pile, best)

        def chosen(faces: list[int]) -> list[bool]:
            hand = tuple(game.deck.cards[face] for face in faces)
            hold = Counter(choose(self.advise(hand, None, ())).hold)
            return [hand[:place].count(card) < hold[card] for place, card in enumerate(hand)]

        return lambda capital: draw_round(game, nets, pile, chosen)

    def dealer(self) -> "Dealer":
        holds = self._solver(self.game.deck).holds()
        from banco.simulation.dealers import DrawDealer

        return DrawDealer(self.game, holds)

    def _solver(self, deck: Deck, seconds: float = Question.seconds) -> "Solver":
        nets = self._nets()
        from banco.exact.draw.solver import Solver

        return Solver(self.game, nets, deck, seconds)

    def _nets(self) -> tuple[Fraction, ...]:
        if self.game.cards > MOST_CARDS:
            cause = f"a hand of {self.game.cards} cards is past the limit of {MOST_CARDS} for a draw game"
            raise InputError(cause, "Deal fewer cards, or leave out the draw with --set kind=paytable.", "cards")
        return self.game.need_nets("best hold")

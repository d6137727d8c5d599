"""Blackjack: the player draws towards 21, and then the bank does."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from banco.cards.card import PIPS, Card, Hand, total
from banco.errors import InputError
from banco.kinds.base import Kind, Pays, Question, Situation
from banco.kinds.blackjack.round import Shoe, is_natural, is_soft, play_round
from banco.kinds.blackjack.rules import MOVES, BlackjackKeys, Move, RulesKeys, possible_nets, read_blackjack
from banco.kinds.blackjack.scoring import PointScoring
from banco.kinds.blackjack.words import rules_in_words
from banco.playing.match import PlayRound
from banco.playing.shuffles import Pile
from banco.present.document import Block
from banco.results.advice import Advice, Chooser, Option
from banco.results.odds import Odds, Outcome, net_chances, net_name, summarise
from banco.results.strategy import Strategy
from banco.rules.game import Edit, Game

if TYPE_CHECKING:
    from banco.kinds.blackjack.dealer import ShoeDealer
    from banco.kinds.blackjack.solution import AgainstUp, Solution

_FULL_SHOE = "These odds are for a round from a full shoe. `banco simulate` shows the effect of the cut card."
_NO_SOFT_17 = 'rules.hit_soft_17 has no effect where rules.bank_stands is "match".'
_NO_DISTRIBUTION = "The value is exact. Add --distribution for the chance of each net and the variance."
_ESTIMATED = (
    "The value is exact, and so is the chance of each net in the {:.2%} of rounds without a split. The nets of the "
    "others are estimated from {:,} such rounds, dealt from a fixed seed and adjusted to their exact mean."
)
_PEEKED = "The values are given that the bank has peeked and has no natural."
_EARLY = (
    "Early surrender comes before the bank peeks, and escapes its natural, which has a chance of {:.2%}. The other "
    "values are given that there is none. The order and the costs allow for both cases."
)
_SURE = "Every card left gives the bank a natural, so its peek ends the round."
# Those of the strategy chart.
_LETTERS = {"s": "stand", "h": "hit", "d": "double", "p": "split", "r": "surrender"}
_AS_UNSPLIT = "The values are those of the same cards without a split."


class Blackjack(Kind):
    keys = BlackjackKeys
    key_tables: ClassVar = {"rules.": RulesKeys}
    takes = frozenset({"up"})

    @classmethod
    def read(cls, keys: Any, game: Game) -> Game:
        return read_blackjack(keys, game)

    @classmethod
    def pay_edits(cls, table: dict[str, Any], name: str, value: object) -> list[Edit]:
        raise InputError("this game has no rows to pay", "In blackjack, set rules.natural_pays.")

    @property
    def has_decisions(self) -> bool:
        return True

    def scoring(self) -> PointScoring:
        return PointScoring(self.game.rules)

    def pays(self, wager: str | None) -> Pays:
        remedy = "Compare its rules with `banco odds --vary`, as in --vary rules.natural_pays=1,1.2,1.5."
        cause = "a blackjack game has no pay table to tune: its rules set its edge"
        raise InputError(cause, remedy, self.game.source.origin)

    def words(self) -> Iterator[Block]:
        return rules_in_words(self.game)

    def match_notes(self, odds: Odds) -> tuple[str, ...]:
        raises = ", and the player can always afford to double or split" if min(net_chances(odds)) < -1 else ""
        return (f"Every round is dealt from a full shoe{raises}.",)

    def prompt(self, advice: Advice) -> str:
        offered = {option.move for option in advice.options}
        return ", ".join(f"{name} ({letter})" for letter, name in _LETTERS.items() if name in offered)

    def read_answer(self, advice: Advice, answer: str) -> Option:
        return super().read_answer(advice, _LETTERS.get(answer, answer))

    def odds(self, question: Question) -> Odds:
        if question.matching:
            raise self.refuse("matching", "it has no rows to match", "Leave it out.")
        if len(question.holding) > 2:
            cause = f"a blackjack round starts with two cards, and these are {len(question.holding)}"
            raise InputError(cause, "Give one or two, or value a later hand with `banco advise`.", "holding")
        rules, known = self.game.rules, (question.holding, question.seen)
        solution = self._solve(*known) if any(known) else self._solution
        notes = [_FULL_SHOE] * (rules.penetration > 0) + [_NO_SOFT_17] * (rules.hit_soft_17 and rules.bank_stands != 17)
        odds = Odds(self.game, None, (), solution.ev, notes=tuple(notes))
        if rules.split_hands > 1 and not question.distribution:
            return summarise(replace(odds, notes=(*notes, _NO_DISTRIBUTION)))
        return summarise(self._with_distribution(odds, solution))

    def advise(self, situation: Situation) -> Advice:
        hand, up, seen = situation.hand, situation.up, situation.seen
        if up is None:
            raise InputError("best play depends on the bank's up card", "Give it, as in --up T.", "up")
        if len(hand) < 2:
            raise InputError("a blackjack hand has at least two cards", 'Give them all, as in "T 6".', "hand")
        if total(hand) > 21:
            cause = f"this hand is bust with {total(hand)} points, so it has lost and has no move"
            raise InputError(cause, "Give a hand of 21 or less.", "hand")
        from banco.kinds.blackjack.solution import solve_hand

        return replace(self._advice(solve_hand(self.game, hand, up, seen), hand, up, list(MOVES)), seen=seen)

    def strategy(self, seen: Hand = ()) -> Strategy:
        from banco.kinds.blackjack.chart import chart

        return chart(self.game, self._solve((), seen) if seen else self._solution)

    def rounds(self, pile: Pile, choose: Chooser | None) -> PlayRound:
        solution = self._solution

        def player(hand: Hand, up: Card, offered: list[Move], split: bool) -> Move:
            advice = self._advice(solution.by_up[PIPS[up.rank] - 1], hand, up, offered, split)
            option = advice.options[0]
            if choose and (total(hand) < 21 or option.move != "stand"):
                option = choose(advice)
            return next(move for move in offered if move == option.move)

        return partial(play_round, self.game, Shoe(self.game, pile), player)

    def dealer(self) -> "ShoeDealer":
        return self._dealer(self._solution)

    @cached_property
    def _solution(self) -> "Solution":
        return self._solve()

    def _solve(self, holding: Hand = (), seen: Hand = ()) -> "Solution":
        from banco.kinds.blackjack.solution import solve

        return solve(self.game, holding, seen)

    def _dealer(self, solution: "Solution") -> "ShoeDealer":
        from banco.kinds.blackjack.dealer import ShoeDealer

        return ShoeDealer(self.game, solution.shoe.tolist(), solution.preference)

    def _with_distribution(self, odds: Odds, solution: "Solution") -> Odds:
        chances, splits = solution.unsplit_nets(), list(solution.splits())
        outcomes = [Outcome(net_name(net), None, chances.get(net, 0.0), net) for net in possible_nets(self.game)]
        if not splits:
            return replace(odds, outcomes=tuple(outcomes))
        from banco.kinds.blackjack.split_rounds import ROUNDS, estimate

        split_ev = solution.ev - sum(float(net) * chance for net, chance in chances.items())
        for place, (chance, low, high) in enumerate(estimate(self._dealer(solution), splits, split_ev)):
            outcome, exact = outcomes[place], outcomes[place].probability
            if Fraction(outcome.net or 0).denominator == 1:  # as the net of a split round is
                outcomes[place] = replace(
                    outcome, probability=exact + chance, probability_low=exact + low, probability_high=exact + high
                )
        note = _ESTIMATED.format(sum(chances.values()), ROUNDS)
        return replace(odds, outcomes=tuple(outcomes), estimated=True, notes=(*odds.notes, note))

    def _advice(self, solved: "AgainstUp", hand: Hand, up: Card, offered: list[Move], split: bool = False) -> Advice:
        rules, options, natural = self.game.rules, solved.options(hand, offered), solved.peeked_natural(hand)
        early = rules.surrender == "early" and any(option.move == "surrender" for option in options)
        peek = _SURE if natural == 1 else _EARLY.format(natural) if early else _PEEKED
        notes = [peek] * (natural > 0) + [_AS_UNSPLIT] * split
        name = "natural" if is_natural(hand, rules) else f"{'soft' if is_soft(hand) else 'hard'} {total(hand)}"
        return Advice(self.game, hand, name, options, up, notes=tuple(notes))

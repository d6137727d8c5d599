"""Rounds of blackjack, card by card."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from banco.cards.card import PIPS, Card, Hand, total
from banco.errors import InputError
from banco.kinds.blackjack.rules import BlackjackRules, Move
from banco.playing.shuffles import Pile
from banco.results.match import Round
from banco.rules.game import TIE_NETS, Game

# Picks one of the moves offered, given the hand, the up card, and whether the hand comes from a split.
MoveChooser = Callable[[Hand, Card, list[Move], bool], Move]

_DOUBLES = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}


def is_soft(cards: Hand) -> bool:
    return total(cards) != sum(PIPS[card.rank] for card in cards)


def is_natural(cards: Hand, rules: BlackjackRules) -> bool:
    return len(cards) == 2 and total(cards) == 21 and rules.natural_pays is not None


class Shoe:
    """A pile that is dealt from the top, and shuffled between rounds once the cut card is reached."""

    def __init__(self, game: Game, pile: Pile) -> None:
        self.game, self.pile = game, pile
        self.cut = math.ceil(game.rules.penetration * len(pile.faces))
        self.dealt = self.discards = 0
        self.spent = True

    def start_round(self) -> None:
        if self.spent or self.dealt >= self.cut:
            self.pile.shuffle()
            self.dealt, self.spent = 0, False
        self.discards = self.dealt

    def draw(self) -> Card:
        if self.dealt == len(self.pile.faces):
            self._bring_back_discards()
        self.dealt += 1
        return self.pile.deck.cards[self.pile.faces[self.dealt - 1]]

    def _bring_back_discards(self) -> None:
        if not self.discards:
            cause = f"the shoe ran out: this round needs more than its {self.dealt} cards"
            raise InputError(cause, "Use more cards (deck.copies).", self.game.source.origin)
        # The order comes from a shuffle of all the places, since a shuffler may rely on the size of its pile.
        faces, self.pile.faces = self.pile.faces, list(range(self.dealt))
        self.pile.shuffle()
        self.pile.faces = faces[self.discards :] + [faces[place] for place in self.pile.faces if place < self.discards]
        self.dealt, self.discards, self.spent = self.dealt - self.discards, 0, True


def play_round(game: Game, shoe: Shoe, player: MoveChooser, capital: Fraction) -> Round:
    """The player gets the top two cards and the bank the next two, the first of them face up."""
    shoe.start_round()
    hand, bank = (shoe.draw(), shoe.draw()), (shoe.draw(), shoe.draw())
    return _Round(game, shoe, player, capital, [_Bet(hand)], bank).play()


@dataclass
class _Bet:
    cards: Hand
    stake: int = 1


@dataclass
class _Round:
    game: Game
    shoe: Shoe
    player: MoveChooser
    capital: Fraction
    bets: list[_Bet]
    bank: Hand
    moves: list[Move] = field(default_factory=list)

    def play(self) -> Round:
        rules, first = self.game.rules, self.bets[0]
        bank_natural = is_natural(self.bank, rules)
        if rules.natural_pays is not None and is_natural(first.cards, rules):
            tie = {"bank": Fraction(-1), "push": Fraction(0), "player": rules.natural_pays}[self.game.ties]
            return self._ended(tie if bank_natural else rules.natural_pays, "natural")
        peeked = bank_natural and rules.peek
        # Early surrender has the player choose before the peek.
        move = self._choose(first) if not peeked or rules.surrender == "early" else None
        if move == "surrender":
            self.moves.append(move)
            return self._ended(Fraction(-1, 1 if bank_natural and rules.surrender == "late" else 2), "surrender")
        if peeked:
            return self._ended(Fraction(-1))
        for bet in self.bets:  # which grows with each split
            self._play_hand(bet, move if bet is first else None)
        while self._bank_draws():
            self.bank += (self.shoe.draw(),)
        return self._ended(Fraction(sum(bet.stake * self._result(bet.cards) for bet in self.bets)))

    def _play_hand(self, bet: _Bet, move: Move | None) -> None:
        while total(bet.cards) <= 21:
            if len(bet.cards) == 1:
                bet.cards += (self.shoe.draw(),)
            move = move or self._choose(bet)
            self.moves.append(move)
            if move == "split":
                self.bets.append(_Bet(bet.cards[1:]))
                bet.cards = bet.cards[:1]
            elif move != "stand":
                bet.cards += (self.shoe.draw(),)
                bet.stake += move == "double"
            if move in ("stand", "double"):
                return
            move = None

    def _choose(self, bet: _Bet) -> Move:
        offered = self._legal_moves(bet.cards)
        return offered[0] if len(offered) == 1 else self.player(bet.cards, self.bank[0], offered, len(self.bets) > 1)

    def _legal_moves(self, cards: Hand) -> list[Move]:
        rules, split = self.game.rules, len(self.bets) > 1
        split_aces = split and cards[0].rank == "A"
        finished = is_natural(cards, rules) or (total(cards) == 21 and not is_soft(cards))
        may_draw = not finished and (rules.hit_split_aces or not split_aces)
        may_stake = len(cards) == 2 and self.capital >= sum(bet.stake for bet in self.bets) + 1
        may_double = rules.double == "any" or (total(cards) in _DOUBLES[rules.double] and not is_soft(cards))
        may_split = len(self.bets) < rules.split_hands and (rules.resplit_aces or not split_aces)
        legal: dict[Move, bool] = {
            "stand": True,
            "hit": may_draw,
            "double": may_draw and may_stake and may_double and (rules.double_after_split or not split),
            "split": may_stake and may_split and PIPS[cards[0].rank] == PIPS[cards[1].rank],
            "surrender": len(cards) == 2 and not split and rules.surrender != "none",
        }
        return [move for move, allowed in legal.items() if allowed]

    def _bank_draws(self) -> bool:
        rules, points = self.game.rules, total(self.bank)
        if all(total(bet.cards) > 21 for bet in self.bets):
            return False
        if rules.bank_stands == "match":
            return points < total(self.bets[0].cards)
        return points < 17 or (points == 17 and rules.hit_soft_17 and is_soft(self.bank))

    def _result(self, cards: Hand) -> int:
        own, bank = total(cards), total(self.bank)
        if own > 21 or is_natural(self.bank, self.game.rules):
            return -1
        if own == bank:
            return TIE_NETS[self.game.ties]
        return 1 if own > bank or bank > 21 else -1

    def _ended(self, net: Fraction, name: str = "") -> Round:
        hands = tuple(bet.cards for bet in self.bets)
        return Round(
            cards=sum(hands, ()),
            hand=name or ", ".join(map(_points, hands)),
            net=net,
            bank_cards=self.bank,
            bank_hand="natural" if is_natural(self.bank, self.game.rules) else _points(self.bank),
            split_hands=hands if len(hands) > 1 else None,
            moves=tuple(self.moves),
        )


def _points(cards: Hand) -> str:
    return "bust" if total(cards) > 21 else str(total(cards))

"""Blackjack's rules as a file writes them, its moves, and what a round can net."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from banco import amounts
from banco.cards.card import RANKS
from banco.errors import InputError, at
from banco.ranking.ranking import Tiebreak
from banco.rules.game import Game, Outline
from banco.rules.pays import read_pay
from banco.rules.schema import Amount, Flag, GameKeys, Table, read_keys

Move = Literal["stand", "hit", "double", "split", "surrender"]
# Of two moves that are worth the same, the earlier is made.
MOVES: tuple[Move, ...] = ("stand", "hit", "double", "split", "surrender")


class BlackjackKeys(GameKeys):
    rules: Table = {}
    tiebreak: Tiebreak = "none"  # has no effect, but files of format 1 may have it


class RulesKeys(Struct):
    bank_stands: Literal[17, "match"] = 17
    hit_soft_17: Flag = False
    natural_pays: Amount = "3:2"
    peek: Flag = True
    double: Literal["any", "9-11", "10-11", "none"] = "any"
    double_after_split: Flag = True
    split_hands: Annotated[int, Meta(ge=1, le=4, description="a whole number from 1 (no splitting) to 4")] = 4
    resplit_aces: Flag = False
    hit_split_aces: Flag = False
    surrender: Literal["none", "late", "early"] = "none"
    penetration: Amount = 0


@dataclass(frozen=True)
class BlackjackRules:
    bank_stands: Literal[17, "match"] = 17
    hit_soft_17: bool = False
    natural_pays: Fraction | None = Fraction(3, 2)  # None: a natural is an ordinary 21
    peek: bool = True
    double: Literal["any", "9-11", "10-11", "none"] = "any"
    double_after_split: bool = True
    split_hands: int = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: Literal["none", "late", "early"] = "none"
    penetration: Fraction = Fraction(0)


def read_blackjack(keys: BlackjackKeys, game: Game) -> Game:
    deck = game.deck
    if deck.wild_count or deck.wild_ranks:
        raise InputError("blackjack has no jokers or wild cards", "Take them out of the deck.", "deck")
    if not set(deck.ranks) <= set(RANKS):
        raise InputError("only standard ranks have a blackjack value", 'Use ranks from "2-A".', "deck.ranks")
    if deck.size < 4:
        raise InputError(f"a deal takes 4 cards, and the deck has {deck.size}", "Enlarge the deck.", "deck")
    rules = _rules(read_keys(keys.rules, RulesKeys, "rules."), game.meter)
    one_stake = rules.double == "none" and rules.split_hands == 1
    return replace(
        game, rules=rules, outline=Outline(suitless=True, one_stake=one_stake, penetration=rules.penetration)
    )


def _rules(keys: RulesKeys, meter: Fraction | None) -> BlackjackRules:
    with at("rules.natural_pays"):
        natural = None if keys.natural_pays is False else read_pay(keys.natural_pays, meter, '"3:2", 1.2 or false')
        if natural is not None and natural < 0:
            raise InputError("a natural cannot win less than nothing", 'Write it like "3:2", 1.2 or false.')
    with at("rules.penetration"):
        penetration = amounts.share(keys.penetration) if keys.penetration != 1 else None
        if penetration is None or not 0 <= penetration < 1:
            raise InputError("the share dealt must be 0 or more, and less than 1", "Write it like 0.75.")
    if keys.bank_stands == "match" and keys.split_hands > 1:
        cause = "the bank cannot match the totals of several split hands"
        raise InputError(cause, "Set rules.split_hands = 1.", "rules.bank_stands")
    return replace(BlackjackRules(**structs.asdict(keys)), natural_pays=natural, penetration=penetration)


def possible_nets(game: Game) -> tuple[Fraction, ...]:
    """What the rules let a round net, largest first."""
    rules = game.rules
    doubled = 1 if rules.double == "none" else 2
    most = max(doubled, rules.split_hands * (doubled if rules.double_after_split else 1))
    nets = {Fraction(net) for net in range(-most, most + 1) if net or game.ties == "push" or rules.split_hands > 1}
    if rules.natural_pays is not None:
        nets.add(rules.natural_pays)
    if rules.surrender != "none":
        nets.add(Fraction(-1, 2))
    return tuple(sorted(nets, reverse=True))

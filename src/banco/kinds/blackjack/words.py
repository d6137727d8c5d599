"""Blackjack's rules in words."""

from collections.abc import Iterator

from banco.amounts import written
from banco.present.document import Block, Facts, Note
from banco.present.words import TIES
from banco.rules.game import Game

_DOUBLES = {"any": "on any first two cards", "9-11": "on hard 9, 10 or 11", "10-11": "on hard 10 or 11"}
_SURRENDERS = {
    "none": "not allowed",
    "late": "late: the first two cards may be given up for half the stake, unless the bank has a natural",
    "early": "early: the first two cards may be given up for half the stake, even against a natural",
}


def rules_in_words(game: Game) -> Iterator[Block]:
    yield Note(
        "The player stakes 1, gets two cards and sees one of the bank's. Pictures count 10, and an ace 11, or 1 if "
        "11 would pass 21. The player draws first, and loses at once on passing 21. Then the bank draws."
    )
    yield Note(f"The player wins if the bank passes 21 or ends with the lower total. {TIES[game.ties]}")
    yield Facts(list(_house_rules(game)))


def _house_rules(game: Game) -> Iterator[tuple[str, str]]:
    rules = game.rules
    if rules.bank_stands == "match":
        yield "the bank", "draws until its total is at least the player's"
    else:
        yield "the bank", f"draws to 16, and {'draws to' if rules.hit_soft_17 else 'stands on'} soft 17"
    if (natural := rules.natural_pays) is None:
        yield "natural", "21 in two cards is an ordinary 21, for both sides"
    else:
        yield (
            "natural",
            f"21 in the first two cards beats any other 21, and pays {natural.numerator} to {natural.denominator}",
        )
        no_peek = "none: doubled and split stakes are lost to the bank's natural too"
        yield "peek", "the bank checks for a natural before the player acts" if rules.peek else no_peek
    after_split = (
        f", {'also' if rules.double_after_split else 'but not'} after a split" if rules.split_hands > 1 else ""
    )
    yield "double", "not allowed" if rules.double == "none" else _DOUBLES[rules.double] + after_split
    yield (
        "split",
        f"two cards of equal value, up to {rules.split_hands} hands" if rules.split_hands > 1 else "not allowed",
    )
    if rules.split_hands > 1:
        again = "may be split again" if rules.resplit_aces and rules.split_hands > 2 else "are not split again"
        yield (
            "split aces",
            f"{again}, and {'are played like any hand' if rules.hit_split_aces else 'get one card each'}",
        )
    yield "surrender", _SURRENDERS[rules.surrender]
    yield "insurance", "never taken"
    cut = f"once {written(100 * rules.penetration)}% of the cards are dealt"
    yield "shuffle", cut if rules.penetration else "before every round"

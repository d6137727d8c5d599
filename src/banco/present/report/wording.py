"""A game's rules in words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from banco.amounts import written
from banco.cards.card import RANKS
from banco.cards.notation import RANK_NAMES, SUIT_NAMES, spell, spell_hand
from banco.present.document import Block, Facts, Note, Table
from banco.present.figures import plural
from banco.rules.game import Game, Group, KindName, Row

_TIES = {"bank": "The bank takes ties.", "player": "The player takes ties.", "push": "A tie returns the stake."}
_PAYOUTS = {
    "to-one": "Pays are to one: a pay is the net win, so 0 returns the stake and -1 loses it.",
    "for-one": "Pays are for one: a pay includes the stake, so 1 returns it and 0 loses it.",
}
_TIEBREAKS = {
    "none": "Two hands of the same name tie.",
    "ranks": "Two hands of the same name are compared by the ranks of the cards that make them, then by their others.",
}
_DOUBLES = {"any": "on any first two cards", "9-11": "on hard 9, 10 or 11", "10-11": "on hard 10 or 11"}
_SURRENDERS = {
    "none": "not allowed",
    "late": "late: the first two cards may be given up for half the stake, unless the bank has a natural",
    "early": "early: the first two cards may be given up for half the stake, even against a natural",
}


def rules_in_words(game: Game) -> Iterator[Block]:
    yield Note(deck_in_words(game))
    yield from _ROUNDS[game.kind](game)


def _paytable(game: Game) -> Iterator[Block]:
    dealt = f"{plural(game.cards, 'card')} from the freshly shuffled deck"
    yield Note(
        f"The player stakes 1 and is dealt {dealt}. The hand decides the pay." if game.nets else f"A hand is {dealt}."
    )
    yield from _rows(game, _PAYOUTS[game.payouts] if game.nets else "The game has no pays.")


def _draw(game: Game) -> Iterator[Block]:
    yield Note(
        f"The player stakes 1 and is dealt {plural(game.cards, 'card')} from the freshly shuffled deck, then may "
        "replace any of them, once, from the rest of the deck. The final hand decides the pay."
    )
    yield from _rows(game, _PAYOUTS[game.payouts])


def _showdown(game: Game) -> Iterator[Block]:
    yield Note(
        f"The bank and the player are each dealt {plural(game.cards, 'card')} from one freshly shuffled deck. The hand "
        "that is higher in the list wins one stake from the other side."
    )
    yield from _rows(game, f"{_TIEBREAKS[game.tiebreak]} {_TIES[game.ties]}")


def _blackjack(game: Game) -> Iterator[Block]:
    yield Note(
        "The player stakes 1, gets two cards and sees one of the bank's. Pictures count 10, and an ace 11, or 1 if "
        "11 would pass 21. The player draws first, and loses at once on passing 21. Then the bank draws."
    )
    yield Note(f"The player wins if the bank passes 21 or ends with the lower total. {_TIES[game.ties]}")
    yield Facts(list(_house_rules(game)))


_ROUNDS: dict[KindName, Callable[[Game], Iterator[Block]]] = {
    "paytable": _paytable,
    "draw": _draw,
    "showdown": _showdown,
    "blackjack": _blackjack,
}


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
    after_split = f", {'also' if rules.double_after_split else 'but not'} after a split" * (rules.split_hands > 1)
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


def _rows(game: Game, ending: str) -> Iterator[Block]:
    deck = game.deck
    low_ace = any(row.run and len(deck.runs(row.size)) > len(deck.ranks) - row.size + 1 for row in game.rows)
    aces = f" In a run, an ace may also sit below the {_rank(deck.ranks[0])}." * low_ace
    yield Note(f"A hand counts as the first in the list that some of its cards make.{aces} {ending}")
    yield Table(["hand", "cards that make it"], [[row.name, row_in_words(game, row)] for row in game.rows])


def deck_in_words(game: Game) -> str:
    deck = game.deck
    *counts, jokers = deck.counts
    copies = Counter(filter(None, counts)).most_common(1)[0][0] if any(counts) else 0
    ranks = _ranks(game, range(len(deck.ranks)), "and")
    suits = _suits(game, range(len(deck.suits)), "and")
    each = f"{copies:,} of each card, " * (copies != 1)
    sentences = [f"The deck has {plural(deck.size, 'card')}: {each}{ranks} in {suits}."]
    for label, side in (("Added", 1), ("Taken out", -1)):
        odd = [(card, side * (count - copies)) for card, count in zip(deck.cards, counts, strict=False)]
        named = [f"{n} × " * (n > 1) + spell(card, game.play.notation) for card, n in odd if n > 0]
        sentences += [f"{label}: {', '.join(named)}."] * bool(named)
    sentences += [f"It also holds {plural(jokers, 'wild joker')}."] * bool(jokers)
    if deck.wild_ranks:
        sentences.append(f"Every {_ranks(game, map(deck.ranks.index, deck.wild_ranks), 'and')} is wild.")
    return " ".join(sentences + ["A wild card stands for any rank and suit."] * bool(deck.wild_count))


def row_in_words(game: Game, row: Row) -> str:
    if row.catch_all:
        return "any other hand"
    if frozenset() in (row.ranks, row.suits, *(group.ranks for group in row.groups)):
        return "cards that this deck lacks"
    parts = [_pick(game, row)]
    if row.ranks is not None:
        parts.append(f"each {_ranks(game, row.ranks)}" if len(row.ranks) == 1 else f"from {_ranks(game, row.ranks)}")
    if row.suits is not None:
        parts.append(f"in {_suits(game, row.suits)}")
    if row.same:
        parts.append(f"all of one {row.same}")
    if row.total:
        parts.append("with a blackjack total of " + " to ".join(map(str, sorted(set(row.total)))))
    if row.wilds is not None:
        parts.append(f"exactly {row.wilds} of them wild" if row.wilds else "none of them wild")
    if row.exact:
        parts.append(f"with no more of {'that rank' if len(row.groups) == 1 else 'those ranks'}")
    return ", ".join(parts)


def _pick(game: Game, row: Row) -> str:
    if row.groups:
        return _listed([_group(game, group, first=not place) for place, group in enumerate(row.groups)], "and")
    if row.cards:
        return spell_hand((game.deck.cards[face] for face in row.cards), game.play.notation)
    return f"a run of {plural(row.size, 'rank')}" if row.run else plural(row.size, "card")


def _group(game: Game, group: Group, *, first: bool) -> str:
    limit = "" if group.ranks is None else f" ({_ranks(game, group.ranks)})"
    return (f"{plural(group.size, 'card')} of one rank" if first else f"{group.size} of another") + limit


def _ranks(game: Game, indexes: Iterable[int], conjunction: str = "or") -> str:
    """Three or more standard ranks in a row are a span."""
    runs: list[list[str]] = []
    for rank in (game.deck.ranks[index] for index in sorted(indexes)):
        if runs and (runs[-1][-1], rank) in pairwise(RANKS):
            runs[-1].append(rank)
        else:
            runs.append([rank])
    parts = []
    for run in runs:
        parts += [f"{_rank(run[0])} to {_rank(run[-1])}"] if len(run) > 2 else list(map(_rank, run))
    return _listed(parts, conjunction)


def _rank(rank: str) -> str:
    return RANK_NAMES["symbols"].get(rank, rank)


def _suits(game: Game, indexes: Iterable[int], conjunction: str = "or") -> str:
    suits = [game.deck.suits[index] for index in sorted(indexes)]
    return _listed([SUIT_NAMES["en"].get(suit, suit) for suit in suits], conjunction)


def _listed(parts: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}" if len(parts) > 1 else "".join(parts)

"""Blackjack by brute force: every card is dealt in its real order. It shares nothing with banco but the rules' data."""

from collections import Counter
from functools import cache

from hypothesis import strategies as st

from banco.api.loading import load_game

NAMES = dict(enumerate("A23456789T", 1))


class RunsOut(Exception):
    pass


def small_game(cards, rules=(), ties="push"):
    """A game whose shoe is these cards, such as "AA88T"."""
    held = Counter(cards)
    most = max(held.values())
    missing = " ".join(f"{rank}s" for rank in "23456789TJQKA" for _ in range(most - held[rank]))
    deck = {"deck.suits": ["s"], "deck.copies": most, "deck.remove": missing}
    return load_game("blackjack", deck | {"ties": ties} | {f"rules.{key}": value for key, value in dict(rules).items()})


@st.composite
def small_games(draw, least=12, most=22):
    kinds = draw(st.lists(st.sampled_from("AAA234567889TTT"), min_size=2, max_size=4, unique=True))
    cards = draw(st.lists(st.sampled_from([*kinds, "T", "9"]), min_size=least, max_size=most))
    choices = {
        "bank_stands": [17, 17, 17, "match"],
        "natural_pays": ["3:2", False, 1],
        "double": ["any", "9-11", "10-11", "none"],
        "split_hands": [4, 3, 2, 1],
        "surrender": ["none", "late", "early"],
    } | dict.fromkeys(["hit_soft_17", "peek", "double_after_split", "resplit_aces", "hit_split_aces"], (True, False))
    rules = {key: draw(st.sampled_from(values)) for key, values in choices.items()}
    if rules["bank_stands"] == "match":
        rules["split_hands"] = 1
    return small_game(cards, rules, draw(st.sampled_from(["push", "bank", "player"])))


def points(hand):
    return sum(hand) + 10 * (1 in hand and sum(hand) <= 11)


def plus(hand, card):
    return tuple(sorted((*hand, card)))


def less(shoe, *cards):
    rest = list(shoe)
    for card in cards:
        rest.remove(card)
    return tuple(rest)


def draws(shoe):
    """Each card that can come next, its chance, and the shoe after it."""
    if not shoe:
        raise RunsOut
    return [(card, copies / len(shoe), less(shoe, card)) for card, copies in Counter(shoe).items()]


class Oracle:
    """Best play, or the play of `policy(up, hand, legal moves)`. Cards are pips; values are before the peek."""

    def __init__(self, game, policy=None):
        self.game, self.rules, self.policy = game, game.rules, policy or self.best
        ranks = [game.deck.cards[face].rank for face in game.deck.pile()]
        self.shoe = tuple(sorted("A23456789".find(rank) + 1 or 10 for rank in ranks))
        self.value, self.play, self.bank = cache(self.value), cache(self.play), cache(self.bank)

    def openings(self):
        for first, p, shoe in draws(self.shoe):
            for second, q, rest in draws(shoe):
                for up, r, _ in draws(rest):
                    yield up, plus((first,), second), p * q * r

    def ev(self):
        return sum(
            chance * self.value(up, hand, self.policy(up, hand, self.legal(hand)))
            for up, hand, chance in self.openings()
        )

    def natural(self, hand):
        return sorted(hand) == [1, 10] and self.rules.natural_pays is not None

    def legal(self, hand, split=False):
        rules, two = self.rules, len(hand) == 2
        if self.natural(hand) or sum(hand) == 21:
            return ["stand"]
        totals = {"any": range(22), "9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}[rules.double]
        doubles = two and points(hand) in totals and (rules.double_after_split or not split)
        splits = two and hand[0] == hand[1] and rules.split_hands > 1 and not split
        surrenders = two and rules.surrender != "none" and not split
        return ["stand", "hit"] + ["double"] * doubles + ["split"] * splits + ["surrender"] * surrenders

    def best(self, up, hand, legal):
        values = [self.value(up, hand, move) for move in legal]
        return next(move for move, value in zip(legal, values, strict=True) if value > max(values) - 1e-12)

    def value(self, up, hand, move):
        return sum(p * self.open((up, hole), hand, move, rest) for hole, p, rest in draws(less(self.shoe, up, *hand)))

    def open(self, bank, hand, move, shoe):
        if self.natural(hand):
            pays = float(self.rules.natural_pays)
            return {"bank": -1, "push": 0, "player": pays}[self.game.ties] if self.natural(bank) else pays
        if move == "surrender":
            return -1 if self.natural(bank) and self.rules.surrender == "late" else -0.5
        if self.natural(bank) and self.rules.peek:
            return -1
        if move == "split":
            return self.play(bank, hand[0], (), hand[:1], None, 1, shoe)
        return self.play(bank, None, (), hand, move, 0, shoe)

    def play(self, bank, pair, done, hand, move, waiting, shoe):
        """`done` holds the total and stake of each finished hand; `waiting` hands still hold one card of `pair`."""

        def finish(hand, stake, shoe):
            finished = plus(done, (min(points(hand), 22), stake))
            if waiting:
                return self.play(bank, pair, finished, (pair,), None, waiting - 1, shoe)
            return self.bank(plus(bank[:1], bank[1]), finished, shoe)

        def second_card(card, shoe):
            if (
                card == pair
                and len(done) + waiting + 1 < self.rules.split_hands
                and (pair > 1 or self.rules.resplit_aces)
            ):
                return self.play(bank, pair, done, hand, None, waiting + 1, shoe)
            one_card = "stand" if pair == 1 and not self.rules.hit_split_aces else None
            return self.play(bank, pair, done, plus(hand, card), one_card, waiting, shoe)

        if len(hand) == 1:
            return sum(p * second_card(card, rest) for card, p, rest in draws(shoe))
        if sum(hand) > 21 or (move := move or self.policy(bank[0], hand, self.legal(hand, bool(pair)))) == "stand":
            return finish(hand, 1, shoe)
        if move == "double":
            return sum(p * finish(plus(hand, card), 2, rest) for card, p, rest in draws(shoe))
        return sum(
            p * self.play(bank, pair, done, plus(hand, card), None, waiting, rest) for card, p, rest in draws(shoe)
        )

    def bank(self, hand, done, shoe):
        total, lowest = points(hand), done[0][0]
        if lowest > 21 or self.natural(hand):
            return -sum(stake for _, stake in done)
        soft_17 = total == 17 and sum(hand) == 7 and self.rules.hit_soft_17
        if total < lowest if self.rules.bank_stands == "match" else total < 17 or soft_17:
            return sum(p * self.bank(plus(hand, card), done, rest) for card, p, rest in draws(shoe))
        tie = {"bank": -1, "push": 0, "player": 1}[self.game.ties]
        return sum(
            stake * (-1 if own > 21 else 1 if total > 21 or own > total else tie if own == total else -1)
            for own, stake in done
        )

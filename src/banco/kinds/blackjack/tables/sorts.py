"""Which cards the bonuses tell apart, and which hands they pay.

A *sort* is a set of faces that no rule tells apart. Without bonuses the sorts are the ten cards. In Spanish 21 each
6, 7 and 8 is a sort of its own, which makes nineteen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from banco.cards.card import COLOURS, PIPS, Card
from banco.cards.deck import Deck
from banco.kinds.blackjack.bonuses import Bonus
from banco.kinds.blackjack.tables.hands import BY_SIZE, COUNTS, NONE, PLUS, SIZE, TEN, TOTAL, Ints, Mask

Tens = tuple[int, ...]  # the ranks of a hand's ten-point cards, as indexes into the deck's. Three would be a bust.


@dataclass(frozen=True)
class Chase:
    """One way to make a bonus that points alone do not decide: every card must be one of `faces`.

    "678 in spades" is one chase, and "suited 678" is four.
    """

    bonus: int
    faces: frozenset[int]


class Sorts:
    def __init__(self, deck: Deck, bonuses: Sequence[Bonus]) -> None:
        self.deck, self.bonuses = deck, bonuses
        self._cards = [PIPS[rank] - 1 for rank in deck.ranks]
        self._tens = [rank for rank, card in enumerate(self._cards) if card == TEN]
        # For each bonus, the hands that match it if their suits and their tens' ranks are right.
        self.matching = [self._matching(bonus) for bonus in bonuses]
        self.in_reach = [_with_parts(hands) for hands in self.matching]
        # A run or a group tells K Q from K K, so then a hand must remember its tens.
        by_rank = [bool(b.row.run or b.row.groups) and self._uses(n)[TEN] for n, b in enumerate(bonuses)]
        self.ranks_tens = any(by_rank) and len(self._tens) > 1
        self.chases = [chase for n in range(len(bonuses)) for chase in self._chases(n, by_rank[n] and self.ranks_tens)]

        traits = [self._traits(face) for face in range(deck.joker)]
        lacking = [(card, (), ()) for card in range(10) if card not in self._cards]
        found = sorted({*traits, *lacking})
        self.of_face: Ints = np.array([found.index(trait) for trait in traits])
        self.card: Ints = np.array([card for card, _, _ in found])  # by sort
        self.ten = [ten for _, ten, _ in found]  # by sort: what it adds to a hand's Tens
        self.keeps = [frozenset(chases) for _, _, chases in found]  # by sort: the chases that it lets go on

    def __len__(self) -> int:
        return len(self.card)

    def of(self, card: Card) -> Ints:
        """The sorts that `card` may be. If its rank alone does not settle that, only its points count."""
        if card in self.deck.faces:
            return self.of_face[[self.deck.faces[card]]]
        suits = () if card.rank == "T" else self.deck.suits  # a plain T stands for any ten
        own = {self.of_face.item(self.deck.faces[Card(card.rank, suit)]) for suit in suits}
        return np.array([*own]) if len(own) == 1 else np.flatnonzero(self.card == PIPS[card.rank] - 1)

    def example(self, sort: int) -> Card:
        return self.deck.cards[int(np.flatnonzero(self.of_face == sort)[-1])]

    def matching_with(self, number: int, tens: Tens) -> Mask:
        """Of the hands that may match this bonus, those that do if these are their tens."""
        hands = self.matching[number].copy()
        if self.ranks_tens and tens and (self.bonuses[number].row.run or self.bonuses[number].row.groups):
            for hand in np.flatnonzero(hands & (COUNTS[:, TEN] == len(tens))).tolist():
                hands[hand] = self._has_shape(self.bonuses[number], hand, tens)
        return hands

    def _matching(self, bonus: Bonus) -> Mask:
        row = bonus.row
        least, most = row.total or (0, 21)
        allowed = {card for rank, card in enumerate(self._cards) if row.ranks is None or rank in row.ranks}
        hands: Mask = np.isin(SIZE, bonus.sizes) & (least <= TOTAL) & (most >= TOTAL)
        hands &= ~COUNTS[:, [card not in allowed for card in range(10)]].any(1)
        if row.run or row.groups:
            hands &= COUNTS[:, :TEN].max(1) <= max((group.size for group in row.groups), default=1)
            for hand in np.flatnonzero(hands).tolist():
                every_tens = combinations_with_replacement(self._tens, COUNTS[hand, TEN])
                hands[hand] = any(self._has_shape(bonus, hand, tens) for tens in every_tens)
        return hands

    def _has_shape(self, bonus: Bonus, hand: int, tens: Tens) -> bool:
        from banco.ranking.picks import picks

        have = [tens.count(rank) if card == TEN else COUNTS.item(hand, card) for rank, card in enumerate(self._cards)]
        return any(True for _ in picks(bonus.row, self.deck, have, 0))

    def _uses(self, number: int) -> Mask:
        """The cards that a hand with this bonus can hold."""
        used: Mask = np.any(COUNTS[self.matching[number]], axis=0)
        return used

    def _chases(self, number: int, by_rank: bool) -> list[Chase]:
        """None, where the hand's points decide."""
        row, suits, uses = self.bonuses[number].row, self.deck.suits, self._uses(number)
        families: dict[object, set[int]] = {}
        useful = [face for face in range(self.deck.joker) if uses[self._cards[face // len(suits)]]]
        for face in useful:
            rank, suit = divmod(face, len(suits))
            family = suit if row.same == "suit" else COLOURS[suits[suit]] if row.same else None
            allowed = (row.ranks is None or rank in row.ranks) and (row.suits is None or suit in row.suits)
            families.setdefault(family, set()).update([face] if allowed else [])
        if not by_rank and list(families.values()) == [set(useful)]:
            return []
        return [Chase(number, frozenset(faces)) for faces in families.values()]

    def _traits(self, face: int) -> tuple[int, Tens, tuple[int, ...]]:
        rank = face // len(self.deck.suits)
        ten = (rank,) if self.ranks_tens and rank in self._tens else ()
        return self._cards[rank], ten, tuple(place for place, chase in enumerate(self.chases) if face in chase.faces)


def _with_parts(hands: Mask) -> Mask:
    """These hands, and all that can grow into one of them."""
    found = np.append(hands, False)
    for smaller in reversed(BY_SIZE[: SIZE[hands].max(initial=0)]):
        found[smaller] |= found[PLUS[smaller]].any(1)
    return found[:NONE]

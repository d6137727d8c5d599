"""The plain reading of rows: which a hand matches, and how strong it is. A hand is a sequence of faces."""

from collections import Counter
from collections.abc import Iterator, Sequence

from banco.cards.deck import Deck
from banco.ranking.picks import Pick, covered, named_jokers, picks, spare_wilds, views
from banco.ranking.ranking import Ranking, Row


class _Hand:
    def __init__(self, deck: Deck, faces: Sequence[int]) -> None:
        self.deck = deck
        self.naturals = Counter(face for face in faces if not deck.wild[face])
        self.ranks = Counter(face // len(deck.suits) for face in self.naturals.elements())
        self.wilds = len(faces) - self.naturals.total()
        self.jokers = sum(face == deck.joker for face in faces)

    def picks(self, row: Row) -> Iterator[tuple[Pick, list[int]]]:
        """Each pick that meets the row, with the cards of each rank in the view that it was made from."""
        spare = spare_wilds(row, self.deck, self.jokers, self.wilds)
        for view in views(row, self.deck) if spare >= 0 else ():
            have = [0] * len(self.deck.ranks)
            for face, copies in self.naturals.items():
                have[face // len(self.deck.suits)] += min(copies, view.get(face, 0))
            for pick in picks(row, self.deck, have, spare):
                if not row.exact or all(self.ranks[rank] == pick.count(rank) for rank in pick):
                    yield pick, have

    def matches(self, row: Row) -> bool:
        return row.catch_all or any(True for _ in self.picks(row))

    def first_row(self, ranking: Ranking) -> int:
        return next(index for index, row in enumerate(ranking.rows) if self.matches(row))

    def key(self, row: Row, pick: Pick, have: list[int]) -> tuple[int, ...]:
        """The pick, then the other cards from high to low. A wild card left over stands for the top rank."""
        used = covered(pick, have)
        if row.wilds is not None:
            used = used[: row.size - row.wilds]
        spare = self.wilds - named_jokers(row, self.deck) - (len(pick) - len(used))
        others = [len(self.deck.ranks) - 1] * spare + sorted((self.ranks - Counter(used)).elements(), reverse=True)
        return (*pick, *others)


def outcome(ranking: Ranking, faces: Sequence[int]) -> int:
    """What the hand is rated as: an index into `ranking.names`."""
    return ranking.outcomes[_Hand(ranking.deck, faces).first_row(ranking)]


def matched(ranking: Ranking, faces: Sequence[int]) -> tuple[str, ...]:
    """The names of the rows with conditions that the hand matches, best first."""
    hand = _Hand(ranking.deck, faces)
    return tuple(dict.fromkeys(row.name for row in ranking.rows if not row.catch_all and hand.matches(row)))


def strength(ranking: Ranking, faces: Sequence[int]) -> tuple[int, ...]:
    """Of two hands, the one with the larger strength wins."""
    hand = _Hand(ranking.deck, faces)
    index = hand.first_row(ranking)
    if ranking.tiebreak == "none":
        return (-ranking.outcomes[index],)
    row = ranking.rows[index]
    return (-ranking.outcomes[index], *max(hand.key(row, *found) for found in hand.picks(row))[: ranking.compared])

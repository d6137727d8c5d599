"""Every decision that a player can meet, with the values of its moves: the matter from which a strategy is made."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from banco import progress
from banco.cards.deck import Deck
from banco.kinds.table.general.classes import Classes
from banco.kinds.table.general.limits import TooLarge
from banco.kinds.table.general.running import told_apart
from banco.kinds.table.language.terms import readings
from banco.kinds.table.position import Position
from banco.kinds.table.rules import TableRules
from banco.kinds.table.solution import Solution

MOST_POSITIONS = 500_000

Chances = Mapping[int, Fraction]  # of each decision that comes next, by its index


@dataclass(frozen=True)
class Decision:
    position: Position  # it stands for all with the same bets, and cards of the same classes in each pile
    values: Mapping[str, Fraction]  # of each move offered, with best play after it
    onward: Mapping[str, Chances]  # after each move


Policy = Callable[[int], str]  # the move made at the decision with this index


@dataclass(frozen=True)
class Decisions:
    classes: Classes  # of the cards: a strategy gains nothing by telling more apart
    first: Chances
    points: tuple[Decision, ...]  # each comes before those that can follow it

    def reach(self, policy: Policy) -> list[Fraction]:
        """The chance that a round comes to each decision."""
        chances = [self.first.get(index, Fraction(0)) for index in range(len(self.points))]
        for index, point in enumerate(self.points):
            for later, chance in point.onward[policy(index)].items() if chances[index] else ():
                chances[later] += chances[index] * chance
        return chances

    def cost(self, policy: Policy) -> Fraction:
        """What it loses against best play, exactly: the sum of what each move loses, times that move's chance."""
        reached = ((index, chance) for index, chance in enumerate(self.reach(policy)) if chance)
        losses = (
            chance * (max(self.points[i].values.values()) - self.points[i].values[policy(i)]) for i, chance in reached
        )
        return sum(losses, Fraction(0))


def decision_points(solution: Solution, rules: TableRules, deck: Deck) -> Decisions:
    """Raises TooLarge. `solution` is that of `rules` from the opening, with `deck`."""
    finder = _Finder(rules, deck)
    first, onward = finder.next_decisions(Position.opening(rules)), []
    with progress.track("Listing the decisions", None) as advance:
        for position in finder.positions:  # which grows meanwhile
            onward.append({move.name: finder.next_decisions(position.make(move)) for move in position.offered})
            advance(1)
    order = sorted(range(len(onward)), key=lambda i: (finder.positions[i].step, len(finder.positions[i].dealt)))
    place = {old: new for new, old in enumerate(order)}

    def renumbered(chances: Chances) -> Chances:
        return {place[index]: chance for index, chance in chances.items()}

    points = (
        Decision(
            position := finder.positions[i], solution.values(position), {m: renumbered(c) for m, c in onward[i].items()}
        )
        for i in order
    )
    return Decisions(finder.classes, renumbered(first), tuple(points))


class _Finder:
    def __init__(self, rules: TableRules, deck: Deck) -> None:
        self._rules, self._deck, self._met = rules, deck, 0
        self.classes = Classes(deck, [told_apart(reading, deck) for reading in readings(rules.conditions)])
        self.positions: list[Position] = []
        self._numbers: dict[Hashable, int] = {}

    def next_decisions(self, start: Position) -> Chances:
        """Deal cards until each round is at a decision, or past the last."""
        found: dict[int, Fraction] = defaultdict(Fraction)
        rounds = [(start.unseen(), Fraction(1))]
        while rounds:
            later: dict[Hashable, tuple[Position, Fraction]] = {}
            for position, chance in rounds:
                if position.deciding:
                    found[self._number(position)] += chance
                elif not position.folded and position.step <= self._rules.last_choice and self._may_decide(position):
                    for face, share in self._cards(position):
                        after = position.take(face).unseen()
                        same, so_far = later.get(key := self._key(after), (after, Fraction(0)))
                        later[key] = same, so_far + chance * share
            rounds = list(later.values())
        return found

    def _may_decide(self, position: Position) -> bool:
        return position.step < self._rules.last_choice or position.again

    def _cards(self, position: Position) -> list[tuple[int, Fraction]]:
        """A card that is left of each class, and the chance of that class."""
        self._met += len(self.classes)
        if self._met > MOST_POSITIONS:
            raise TooLarge(f"its decisions follow over {MOST_POSITIONS:,} different deals")
        left, faces, cards = self._deck.without(position.shown), dict[int, int](), [0] * len(self.classes)
        for face, (label, copies) in enumerate(zip(self.classes.labels, left.counts, strict=True)):
            if copies:
                faces.setdefault(label, face)
                cards[label] += copies
        return [(face, Fraction(cards[label], left.size)) for label, face in faces.items()]

    def _key(self, position: Position) -> Hashable:
        cards = sorted((pile, self.classes.labels[face] if face >= 0 else face) for pile, face in position.dealt)
        waiting = position.step, position.due, position.to, position.again, position.folded
        return waiting, tuple(position.bets.values()), tuple(cards)

    def _number(self, position: Position) -> int:
        number = self._numbers.setdefault(self._key(position), len(self.positions))
        if number == len(self.positions):
            self.positions.append(position)
        return number

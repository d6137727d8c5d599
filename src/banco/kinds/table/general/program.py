"""A game's steps in the order in which they are solved, and what a state must remember at each."""

from dataclasses import dataclass
from functools import cached_property

from banco.kinds.table.general.columns import FirstThatHolds, Scales
from banco.kinds.table.language import terms as t
from banco.kinds.table.language.terms import Term
from banco.kinds.table.position import UNSEEN, Position
from banco.kinds.table.rules import Choose, Deal


@dataclass(frozen=True)
class PutOff:
    """A hidden deal, which only notes that its cards are owed. No move depends on them, so they can come later."""

    deal: Deal
    piles = ()

    @property
    def conditions(self) -> tuple[Term, ...]:
        return self.deal.conditions


@dataclass(frozen=True)
class Reveal:
    """Deals the cards that a hidden pile is owed."""

    to: str
    conditions = ()

    @property
    def piles(self) -> tuple[str, ...]:
        return (self.to,)


Stage = Deal | Choose | PutOff | Reveal


@dataclass(frozen=True)
class Memory:
    """What a state remembers: terms that no later card or move can change, and the readings that still run."""

    settled: tuple[Term, ...]
    running: tuple[t.Reading, ...]


class Program:
    """The stages from a position on. The first is that position's own step."""

    def __init__(self, start: Position) -> None:
        self.rules = rules = start.rules
        self.start = start.unseen() if rules.moves else start
        self.scales = Scales(rules)
        self.lines = tuple(FirstThatHolds(tuple(line.test for line in wager.lines)) for wager in rules.wagers)
        self._memories: dict[int, Memory] = {}

    @cached_property
    def stages(self) -> list[Stage]:
        rules, start = self.rules, self.start
        steps = rules.steps[start.step :]
        if start.step > rules.last_choice and all(face != UNSEEN for _, face in start.dealt):
            return list(steps)
        reading = (index for index, step in enumerate(steps) if t.piles_read(step.conditions) & rules.hidden)
        first = next(reading, len(steps))
        early = [PutOff(step) if isinstance(step, Deal) and step.hidden else step for step in steps[:first]]
        return [*early, *map(Reveal, sorted(rules.hidden)), *steps[first:]]

    @cached_property
    def readings(self) -> list[t.Reading]:
        return t.readings([*(term for stage in self.stages for term in stage.conditions), *self.lines])

    def memory(self, index: int) -> Memory:
        """Of the states that are within this stage."""
        if index not in self._memories:
            stages = self.stages[index:]
            own = stages[0].conditions[1:] if isinstance(stages[0], Deal) else stages[0].conditions  # `if` is past
            needed = [*own, *(term for stage in stages[1:] for term in stage.conditions), *self.lines]
            moves = [move for stage in stages if isinstance(stage, Choose) for move in stage.moves]
            piles, bets = {pile for s in stages for pile in s.piles}, {name for move in moves for name, _ in move.bets}
            self._memories[index] = self._remember(needed, piles, bets)
        return self._memories[index]

    def _remember(self, needed: list[Term], piles: set[str], bets: set[str]) -> Memory:
        """The largest parts of the needed terms that are settled, while these piles and bets can still change."""
        changing: dict[Term, bool] = {}
        has_cards: dict[Term, bool] = {}

        def survey(term: Term) -> None:
            if term not in changing:
                parts = term.parts
                for part in parts:
                    survey(part)
                own = bool(piles.intersection(term.piles)) if isinstance(term, t.Reading) else False
                changing[term] = (
                    own or (isinstance(term, t.Bet) and term.wager in bets) or any(map(changing.get, parts))
                )
                has_cards[term] = isinstance(term, t.Reading) or any(map(has_cards.get, parts))

        settled, running, seen = [], [], set()
        while needed:
            survey(term := needed.pop())
            if term in seen or not has_cards[term]:
                continue
            seen.add(term)
            if not changing[term] and self.scales.of(term).fits:
                settled.append(term)
            elif isinstance(term, t.Reading):
                running.append(term)
            else:
                needed += term.parts
        return Memory(tuple(settled), tuple(running))

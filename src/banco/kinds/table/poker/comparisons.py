"""What conditions ask of hands: which are compared with one another, and with what fixed strengths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations, product

from banco.kinds.table.language import terms as t
from banco.kinds.table.language.plain import strength
from banco.kinds.table.language.terms import HandOf, Term

Strength = tuple[int, ...]
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Comparisons:
    """It follows hands through `min`, `max` and `if`, so how a condition is spelt makes no difference."""

    def __init__(self, conditions: Iterable[Term]) -> None:
        # For each hand, the strengths at which some condition may change: each is the lowest of a *band*.
        self.cuts: dict[Term, set[Strength]] = defaultdict(set)
        self.pairs: list[tuple[HandOf, HandOf]] = []
        for hand, relation, other in _comparisons(conditions):
            if not isinstance(other, HandOf):
                self.cuts[hand].update(_cuts(relation, other))
            elif hand != other and not {(hand, other), (other, hand)}.intersection(self.pairs):
                self.pairs.append((hand, other))


def _comparisons(conditions: Iterable[Term]) -> Iterator[tuple[HandOf, str, Term]]:
    @cache
    def sources(term: Term) -> tuple[Term, ...]:
        """The hands and rows whose value a term may have."""
        match term:
            case t.HandOf() | t.GivenHand() | t.RowName():
                return (term,)
            case t.Either(_, then, otherwise):
                return tuple(dict.fromkeys(sources(then) + sources(otherwise)))
            case t.Least() | t.Greatest() | t.RowOf():
                return tuple(dict.fromkeys(source for part in term.parts for source in sources(part)))
        return ()

    for term in t.walk(*conditions):
        sides: list[tuple[Term, str, Term]] = []
        if isinstance(term, t.Compare):
            sides = [
                (term.left, term.relation, term.right),
                (term.right, _MIRRORED.get(term.relation, "=="), term.left),
            ]
        elif isinstance(term, t.Least | t.Greatest):
            sides = [(left, "==", right) for left, right in permutations(filter(sources, term.terms), 2)]
        for left, relation, right in sides:
            for hand, other in product(sources(left), sources(right)):
                if isinstance(hand, HandOf):
                    yield hand, relation, other


def _cuts(relation: str, fixed: Term) -> list[Strength]:
    if isinstance(fixed, t.GivenHand):
        at = strength(fixed.ranking, fixed.faces)
        above = (*at, -1)
    else:
        assert isinstance(fixed, t.RowName)
        at, above = (-fixed.outcome,), (1 - fixed.outcome,)
    return [at] if relation in ("<", ">=") else [above] if relation in (">", "<=") else [at, above]

"""A solved game's decisions, situation by situation, for those who look for simpler ways to play it."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from banco.kinds.table.poker.backward import Backward
from banco.kinds.table.poker.forward import arrivals_at, count_rounds, merged
from banco.kinds.table.poker.orbits import Numbers, Orbits
from banco.kinds.table.poker.plan import Policy
from banco.kinds.table.poker.shape import grouped
from banco.kinds.table.poker.solution import PokerSolution
from banco.kinds.table.rules import Move


@dataclass(frozen=True)
class Choice:
    """A step that offers moves, in one state of the round."""

    key: tuple[int, int]  # in a Policy
    step: int
    bets: dict[str, Fraction]
    moves: tuple[Move, ...]
    size: int  # its situations are numbered up to here
    unit: Fraction  # a value of 1, as a mean net
    chance: Fraction  # of each deal that reaches a situation


@dataclass(frozen=True)
class Examples:
    """Real face-up cards for some situations, less any that the solution's start shows."""

    faces: NDArray[np.int16]  # [situation, place]
    suited: NDArray[np.bool_]  # false where the card's suit can no longer matter, and so is only an example
    piles: tuple[tuple[str, ...], ...]  # [place]: the card is in one of these, and no condition asks which


class Choices:
    def __init__(self, solution: PokerSolution) -> None:
        self._workings = workings = solution.workings()
        self._backward, self._layers, plan = Backward(workings), workings.layers, workings.plan
        self.best: Policy = self._backward.policy()
        self.each: list[Choice] = []
        for stop, state in self.best:
            fork, deals = plan.forks[stop], workings.deals(workings.depths[stop])
            assert fork.step is not None
            bets, size = dict(plan.states[stop][state].bets), self._layers[fork.depth].size
            units = workings.unit / deals, Fraction(deals, workings.deals(0))
            self.each.append(Choice((stop, state), fork.step, bets, fork.moves, size, *units))

    def values(self, choice: Choice) -> Numbers:
        """[move, situation], with best play after it: see `Backward.options`."""
        return self._backward.options(*choice.key)

    def reach(self, choice: Choice, policy: Policy) -> Numbers:
        """[situation]: the deals that come to it under this policy. Some numbers are of cards that cannot be dealt."""
        stop, state = choice.key
        arrivals = merged(one for one in arrivals_at(self._workings, policy, stop) if one[0] == state)
        return arrivals.get(state, np.zeros(choice.size, np.int64))

    def value_of(self, policy: Policy) -> Fraction:
        """The exact mean net of the main wagers."""
        workings = self._workings
        nets = (workings.net(ending) * rounds for ending, rounds in count_rounds(workings, policy).items())
        return sum(nets) * workings.unit / workings.deals(0)

    def examples(self, choice: Choice, situations: Numbers) -> Examples:
        """For situations that can be dealt."""
        shape, depth = self._layers.shape, self._workings.depths[choice.key[0]]
        layer, looks = self._layers[depth], shape.pending(depth)
        lines = np.searchsorted(layer.starts, situations, side="right") - 1
        faces, suited = np.empty((len(lines), depth), np.int16), np.empty((len(lines), depth), np.bool_)
        for number, orbits in enumerate(layer.orbits):
            some = np.flatnonzero(layer.orbits_of[lines] == number)
            inner = orbits.of_size(layer.inner_cards)[:, situations[some] - layer.starts[lines[some]]]
            symbols = np.hstack([inner.T, layer.outers[lines[some]]])
            faces[some], suited[some] = self._faces(orbits, symbols), self._layers.alphabet.marks[symbols] != 0
        dealt = dict.fromkeys(shape.cards[:depth])
        alike = grouped(dealt, lambda lot: (lot in shape.inner, *(lot in look.lots for look in looks)))
        piles = {lot: tuple(dict.fromkeys(other.pile for other in group)) for group in alike for lot in group}
        owners = [*(lot for lot in shape.cards[:depth] if lot in shape.inner), *layer.owners]
        return Examples(faces, suited, tuple(piles[lot] for lot in owners))

    def _faces(self, orbits: Orbits, symbols: NDArray[np.int16]) -> NDArray[np.int16]:
        """The copies of a symbol in a hand take one after another of the cards that it stands for."""
        alphabet, letters = self._layers.alphabet, orbits.letters[symbols]
        pile = np.array(alphabet.deck.pile(), np.int16)
        pile = pile[np.argsort(orbits.letters[alphabet.of_face[pile]], kind="stable")]
        nths = alphabet.ranks[symbols]  # starting at the rank spreads a hand over the suits
        for place in range(1, letters.shape[1]):
            nths[:, place] += (letters[:, :place] == letters[:, place, None]).sum(axis=1)
        return np.asarray(pile[(np.cumsum(orbits.counts) - orbits.counts)[letters] + nths % orbits.counts[letters]])

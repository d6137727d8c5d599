"""The pass from the end of a round to its first decision, which finds the best moves."""

from collections.abc import Hashable, Iterator

import numpy as np
from numpy.typing import NDArray

from banco import progress
from banco.kinds.table.poker.layers import SMALL_LAYER, in_spans
from banco.kinds.table.poker.orbits import Numbers
from banco.kinds.table.poker.plan import CLOSED, Fork, Policy
from banco.kinds.table.poker.workings import Workings

NOT_OFFERED = np.iinfo(np.int64).min  # the value of such a move


class Backward:
    """States that have the same values everywhere, such as the same money on two like wagers, share a *role*."""

    def __init__(self, workings: Workings) -> None:
        self._workings, self._plan = workings, workings.plan
        self._roles: dict[tuple[int, int], int] = {}
        self._role_numbers: dict[Hashable, int] = {}
        self._known: dict[tuple[int, int], Numbers] = {}  # by role and depth
        self._chosen: dict[int, NDArray[np.uint8]] = {}  # by role

    def policy(self) -> Policy:
        """Best play. Of equal moves, the first listed is made."""
        choices = self._plan.choices()
        roles = [self._role(*choice) for choice in choices]
        with progress.track("Finding the best moves", len(set(roles))) as advance:
            for (stop, state), role in reversed(list(zip(choices, roles, strict=True))):
                if role not in self._chosen:
                    self._values(stop, state, self._workings.depths[stop])
                    advance(1)
        return {choice: self._chosen[role] for choice, role in zip(choices, roles, strict=True)}

    def options(self, stop: int, state: int) -> Numbers:
        """[move, situation]: the value of each, with best play after it. The last move is to pass without a choice."""
        fork = self._plan.forks[stop]
        options = np.full((len(fork.moves) + 1, self._workings.layers[fork.depth].size), NOT_OFFERED)
        for move, offered, values in self._branches(stop, state):
            np.copyto(options[move], values, where=True if fork.facts is None else offered[fork.facts])
        return options

    def _values(self, stop: int, state: int, depth: int) -> Numbers:
        """Under best play, for the situations of `depth`, from which only cards are dealt up to `stop`."""
        workings, key = self._workings, (self._role(stop, state), depth)
        size = workings.layers[depth].size
        if (standing := self._plan.states[stop][state]).folded:
            return np.broadcast_to(np.int64(workings.net_of_fold(standing) * workings.deals(depth)), size)
        if key in self._known:
            return self._known[key]
        if depth < workings.depths[stop]:
            values = self._values(stop, state, workings.depths[stop])
            for at in reversed(range(depth, workings.depths[stop])):
                values = workings.layers.links(at).back(values, workings.nth_of_lot(at)[1])
        elif stop < len(self._plan.forks):
            values = self._decide(stop, state)
        else:
            values = workings.ends.values(workings.nets(state))
        if depth < workings.depths[-1] or size <= SMALL_LAYER:
            self._known[key] = values
        return values

    def _decide(self, stop: int, state: int) -> Numbers:
        fork, best, chosen = self._plan.forks[stop], None, None
        for move, offered, values in self._branches(stop, state):
            if not fork.has_choice(state) and offered.all():
                return values
            if best is None or chosen is None:
                best, chosen = np.full(len(values), NOT_OFFERED), np.zeros(len(values), np.uint8)
            _improve(fork, best, chosen, move, offered, values)
        assert best is not None and chosen is not None
        self._chosen[self._role(stop, state)] = chosen
        return best

    def _branches(self, stop: int, state: int) -> Iterator[tuple[int, NDArray[np.bool_], Numbers]]:
        """Each move in turn, with some facts under which it is offered, and its values there."""
        fork = self._plan.forks[stop]
        for move, onward in enumerate(fork.onward[state].T.tolist()):
            roles = np.array([CLOSED if to == CLOSED else self._role(stop + 1, to) for to in onward])
            for role, to in dict(zip(roles.tolist(), onward, strict=True)).items():
                if to != CLOSED:
                    yield move, roles == role, self._values(stop + 1, to, fork.depth)

    def _role(self, stop: int, state: int) -> int:
        if (stop, state) not in self._roles:
            if stop == len(self._plan.forks):
                trait: Hashable = self._workings.nets(state).tobytes()
            else:
                onward = self._plan.forks[stop].onward[state].ravel().tolist()
                trait = stop, *(CLOSED if to == CLOSED else self._role(stop + 1, to) for to in onward)
            self._roles[stop, state] = self._role_numbers.setdefault(trait, len(self._role_numbers))
        return self._roles[stop, state]


def _improve(
    fork: Fork, best: Numbers, chosen: NDArray[np.uint8], move: int, offered: NDArray[np.bool_], values: Numbers
) -> None:
    def run(span: slice) -> None:
        better = values[span] > best[span]
        if fork.facts is not None:
            better &= offered.take(fork.facts[span])
        best[span], chosen[span] = np.where(better, values[span], best[span]), np.where(better, move, chosen[span])

    in_spans(run, len(best))

"""The pass from the end of a round to its first decision, which finds the best moves."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import partial
from operator import mul

import numpy as np
from numpy.typing import NDArray

from banco import progress
from banco.kinds.table.poker.forward import arrivals_at
from banco.kinds.table.poker.layers import SMALL_LAYER, SPAN, in_spans
from banco.kinds.table.poker.orbits import Numbers
from banco.kinds.table.poker.plan import CLOSED, Fork, Policy
from banco.kinds.table.poker.workings import Workings

NOT_OFFERED = np.iinfo(np.int64).min  # the value of such a move

# Gives the values of a span of situations. Those of a large last layer are worked out when asked for, and not kept.
Source = Callable[[slice], Numbers]
Branch = tuple[int, NDArray[np.bool_], Source]  # a move, some facts under which it is offered, and its values there


class Backward:
    """States that have the same values everywhere, such as the same money on two like wagers, share a *role*."""

    def __init__(self, workings: Workings) -> None:
        self._workings, self._plan = workings, workings.plan
        self._roles: dict[tuple[int, int], int] = {}
        self._role_numbers: dict[Hashable, int] = {}
        self._sources: dict[tuple[int, int], Source] = {}  # by role and depth
        self._chosen: dict[int, NDArray[np.uint8]] = {}  # by role. Each is filled in as its source is read.

    def policy(self) -> Policy:
        """Best play. Of equal moves, the first listed is made."""
        roles = {choice: self._role(*choice) for choice in self._plan.choices()}
        with progress.track("Finding the best moves", len(roles)) as advance:
            for (stop, state), role in roles.items():
                if role not in self._chosen:
                    depth = self._workings.depths[stop]
                    self._read(self._source(stop, state, depth), depth)
                advance(1)
        return {choice: self._chosen[role] for choice, role in roles.items()}

    def value(self) -> Fraction:
        """The mean net of the main wagers under best play."""
        workings, depth = self._workings, self._workings.depths[0]
        ((_, counts),) = arrivals_at(workings, {}, 0)
        values, reached = self._read(self._source(0, 0, depth), depth), np.flatnonzero(counts)
        parts = np.array_split(reached, len(reached) // SPAN + 1)  # in Python's integers, since the sum may pass 2^63
        total = sum(sum(map(mul, counts[part].tolist(), values[part].tolist())) for part in parts)
        return total * workings.unit / workings.deals(0)

    def options(self, stop: int, state: int) -> Numbers:
        """[move, situation]: the value of each, with best play after it. The last move is to pass without a choice."""
        fork = self._plan.forks[stop]
        options = np.full((len(fork.moves) + 1, self._workings.layers[fork.depth].size), NOT_OFFERED)
        for move, offered, source in self._branches(stop, state):
            where = True if fork.facts is None else offered[fork.facts]
            np.copyto(options[move], self._read(source, fork.depth), where=where)
        return options

    def _source(self, stop: int, state: int, depth: int) -> Source:
        """Under best play, for the situations of `depth`, from which only cards are dealt up to `stop`."""
        workings, key = self._workings, (self._role(stop, state), depth)
        if (standing := self._plan.states[stop][state]).folded:
            loss = np.int64(workings.net_of_fold(standing) * workings.deals(depth))
            return np.broadcast_to(loss, workings.layers[depth].size).__getitem__
        if key not in self._sources:
            if depth < workings.depths[stop]:
                values = self._read(self._source(stop, state, workings.depths[stop]), workings.depths[stop])
                for at in reversed(range(depth, workings.depths[stop])):
                    values = workings.back(values, at)
                self._sources[key] = values.__getitem__
            elif stop < len(self._plan.forks):
                self._sources[key] = self._decision(stop, state)
            else:
                self._sources[key] = partial(workings.ends.values, workings.nets(state))
        return self._sources[key]

    def _decision(self, stop: int, state: int) -> Source:
        fork, branches = self._plan.forks[stop], self._branches(stop, state)
        if len(branches) == 1:
            return branches[0][2]
        size = self._workings.layers[fork.depth].size
        self._chosen[self._role(stop, state)] = chosen = np.zeros(size, np.uint8)
        source = partial(_choose, fork, branches, chosen)
        if fork.depth == self._workings.depths[-1] and size > SMALL_LAYER:
            return source
        return self._read(source, fork.depth).__getitem__

    def _branches(self, stop: int, state: int) -> list[Branch]:
        fork, branches = self._plan.forks[stop], []
        for move, onward in enumerate(fork.onward[state].T.tolist()):
            roles = np.array([CLOSED if to == CLOSED else self._role(stop + 1, to) for to in onward])
            for role, to in dict(zip(roles.tolist(), onward, strict=True)).items():
                if to != CLOSED:
                    branches.append((move, roles == role, self._source(stop + 1, to, fork.depth)))
        return branches

    def _read(self, source: Source, depth: int) -> Numbers:
        values = np.empty(self._workings.layers[depth].size, np.int64)
        in_spans(lambda span: np.copyto(values[span], source(span)), len(values))
        return values

    def _role(self, stop: int, state: int) -> int:
        if (stop, state) not in self._roles:
            if stop == len(self._plan.forks):
                trait: Hashable = self._workings.nets(state).tobytes()
            else:
                onward = self._plan.forks[stop].onward[state].ravel().tolist()
                trait = stop, *(CLOSED if to == CLOSED else self._role(stop + 1, to) for to in onward)
            self._roles[stop, state] = self._role_numbers.setdefault(trait, len(self._role_numbers))
        return self._roles[stop, state]


def _choose(fork: Fork, branches: list[Branch], chosen: NDArray[np.uint8], span: slice) -> Numbers:
    """Write the best moves of these situations, and return their values. The branches come in the moves' order."""
    moves = np.zeros_like(chosen[span])
    best = np.full(len(moves), NOT_OFFERED)
    for move, offered, source in branches:
        values = source(span)
        if fork.facts is not None and not offered.all():
            values = np.where(offered.take(fork.facts[span]), values, NOT_OFFERED)
        np.maximum(moves, (values > best) * np.uint8(move), out=moves)
        np.maximum(best, values, out=best)
    chosen[span] = moves
    return best

"""The pass from the start of a round to its end, which counts the deals under a policy.

The last layer is by far the largest, so states pass through it one at a time, and span by span.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from banco import progress
from banco.kinds.table.poker.layers import SMALL_LAYER, in_spans
from banco.kinds.table.poker.orbits import Numbers
from banco.kinds.table.poker.plan import CLOSED, Policy
from banco.kinds.table.poker.workings import Workings
from banco.kinds.table.solution import Ending

Arrivals = Iterable[tuple[int, Numbers]]  # states, each with the deals so far that reach each situation in it
End = tuple[int, int, int]  # a last state, a fact and a cell: far quicker to count by than the `Ending` that they make

_EVERYWHERE = slice(None)


def count_rounds(workings: Workings, policy: Policy) -> Counter[Ending]:
    """The deals that end in each way."""
    endings, depths, ended = workings.endings(), workings.depths, Counter[End]()
    first = depths.index(depths[-1])  # of the stops in the last layer

    def count(state: int, counts: Numbers, span: slice) -> dict[End, int]:
        arrivals: Arrivals = [(state, counts[span])]
        for stop in range(first, len(workings.plan.forks)):
            arrivals = merged(_moved(workings, policy, stop, arrivals, span)).items()
        return {(last, *at): n for last, some in arrivals for at, n in workings.ends.tally(some, span).items()}

    with progress.track("Counting the rounds", len(workings.plan.states[first])) as advance:
        for state, counts in arrivals_at(workings, policy, first):
            for some in in_spans(partial(count, state, counts), len(counts)):
                ended.update(some)
            del counts  # before the next are made
            advance(1)
    found = Counter[Ending]()
    for (state, fact, cell), rounds in ended.items():
        found[endings[state][fact][cell]] += rounds
    return found


def arrivals_at(workings: Workings, policy: Policy, stop: int) -> Arrivals:
    """A state may come more than once, or not at all."""
    if stop == 0:
        arrivals: Arrivals = [(0, np.ones(1, np.int64))]
    else:
        arrivals = _moved(workings, policy, stop - 1, arrivals_at(workings, policy, stop - 1), _EVERYWHERE)
    depth, further = [0, *workings.depths][stop : stop + 2]
    if further > depth or further < workings.depths[-1] or workings.layers[further].size <= SMALL_LAYER:
        arrivals = merged(arrivals).items()
    return ((state, _dealt(workings, counts, depth, further)) for state, counts in arrivals)


def merged(arrivals: Arrivals) -> dict[int, Numbers]:
    found: dict[int, Numbers] = {}
    for state, counts in arrivals:
        found[state] = found[state] + counts if state in found else counts
    return found


def _dealt(workings: Workings, counts: Numbers, depth: int, further: int) -> Numbers:
    for at in range(depth, further):
        counts = workings.layers.links(at).forward(counts, workings.nth_of_lot(at)[0])
    return counts


def _moved(
    workings: Workings, policy: Policy, stop: int, arrivals: Arrivals, span: slice
) -> Iterator[tuple[int, Numbers]]:
    """The counts are of this span of situations."""
    fork = workings.plan.forks[stop]
    for state, counts in arrivals:
        after = fork.after(state, policy.get((stop, state)), span)
        if len(after) == 1:
            yield int(after[0]), counts
            continue
        for following in sorted(set(fork.onward[state].ravel().tolist()) - {CLOSED}):
            if (some := counts * (after == following)).any():
                yield following, some

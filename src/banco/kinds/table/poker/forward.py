"""The pass from the start of a round to its end, which counts the deals under a policy.

The last layer is by far the largest, so states pass through it one at a time.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from banco import progress
from banco.kinds.table.poker.layers import SMALL_LAYER, in_spans
from banco.kinds.table.poker.orbits import Numbers
from banco.kinds.table.poker.plan import CLOSED, Policy
from banco.kinds.table.poker.workings import Workings
from banco.kinds.table.solution import Ending

Arrivals = Iterable[tuple[int, Numbers]]  # states, each with the deals so far that reach each situation in it


def count_rounds(workings: Workings, policy: Policy) -> Counter[Ending]:
    """The deals that end in each way."""
    endings, found = workings.endings(), Counter[Ending]()
    with progress.track("Counting the rounds", len(endings)) as advance:
        settled: set[int] = set()
        for state, counts in arrivals_at(workings, policy, len(workings.plan.forks)):
            for cells, tallies in zip(endings[state], workings.ends.tally(counts), strict=True):
                for ending, rounds in zip(cells, tallies, strict=True):
                    if rounds:
                        assert ending is not None
                        found[ending] += rounds
            advance(state not in settled)
            settled.add(state)
    return found


def arrivals_at(workings: Workings, policy: Policy, stop: int) -> Arrivals:
    """A state may come more than once, or not at all."""
    if stop == 0:
        arrivals: Arrivals = [(0, np.ones(1, np.int64))]
    else:
        arrivals = _moved(workings, policy, stop - 1, arrivals_at(workings, policy, stop - 1))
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


def _moved(workings: Workings, policy: Policy, stop: int, arrivals: Arrivals) -> Iterator[tuple[int, Numbers]]:
    fork = workings.plan.forks[stop]
    for state, counts in arrivals:
        after = fork.after(state, policy.get((stop, state)))
        if len(after) == 1:
            yield int(after[0]), counts
            continue
        for following in sorted(set(fork.onward[state].flat) - {CLOSED}):
            if (some := _only_where(counts, after, following)) is not None:
                yield int(following), some


def _only_where(counts: Numbers, after: NDArray[Any], state: int) -> Numbers | None:
    """The counts of the situations that lead to this state, if there are any."""
    some = np.empty_like(counts)
    found = in_spans(lambda span: np.multiply(counts[span], after[span] == state, out=some[span]).any(), len(some))
    return some if any(found) else None

"""One call of SciPy's integer solver, HiGHS, that can be cancelled and says truly how it ended."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from banco.progress import Advance

OUT_OF_TIME = "ran out of time"
POLL_SECONDS = 0.1


def solve(
    costs: np.ndarray,
    constraints: Sequence[LinearConstraint],
    integrality: np.ndarray,
    bounds: Bounds,
    seconds: float,
    advance: Advance,
) -> tuple[np.ndarray | None, str]:
    """The best point found, if any; and why it may not be the best, or why one may exist all the same.

    HiGHS cannot be stopped, so it runs on a thread, which a cancelled search leaves to use up its `seconds`.
    """
    advance(1)
    options = {"mip_rel_gap": 0, "time_limit": seconds, "presolve": False}
    pool = ThreadPoolExecutor(1)
    running = pool.submit(milp, costs, constraints=constraints, integrality=integrality, bounds=bounds, options=options)
    pool.shutdown(wait=False)
    while not wait([running], POLL_SECONDS).done:
        advance(0)
    answer = running.result()
    # SciPy gives a faulty model the same status as an infeasible one.
    if answer.status == 0 or (answer.status == 2 and "infeasible" in answer.message):
        return answer.x, ""
    return answer.x, OUT_OF_TIME if answer.status == 1 else f"met an error in the solver, {answer.message.strip()}"

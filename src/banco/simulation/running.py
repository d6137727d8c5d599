"""Running a job's blocks, and adding up their tallies in order."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from banco import progress
from banco.simulation.jobs import Job, Tally

SAVE_SECONDS = 1.0

Item = TypeVar("Item")
Runner = Callable[[Job, range], Generator[Tally, None, None]]


@dataclass(frozen=True)
class Done:
    """The first `blocks` blocks of a job."""

    blocks: int = 0
    tally: Tally = field(default_factory=Tally)


def run_job(job: Job, runner: Runner, done: Done, save: Callable[[Done], None]) -> tuple[Tally, bool]:
    """The job's tally, and whether Ctrl-C cut it short. `save` gets whole blocks only, so a longer run can go on."""
    whole, saved_at = done, time.monotonic()
    try:
        with (
            progress.track("Dealing", job.total - done.blocks * job.block_size, job.unit) as advance,
            closing(runner(job, range(done.blocks, job.blocks))) as tallies,
        ):
            for tally in tallies:
                done = Done(done.blocks + 1, done.tally + tally)
                whole = done if done.blocks * job.block_size <= job.total else whole
                advance(sum(tally.counts))
                if time.monotonic() - saved_at > SAVE_SECONDS:
                    save(whole)
                    saved_at = time.monotonic()
    except KeyboardInterrupt:
        return done.tally, True
    finally:
        save(whole)
    return done.tally, False


def in_threads(workers: int, job: Job, blocks: range) -> Generator[Tally, None, None]:
    stop = threading.Event()
    with ThreadPoolExecutor(workers) as pool:
        try:
            for future in ahead((pool.submit(job.run, block, stop.is_set) for block in blocks), lambda: 4 * workers):
                yield future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def ahead(items: Iterable[Item], window: Callable[[], int]) -> Iterator[Item]:
    """The items, each made some steps before it is needed: workers stay busy, and memory stays flat."""
    waiting: deque[Item] = deque()
    items = iter(items)
    while True:
        waiting.extend(islice(items, max(window() - len(waiting), 0)))
        if not waiting:
            return
        yield waiting.popleft()

"""What the benchmarks share: the C baseline, a stopwatch, and the form of a result."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Figure:
    """One measurement beside its target. Each benchmark module has a `run()` that yields these."""

    what: str
    value: float
    unit: str  # such as "× baseline skat"
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""  # the raw figures behind a ratio

    @property
    def met(self):
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )


@cache
def scratch():
    """A folder that lasts as long as this run."""
    return tempfile.TemporaryDirectory()


@cache
def baseline(game):
    """Rounds a second of the hand-written C, for "skat" or "seven": the best of three runs."""
    program = Path(scratch().name) / "baseline"
    if not program.exists():
        subprocess.run(["cc", "-O3", "-march=native", HERE / "baseline.c", "-o", program], check=True)
    return max(float(subprocess.check_output([program, game, "1e8"]).split()[-1]) for _ in range(3))


def seconds(work, repeats=3):
    """The least time that `work()` takes, after one run to compile its kernels."""
    work()
    return min(timed(work) for _ in range(repeats))


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turns(repeats, *timers):
    """The least that each timer gives. They take turns, so that a slow spell of the machine falls on all alike."""
    return [min(times) for times in zip(*([timer() for timer in timers] for _ in range(repeats)), strict=True)]


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def bare_python():
    """Seconds that Python takes to start and stop."""
    return seconds(lambda: subprocess.run([sys.executable, "-c", ""], check=True), 7)


def command(*arguments):
    """Seconds and peak MiB of one `banco` command line, start-up included."""
    # A small parent of its own, since a child's peak counts the memory of the process that forked it.
    watcher = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    line = [sys.executable, "-c", watcher, sys.executable, "-m", "banco", *map(str, arguments)]
    took, peak = subprocess.check_output(line).split()
    return float(took), float(peak)

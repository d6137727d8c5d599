"""A progress bar on standard error, for work that turns out to be long."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from banco.progress import Advance

QUIET_SECONDS = 0.5


@contextmanager
def progress_bar(label: str, total: int | None, unit: str) -> Iterator[Advance]:
    began = time.monotonic()
    done = 0
    shown: Advance | None = None

    def advance(steps: int) -> None:
        nonlocal done, shown
        done += steps
        if shown:
            shown(steps)
        elif time.monotonic() - began > QUIET_SECONDS:
            shown = stack.enter_context(_bar(label, total, unit, done))

    with ExitStack() as stack:
        yield advance


@contextmanager
def _bar(label: str, total: int | None, unit: str, done: int) -> Iterator[Advance]:
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class Rate(progress.ProgressColumn):
        def render(self, task: progress.Task) -> Text:
            return Text(f"{task.speed:,.0f} {unit}/s" if unit and task.speed else "")

    columns = [progress.TextColumn("{task.description}", markup=False), progress.BarColumn(24), Rate()]
    if total:
        columns += [progress.TaskProgressColumn(), progress.TimeRemainingColumn(), progress.TextColumn("left")]
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total, completed=done)
        yield lambda steps: bar.advance(task, steps)

"""What the commands share that deal for a long time."""

from collections.abc import Callable
from typing import Any

import click

from banco.cli import options
from banco.cli.output import Output
from banco.errors import Interrupted

_OPTIONS = (
    options.seed,
    click.option("--workers", metavar="N", help="Threads to use (all cores if not given). The result is the same."),
    click.option("--checkpoint", metavar="FILE", help="Save progress here, and go on from it."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
)


def run_options(function: options.Callback) -> options.Callback:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def show_run(out: Output, run: Callable[[], Any]) -> None:
    """Show the result of `run`, which has a seed; after Ctrl-C, the result so far."""

    def show(result: Any) -> None:
        out.show(result)
        out.name_seed(result.seed)

    try:
        result = run()
    except Interrupted as stopped:
        if stopped.result:
            show(stopped.result)
            out.warn(["partial result"])
        raise
    show(result)

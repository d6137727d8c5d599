"""The `banco` program: finds the command, and turns errors into messages and exit codes."""

import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import click

from banco import __version__, progress
from banco.cli import commands, process
from banco.cli.bars import progress_bar
from banco.errors import BancoError, InputError, quote, suggest
from banco.present.terminal import harmless

# In the order of --help: from cards, through exact figures, to whole reports.
_ORDER = (
    *("games", "show", "shuffle", "play", "rate", "judge", "convert"),
    *("odds", "advise", "strategy", "compare", "risk", "simulate", "effects", "count", "tune", "report", "serve"),
)
# Each module in `commands` is a command of the same name.
_MODULES = [module.name for module in pkgutil.iter_modules(commands.__path__)]
COMMANDS = tuple(name for name in dict.fromkeys((*_ORDER, *_MODULES)) if name in _MODULES)


class Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise click.UsageError(f"There is no command {quote(cmd_name)}. {suggest(cmd_name, COMMANDS)}", ctx)
        found: click.Command = getattr(import_module(f"banco.cli.commands.{cmd_name}"), cmd_name)
        return found


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExamples:\n  banco play skat-poker\n  banco odds poker --set cards=7\n  banco odds --help",
)
@click.version_option(__version__, message="banco %(version)s")
def banco() -> None:
    """Card games against the bank: play them, judge them, and get their exact odds, best play and risk of ruin.

    GAME is a built-in name (see `banco games`) or the path of a game file.
    """


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


def complain(message: str) -> None:
    first, *rest = map(harmless, message.split("\n"))
    with suppress(OSError):  # that nobody reads the messages is no reason to stop
        print(f"banco: {first}", *rest, sep="\n  ", file=sys.stderr)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        with banco.make_context("banco", list(arguments)) as context:
            banco.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        return error.exit_code
    except BancoError as error:
        complain(str(error))
        return 2 if isinstance(error, InputError) else 1
    except (KeyboardInterrupt, click.Abort):
        complain("interrupted")
        return 130
    except BrokenPipeError:
        pass  # the reader has had enough
    except MemoryError:
        complain("out of memory\nAsk a smaller question, or estimate it with `banco simulate`.")
        return 1
    except OSError as error:
        complain(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
        return 1
    return 0


def main() -> None:
    process.watch_for_ctrl_c()
    process.prepare_streams()
    progress.log.addHandler(Notices())
    progress.log.setLevel(logging.INFO)
    progress.log.propagate = False
    if sys.stderr.isatty():
        progress.display.set(progress_bar)
    try:
        status = run(process.arguments())
    except Exception as error:
        if process.interrupted.is_set():
            complain("interrupted")
            process.leave(130)
        if os.environ.get("BANCO_DEBUG"):
            raise
        complain(f"internal error: {error!r}\nThis is a fault in banco. Set BANCO_DEBUG=1 to see where it arose.")
        status = 1
    process.leave(status)

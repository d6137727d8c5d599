"""The arguments and options that commands share."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, get_args

import click

from banco.api.loading import load_game
from banco.cards.card import Notation
from banco.cli.output import Output

Callback = Callable[..., None]

force = click.option("--force", is_flag=True, help="Compute even what may take more than a minute or 4 GiB.")
seed = click.option("--seed", metavar="N", help="Repeat a run. Without it or play.seed, a seed is drawn and printed.")
seen = click.option("--seen", multiple=True, metavar="CARDS", help="Cards known to be out of the deck.")
up = click.option("--up", metavar="CARD", help="The bank's up card, in blackjack.")
wager = click.option("--wager", metavar="NAME", help="Take this side wager as the whole game, at a stake of 1.")
bet = click.option("--bet", metavar="N", help="What a stake of 1 is worth, as 1.25. Capitals and nets are then money.")
distribution = click.option(
    "--distribution", is_flag=True, help="Also give the chance of each net, where that costs extra."
)
shuffler = click.option(
    "--shuffler", default="fair", metavar="fair|ulm", help="ulm is a classroom shuffle, and is not fair."
)
notation = click.option(
    "--notation", type=click.Choice(get_args(Notation), case_sensitive=False), help="How cards are printed."
)


def terms(function: Callback) -> Callback:
    return capitals(click.option("--rounds", metavar="N", help="The round limit, or 'unlimited'.")(function))


def capitals(function: Callback) -> Callback:
    function = click.option("--bank", metavar="N", help="The bank's capital, or 'unlimited'.")(function)
    return click.option("--player", metavar="N", help="The player's capital: in stakes, or in money with --bet.")(
        function
    )


def command(*examples: str) -> Callable[[Callback], click.Command]:
    """A command with --json and --csv, which reach its function as `out`."""

    def decorate(function: Callback) -> click.Command:
        @wraps(function)
        def run(as_json: bool, as_csv: bool, **arguments: Any) -> None:
            if as_json and as_csv:
                raise click.UsageError("--json and --csv exclude each other. Give one of them.")
            function(out=Output("json" if as_json else "csv" if as_csv else "text"), **arguments)

        epilog = "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)
        made = click.command(epilog=epilog)(run)
        made.params += [
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object."),
            click.Option(["--csv", "as_csv"], is_flag=True, help="Print the main table as CSV."),
        ]
        return made

    return decorate


def game_command(*examples: str) -> Callable[[Callback], click.Command]:
    """A command whose first argument reaches its function as `game`, loaded, with --set and --notation applied."""

    def decorate(function: Callback) -> click.Command:
        @wraps(function)
        def run(game: str, changes: tuple[str, ...], notation: Notation | None, **arguments: Any) -> None:
            loaded = load_game(game, changes)
            if notation:
                loaded = replace(loaded, play=replace(loaded.play, notation=notation))
            function(game=loaded, **arguments)

        made = command(*examples)(run)
        made.params.insert(0, click.Argument(["game"]))
        about_set = "Change a key of the game file, as in deck.copies=8 or 'pays.flush=5'. May be repeated."
        click.option("--set", "changes", multiple=True, metavar="KEY=VALUE", help=about_set)(made)
        return notation(made)

    return decorate

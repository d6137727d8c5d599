import click

from banco.api import odds as api
from banco.cli import options
from banco.cli.game_lists import load_games
from banco.cli.output import Output


@options.command(
    "banco compare pair-plus 21-plus-3 lucky-lucky",
    "banco compare jacks-or-better jacks-or-better 'pays.full house=8' pays.flush=5",
)
@click.argument("games", nargs=-1, required=True, metavar="GAME [KEY=VALUE]... GAME [KEY=VALUE]...")
@click.option("--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change a key in all the games.")
@options.notation
@options.distribution
@options.force
def compare(
    games: tuple[str, ...], changes: tuple[str, ...], notation: str | None, out: Output, **question: bool
) -> None:
    """Set the odds of whole games side by side.

    A KEY=VALUE after a game changes that game alone.
    """
    out.show(api.compare(*load_games(games, changes), **question))

import click

from banco.api import advise as api
from banco.cli import options
from banco.cli.output import Output
from banco.rules.game import Game


@options.game_command('banco advise blackjack "T 6" --up T', 'banco advise jacks-or-better "Th Jh Qh Kh 9c"')
@click.argument("hand", nargs=-1, required=True)
@click.option("--up", metavar="CARD", help="The bank's up card, in blackjack.")
@options.seen
def advise(game: Game, out: Output, hand: tuple[str, ...], up: str | None, seen: tuple[str, ...]) -> None:
    """Value every move in a hand, best first."""
    out.show(api.advise(game, " ".join(hand), up=up, seen=seen))

from typing import Any

import click

from banco.api import report as api
from banco.cli import options
from banco.cli.output import Output
from banco.rules.game import Game


@options.game_command(
    "banco report pair-plus -o pair-plus.html",
    "banco report jacks-or-better --set 'pays.full house=8' -o 8-6.xlsx",
    "banco report blackjack --player 50 --rounds 400 -o blackjack.html",
)
@click.option("-o", "--output", metavar="FILE", required=True, help="A web page (.html) or a workbook (.xlsx).")
@options.terms
@click.option("--sample", metavar="N", help="Rounds to simulate beside the exact figures.  [default: 10M]")
@click.option("--seed", metavar="N", help="The simulation's seed.  [default: play.seed, or else 1]")
@options.force
@options.wager
def report(game: Game, out: Output, **arguments: Any) -> None:
    """Write the game's maths report, as a web page or a workbook."""
    out.show(api.report(game, **arguments))

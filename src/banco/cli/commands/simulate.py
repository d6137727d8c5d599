from typing import Any

import click

from banco.api import simulate as api
from banco.cli import options
from banco.cli.output import Output
from banco.errors import Interrupted
from banco.results.simulation import MatchSimulation, Simulation
from banco.rules.game import Game


@options.game_command(
    "banco simulate skat-poker --rounds 1e9",
    "banco simulate pair-plus --matches 100k --player 20 --bank 50 --rounds 500",
    "banco simulate blackjack --rounds 1e11 --seed 7 --checkpoint run.json",
)
@click.option("--rounds", metavar="N", help="Rounds to deal (10M if not given); with --matches, the limit of each.")
@click.option("--matches", metavar="N", help="Play this many whole matches.")
@options.capitals
@options.seed
@click.option("--workers", metavar="N", help="Threads to use (all cores if not given). The counts do not depend on it.")
@click.option("--checkpoint", metavar="FILE", help="Save progress here, and go on from it.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@options.wager
@options.bet
def simulate(game: Game, out: Output, **arguments: Any) -> None:
    """Deal many rounds or matches, beside the exact odds.

    Ctrl-C stops the run and prints the result so far.
    """
    try:
        result = api.simulate(game, **arguments)
    except Interrupted as stopped:
        if isinstance(stopped.result, Simulation | MatchSimulation):
            out.show(stopped.result)
            out.name_seed(stopped.result.seed)
            out.warn(["partial result"])
        raise
    out.show(result)
    out.name_seed(result.seed)

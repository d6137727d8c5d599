from banco.api import strategy as api
from banco.cli import options
from banco.cli.output import Output
from banco.rules.game import Game


@options.game_command("banco strategy blackjack --set rules.surrender=late", "banco strategy jacks-or-better")
@options.seen
def strategy(game: Game, out: Output, seen: tuple[str, ...]) -> None:
    """Print a strategy to learn, and its exact value."""
    out.show(api.strategy(game, seen=seen))

from banco.api import games as api
from banco.cli import options
from banco.cli.output import Output


@options.command("banco games")
@options.notation
def games(out: Output, notation: str | None) -> None:
    """List the built-in games."""
    out.show(api.games())

"""A wager's pays, as `tune` sees them."""

from fractions import Fraction

from banco.kinds.base import Pays
from banco.kinds.table.rules import TableRules, Wager
from banco.results.odds import Odds
from banco.rules.changes import PAYS
from banco.rules.game import Game


def wager_pays(game: Game, wager: Wager) -> Pays:
    """`game` is the one whose edge is tuned. The lines of its other wagers follow, and stay as they are."""
    rules: TableRules = game.rules
    written = {line.name for line in wager.lines}
    names = sorted(wager.pays, key=lambda name: -wager.pays[name])
    others = [
        (other, name) for other in rules.reported if other != wager and rules.placed(other) for name in other.pays
    ]
    lines = [*((wager, name) for name in names), *others]

    def weights(odds: Odds) -> tuple[Fraction, ...]:
        staked = {(one.name, line.name): one.placed * line.staked for one in odds.wagers or () for line in one.lines}
        return tuple(staked[owner.name, name] for owner, name in lines)

    return Pays(
        names=tuple(names),
        nets=tuple(owner.pays[name] for owner, name in lines),
        keys=tuple(f"{PAYS}{wager.name}.{name}" if name in written else None for name in names),
        weights=weights,
        moving=bool(rules.moves) and not wager.side,
        game=game,
    )

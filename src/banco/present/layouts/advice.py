from collections.abc import Iterator

from banco.cards.notation import spell, spell_hand
from banco.present import figures
from banco.present.document import Block, Cell, Heading, Note, Table, layout
from banco.results.advice import Advice, Option

LIKELIEST = 3


@layout.register
def _advice(advice: Advice) -> Iterator[Block]:
    yield Heading(f"{advice.game.name}: {situation(advice)}")
    rows: list[list[Cell | str]] = [
        [
            Cell(move(advice, option), tone="plain" if option.cost else "green"),
            figures.fixed(option.ev, signed=True),
            figures.fixed(option.cost) if option.cost else Cell("best", 0, "green"),
        ]
        for option in advice.options
    ]
    columns = ["move", "value", "cost"]
    if names := list(advice.options[0].chances or ()):
        chances = [[figures.chance(p) for p in (option.chances or {}).values()] for option in advice.options]
        likeliest = [[_likeliest(advice, option)] for option in advice.options]
        yield Table([*columns, "likeliest wins"], map(list.__add__, rows, likeliest), use="people")
        best = advice.options[0].chances or {}
        yield _best_chances(advice, {name: chance for name, chance in best.items() if chance})
        yield Table([*columns, *names], map(list.__add__, rows, chances), use="csv")
    else:
        yield Table(columns, rows)
    yield Note("Value is the mean net in stakes; cost is what a move gives up against the best.", "muted")
    yield from (Note(note, "yellow") for note in advice.notes)


def situation(advice: Advice) -> str:
    game, notation = advice.game, advice.game.play.notation
    nets = dict(zip(game.names, game.nets or (), strict=False))
    hand = f"now {advice.hand}, paying {figures.money(game.pays(nets[advice.hand])).text}" if nets else advice.hand
    against = f" against {spell(advice.up, notation)}" if advice.up else ""
    seen = f"; seen {spell_hand(advice.seen, notation)}" if advice.seen else ""
    return f"{spell_hand(advice.cards, notation)} ({hand}){against}{seen}"


def move(advice: Advice, option: Option) -> str:
    return f"hold {spell_hand(option.hold, advice.game.play.notation)}" if option.hold else option.move


def _likeliest(advice: Advice, option: Option) -> str:
    paying = zip((option.chances or {}).items(), advice.game.nets or (), strict=True)
    wins = sorted((win for win, net in paying if net >= 0 and win[1]), key=lambda win: -win[1])
    return ", ".join(f"{name} {figures.percent(chance, 1).text}" for name, chance in wins[:LIKELIEST])


def _best_chances(advice: Advice, chances: dict[str, float]) -> Table:
    rows = [(name, figures.chance(chance), figures.one_in(chance)) for name, chance in chances.items()]
    return Table(("outcome", "probability", "1 in"), rows, f"If you {move(advice, advice.options[0])}", "people")

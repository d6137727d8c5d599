from collections.abc import Iterator

from banco.counting.tags import faces_by_rank, tags_text
from banco.present import figures
from banco.present.document import Block, Cell, Facts, Note, Table, layout
from banco.present.titles import title
from banco.results.effects import Effects

EXPLANATION = "An effect is what the player gains, in percent of a stake, when one such card is out of the deck."


@layout.register
def _effects(result: Effects) -> Iterator[Block]:
    yield from title(result.game, "effects of removal")
    yield effects_table(result)
    yield Note(EXPLANATION, "muted")
    yield Facts(effects_facts(result))
    yield from (Note(note, "yellow") for note in result.notes)


def effects_table(result: Effects) -> Table:
    """A card is listed after the ranks if it differs from its own in effect or in tag."""
    deck = result.game.deck
    rank_of = {str(deck.cards[face]): rank for rank, faces in faces_by_rank(deck).items() for face in faces}
    effects = {each.name: each.effect for each in result.effects}
    rows = []
    for name in effects | dict(result.tags):
        effect = effects[name if name in effects else rank_of[name]]
        tag = result.tags[name if name in result.tags else rank_of[name]]
        rows.append([Cell(name), edge_cell(effect, 5), figures.money(tag, signed=True)])
    return Table(["card", "effect", "tag"], rows)


def effects_facts(result: Effects) -> list[tuple[str, str]]:
    balance = "balanced" if result.balanced else "unbalanced"
    origin = f"tags ({balance})" if result.level is None else f"best tags of level {result.level}"
    facts = [
        ("value of the full deck", edge_cell(result.ev, 5).text),
        (origin, tags_text(result.tags, result.game.deck)),
    ]
    for label, figure in (("correlation", result.correlation), ("insurance correlation", result.insurance_correlation)):
        if figure is not None:
            facts.append((label, f"{figure:z.4f}"))
    return facts


def edge_cell(ev: float, places: int) -> Cell:
    """A signed percentage of a stake."""
    return Cell(f"{ev:+z,.{places}%}", ev)

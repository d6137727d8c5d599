"""A hand that was written to a file."""

from collections.abc import Iterator

from banco.cards.notation import spell_hand
from banco.present.document import Block, Note, Table, layout
from banco.present.figures import plural
from banco.results.convert import Conversion


@layout.register
def _(result: Conversion) -> Iterator[Block]:
    cards = spell_hand(result.cards, result.notation)
    yield Note(f"wrote {plural(len(result.cards), 'card')} to {result.file}: {cards}")
    yield Table(["file", "cards"], [[result.file, cards]], use="csv")

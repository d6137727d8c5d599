"""A round is steps, which deal cards and offer moves, and wagers, which are settled at the end."""

from typing import Any

from banco.kinds.base import Kind
from banco.kinds.table.reading.game import read_table
from banco.kinds.table.reading.schema import TableKeys
from banco.kinds.table.reading.wagers import pay_edits
from banco.rules.game import Edit, Game


class Table(Kind):
    keys = TableKeys

    @classmethod
    def read(cls, keys: Any, game: Game) -> Game:
        return read_table(keys, game)

    @classmethod
    def pay_edits(cls, table: dict[str, Any], name: str, value: object) -> list[Edit]:
        return pay_edits(table, name, value)

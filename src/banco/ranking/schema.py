"""The keys of a row."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from banco.rules.schema import Amount, Cards, Count, Flag, Ranks, Size, Suits, Table

Rows = Annotated[list[Table], Meta(description='a list of rows such as { name = "pair", groups = [2] }')]


class GroupKeys(Struct):
    size: Size
    ranks: Ranks | None = None


class RowKeys(Struct):
    name: Annotated[str | int, Meta(description="text in quotes")]
    pays: Amount = None
    groups: Annotated[list[Size | Table], Meta(min_length=1, description="a list of sizes such as [3, 2]")] | None = (
        None
    )
    run: Size | None = None
    cards: Cards | None = None
    size: Size | None = None
    ranks: Ranks | None = None
    suits: Suits | None = None
    same: Literal["suit", "colour", "color"] | None = None
    total: (
        Annotated[int | tuple[int, int], Meta(description="a total such as 20, or a range such as [17, 21]")] | None
    ) = None
    wilds: Count | None = None
    exact: Flag = False

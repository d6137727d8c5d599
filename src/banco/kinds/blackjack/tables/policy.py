"""A way to play: what the solver finds, a chart says, and the fast dealer follows."""

from dataclasses import dataclass

from banco.kinds.blackjack.tables.hands import Ints, Mask


@dataclass(frozen=True)
class Policy:
    """A pair that was split is split again whenever it may be."""

    ups: Ints  # the sort of each up card
    opening: Ints  # [first sort, second sort, up]: the first move
    insures: Mask  # [first sort, second sort, up]
    later: Ints  # [node, up]: the move after a hit
    after_split: Ints  # [node, up]
    rescues: Mask  # [node, up]: after the card of a double

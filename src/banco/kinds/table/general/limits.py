"""When a game is too large to count, and how to say why."""

import math

from banco.errors import MOST_BYTES, InputError, too_large


class TooLarge(Exception):
    """Its text says what makes the game large."""

    def refusal(self, has_decisions: bool) -> InputError:
        """A game with decisions cannot be simulated either, since that needs best play."""
        if has_decisions:
            return too_large(str(self), "Deal fewer cards or tell fewer apart. `odds` tries anyway with --force.")
        return too_large(str(self))


def allowance(seconds: float, a_second: float, bytes_each: int) -> float:
    """How many pieces of work fit the time and the memory. Work that is forced has no limit."""
    return math.inf if seconds == math.inf else min(seconds * a_second, MOST_BYTES / bytes_each)

"""The least whole bankroll that keeps the chance of ruin within a target."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from banco import progress
from banco.amounts import LARGEST
from banco.ruin import tails
from banco.ruin.walk import TINY, LatticeMatch, RandomWalk
from banco.rules.terms import Terms

TIE = 1e-12  # a chance this near to the target, in proportion, meets it


def least_bankroll(walk: RandomWalk, terms: Terms, target: float, chance: Callable[[int], float]) -> int | None:
    """`chance` gives the chance of ruin with a bankroll. It is asked only where the quick bounds leave a doubt."""
    target *= 1 + TIE
    smallest = math.ceil(terms.stake)  # with less, not one round is played

    def least_by(side: int) -> int:
        """By the quick bound from below (side 0) or from above (side 1)."""

        def enough(bankroll: int) -> bool:
            progress.check()
            return tails.ruin_range(LatticeMatch.of(walk, replace(terms, player=Fraction(bankroll))))[side] <= target

        return bisect_left(range(LARGEST + 1), True, lo=smallest, key=enough)

    short, ample = least_by(0) - 1, least_by(1)
    if short == LARGEST:
        return None
    if (
        terms.rounds is None
        and walk.drift < 0
        and ample > (plenty := smallest + math.ceil(23 * walk.unit / -walk.root))
    ):
        # Past this, more money no longer helps against a bank that is ahead.
        ample = max(plenty, short + 1)
        if chance(ample) > target:
            return None
    found = _search(short, ample, target, chance, [(short, 0.0)] if short < smallest else [])
    return found if found <= LARGEST else None


def _search(
    short: int, ample: int, target: float, chance: Callable[[int], float], tried: list[tuple[int, float]]
) -> int:
    """The least bankroll that is enough, above `short` and up to `ample`. `tried` has bankrolls and logs of chances.

    Secant steps on the log of the chance, which is nearly straight. Bisection takes over if they are slow.
    """
    while ample - short > 1:
        guess = (short + ample) // 2 if tried[1:] else ample - 1
        if 2 <= len(tried) < 12:
            (before, higher), (last, lower) = tried[-2:]
            if higher != lower:
                guess = last + math.ceil((math.log(target) - lower) * (last - before) / (lower - higher))
        guess = min(max(guess, short + 1), ample - 1)
        found = chance(guess)
        short, ample = (short, guess) if found <= target else (guess, ample)
        tried.append((guess, math.log(max(found, TINY))))
    return ample

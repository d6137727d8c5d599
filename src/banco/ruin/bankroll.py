"""The least whole bankroll that keeps the chance of ruin within a target."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from banco.amounts import LARGEST
from banco.ruin import tails
from banco.ruin.walk import TINY, Race, Walk
from banco.rules.terms import Terms

TIE = 1e-12  # a chance this near to the target, in proportion, meets it


def least_bankroll(walk: Walk, terms: Terms, target: float, chance: Callable[[int], float]) -> int | None:
    """`chance` gives the chance of ruin with a bankroll. It is asked only where the quick bounds leave a doubt."""
    target *= 1 + TIE

    def least_by(side: int) -> int:
        def enough(bankroll: int) -> bool:
            return tails.ruin_range(Race.of(walk, replace(terms, player=Fraction(bankroll))))[side] <= target

        return bisect_left(range(LARGEST + 1), True, lo=1, key=enough)

    short, ample = least_by(0) - 1, least_by(1)
    if short == LARGEST:
        return None
    if terms.rounds is None and walk.drift < 0 and ample > (plenty := math.ceil(23 * walk.unit / -walk.root)):
        # Past this, more money no longer helps against a bank that is ahead.
        ample = max(plenty, short + 1)
        if chance(ample) > target:
            return None
    found = _search(short, ample, target, chance)
    return found if found <= LARGEST else None


def _search(short: int, ample: int, target: float, chance: Callable[[int], float]) -> int:
    """Secant steps on the log of the chance, which is nearly straight. Bisection takes over if they are slow."""
    tried = [(short, 0.0)] if short == 0 else []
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

"""The balanced whole tags that follow the effects of removal best.

Balanced tags correlate with the effects as `fit / √size`, where fit is the sum over the cards of tag × effect, and
size that of tag². The best of them also makes the most of `fit - price × size` for some price, and that is a knapsack.
So only the corners of the hull of all (size, fit) need a look, and each is found by one knapsack.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from banco import progress

_CLOSE = 1e-9  # the rounding of sums of effects, whose largest is 1


@dataclass(frozen=True)
class _Corner:
    tags: tuple[int, ...]
    fit: float
    size: int
    price: float  # at which it is the best

    @property
    def merit(self) -> float:
        return self.fit / math.sqrt(self.size) if self.size else 0.0

    def worth(self, price: float) -> float:
        return self.fit - price * self.size


def best_tags(effects: Sequence[float], copies: Sequence[int], level: int) -> tuple[int, ...]:
    """A tag within ±`level` for each group of `copies` cards. They are all 0 where none follow the effects at all."""
    largest, common = max(map(abs, effects)) or 1, math.gcd(*copies)
    scaled, weights = [effect / largest for effect in effects], [count // common for count in copies]
    best = free = _knapsack(scaled, weights, level, 0.0)
    edges = [(_Corner(tuple(0 for _ in weights), 0.0, 0, 1.0), free)]
    while edges:
        small, large = edges.pop()
        if small.size >= large.size or _most_between(small, large) < best.merit + _CLOSE:
            continue
        found = _knapsack(scaled, weights, level, (large.fit - small.fit) / (large.size - small.size))
        if found.worth(found.price) > small.worth(found.price) + _CLOSE:
            best = max(best, found, key=lambda corner: corner.merit)
            edges += [(small, found), (found, large)]
    if best.merit < _CLOSE:
        return tuple(0 for _ in weights)
    return tuple(tag // math.gcd(*best.tags) for tag in best.tags)


def _most_between(small: _Corner, large: _Corner) -> float:
    """The hull lies under the line that each corner was found with. This is the merit of where the two lines meet."""
    gap = small.price - large.price
    size = (large.worth(large.price) - small.worth(small.price)) / gap if gap > 0 else 0
    return (small.worth(small.price) + small.price * size) / math.sqrt(size) if size > 0 else 0.0


def _knapsack(effects: Sequence[float], weights: Sequence[int], level: int, price: float) -> _Corner:
    """`worths[middle + n]` is the most that the groups so far are worth, with tags that add up to n."""
    progress.check()
    worths, choices = np.zeros(1), []
    for effect, weight in zip(effects, weights, strict=True):
        options = np.full((2 * level + 1, len(worths) + 2 * level * weight), -np.inf)
        for place, tag in enumerate(range(-level, level + 1)):
            options[place, place * weight :][: len(worths)] = worths + weight * tag * (effect - price * tag)
        worths = options.max(0)
        choices.append(options.argmax(0).astype(np.int8))
    tags, total = list[int](), len(worths) // 2
    for weight, chosen in zip(weights[::-1], choices[::-1], strict=True):
        place = int(chosen[total])
        tags.insert(0, place - level)
        total -= place * weight
    fit = sum(weight * tag * effect for weight, tag, effect in zip(weights, tags, effects, strict=True))
    return _Corner(tuple(tags), fit, sum(weight * tag**2 for weight, tag in zip(weights, tags, strict=True)), price)

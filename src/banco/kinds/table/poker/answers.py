"""What is kept of a solved game, in memory and in the cache folder."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from banco import cache
from banco.cards.deck import Deck
from banco.kinds.table.keeping import entry_name
from banco.kinds.table.poker.orbits import Numbers
from banco.kinds.table.poker.plan import Policy
from banco.kinds.table.position import Position
from banco.kinds.table.solution import Ending


@dataclass(frozen=True)
class Options:
    values: Numbers  # [move, situation]
    unit: Fraction  # what 1 is worth, as a mean net


@dataclass(frozen=True)
class Answers:
    endings: Mapping[Ending, int]
    policy: Policy
    options: Mapping[tuple[int, int], Options]  # by stop and state, where the situations are few


def save(answers: Answers, start: Position, deck: Deck) -> None:
    index = {
        "endings": [[[[line, str(amount)] for line, amount in one], count] for one, count in answers.endings.items()],
        "policy": list(answers.policy),
        "options": [[*key, str(options.unit)] for key, options in answers.options.items()],
    }
    values = [options.values for options in answers.options.values()]
    content = io.BytesIO()
    np.savez(content, np.frombuffer(json.dumps(index).encode(), np.uint8), *answers.policy.values(), *values)
    cache.write(_name(start, deck), content.getvalue())


def load(start: Position, deck: Deck) -> Answers | None:
    if (content := cache.read(_name(start, deck))) is None:
        return None
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        arrays = iter(stored.values())
        index = json.loads(next(arrays).tobytes())
        return Answers(
            {tuple((line, Fraction(amount)) for line, amount in one): count for one, count in index["endings"]},
            {(stop, state): next(arrays) for stop, state in index["policy"]},
            {(stop, state): Options(next(arrays), Fraction(unit)) for stop, state, unit in index["options"]},
        )


def _name(start: Position, deck: Deck) -> str:
    return entry_name("poker", start.rules, deck, start.dealt, start.moves)

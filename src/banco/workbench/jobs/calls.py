"""A filled form as calls of the public functions, each with the command that makes the same call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import banco
from banco import amounts, seeds
from banco.errors import at
from banco.results.base import Result
from banco.rules.game import Game
from banco.rules.toml import parse_value
from banco.workbench.jobs.fields import flags
from banco.workbench.jobs.views import View, command

FIRST_LOOK = 10**7  # rounds of a long simulation


@dataclass(frozen=True)
class Call:
    answer: Callable[[], Result]
    command: View
    note: str = ""


def calls(question: str, game: Game, arguments: dict[str, Any]) -> list[Call]:
    """The last is the one that was asked for."""
    if question in ("simulate", "count"):  # a new seed is drawn here, so that the command can name it
        arguments = arguments | {"seed": seeds.choose_seed(arguments.get("seed"), game.play.seed)}
    match question, arguments:
        case "compare", _:
            others = list(arguments.values())
            return [Call(partial(banco.compare, game, *others), command("compare", game, others))]
        case "vary", {"key": key, "values": values, **rest}:
            answer = partial(banco.vary, game, key, list(map(parse_value, values)), **rest)
            return [Call(answer, command("odds", game, ["--vary", f"{key}={','.join(values)}", *flags(rest)]))]
        case "vary", {"key": key, **rest}:
            return [_call("odds", game, rest | {"break_even": key})]
        case "advise", {"hand": hand, **rest}:
            return [Call(partial(banco.advise, game, hand, **rest), command("advise", game, [hand, *flags(rest)]))]
        case "simulate", {"rounds": _} if "matches" not in arguments:
            return [*_early_looks(game, arguments), _call(question, game, arguments)]
    return [_call(question, game, arguments)]


def _call(name: str, game: Game, arguments: dict[str, Any], note: str = "") -> Call:
    return Call(partial(getattr(banco, name), game, **arguments), command(name, game, flags(arguments)), note)


def _early_looks(game: Game, arguments: dict[str, Any]) -> Iterator[Call]:
    """Shorter runs, so that a long one shows something at once and leaves it when stopped. They add a ninth at most."""
    with at("rounds"):
        total = amounts.count(arguments["rounds"])
    rounds = FIRST_LOOK
    while 10 * rounds <= total:
        note = f"An early look, at {rounds:,} of the {total:,} rounds that were asked for."
        yield _call("simulate", game, arguments | {"rounds": rounds}, note)
        rounds *= 10

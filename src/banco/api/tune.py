"""A pay table for a house edge."""

import math
import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from banco import amounts
from banco.amounts import Number, written
from banco.api.odds import odds
from banco.errors import BancoError, InputError, at, quote, suggest
from banco.files import FilePath, check_writable, write_atomically
from banco.kinds import kind_of
from banco.results.odds import Odds
from banco.results.tune import Tuning
from banco.rules.editing import game_text
from banco.rules.game import Game
from banco.rules.loading import GameLike, load_game

if TYPE_CHECKING:
    from banco.exact.tune import Choices, Found

FINEST_STEP = Fraction(1, 1000)


def tune(
    game: GameLike,
    edge: Number,
    *,
    tolerance: Number = "0.05%",
    keep: str | Iterable[str] = (),
    max_pay: Number | None = None,
    step: Number = 1,
    output: FilePath | None = None,
) -> Tuning:
    """The pay table with a house edge of `edge` ("3%" or 0.03) that changes the present pays least in total.

    `tolerance` is in percentage points, with or without the sign: 0.05 and "0.05%" are the same.
    Losing rows and the rows named in `keep` stay as they are. Every other row gets a multiple of `step`, from a push
    up to `max_pay`, and no row comes to pay less than one below it. In a draw game the edge holds under best play
    for the new pays, but the change may not be the least. `output` is a path for the new game file.
    Raises InputError, with the nearest edges that can be had, if there is no such table.
    """
    game = load_game(game)
    nets = _nets(game)
    target, slack = _window(edge, tolerance)
    choices = _choices(game, nets, _kept(game, keep), max_pay, step)
    if output is not None:
        check_writable(output)

    from banco.exact.tune import search

    @cache
    def valued(table: tuple[Fraction, ...]) -> Odds:
        changed = zip(game.names, table, nets, strict=True)
        return odds(load_game(game, {f"pays.{name}": game.pays(new) for name, new, old in changed if new != old}))

    moving = kind_of(game).has_decisions
    found = search(choices, -target - slack, slack - target, lambda table: _chances(valued(table if moving else nets)))
    if found.nets is None:
        raise _out_of_reach(found, target, slack, moving)
    after = valued(found.nets)
    if after.ev_exact is None or abs(after.ev_exact + target) > slack:
        raise BancoError("the exact odds of the new pays do not have the edge", "This is a fault in banco.")
    if output is not None:
        write_atomically(output, game_text(after.game).encode())
    distance = choices.distance(found.nets)
    least = not distance or (found.proven and not moving)
    why = "Best play moves with the pays" if moving else "The search ran out of time"
    return Tuning(
        game=after.game,
        pays={name: game.pays(net) for name, net in zip(game.names, found.nets, strict=True)},
        house_edge=float(-after.ev_exact),
        house_edge_exact=-after.ev_exact,
        distance=distance,
        least=least,
        target=float(target),
        tolerance=float(slack),
        before=valued(nets),
        after=after,
        output=None if output is None else os.fspath(output),
        notes=() if least else (f"{why}, so a smaller change may exist. The edge is exact for the new pays.",),
    )


def _nets(game: Game) -> tuple[Fraction, ...]:
    if kind_of(game).pays_by_row:
        return game.need_nets("edge to tune")
    example = "ties=bank,push,player" if game.rows else "rules.natural_pays=1,1.2,1.5"
    remedy = f"Compare its rules with `banco odds --vary`, as in --vary {example}."
    raise InputError(f"a {game.kind} game has no pay table to tune: its rules set its edge", remedy, game.source.origin)


def _chances(known: Odds) -> tuple[Fraction, ...]:
    return tuple(Fraction(outcome.count or 0, known.total or 1) for outcome in known.outcomes)


def _window(edge: Number, tolerance: Number) -> tuple[Fraction, Fraction]:
    with at("edge"):
        target = amounts.share(edge)
        if abs(target) > 100:
            raise InputError(f"{quote(edge)} is past the limit of 10,000% either way", "Write it like 3% or 0.03.")
    with at("tolerance"):
        points = amounts.amount(
            tolerance.strip().removesuffix("%") if isinstance(tolerance, str) else tolerance, "0.05"
        )
        if not 0 <= points <= 100:
            raise InputError(f"{quote(tolerance)} is not from 0 to 100 points", "Write it like 0.05.")
    return target, points / 100


def _kept(game: Game, keep: str | Iterable[str]) -> set[int]:
    rows = {name.casefold(): row for row, name in enumerate(game.names)}
    kept = set()
    for name in map(str, [keep] if isinstance(keep, str) else keep):
        if name.casefold() not in rows:
            raise InputError(f"there is no row {quote(name)}", suggest(name, game.names), "keep")
        kept.add(game.names.index(name) if name in game.names else rows[name.casefold()])
    return kept


def _choices(game: Game, nets: tuple[Fraction, ...], kept: set[int], max_pay: Number | None, step: Number) -> "Choices":
    """Each free row's range: from a push or the kept rows below it, up to the cap or the kept rows above it."""
    push = game.pays(Fraction(0))
    with at("step"):
        gap = amounts.amount(step, "1 or 0.5")
        if gap < FINEST_STEP:
            raise InputError(f"{quote(step)} is less than {written(FINEST_STEP)}", "Write it like 1 or 0.5.")
    with at("max pay"):
        caps = [] if max_pay is None else [amounts.amount(max_pay, "100 or 1k") - push]
        if caps and caps[0] < 0:
            raise InputError(f"{quote(max_pay)} is less than a push", f"Give {push} or more.")
    least, most = {}, {}
    for row, net in enumerate(nets):
        if net < 0 or row in kept:
            continue
        floor = max([Fraction(0), *(nets[other] for other in kept if other > row and nets[other] <= net)])
        least[row] = math.ceil((floor + push) / gap) * gap - push
        if tops := caps + [nets[other] for other in kept if other < row and nets[other] >= net]:
            most[row] = min(tops)
            if most[row] < least[row]:
                span = f"at least {written(floor + push)} and at most {written(most[row] + push)}"
                cause = f"{quote(game.names[row])} would have to pay {span}, in steps of {written(gap)}"
                why = "No row may come to pay less than a kept row below it, or more than one above it."
                raise InputError(cause, f"{why} Keep fewer rows, raise --max-pay, or use a smaller --step.")

    from banco.exact.tune import Choices

    return Choices(nets, gap, least, most)


def _out_of_reach(found: "Found", target: Fraction, slack: Fraction, moving: bool) -> InputError:
    edges = [-mean for mean in found.means]
    lower = max((edge for edge in edges if edge < target), default=None)
    higher = min((edge for edge in edges if edge > target), default=None)
    aim = f"a house edge within {written(100 * slack)} points of {written(100 * target)}%"
    if not found.proven or (lower is None and higher is None):
        return InputError(f"the search ran out of time before it found {aim}", "Widen --tolerance, or keep more rows.")
    cause = f"no pay table has {aim}"
    if higher is None:
        why, remedy = "the pays can go no lower", "keep fewer rows, or make a row lose with --set"
    elif lower is None:
        why, remedy = "the pays can go no higher", "keep fewer rows, or raise --max-pay"
    else:
        why, remedy = "one step in a pay moves the edge too far", "widen --tolerance, or use a smaller --step"
        cause = f"the search found no pay table with {aim}" if moving else cause
    nearest = _listed([edge for edge in (lower, higher) if edge is not None], target)
    return InputError(f"{cause}: {why}", f"{nearest}\nAim there, {remedy}.")


def _listed(edges: Sequence[Fraction], target: Fraction) -> str:
    """With enough places to tell each edge from the target."""
    places = max(4, *(1 - math.floor(math.log10(abs(100 * (edge - target)))) for edge in edges))
    shown = " and ".join(f"{float(100 * edge):.{places}f}%" for edge in edges)
    return f"The nearest {'edges that can be had are' if edges[1:] else 'edge that can be had is'} {shown}."

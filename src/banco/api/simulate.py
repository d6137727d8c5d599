"""Dealing rounds or whole matches at speed."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from banco import amounts, seeds
from banco.amounts import Number
from banco.api.play import check_ends
from banco.api.risk import risk_from_odds
from banco.cores import usable_cores
from banco.errors import InputError, Interrupted, at
from banco.files import FilePath
from banco.kinds import kind_of
from banco.kinds.base import Question
from banco.results.simulation import MatchSimulation, Simulation
from banco.rules.game import Game
from banco.rules.loading import GameLike, load_game
from banco.rules.terms import Terms

if TYPE_CHECKING:
    from banco.simulation.jobs import Job, Tally
    from banco.simulation.running import Runner

USUAL_ROUNDS = 10**7
MOST_WORKERS = 1024
EXACT_SECONDS = 10  # the most to spend on the exact figures that stand beside the estimates

Plan = tuple["Job", Callable[["Tally"], Simulation | MatchSimulation]]


def simulate(
    game: GameLike,
    *,
    rounds: Number | None = None,
    matches: Number | None = None,
    player: Number | None = None,
    bank: Number | None = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    checkpoint: FilePath | None = None,
    scheduler: Any = None,
) -> Simulation | MatchSimulation:
    """Deal and rate `rounds` rounds (ten million if not given), or play `matches` matches of at most `rounds` rounds.

    The counts depend on the seed, but not on `workers` (all cores if not given), on a `checkpoint` file to go on
    from, or on a Dask `scheduler` (an address or a Client). Ctrl-C raises Interrupted, with the result so far.
    """
    game = load_game(game)
    if matches is None and (player is not None or bank is not None):
        raise InputError(
            "capitals have a meaning only in matches", "Add --matches N, or leave out --player and --bank."
        )
    with at("rounds" if matches is None else "matches"):
        total = amounts.count(next(given for given in (matches, rounds, USUAL_ROUNDS) if given is not None))
    terms = None if matches is None else game.play.terms.given(player, bank, rounds)

    from banco.simulation.checkpoints import Checkpoint
    from banco.simulation.running import Done, run_job

    saved = None if checkpoint is None else Checkpoint(checkpoint, game)
    chosen = seeds.choose_seed(seed, game.play.seed if saved is None or saved.seed is None else saved.seed)
    with ExitStack() as stack:
        runner = _runner(stack, workers, scheduler)
        job, summarise = _rounds(game, chosen, total) if terms is None else _matches(game, chosen, total, terms)
        job.prepare()
        done, save = (saved.resume(job), partial(saved.save, job)) if saved else (Done(), lambda done: None)
        tally, cut_short = run_job(job, runner, done, save)
    if cut_short:
        raise Interrupted(replace(summarise(tally), partial=True) if tally.counts else None)
    return summarise(tally)


def _runner(stack: ExitStack, workers: int | str | None, scheduler: Any) -> "Runner":
    from banco.simulation import running

    with at("workers"):
        threads = usable_cores() if workers is None else amounts.count(workers)
        if threads > MOST_WORKERS:
            raise InputError(f"{threads:,} is past the limit of {MOST_WORKERS:,}", "Give the number of cores.")
    if scheduler is None:
        return partial(running.in_threads, threads)
    from banco.simulation import cluster

    return partial(cluster.on_cluster, stack.enter_context(cluster.connect(scheduler)))


def _rounds(game: Game, seed: int, total: int) -> Plan:
    from banco.simulation import jobs, summaries

    kind = kind_of(game)
    job = jobs.Rounds(kind.dealer(), seed, total)
    try:
        odds = kind.odds(Question(seconds=EXACT_SECONDS))
    except InputError:
        odds = None
    return job, partial(summaries.of_rounds, game, job, odds=odds)


def _matches(game: Game, seed: int, total: int, terms: Terms) -> Plan:
    from banco.simulation import matches, summaries

    kind = kind_of(game)
    dealer = kind.dealer()
    if dealer.nets is None:
        game.need_nets("match")
    check_ends(kind, terms)
    job = matches.Matches(dealer, seed, total, terms=terms)
    try:
        odds = kind.odds(Question(distribution=True, seconds=EXACT_SECONDS))
        risk = risk_from_odds(odds, terms, budget_seconds=EXACT_SECONDS)
    except InputError:
        risk = None
    return job, partial(summaries.of_matches, game, job, risk=risk)

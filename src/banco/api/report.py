"""A game's maths report, as a web page or a workbook."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from banco import __version__, amounts, seeds
from banco.amounts import UNLIMITED, Number, written
from banco.api.loading import GameLike, with_wager
from banco.api.risk import risk_from_odds, ruin_only
from banco.api.runs import running
from banco.api.simulate import deal_rounds
from banco.api.terms import match_terms
from banco.errors import MOST_SECONDS, InputError, at
from banco.files import FilePath, check_writable, write_atomically
from banco.kinds import kind_of
from banco.kinds.base import Question
from banco.present.document import Note
from banco.present.report import SUFFIXES, render
from banco.present.words import deck_in_words
from banco.results.odds import Odds, net_chances
from banco.results.report import VOLATILITY, Report, ReturnRange, Ruin
from banco.rules.command_line import game_words, shell_line
from banco.rules.game import Game
from banco.rules.terms import Terms

USUAL_SEED = 1  # not drawn, so that the same command writes the same file
USUAL_SAMPLE = 10**7
HORIZONS = tuple(10**power for power in range(2, 8))
MATCH_SECONDS = 10
BANKROLLS = 20  # points on the curve of ruin
LOW_RUIN = 0.01  # where that curve ends
_TOO_LONG = "too large to compute quickly. Use fewer rounds or --rounds unlimited, or try with --force."


def report(
    game: GameLike,
    output: FilePath | None = None,
    *,
    player: Number | None = None,
    bank: Number | None = None,
    rounds: Number | None = None,
    seed: int | str | None = None,
    sample: Number | None = None,
    wager: str | None = None,
    force: bool = False,
) -> Report:
    """The figures of a game's maths report. With `output`, also write it as a page (`.html`) or a workbook (`.xlsx`).

    `player`, `bank` and `rounds` override the game's `[play]` table for the match that the report follows.
    `sample` rounds (ten million if not given) are simulated from `seed` (else the game's, else 1).
    `force` computes even what may take more than a minute.
    """
    game = with_wager(game, wager)
    suffix = ".html" if output is None else _checked_suffix(output)
    terms = match_terms(game, player, bank, rounds)
    seed = seeds.choose_seed(seed, USUAL_SEED if game.play.seed is None else game.play.seed)
    with at("sample"):
        sample = USUAL_SAMPLE if sample is None else amounts.count(sample)

    kind = kind_of(game)  # one for all parts, which share its solution
    known = kind.odds(Question(distribution=True, seconds=math.inf if force else MOST_SECONDS))
    nets, deviation = net_chances(known), known.standard_deviation
    strategy, risk, ruin = None, None, list[Ruin]()
    notes: list[str] = []
    if kind.has_decisions:
        with _or_left_out("strategy", notes):
            strategy = kind.strategy()
    if nets:
        seconds = math.inf if force else MATCH_SECONDS
        with _or_left_out("match", notes, _TOO_LONG):
            risk = risk_from_odds(known, terms, budget_seconds=seconds)
            with _or_left_out("curve of ruin against bankroll", notes, _TOO_LONG):
                ruin = _ruin_curve(known, terms, seconds / BANKROLLS)
    with running(game, seed) as run:
        simulation = deal_rounds(kind, run, sample, known)
    found = Report(
        game=game,
        output=None if output is None else os.fspath(output),
        command=_command(game, terms, seed, sample, force, suffix),
        version=__version__,
        seed=seed,
        house_edge=known.house_edge,
        rtp=known.rtp,
        hit_frequency=known.hit_frequency,
        top_award=game.pays(max(nets)) if nets else None,
        standard_deviation=deviation,
        volatility_index=None if deviation is None else VOLATILITY * deviation,
        best_play=kind.has_decisions,
        odds=known,
        hands=kind.one_hand(),
        ranges=tuple(_range(known, horizon) for horizon in HORIZONS if nets),
        strategy=strategy,
        risk=risk,
        ruin_by_bankroll=tuple(ruin),
        simulation=simulation,
        notes=(*notes, *kind.caveats),
        rules=(Note(deck_in_words(game)), *kind.words()),
        hits=kind.hits,
    )
    if output is not None:
        write_atomically(output, render(found, suffix))
    return found


def _checked_suffix(output: FilePath) -> str:
    remedy = "End the name in .html for a web page, or in .xlsx for a workbook."
    if not isinstance(output, str | os.PathLike) or "\0" in os.fspath(output):
        raise InputError("this is not the name of a file", remedy, "output")
    check_writable(output)
    suffix = Path(output).suffix.lower()
    if suffix not in SUFFIXES:
        pdf = " For a PDF, print the page from a browser." if suffix == ".pdf" else ""
        raise InputError("the name does not say which form of report to write", remedy + pdf, os.fspath(output))
    return suffix


@contextmanager
def _or_left_out(part: str, notes: list[str], why: str = "") -> Iterator[None]:
    """A part that is too large to compute does not cost the rest of the report."""
    try:
        yield
    except InputError as error:
        notes.append(f"The {part} is left out: " + (why or f"{error.cause}. {error.remedy}"))


def _command(game: Game, terms: Terms, seed: int, sample: int, force: bool, suffix: str) -> str:
    words = ["banco", "report", *game_words(game)]
    for name in ("player", "bank", "rounds"):
        if (value := getattr(terms, name)) != getattr(game.play.terms, name):
            words += [f"--{name}", UNLIMITED if value is None else written(value)]
    if sample != USUAL_SAMPLE:
        words += ["--sample", str(sample)]
    if force:
        words.append("--force")
    return shell_line([*words, "--seed", str(seed), "-o", f"report{suffix}"])


def _range(known: Odds, rounds: int) -> ReturnRange:
    from banco.ruin.returns import total_net

    total = total_net(net_chances(known), rounds, (0.05, 0.5, 0.95))
    q05, q50, q95 = (float(1 + net / Fraction(rounds)) for net in total.quantiles)
    mean, margin = known.rtp or 0, VOLATILITY * (known.standard_deviation or 0) / math.sqrt(rounds)
    exact = total.exact and not known.estimated
    return ReturnRange(rounds, q05, q50, q95, total.ahead, exact, mean - margin, mean + margin)


def _ruin_curve(known: Odds, terms: Terms, seconds: float) -> list[Ruin]:
    """Even steps up to the first round bankroll that is seldom ruined, or to twice the player's if none is."""

    @cache
    def ruin(bankroll: int) -> Ruin:
        return Ruin(bankroll, *ruin_only(known, replace(terms, player=Fraction(bankroll)), seconds))

    sizes = [digit * 10**power for power in range(1, 20) for digit in (1, 2, 3, 4, 6)]
    tried = (size for size in sizes if size <= max(100 * terms.player, 10**4))
    safe = next((size for size in tried if ruin(size).player_broke <= LOW_RUIN), None)
    largest = safe or next(size for size in sizes if size >= 2 * terms.player)
    return [ruin(size) for size in sorted({max(largest * point // BANKROLLS, 1) for point in range(BANKROLLS + 1)})]

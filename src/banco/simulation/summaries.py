"""A tally as a result, beside the exact figures."""

from dataclasses import replace
from typing import Any

from banco.results.odds import Odds
from banco.results.risk import Risk
from banco.results.simulation import Hits, MatchSimulation, Simulation
from banco.rules.game import Game
from banco.simulation import estimates
from banco.simulation.jobs import Rounds, Tally
from banco.simulation.matches import Matches

_SHARED_SHOE = (
    "Rounds of one shoe are not independent, so intervals count shoes. The exact figures are for a shuffle before "
    "every round: a gap beyond the interval is the effect of the cut card."
)


def of_rounds(game: Game, job: Rounds, tally: Tally, odds: Odds | None) -> Simulation:
    dealer, rounds = job.dealer, sum(tally.counts)
    known = {outcome.name: outcome.probability for outcome in odds.outcomes} if odds else {}
    chances = [known.get(name, 0.0) for name in dealer.names]
    rows = zip(dealer.names, tally.counts, dealer.nets or [None] * len(chances), chances, strict=True)
    hits = tuple(Hits(name, count, net, chance * rounds if known else None) for name, count, net, chance in rows)
    result = Simulation(game=game, seed=job.seed, rounds=rounds, outcomes=hits, expected_ev=odds.ev if odds else None)
    p_value = estimates.fit(tally.counts, chances) if known else None
    if dealer.nets:
        mean = estimates.mean_net(tally, dealer.nets)
        result = replace(result, **_named("ev", mean))
        if not known and result.expected_ev is not None:
            p_value = estimates.fit_mean(mean, result.expected_ev)
    return replace(result, p_value=p_value) if dealer.independent else replace(result, notes=(_SHARED_SHOE,))


def of_matches(game: Game, job: Matches, tally: Tally, risk: Risk | None) -> MatchSimulation:
    matches = sum(tally.counts)
    figures = _named("mean_rounds", estimates.mean_length(tally))
    figures |= _named("median_rounds", estimates.median_length(tally.lengths, job.terms.rounds))
    for end, count in zip(("player_broke", "bank_broke", "undecided"), tally.counts, strict=True):
        figures |= _named(end, estimates.share(count, matches))
    notes = risk.notes if risk else ()
    return MatchSimulation(
        game=game, seed=job.seed, matches=matches, terms=job.terms, risk=risk, notes=notes, **figures
    )


def _named(name: str, interval: estimates.Interval) -> dict[str, Any]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), interval, strict=True))

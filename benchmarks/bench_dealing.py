"""The simulator beside the hand-written C, with start-up left out."""

from functools import partial

from harness import Figure, bare_python, baseline, command, dealing_beside_baseline, millions, seconds

import banco

MATCHES = [("skat-poker", 50, 200, 10**6), ("skat-poker", 3, 20, 10**7), ("pair-plus", 3, 3, 5 * 10**7)]


def simulation(game, workers=1):
    return partial(banco.simulate, game, seed=1, workers=workers)


def rate(game, rounds, workers=1):
    """Rounds a second. A run of one round is the set-up, which the C program leaves out too."""
    run = simulation(game, workers)
    return rounds / (seconds(partial(run, rounds=rounds)) - seconds(partial(run, rounds=1)))


def run():
    yield dealing_beside_baseline("Skat poker, one worker", simulation("skat-poker"), 5e8, 1.5)
    one, two = rate("skat-poker", 5e8), rate("skat-poker", 1e9, workers=2)
    yield Figure("Skat poker, two workers", two / one, "× one", at_least=1.8, detail=millions(two))
    sevens = simulation(banco.load_game("poker", {"cards": 7}))
    yield dealing_beside_baseline("Seven-card poker, one worker", sevens, 2e8, 1.5, "seven")

    for name, player, bank, matches in MATCHES:
        play = partial(banco.simulate, name, player=player, bank=bank, seed=1, workers=1)
        took = seconds(partial(play, matches=matches)) - seconds(partial(play, matches=1))
        length = play(matches=matches).mean_rounds
        found, what = matches * length / took, f"Matches of `{name}`, {length:.0f} rounds long"
        yield Figure(what, found / rate(name, 3e8), "× the rate of rounds", at_least=0.5, detail=millions(found))

    others = {
        "Jacks or Better": ("jacks-or-better", {}),
        "Poker showdown": ("poker", {"kind": "showdown"}),
        "13-card poker from eight decks, too large for a table": ("poker", {"cards": 13, "deck.copies": 8}),
    }
    for what, game in others.items():
        found, c = dealer_rate(banco.load_game(*game)), baseline("skat")
        least = 0.25 if what == "Poker showdown" else None
        yield Figure(what, found / c, "× `baseline skat`", at_least=least, detail=f"{found / 1e6:.3g}M rounds/s")

    for rounds in ("1e7", "1e10"):
        yield Figure(
            f"Memory for {rounds} rounds", command("simulate", "skat-poker", "--rounds", rounds)[1], "MiB", at_most=300
        )
    took = min(command("play", "skat-poker")[0] for _ in range(7))
    yield Figure("`banco play skat-poker`", took - bare_python(), "s over a bare Python", at_most=0.3)


def dealer_rate(game):
    """For games whose set-up is long beside a short run."""
    from banco.kinds import kind_of
    from banco.simulation.jobs import Rounds

    job = Rounds(kind_of(game).dealer(), 1, 2**21)
    return job.total / seconds(partial(job.run, 0))

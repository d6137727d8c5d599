"""Table games solved from their rules, and dealt, beside the hand-written C."""

from functools import partial

from bench_dealing import millions, rate
from harness import Figure, baseline, command, one_core, scratch, seconds

import banco
from banco.store import tables

OTHERS = ("casino-war", "red-dog", "lucky-ladies", "bank-busts", "sette-e-mezzo")
BACCARAT_ROUNDS, OTHER_ROUNDS = (
    60,
    240,
)  # millions of the baseline's, which are 0.5 s and 2 s where it deals 120M a second

DUEL = """kind = "table"
steps = [
  { deal = 2, to = "player" },
  { deal = 1, to = "bank" },
  { if = "total(player) < 21", choose = [{ move = "stand" }, { move = "hit", deal = 1, to = "player", again = true }] },
  { deal = 1, to = "bank", while = "total(bank) < total(player) <= 21" },
]
wagers.ante = { stake = 1, lines = [{ name = "win", if = "total(player) <= 21 < total(bank)", pays = 1 }] }
"""
# Too many hands for a table of its rounds, and no fixed deal.
SECOND_CHANCE = """kind = "table"
hands = "poker"
steps = [{ deal = 6, to = "player" }, { if = "hand(player) < 'pair'", deal = 1, to = "player" }]
wagers.ante = { stake = 1, lines = [{ name = "win", if = "hand(player) > 'pair'", pays = 2 }] }
"""


def solve_afresh(game):
    tables.clear()
    banco.odds(game)


def saved(name, text):
    path = f"{scratch().name}/{name}.toml"
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)
    return path


def run():
    c, unit = baseline("skat"), "million `baseline skat` rounds"
    games = [("baccarat", "baccarat", BACCARAT_ROUNDS), *((name, name, OTHER_ROUNDS) for name in OTHERS)]
    with one_core():
        for name, game, most in [*games, ("the blackjack duel as a table game", saved("duel", DUEL), None)]:
            took = seconds(partial(solve_afresh, game))
            yield Figure(f"Odds of {name}, every wager", took * c / 1e6, unit, at_most=most, detail=f"{took:.3f} s")

    dealt = [("baccarat", "baccarat", 1e8, 0.3), *((name, name, 5e7, None) for name in OTHERS)]
    for name, game, rounds, least in [*dealt, ("a game too large for a table", saved("six", SECOND_CHANCE), 4e6, None)]:
        found = rate(game, rounds)
        yield Figure(f"Dealing {name}", found / c, "× `baseline skat`", at_least=least, detail=millions(found, c))

    peaks = {name: command("odds", name)[1] for name in ("baccarat", *OTHERS)}
    peaks["simulate baccarat"] = command("simulate", "baccarat", "--rounds", "1e8", "--workers", "1")[1]
    most = max(peaks, key=peaks.get)
    yield Figure("Peak memory of any of these commands", peaks[most], "MiB", at_most=500, detail=most)

"""Blackjack's solver and shoe simulator, beside the C baseline."""

from harness import Figure, baseline, command, one_core, seconds

import banco
from banco.kinds.blackjack import bank, splits

# Eric Farmer's C++ analyser takes as long for the six-deck game as the baseline takes for this many rounds.
FARMER_ROUNDS = 47e6
ROUNDS = 10**8


def solve():
    bank.list_hands.cache_clear()
    splits.mean_copies.cache_clear()
    return banco.odds("blackjack")


def rate(game):
    """Rounds a second on one worker. The time for a single round is the set-up, and is left out."""
    full, set_up = (seconds(lambda n=n: banco.simulate(game, rounds=n, seed=1, workers=1), 2) for n in (ROUNDS, 1))
    return ROUNDS / (full - set_up)


def run():
    skat = baseline("skat")
    with one_core():
        took, farmer = seconds(solve, 5), FARMER_ROUNDS / skat
    detail = f"{took:.2f} s against {farmer:.2f} s"
    yield Figure("Six decks with resplits, one core", farmer / took, "× Farmer's speed", at_least=1, detail=detail)
    for label, penetration in (("a shuffle every round", 0), ("a cut card at 75%", 0.75)):
        rounds = rate(banco.load_game("blackjack", {"rules.penetration": penetration}))
        detail = f"{rounds / 1e6:.0f}M against {skat / 1e6:.0f}M rounds/s"
        yield Figure(f"Simulation with {label}", rounds / skat, "× `baseline skat`", at_least=0.25, detail=detail)
    took, peak = command("advise", "blackjack", "8 8", "--up", "T")
    yield Figure("`advise`, whole command", took, "s", detail=f"{peak:.0f} MiB")

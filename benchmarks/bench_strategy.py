"""How short the lists for video poker are, and how near they come to best play."""

from harness import Figure, command

import banco

# The most that a list may cost, in percent of a stake.
TARGETS = {
    "jacks-or-better": 0.02,
    "deuces-wild": 0.1,
    "joker-poker": 0.1,
    "double-bonus": 0.1,
    "double-double-bonus": 0.1,
}


def run():
    for name, target in TARGETS.items():
        found = banco.strategy(name)
        took, peak = command("strategy", name)
        what, cost = found.game.name, 100 * float(found.best_ev_exact - found.ev_exact)
        most = 40 if name == "jacks-or-better" else None
        yield Figure(f"{what}, length", len(found.chart), "lines", at_most=most, detail=f"{took:.1f} s, {peak:.0f} MiB")
        yield Figure(f"{what}, cost", cost, "% of a stake", at_most=target, detail=f"returns {1 + found.ev:.4%}")

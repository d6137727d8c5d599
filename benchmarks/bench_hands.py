"""Files of hands: beside eval7 on the same file, at ten times the size, and the start-up of `judge`."""

from collections import Counter
from pathlib import Path

import eval7
import numpy as np
from harness import HERE, Figure, bare_python, command, scratch, seconds

import banco

MILLION = 10**6
CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def write_hands(millions):
    """A file of random five-card hands, a hand a line."""
    path = Path(scratch().name) / f"hands-{millions}.txt"
    random = np.random.default_rng(1)
    spelt = np.array([list(f"{card} ".encode()) for card in CARDS], np.uint8)
    with path.open("wb") as file:
        for _ in range(10 * millions):
            faces = random.random((MILLION // 10, 52), np.float32).argpartition(5)[:, :5]
            lines = spelt[faces].reshape(-1, 15)
            lines[:, -1] = ord("\n")
            file.write(lines.tobytes())
    return path


def rate_with_eval7(path):
    """eval7 at its best: each card is made once, and nothing is checked."""
    card = {text: eval7.Card(text) for text in CARDS}.__getitem__
    with path.open() as file:
        values = Counter(eval7.evaluate(list(map(card, line.split()))) for line in file)
    counts = Counter()
    for value, count in values.items():
        counts[eval7.handtype(value)] += count
    return counts


def run():
    path = write_hands(1)
    counts, theirs = banco.rate("poker", path, summary=True).counts, rate_with_eval7(path)
    assert (counts["flush"], counts["two pair"]) == (theirs["Flush"], theirs["Two Pair"])
    ours, peer = seconds(lambda: banco.rate("poker", path, summary=True)), seconds(lambda: rate_with_eval7(path))
    detail = f"{ours:.2f} s against {peer:.2f} s"
    yield Figure("Rate a file of a million hands", peer / ours, "× eval7", at_least=3, detail=detail)

    short, small = min(command("rate", "poker", path, "--summary") for _ in range(3))
    long, large = command("rate", "poker", write_hands(10), "--summary")
    yield Figure("The same, counting start-up for banco only", peer / short, "× eval7", detail=f"{short:.2f} s")
    what = "`rate --summary` of 10 million hands"
    yield Figure(what, long / short, "× the time of one million", at_most=11, detail=f"{long:.2f} s, {short:.2f} s")
    yield Figure(what, large / small, "× the memory", at_most=1.1, detail=f"{large:.0f} MiB, {small:.0f} MiB")

    files = [HERE.parent / "examples" / name for name in ("banco.bin", "giocatore.bin")]
    bare = bare_python()
    judge = min(command("judge", "blackjack-duel", *files)[0] for _ in range(5))
    detail = f"{judge:.3f} s against {bare:.3f} s"
    yield Figure("`judge` of two binary files", judge - bare, "s more than bare Python", at_most=0.3, detail=detail)

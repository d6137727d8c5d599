"""How to read a list: its rules, and the terms that its lines use."""

from collections.abc import Sequence

from banco.cards.card import Notation
from banco.kinds.draw.strategy.conditions import rank_names
from banco.kinds.draw.strategy.lines import ListLine
from banco.kinds.draw.strategy.shapes import high_ranks
from banco.ranking.ranking import Ranking


def legend(ranking: Ranking, lines: Sequence[ListLine], notation: Notation) -> dict[str, str]:
    deck, names = ranking.deck, rank_names(ranking, notation)
    used = {line.shape.term for line in lines} | {condition.term for line in lines for condition in line.conditions}
    sets = ", ".join(dict.fromkeys(line.shape.words for line in lines if line.shape.term == "set"))
    kicker = "; a kicker is one card of another rank" if "kicker" in sets else ""
    high = ", ".join(names[rank] for rank in sorted(high_ranks(ranking)))
    ace = "; an ace goes at either end, whichever leaves fewer" if deck.ace_low and deck.ranks[-1] == "A" else ""
    terms = {
        "made": (
            "A hand of the pay table",
            "just the cards that make it by themselves, unless they all go to make a better one.",
        ),
        "to": ("N to a hand", "N cards that could be part of that hand, whatever is left in the deck."),
        "set": (sets.capitalize(), f"just the cards of equal rank, whether or not they pay{kicker}."),
        "high": ("High", f"{high}. The other ranks are low."),
        "gap": ("Gap", f"a rank missing between the cards held{ace}."),
        "suited": ("Suited", "all of one suit. Any other cards are unsuited."),
        "total": ("Total", "as in blackjack: a picture is 10, and one ace is 11 unless that passes 21."),
    }
    entries = dict(entry for term, entry in terms.items() if term in used)
    if deck.wild_count:
        wild = [f"every {name}" for rank, name in zip(deck.ranks, names, strict=True) if rank in deck.wild_ranks]
        if deck.counts[-1]:
            wild.append("every joker")
        unless = ", unless the line says otherwise" if any(line.dropped for line in lines) else ""
        entries["Wild cards"] = (
            f"{' and '.join(wild)}. Hold them all{unless}. They count toward a hand, standing for any card; "
            "a line's conditions and the next rule look only at the other cards."
        )
    entries["If several holds fit"] = (
        f"take the one with the highest card (ranks go from {names[0]} up to {names[-1]}), then the next highest, "
        "and so on. If that leaves a tie, keep the leftmost card in which they differ."
    )
    return entries

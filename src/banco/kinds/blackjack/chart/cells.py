"""The chart as a person reads it: cells, the provisos on them, and the hands where best play differs."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from banco.kinds.blackjack.advice import options, peeked_natural
from banco.kinds.blackjack.chart.rows import Charted, bonus_in_reach, counted_sizes, find_chart
from banco.kinds.blackjack.exact.solution import Solution
from banco.kinds.blackjack.results import Chart, Departure, Proviso
from banco.kinds.blackjack.rules import DOUBLE, HIT, MOVES, RESCUE, STAND, SURRENDER, BlackjackRules
from banco.kinds.blackjack.tables.hands import ACE, IS_PAIR, NAMES, SIZE, SOFT, TOTAL
from banco.kinds.blackjack.tables.policy import Policy

_LETTERS = "SHDPRX"
_PARTS = ("hard", "soft", "pairs", "doubled")
_NO_BONUS = -1

_Place = tuple[str, str, str]  # a part, a row and an up card
_Codes = dict[tuple[int, int], str]  # of one cell, by the number of cards and the bonus in reach


def chart(best: Solution) -> Chart:
    charted, book = find_chart(best), best.spot.book
    parts: dict[str, dict[str, dict[str, str]]] = {
        part: {} for part in _PARTS if part != "doubled" or book.rules.rescue
    }
    provisos: list[Proviso] = []
    for (part, row, up), codes in sorted(_codes(charted).items(), key=lambda item: _place_order(item[0])):
        # The cell is for the fewest cards, and for no bonus or else the last.
        cell = codes[min(codes, key=lambda key: (key[0], key[1] != _NO_BONUS, -key[1]))] if codes else _LETTERS[STAND]
        parts[part].setdefault(row, {})[up] = cell
        provisos += _provisos(book.rules, (part, row, up), cell, codes)
    policy = charted.solution.policy
    departures = tuple(sorted(_departures(best, policy), key=lambda found: -found.cost))
    insures = None if book.rules.insurance is None else bool(policy.insures.any())
    return Chart(book.game, charted.solution.ev, best.ev, parts, departures, tuple(provisos), insures)


def _codes(charted: Charted) -> dict[_Place, _Codes]:
    """A cell whose hands all must stand has no codes."""
    solution, spot, book = charted.solution, charted.solution.spot, charted.solution.spot.book
    hand, in_reach, ups = book.nodes.hand, bonus_in_reach(book), spot.up_cards
    found = defaultdict[_Place, _Codes](dict)

    node, up = np.nonzero(charted.possible)
    size, live = SIZE[hand[node]].clip(2, counted_sizes(book.rules)), book.legal[HIT, node]
    traits = [SOFT[hand[node]], TOTAL[hand[node]], ups[up], size, in_reach[node], live]
    traits += [charted.totals.move[node, up], charted.totals.otherwise[node, up]]
    for soft, total, card, cards, bonus, plays, move, otherwise in np.unique(np.stack(traits, 1), axis=0).tolist():
        codes = found["soft" if soft else "hard", str(total), NAMES[card]]
        if plays:
            codes[cards, bonus] = _code(move, otherwise)

    for first, second, column in np.argwhere(solution.openings * IS_PAIR[hand[book.nodes.openings], None]).tolist():
        code = _code(*(moves.item(first, second, column) for moves in charted.pairs))
        place = "pairs", NAMES[book.sorts.card[first]], NAMES[ups[column]]
        found[place][2, in_reach.item(book.nodes.openings[first, second])] = code

    node, up = np.nonzero(charted.possible & book.legal[RESCUE, :, None])
    rescuing = np.stack([TOTAL[hand[node]], ups[up], solution.policy.rescues[node, up]], 1)
    for total, card, rescues in np.unique(rescuing, axis=0).tolist():
        found["doubled", str(total), NAMES[card]][3, _NO_BONUS] = _LETTERS[RESCUE if rescues else STAND]
    return found


def _provisos(rules: BlackjackRules, place: _Place, cell: str, codes: _Codes) -> list[Proviso]:
    found: list[Proviso] = []

    def without_bonus(cards: int) -> str:
        """What a reader does who goes by the cell and the provisos that name no bonus."""
        fitting = (one for one in found if not one.bonus and one.least_cards <= cards <= (one.most_cards or cards))
        code = next((one.code for one in fitting), cell)
        barred = {_LETTERS[SURRENDER]: cards > 2, _LETTERS[DOUBLE]: cards > rules.double_cards}
        return code[1].upper() if barred.get(code[0]) else code

    for bonus in sorted({bonus for _, bonus in codes}):
        sizes = sorted(cards for cards, own in codes if own == bonus)
        name = None if bonus == _NO_BONUS else rules.bonuses[bonus].row.name
        differing = {size: codes[size, bonus] for size in sizes if codes[size, bonus] != without_bonus(size)}
        for code, run in groupby(sizes, differing.get):
            if code:
                least, most = min(cards := list(run)), max(cards)
                least = 2 if name and least == sizes[0] else least
                found.append(Proviso(*place, code, least, None if most == sizes[-1] else most, name))
    return found


def _code(move: int, otherwise: int) -> str:
    return _LETTERS[move] + (_LETTERS[otherwise].lower() if move in (DOUBLE, SURRENDER) else "")


def _departures(best: Solution, policy: Policy) -> Iterator[Departure]:
    """Openings that a player need not tell apart count as one."""
    spot, book, nodes = best.spot, best.spot.book, best.spot.book.nodes
    alike = defaultdict[tuple[int, int], list[tuple[int, int, int]]](list)
    for first, second, up in np.argwhere(best.openings).tolist():
        alike[_ace_last(spot.up_cards.item(up)), nodes.openings.item(first, second)].append((first, second, up))
    for (_, node), openings in sorted(alike.items()):
        first, second, up = np.array(openings).T
        if (best.policy.opening == policy.opening)[first, second, up].all():
            continue
        values = np.average(best.opening_values[:, first, second, up], 1, best.openings[first, second, up])
        found = options(book, values, peeked_natural(spot, nodes.hand[node], up[0]))
        (made,) = (option for option in found if option.move == MOVES[policy.opening[openings[-1]]])
        if made.cost:
            sorts = sorted(openings[-1][:2], key=lambda sort: -_ace_last(book.sorts.card.item(sort)))
            cards = (str(book.sorts.example(s)) if nodes.layer[node] else NAMES[book.sorts.card[s]] for s in sorts)
            yield Departure(tuple(cards), NAMES[spot.up_cards[up[0]]], made.move, found[0].move, made.cost)


def _ace_last(card: int) -> int:
    return 10 if card == ACE else card


def _place_order(place: _Place) -> tuple[int, int, int]:
    part, row, up = place
    number = int(row) if row.isdigit() else _ace_last(NAMES.index(row)) + 1
    return _PARTS.index(part), number, _ace_last(NAMES.index(up))

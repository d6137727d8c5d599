"""The chance of each net in rounds without a split, by a pass from the first cards forwards."""

from collections import defaultdict
from fractions import Fraction

import numpy as np

from banco.kinds.blackjack.exact.bank import lowest_score
from banco.kinds.blackjack.exact.solution import Solution
from banco.kinds.blackjack.exact.spot import Spot
from banco.kinds.blackjack.rules import DOUBLE, HIT, MOVES, SPLIT, STAND, SURRENDER, insurance_net
from banco.kinds.blackjack.tables.graph import HandGraph
from banco.kinds.blackjack.tables.hands import BY_SIZE, COUNTS, Floats, Ints
from banco.kinds.blackjack.tables.rulebook import BUST, NATURAL

# Busts are what the other ends leave, so rounding can leave a trace of a net that cannot happen.
ROUNDING = 1e-14


def go_forward(graph: HandGraph, shares: Floats, made: Floats, later: Ints) -> Floats:
    """Add to `made` [move, node, ...] the orders in which each move is made after a hit, by the moves in `later`.

    Returns those in which each node is reached by the card of a double.
    """
    hit, doubled = np.zeros(made.shape[1:]), np.zeros(made.shape[1:])
    for level in graph.levels:
        for move in (STAND, HIT, DOUBLE):
            made[move, level] += hit[level] * (later[level] == move)
        for move, reached in ((HIT, hit), (DOUBLE, doubled)):
            if made[move, level].any():
                graph.pass_on(made[move, level], level, shares, reached)
    return doubled


def first_moves(spot: Spot, openings: Floats, moves: Ints) -> Floats:
    """[move, node, up]: the orders for `go_forward`, from the chance and the move of each opening."""
    nodes = spot.book.nodes
    made = np.zeros((len(MOVES), nodes.bust, len(spot.ups)))
    np.add.at(made, (moves, nodes.openings[..., None], np.arange(len(spot.ups))), openings)
    return spot.given_hand(made, nodes.hand)


def unsplit_nets(solution: Solution) -> dict[Fraction, float]:
    """The chance of each net, leaving out the openings that are split."""
    book, chances = solution.spot.book, defaultdict[Fraction, float](float)
    for insured in np.unique(solution.policy.insures).tolist():
        ends = _endings(solution, solution.openings * (solution.policy.insures == insured))
        for end, place in np.argwhere(ends).tolist():
            score = place + lowest_score(book)
            side = insurance_net(book.rules, score == NATURAL) if insured else Fraction(0)
            chances[side + book.exact_nets[end][score]] += ends.item(end, place)
    return {net: chance for net, chance in chances.items() if chance > ROUNDING}


def bank_ends(solution: Solution) -> dict[str, float]:
    """The chance of each score, were the bank to play its hand out in every round.

    A bank that matches the player's total has nothing to play for otherwise, so there only such rounds count.
    """
    spot, book = solution.spot, solution.spot.book
    if book.rules.bank_stands == "match":
        chances = _endings(solution, solution.openings)[[book.target(end.score) > 0 for end in book.ends]].sum(0)
    else:
        two = np.arange(BY_SIZE[2].start, BY_SIZE[2].stop)
        scores = spot.given_hand(spot.against(COUNTS[two], 0 * two), two)
        chances = np.einsum("abu,sabu->s", solution.openings, scores[:, book.nodes.hand[book.nodes.openings] - two[0]])
    found = dict(enumerate((chances / (chances.sum() or 1)).tolist(), lowest_score(book)))
    names = {score: str(score) for score in range(lowest_score(book), BUST)}
    names |= {NATURAL: "natural"} if book.rules.natural_pays is not None else {}
    return {name: found[score] for score, name in (names | {BUST: "bust"}).items()}


def _endings(solution: Solution, openings: Floats) -> Floats:
    """[end, score]: the chance of each, in the rounds that open with these chances and are not split."""
    spot, book, policy = solution.spot, solution.spot.book, solution.policy
    made = first_moves(spot, openings, policy.opening)
    begun = np.delete(made, SPLIT, 0).sum(0)
    doubled = go_forward(book.nodes.graph, spot.shares, made, policy.later)
    chances = spot.chances.take(book.nodes.hand, 1)
    ends = np.zeros((len(book.ends), len(chances)))
    # Every round counts as a bust at first. A bust's figures add up only over the scores that net it the same.
    ends[book.bust] = np.einsum("nu,snu->s", begun, chances)
    for orders, end, instead_of in (
        (made[STAND], book.stood, book.bust),
        (made[SURRENDER], book.surrendered, book.bust),
        (made[DOUBLE], book.doubled_bust, book.bust),
        (doubled * ~policy.rescues, book.stood_doubled, book.doubled_bust),
        (doubled * policy.rescues, book.rescued, book.doubled_bust),
    ):
        found = np.einsum("nu,snu->ns", orders, chances)
        np.add.at(ends, np.broadcast_to(end, len(found)), found)
        ends[instead_of] -= found.sum(0)
    return ends

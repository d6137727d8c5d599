"""The sums that are kept of counted rounds, and the kernel that adds to them."""

from typing import NamedTuple

import numpy as np
from numba import uint64 as u64

from banco.counting.shoes import Shoes, count_of
from banco.jit import inlined, kernel
from banco.simulation.dealer import Numbers
from banco.simulation.tallies import Floats

# The columns of a count's line. The first are sums over its rounds, of a bet of 1.
ROUNDS, NET, NET_2, NET_4 = range(4)
# The others are sums over the shoes that came to the count, of each shoe's own totals there.
SHOES, SHOE_NET_2, SHOE_NET_ROUNDS, SHOE_ROUNDS_2 = range(4, 8)
COLUMNS = 8
# A shoe's totals over all counts. The last two are 1 for every shoe, and 1 for a shoe with a bet.
WON, DEALT, STAKED, ANY, BET_ON = range(5)
TOTALS = 5


class CountSums(NamedTuple):
    """Money is in whole units: nets in the player's, bets in the ramp's, and what is won in their product."""

    lines: Floats  # [count - the lowest count, column]
    products: Floats  # [total, total]: the sum over shoes of one total times another


def empty_sums(counts: int) -> CountSums:
    return CountSums(np.zeros((counts, COLUMNS)), np.zeros((TOTALS, TOTALS)))


@kernel
def enter(shoes: Shoes, lowest: int, bets: Numbers, sums: CountSums, won: Numbers) -> int:
    """Enter played rounds until the batch ends or `won` is full, and return their number.

    `bets[count - lowest]` is the bet at a count. `won` gets each round's net times its bet.
    """
    running, nets, ends, factors = shoes.running, shoes.nets, shoes.ends, shoes.factors
    own, lines = np.zeros((len(bets), SHOES)), np.empty(shoes.cut, np.uint32)
    entered = 0
    for shoe in range(len(ends)):
        top, rounds, first, last = 0, 0, len(bets), 0
        while top < shoes.cut and entered + rounds < len(won):
            line = count_of(running[shoe, u64(top)], factors[u64(top)]) - lowest
            lines[u64(rounds)], first, last = line, min(first, line), max(last, line)
            top, rounds = ends[shoe, u64(rounds)], rounds + 1
        for nth in range(u64(rounds)):
            at, net = lines[nth], float(nets[shoe, nth])
            own[at, ROUNDS] += 1
            own[at, NET] += net
            own[at, NET_2] += net * net
            own[at, NET_4] += (net * net) * (net * net)
            won[u64(entered) + nth] = nets[shoe, nth] * bets[at]
        if rounds:
            _close_shoe(own, first, last, bets, sums.lines, sums.products)
        entered += rounds
    return entered


@inlined
def _close_shoe(own: Floats, first: int, last: int, bets: Numbers, lines: Floats, products: Floats) -> None:
    """Move one shoe's `own` sums, which lie in the lines from `first` to `last`, to those of the run."""
    won = dealt = staked = 0.0
    for line in range(u64(first), u64(last + 1)):
        rounds, net = own[line, ROUNDS], own[line, NET]
        for column in range(SHOES):
            lines[line, column] += own[line, column]
            own[line, column] = 0
        lines[line, SHOES] += min(rounds, 1.0)
        lines[line, SHOE_NET_2] += net * net
        lines[line, SHOE_NET_ROUNDS] += net * rounds
        lines[line, SHOE_ROUNDS_2] += rounds * rounds
        won, dealt, staked = won + bets[line] * net, dealt + rounds, staked + bets[line] * rounds
    totals = (won, dealt, staked, 1.0, min(staked, 1.0))
    for one in range(TOTALS):
        for other in range(TOTALS):
            products[one, other] += totals[one] * totals[other]

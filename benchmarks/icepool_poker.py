"""The peer for counting: the best five of seven in icepool, with a state kept as small as we could make it."""

import icepool

ACE = 12
DEAD = None  # a suit that can no longer make a flush


class Poker(icepool.MultisetEvaluator):
    """Reads card `4 * rank + suit` from the top down, and gives the nine categories, 0 the lowest."""

    def initial_state(self, order, outcomes, size):
        if order != icepool.Order.Descending:
            raise icepool.UnsupportedOrder
        return size, 0, (0, 0), (0, False), ((0, (0, False)),) * 4

    def next_state(self, state, order, card, held):
        left, of_rank, groups, run, suits = state
        rank, suit = divmod(card, 4)
        left, of_rank, suits = left - held, of_rank + held, list(suits)
        if suits[suit] is not DEAD:
            suits[suit] = min(suits[suit][0] + held, 5), extend(suits[suit][1], rank, held)
        suits = tuple(DEAD if one is DEAD or one[0] + left < 5 else one for one in suits)
        if suit == 0:
            groups = tuple(sorted((*groups, of_rank), reverse=True)[:2])
            run, of_rank = extend(run, rank, of_rank), 0
        return left, of_rank, groups, run, suits

    def final_outcome(self, state, *_):
        _, _, (first, second), run, suits = state
        flushes = [one[1] for one in suits if one is not DEAD]
        made = [
            any(map(is_straight, flushes)),
            first == 4,
            first == 3 and second >= 2,
            bool(flushes),
            is_straight(run),
            first == 3,
            second == 2,
            first == 2,
            True,
        ]
        return 8 - made.index(True)


def extend(run, rank, held):
    length, ace = run
    return (5, False) if length == 5 else (length + 1 if held else 0, ace or (rank == ACE and held > 0))


def is_straight(run):
    return sum(run) >= 5


def count_sevens():
    die = Poker().evaluate(icepool.Deck(range(52)).deal(7))
    return [die.quantity(category) for category in range(9)]

"""The compiled steps of solving a batch of deals.

A draw never brings back a discard. So the hands that a hold can end in are those that have the held cards, less those
that also have one discard, plus those that have two, and so on. To hold the A of A K, count the hands with A, less
those with A K.

    subsets[mask, deal]     the class of the cards that a mask picks from a deal
    counts[class, outcome]  the hands that have those cards
    outcomes[deal]          of the whole deal, which has no class
    kept[mask]              how many cards a mask picks
    scales[mask]            brings the number of its draws to the common denominator
"""

import numpy as np
from numba import int64 as i64
from numba import uint32 as u32
from numba import uint64 as u64
from numpy.typing import NDArray

from banco.jit import inlined, kernel
from banco.kinds.draw.supersets import Bytes
from banco.kinds.draw.symmetry import Numbers, Places

Groups = NDArray[np.intp]

LIMB = 21  # bits: a value has three limbs, and a word can add up 2^19 of their products


@kernel
def value_holds(
    subsets: Places, outcomes: Bytes, sums: Numbers, pays: Numbers, scales: Numbers, values: Numbers
) -> None:
    """Fill `values[hold, deal]`. `sums[class]` is what all the hands that have those cards pay together."""
    for mask in range(len(subsets)):
        line, classes = values[mask], subsets[mask]
        for deal in range(len(line)):
            line[deal] = sums[u32(classes[deal])]
    for deal in range(len(outcomes)):
        values[len(subsets), deal] = pays[outcomes[deal]]
    card = 1
    while card < len(values):  # take out the hands that have this card, from each hold that discards it
        for mask in range(len(values)):
            if not mask & card:
                line, larger = values[mask], values[mask | card]
                for deal in range(len(line)):
                    line[deal] -= larger[deal]
        card *= 2
    for mask in range(len(values)):
        line, scale = values[mask], scales[mask]
        for deal in range(len(line)):
            line[deal] *= scale


@kernel
def choose_holds(
    values: Numbers,
    subsets: Places,
    outcomes: Bytes,
    counts: Numbers,
    kept: Numbers,
    scales: Numbers,
    holds: Bytes,
    best: Numbers,
) -> None:
    """Fill in each deal's best hold, and its value."""
    tops = np.zeros(len(holds), np.int64)  # a bit for each hold that has the best value
    for deal in range(len(best)):
        best[deal] = values[0, deal]
    for line in values:
        for deal in range(len(line)):
            best[deal] = max(best[deal], line[deal])
    for mask in range(len(values)):
        line, bit = values[mask], 1 << mask
        for deal in range(len(line)):
            tops[deal] |= bit if line[deal] == best[deal] else 0
    ours, theirs = np.zeros(counts.shape[1], np.int64), np.zeros(counts.shape[1], np.int64)
    for deal in range(len(holds)):
        hold, rivals = _lowest_bit(tops[deal]), tops[deal] & tops[deal] - 1
        while rivals:
            rival, rivals = _lowest_bit(rivals), rivals & rivals - 1
            _finals(rival, deal, subsets, outcomes, counts, kept, scales, theirs)
            _finals(hold, deal, subsets, outcomes, counts, kept, scales, ours)
            lead = kept[rival] - kept[hold]
            for outcome in range(len(ours) - 1, -1, -1):
                lead = theirs[outcome] - ours[outcome] or lead
            hold = rival if lead > 0 else hold
        holds[deal] = hold


@kernel
def _lowest_bit(bits: int) -> int:
    """Its place, which is the exponent of that bit as a float."""
    return int(np.float64(bits & -bits).view(np.int64) >> 52) - 1023


@kernel
def count_finals(
    holds: Bytes, subsets: Places, outcomes: Bytes, counts: Numbers, kept: Numbers, scales: Numbers, finals: Numbers
) -> None:
    """Fill `finals[deal, outcome]` with the draws that end in each outcome, out of the common denominator."""
    for deal in range(len(holds)):
        _finals(i64(holds[deal]), deal, subsets, outcomes, counts, kept, scales, finals[deal])


@inlined
def _finals(
    hold: int,
    deal: int,
    subsets: Places,
    outcomes: Bytes,
    counts: Numbers,
    kept: Numbers,
    scales: Numbers,
    finals: Numbers,
) -> None:
    """One deal's line of `count_finals`, for this hold."""
    whole, mask = len(subsets), hold
    for outcome in range(len(finals)):
        finals[outcome] = 0
    finals[outcomes[deal]] = -1 if (kept[whole] - kept[hold]) & 1 else 1
    while mask < whole:  # through the masks that have the held cards
        sign, subset = -1 if (kept[u64(mask)] - kept[u64(hold)]) & 1 else 1, u32(subsets[u64(mask), u64(deal)])
        for outcome in range(len(finals)):
            finals[outcome] += sign * counts[subset, outcome]
        mask = (mask + 1) | hold
    scale = scales[hold]
    for outcome in range(len(finals)):
        finals[outcome] *= scale


@kernel
def add_by_group(lines: Numbers, groups: Groups, totals: Numbers) -> None:
    for index in range(len(lines)):
        group = u64(groups[index])
        for column in range(lines.shape[1]):
            totals[group, column] += lines[index, column]


def weighted_squares(values: Numbers, groups: Groups, weights: Numbers) -> int:
    """The sum of `weights[groups] * values**2`, which can take 170 bits."""
    sums = np.zeros((len(weights), 5), np.int64)
    _add_squares(values, groups, sums)
    return sum(int(part) << LIMB * place for place, part in enumerate(weights.astype(object) @ sums))


@kernel
def _add_squares(values: Numbers, groups: Groups, sums: Numbers) -> None:
    """Long multiplication without the carries: in base 10, 123² would add 9, 12, 10, 4 and 1."""
    for index in range(len(values)):
        value, group = abs(values[index]), u64(groups[index])
        low, middle, high = value % 2**LIMB, (value >> LIMB) % 2**LIMB, value >> 2 * LIMB
        sums[group, 0] += low * low
        sums[group, 1] += 2 * low * middle
        sums[group, 2] += 2 * low * high + middle * middle
        sums[group, 3] += 2 * middle * high
        sums[group, 4] += high * high

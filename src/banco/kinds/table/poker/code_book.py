"""A dealer's rounds, entered by their codes in a hash table that has the net and the count of each."""

from collections.abc import Callable

import numpy as np
from numba import uint64 as u64

from banco.jit import inlined, kernel
from banco.simulation.dealer import Numbers, Outcomes

_EMPTY = -1
_SCATTER = 0x61C8864680B583EB  # 2^64 over the golden ratio squared: its multiples spread codes over the slots
_CODE, _NET, _ROUNDS = 0, 1, 2  # of a slot


class CodeBook:
    def __init__(self) -> None:
        self._slots, self._used = np.full((64, 3), _EMPTY), 0

    def enter(self, codes: Numbers, void: Outcomes, wanted: int, net_of: Callable[[int, int], int]) -> Numbers:
        """The nets of up to so many rounds that are not void. `net_of` is asked about a new code, and its lane."""
        nets, lane, entered = np.empty(min(wanted, len(codes)), np.int64), 0, 0
        while True:
            lane, entered = _enter(self._slots, codes, void, lane, nets, entered)
            if lane == len(codes) or entered == len(nets):
                return nets[:entered]
            self._add(int(codes[lane]), net_of(int(codes[lane]), lane))

    def rounds(self) -> dict[int, int]:
        """Of each code."""
        return {code: rounds for code, _, rounds in self._slots.tolist() if code != _EMPTY}

    def _add(self, code: int, net: int) -> None:
        self._slots[_slot(self._slots, code)], self._used = (code, net, 0), self._used + 1
        if 8 * self._used > len(self._slots):  # with so much room, few codes are not in their first slot
            full, self._slots = self._slots, np.full((4 * len(self._slots), 3), _EMPTY)
            for slot in full[full[:, _CODE] != _EMPTY]:
                self._slots[_slot(self._slots, slot[_CODE])] = slot


@inlined
def _slot(slots: Numbers, code: int) -> int:
    """The one that has this code, or else the empty one where it belongs."""
    last = u64(len(slots) - 1)
    slot: int = u64(code) * u64(_SCATTER) >> u64(32) & last
    while slots[slot, _CODE] != code and slots[slot, _CODE] != _EMPTY:
        slot = slot + u64(1) & last
    return slot


@kernel
def _enter(slots: Numbers, codes: Numbers, void: Outcomes, lane: int, nets: Numbers, entered: int) -> tuple[int, int]:
    """Go on from this `lane`, with so many `nets` entered, until either runs out or a code is new."""
    while lane < len(codes) and entered < len(nets):
        if not void[u64(lane)]:
            slot = _slot(slots, codes[u64(lane)])
            if slots[slot, _CODE] == _EMPTY:
                break
            slots[slot, _ROUNDS] += 1
            nets[u64(entered)], entered = slots[slot, _NET], entered + 1
        lane += 1
    return lane, entered

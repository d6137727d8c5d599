"""The ways in which a dealer's rounds have ended so far."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from banco.simulation.dealer import Numbers

_SLOT_BITS = 16
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio: its multiples spread codes over the slots


class Ledger:
    """Numbers the codes as they come. Each is remembered in a slot, until another code takes that."""

    def __init__(self) -> None:
        self._codes, self._entries = np.full(2**_SLOT_BITS, -1), np.zeros(2**_SLOT_BITS, np.intp)
        self._known: dict[int, int] = {}
        self._accounts: list[tuple[int, Numbers]] = []

    def find(self, codes: Numbers, account: Callable[[int, int], tuple[int, Numbers]]) -> NDArray[np.intp]:
        """Each code's entry in `nets` and `places`. `account` is asked for a new code, with a lane that has it."""
        slots = (codes.view(np.uint64) * _SCATTER >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        entries, missed = self._entries.take(slots), np.flatnonzero(self._codes.take(slots) != codes)
        if len(missed):
            distinct, firsts, which = np.unique(codes[missed], return_index=True, return_inverse=True)
            count = len(self._known)
            for code, lane in zip(distinct.tolist(), missed[firsts].tolist(), strict=True):
                if code not in self._known:
                    self._known[code] = len(self._known)
                    self._accounts.append(account(code, lane))
            entries[missed] = np.array([self._known[code] for code in distinct.tolist()])[which]
            self._codes[slots[missed]], self._entries[slots[missed]] = codes[missed], entries[missed]
            if len(self._known) > count:
                self.nets, self.places = map(np.array, zip(*self._accounts, strict=True))
        return entries

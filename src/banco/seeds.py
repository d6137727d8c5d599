"""Seeds, and the unrelated streams of bytes that one seed stands for."""

import hashlib
import os

from banco.errors import InputError, quote


def choose_seed(given: int | str | None, default: int | None) -> int:
    """The seed given, else the game's, else a new one that is short enough to type again."""
    if given is None:
        return int.from_bytes(os.urandom(8)) % 10**9 if default is None else default
    text = str(given).strip()
    if not (text.isascii() and text.isdecimal() and len(text) <= 20 and int(text) < 2**64):
        raise InputError(f"{quote(given)} is not a seed", "Give a whole number from 0 to 2^64 - 1.", "seed")
    return int(text)


def stream(seed: int, purpose: str, index: int, length: int) -> bytes:
    """Part `index` of a seed's stream: SHAKE-256 (FIPS 202), so it is the same everywhere, for good."""
    return hashlib.shake_256(f"banco/{purpose}/{seed}/{index}".encode()).digest(length)

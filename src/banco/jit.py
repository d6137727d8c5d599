"""Numba, with a cache that neither goes stale nor needs a writable install."""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from banco.progress import log

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use. Kernels release the interpreter lock, so threads run them side by side."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A small step that kernels call, compiled into each of them."""
    return _compile(function, inline="always")


def summing_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered, which lets them run in vector registers."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def _compile(function: Function, **options: object) -> Function:
    folder = _cache_folder(_fingerprint(function.__module__))
    # Numba reads this setting while it decorates; other users of Numba in the process keep their own.
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        return cast(Function, numba.njit(nogil=True, cache=bool(folder), error_model="numpy", **options)(function))
    finally:
        numba.config.CACHE_DIR = usual


@cache
def _fingerprint(name: str) -> str:
    """Numba watches only a kernel's own file. This also covers the kernels and constants that the file imports."""
    module = sys.modules[name]
    parts = [Path(str(module.__file__)).read_text("utf-8"), numba.__version__, str(numba.config.BOUNDSCHECK)]
    for label, value in vars(module).items():
        if hasattr(value, "py_func") and value.py_func.__module__ != name:
            parts.append(_fingerprint(value.py_func.__module__))
        elif label.isupper() and isinstance(value, int | float):
            parts.append(f"{label}={value}")
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def _cache_folder(fingerprint: str) -> str:
    """Where to keep compiled code, or "" where nothing can be written."""
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.path.join(root, "banco", fingerprint)
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError:
        return ""
    return folder if os.access(folder, os.W_OK) else ""


class _Notice(event.Listener):  # type: ignore[misc]
    """Says once why a first run is slow."""

    said = False

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if not self.said and dispatcher.py_func.__module__.startswith("banco."):
            self.said = True
            cached = dispatcher.stats.cache_path is not None
            later = "later runs reuse it" if cached else "set NUMBA_CACHE_DIR to a writable folder to keep it"
            log.info("compiling code for this processor; %s", later)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())

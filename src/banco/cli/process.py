"""How the `banco` program sets up its process: streams, arguments and Ctrl-C. The library does none of this."""

import _thread
import gc
import glob
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NoReturn

_FILE_OPTIONS = ("-o", "--output", "--checkpoint")

interrupted = threading.Event()


def prepare_streams() -> None:
    """Pipes and files get UTF-8, whatever the locale or code page. A closed stream discards what it is given."""
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        if getattr(sys, name) is None:
            discard(descriptor)
            setattr(sys, name, open(descriptor, "w", closefd=False))  # noqa: SIM115
    if (usual := sys.__stdout__) is sys.stdout and usual is not None:
        # HiGHS prints stray lines from C, whatever its options say. So banco's own output moves, and C's is discarded.
        moved = open(os.dup(1), "w", 1 if usual.line_buffering or usual.write_through else -1, usual.encoding)  # noqa: SIM115
        vars(sys).update(stdout=moved, __stdout__=moved)
        discard(1)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            own = stream.isatty() and stream.encoding != "ascii"
            stream.reconfigure(encoding=stream.encoding if own else "utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.encoding == "ascii":
        sys.stdin.reconfigure(encoding="utf-8")


def discard(descriptor: int) -> None:
    if (nowhere := os.open(os.devnull, os.O_WRONLY)) != descriptor:
        os.dup2(nowhere, descriptor)
        os.close(nowhere)


def arguments() -> list[str]:
    words = sys.argv[1:]
    if sys.getfilesystemencoding() == "ascii":
        return [word if _names_a_file(word, before) else _from_utf8(word) for before, word in _with_last(words)]
    return list(with_wildcards_expanded(words)) if sys.platform == "win32" else words


def _with_last(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    return zip(["", *words], words, strict=False)


def _from_utf8(word: str) -> str:
    """In a strict C locale Python leaves the bytes of ♥ or ö undecoded. Only in that form can it open a file."""
    return os.fsencode(word).decode("utf-8", "surrogateescape")


def _names_a_file(word: str, before: str) -> bool:
    return before in _FILE_OPTIONS or os.path.lexists(word) or os.path.splitext(word)[1][1:].isalpha()


def with_wildcards_expanded(words: Sequence[str]) -> Iterator[str]:
    """As a Unix shell would, which Windows' shells leave to each program. A pattern that matches nothing stays."""
    for before, word in _with_last(words):
        pattern = ("*" in word or "?" in word) and before not in _FILE_OPTIONS
        matches = sorted(glob.glob(word.replace("[", "[[]"))) if pattern else []
        yield from matches or [word]


def watch_for_ctrl_c() -> None:
    """A library that is being imported may turn KeyboardInterrupt into another error, and a callback may drop it."""

    def interrupt(number: int, frame: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    def raise_again(dropped: Any) -> None:
        if isinstance(dropped.exc_value, KeyboardInterrupt):
            threading.Timer(0.01, _thread.interrupt_main).start()
        elif not interrupted.is_set():
            sys.__unraisablehook__(dropped)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = raise_again


def leave(status: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python flushes again as it exits, and would fail again
            with suppress(OSError):
                discard(stream.fileno())
    if interrupted.is_set() and status == 130:
        os._exit(status)  # without waiting for a solver that cannot be stopped
    gc.freeze()  # or Python would search all its modules for garbage, just before it ends
    sys.exit(status)

"""A worker process as the server sees it: it has one job at a time, and is held to its limits.

A job goes down a worker's standard input as a line of JSON, and its messages come back a line each, up to END.
"""

import asyncio
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec
import psutil

from banco.errors import BancoError

STOP, END = b"stop\n", b"end\n"
LONGEST_MESSAGE = 2**26
WATCH_SECONDS = 0.1  # between two looks at a worker's memory

Tell = Callable[[bytes], Awaitable[None]]


def message(**content: object) -> bytes:
    return msgspec.json.encode(content) + b"\n"


class Worker:
    def __init__(self, process: asyncio.subprocess.Process, scratch: "tempfile.TemporaryDirectory[str]") -> None:
        assert process.stdin and process.stdout
        self.process, self._scratch = process, scratch
        self._jobs, self._messages = process.stdin, process.stdout
        self.game = ""  # that it last worked on

    @classmethod
    async def start(cls) -> "Worker":
        scratch = tempfile.TemporaryDirectory(prefix="banco-", ignore_cleanup_errors=True)
        # -P: a user's own `numpy.py` in the present folder is not ours to import.
        command = [sys.executable, "-P", "-m", "banco.workbench.worker", scratch.name]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, limit=LONGEST_MESSAGE, start_new_session=True
        )
        return cls(process, scratch)

    def send(self, line: bytes) -> None:
        self._jobs.write(line)

    async def relay(self, tell: Tell, seconds: float, memory: int) -> None:
        """Pass on the messages of the present job, until it ends."""
        deadline = time.monotonic() + seconds
        while (line := await self._next_line()) != END:
            if line:
                await tell(line)
            if time.monotonic() > deadline:
                cause = f"this took longer than the workbench's limit of {seconds:g} seconds"
                raise BancoError(cause, "Ask for less, or run the command in a terminal.")
            if self._memory() > memory:
                cause = f"this needs more than the workbench's limit of {memory / 2**30:.2g} GiB of memory"
                raise BancoError(cause, "Ask for less, or run the command in a terminal.")

    async def end(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        self._jobs.close()
        await self._messages.read()
        await self.process.wait()
        self._scratch.cleanup()

    async def _next_line(self) -> bytes | None:
        try:
            async with asyncio.timeout(WATCH_SECONDS):
                return await self._messages.readuntil()
        except TimeoutError:
            return None
        except asyncio.IncompleteReadError:
            raise BancoError("the worker process ended unexpectedly", "A new one is ready: ask again.") from None
        except asyncio.LimitOverrunError:
            raise BancoError("the answer is too long for a page", "Run the command in a terminal.") from None

    def _memory(self) -> int:
        try:
            # On Windows a virtual environment's Python is a launcher, and the work is done by its child.
            process = psutil.Process(self.process.pid)
            family = [process, *process.children()] if sys.platform == "win32" else [process]
            return sum(each.memory_info().rss for each in family)
        except psutil.Error:
            return 0

"""The worker processes: which one gets a job, and what becomes of it afterwards."""

import asyncio
from dataclasses import dataclass

from banco.errors import BancoError
from banco.workbench.process import STOP, Tell, Worker, message

MOST_WORKERS = 6
MOST_IDLE = 3
WARM_SECONDS = 0.25  # a new job waits so long for a worker that is stopping, since that has its tables built


@dataclass(frozen=True)
class Limits:
    seconds: float = 600
    memory: int = 4 * 2**30
    seconds_to_stop: float = 5  # then a cancelled job's worker is ended


class Pool:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.workers: set[Worker] = set()
        self._idle: list[Worker] = []  # the one used last comes last
        self._seats = asyncio.Semaphore(MOST_WORKERS)
        self._stopping: set[asyncio.Task[None]] = set()

    async def keep_spare(self) -> None:
        """So that no job waits for Python to start."""
        if not self._idle and len(self.workers) < MOST_WORKERS:
            self._idle.insert(0, await self._hire())

    async def close(self) -> None:
        for task in self._stopping:
            task.cancel()
        await asyncio.gather(*self._stopping, return_exceptions=True)
        await asyncio.gather(*map(self._dismiss, list(self.workers)))

    async def run(self, job: bytes, game: str, tell: Tell) -> None:
        """Run a job and `tell` its messages. To cancel this is to cancel the job."""
        if self._stopping:
            await asyncio.wait(self._stopping, timeout=WARM_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if self._seats.locked():
            await tell(message(progress={"label": "Waiting for other work to end"}))
        async with self._seats:
            worker = await self._take(game)
            worker.send(job + b"\n")
            try:
                await self.keep_spare()
                await worker.relay(tell, self.limits.seconds, self.limits.memory)
            except asyncio.CancelledError:
                task = asyncio.create_task(self._stop(worker))
                self._stopping.add(task)
                task.add_done_callback(self._stopping.discard)
                raise
            except BancoError as error:
                await self._dismiss(worker)
                await tell(message(error={"cause": error.cause, "remedy": error.remedy}))
            else:
                await self._rest(worker)

    async def _take(self, game: str) -> Worker:
        """Best is the worker that last had this game."""
        while self._idle:
            worker = max(reversed(self._idle), key=lambda idle: idle.game == game)
            self._idle.remove(worker)
            if worker.process.returncode is None:
                break
            await self._dismiss(worker)
        else:
            if len(self.workers) >= MOST_WORKERS and self._stopping:
                await asyncio.wait(self._stopping, return_when=asyncio.FIRST_COMPLETED)
                return await self._take(game)
            worker = await self._hire()
        worker.game = game
        return worker

    async def _stop(self, worker: Worker) -> None:
        async def ignore(line: bytes) -> None:
            pass

        worker.send(STOP)
        try:
            await worker.relay(ignore, self.limits.seconds_to_stop, self.limits.memory)
        except BancoError:
            await self._dismiss(worker)
        else:
            await self._rest(worker)

    async def _rest(self, worker: Worker) -> None:
        self._idle.append(worker)
        if len(self._idle) > MOST_IDLE:
            await self._dismiss(self._idle.pop(0))

    async def _hire(self) -> Worker:
        worker = await Worker.start()
        self.workers.add(worker)
        return worker

    async def _dismiss(self, worker: Worker) -> None:
        self.workers.discard(worker)
        await asyncio.shield(worker.end())

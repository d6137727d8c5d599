"""Starting the workbench on this computer's own address."""

import asyncio
import errno
import os
import secrets
import socket
from pathlib import Path

import platformdirs
import uvicorn

from banco.errors import InputError
from banco.rules.game import Source
from banco.rules.sources import built_in_names, read_source
from banco.workbench.app import create_app
from banco.workbench.drafts import Drafts
from banco.workbench.pool import Limits, WorkerPool
from banco.workbench.requests import RulesText

HOST = "127.0.0.1"


class Workbench:
    """It has its port from the start, so its `address` may be opened even before `run`."""

    def __init__(self, game: str | None, port: int, limits: Limits | None = None, drafts: Path | None = None) -> None:
        # A file with a mistake opens too: this is the place to mend it.
        given = None if game is None else _as_rules(read_source(game))
        self._socket, token = _listen(port), secrets.token_urlsafe(16)
        port = self._socket.getsockname()[1]
        self.address = f"http://{HOST}:{port}/{token}/"
        self.pool = WorkerPool(limits or Limits())
        folder = drafts or platformdirs.user_data_path("banco", appauthor=False) / "drafts"
        app = create_app(token, port, self.pool, Drafts(folder), given)
        settings = uvicorn.Config(app, log_config=None, ws="none", proxy_headers=False, timeout_graceful_shutdown=2)
        self._server = _Server(settings, self.pool)

    def run(self) -> None:
        """Serve until Ctrl-C, or until another thread calls `stop`."""
        with self._socket:
            asyncio.run(self._server.serve([self._socket]))

    def stop(self) -> None:
        self._server.should_exit = True


class _Server(uvicorn.Server):
    def __init__(self, settings: uvicorn.Config, pool: WorkerPool) -> None:
        super().__init__(settings)
        self._pool = pool

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvicorn waits for every answer to end, so the jobs are ended first."""
        await self._pool.close()
        await super().shutdown(sockets)


def _as_rules(source: Source) -> RulesText:
    name = Path(source.origin).name
    name = name.lower() if name.lower() in built_in_names() else name
    return RulesText(name.encode(errors="replace").decode(), source.text)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        cause = f"port {port} is in use" if in_use else f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        raise InputError(cause, "Choose another with --port, or let --port 0 pick a free one.") from None

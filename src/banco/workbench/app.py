"""The server's routes. All lie under the token, so the page's relative addresses carry it."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from banco import __version__
from banco.api.loading import load_game
from banco.encoding import decode
from banco.errors import BancoError, InputError
from banco.present import report
from banco.rules.sources import LARGEST_FILE, built_in_names
from banco.workbench.defaults import DEFAULTS
from banco.workbench.drafts import Drafts, GameDraft
from banco.workbench.guard import Guard
from banco.workbench.pool import WorkerPool
from banco.workbench.process import message
from banco.workbench.requests import Request, RulesText

STATIC = Path(__file__).with_name("static")
REPORT_STYLES = [Path(report.__file__).with_name(name) for name in ("base.css", "page.css")]


def create_app(token: str, port: int, pool: WorkerPool, drafts: Drafts, given: RulesText | None = None) -> Starlette:
    """`given` is the game that the command line named."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain, which no browser runs

    def shelf(request: HttpRequest) -> Response:
        kept = [
            {"key": draft.key, "saved": saved, "rules": draft.rules, "original": draft.original}
            for draft, saved in drafts.latest_first()
        ]
        games = {"games": _built_in_games(), "first": DEFAULTS["first_game"]}
        return _json({"version": __version__, "given": given, "drafts": kept} | games)

    async def save_draft(request: HttpRequest) -> Response:
        draft = msgspec.json.decode(await request.body(), type=GameDraft)
        await run_in_threadpool(drafts.save, draft, request.query_params.get("replaces", ""))
        return _json({"key": draft.key})

    def discard_draft(request: HttpRequest) -> Response:
        drafts.discard(request.path_params["key"])
        return _json({})

    async def job(request: HttpRequest) -> Response:
        return JobResponse(pool, msgspec.json.decode(await request.body(), type=Request))

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        await pool.keep_spare()
        yield
        await pool.close()

    routes = [
        Route("/shelf", shelf),
        Route("/text", _text_of_file, methods=["POST"]),
        Route("/drafts", save_draft, methods=["POST"]),
        Route("/drafts/{key}", discard_draft, methods=["DELETE"]),
        Route("/jobs", job, methods=["POST"]),
        Route("/report.css", _report_style),
        Mount("/", StaticFiles(directory=STATIC, html=True)),
    ]
    return Starlette(
        routes=[Mount(f"/{token}", routes=routes)],
        middleware=[Middleware(Guard, token, port)],
        exception_handlers=dict.fromkeys(
            (msgspec.DecodeError, UnicodeError, BancoError, OSError, ClientDisconnect), _refuse
        ),
        lifespan=lifespan,
    )


class JobResponse(Response):
    """A job's messages as they come, a line each. A page cancels its job by hanging up."""

    def __init__(self, pool: WorkerPool, request: Request) -> None:
        self._pool, self._request = pool, request

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def tell(line: bytes) -> None:
            await send({"type": "http.response.body", "body": line, "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"application/jsonl")]})
        work = self._pool.submit(msgspec.json.encode(self._request), self._request.rules.name, tell)
        hung_up = asyncio.ensure_future(receive())  # the body has been read, so nothing else can come
        try:
            await asyncio.wait([work, hung_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            hung_up.cancel()
            work.cancel()
        if work.cancelled():
            await tell(
                message(error={"cause": "the workbench's server was stopped", "remedy": "Run `banco serve` again."})
            )
        elif work.done():
            work.result()
        await send({"type": "http.response.body"})


def _report_style(request: HttpRequest) -> Response:
    return Response(b"".join(path.read_bytes() for path in REPORT_STYLES), media_type="text/css")


async def _text_of_file(request: HttpRequest) -> Response:
    """A game file's bytes, read as the command line would read them."""
    content = await request.body()
    if len(content) > LARGEST_FILE:
        raise InputError("it is past the limit of 1 MiB for a game file", "Check that this is the right file.")
    return _json({"text": decode(content)})


@cache
def _built_in_games() -> list[dict[str, Any]]:
    games = {name: load_game(name) for name in built_in_names()}
    return [
        {"title": game.name, "about": game.about, "kind": game.kind, "rules": RulesText(name, game.source.text)}
        for name, game in games.items()
    ]


def _json(content: object) -> Response:
    return Response(msgspec.json.encode(content), media_type="application/json")


def _refuse(request: HttpRequest, error: Exception) -> Response:
    return PlainTextResponse(str(error), 500 if isinstance(error, OSError) else 400)

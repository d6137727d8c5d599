"""Lets in only the page that this server handed out.

Any web site can send a browser to 127.0.0.1, or point a name of its own there. It cannot know the token, and it cannot
set the Host or the Origin.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_REQUEST = 16 * 2**20

_HEADERS = {
    # Matplotlib's charts have inline styles. No inline script can run.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; img-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = [name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse(f"The workbench answers only its own page, at {self._hosts[0]}.", 403)
        token = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(token.encode(errors="replace"), self._token):
            return PlainTextResponse("Open the whole address that `banco serve` printed. It is new at each start.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must say how long it is.", 411)
        if int(headers.get("content-length", 0)) > LARGEST_REQUEST:
            limit = f"{LARGEST_REQUEST // 2**20} MiB"
            return PlainTextResponse(f"This is past the workbench's limit of {limit}. Use the command line.", 413)
        return None

"""The application: its routes, and listening for them."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from turnlog.errors import InputError, TurnlogError
from turnlog.server import disputes, limits, playing, preparing, running
from turnlog.server.calls import Doorway, Turned, whole_number
from turnlog.server.guard import Guard
from turnlog.server.network import Network
from turnlog.server.news import News
from turnlog.server.table import Table
from turnlog.server.views import Views
from turnlog.server.webhook import Webhook
from turnlog.viewer.jinja import asset, script

_STYLES = ("theme.css", "map.css", "panels.css", "table.css", "controls.css")


def application(table: Table, news: News, network: Network, webhook: Webhook | None) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        watching = asyncio.create_task(news.watch())
        yield
        watching.cancel()
        if webhook:
            await asyncio.to_thread(webhook.close)

    return Starlette(routes=routes(table, news, network, webhook), lifespan=lifespan)


def routes(table: Table, news: News, network: Network, webhook: Webhook | None) -> list[Route]:
    door = Doorway(table)
    anyone, gm = door.endpoint, partial(door.endpoint, gm=True)

    async def stream(request: Request) -> Response:
        try:
            holder = door.admit(request)
            after = whole_number(
                "after", request.headers.get("last-event-id") or request.query_params.get("after", "0")
            )
            if not news.has_room_for(holder):
                raise Turned(429, f"a seat is limited to {limits.STREAMS_FOR_A_SEAT} open pages", Retry_After="10")
        except Turned as turned:
            return turned.response
        except TurnlogError as error:
            return door.failure(error, None)
        return StreamingResponse(
            news.stream(holder, after), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"}
        )

    return [
        Route("/", _file(asset("table.html"), "text/html")),
        Route("/table.js", _file(script("table.js"), "text/javascript")),
        Route("/table.css", _file("".join(map(asset, _STYLES)), "text/css")),
        Route("/api/act", anyone(playing.act, writes=True), methods=["POST"]),
        Route("/api/state", anyone(playing.state)),
        Route("/api/records", anyone(playing.records)),
        Route("/api/stream", stream),
        Route("/api/view", anyone(partial(playing.view, drawn=Views(table.uploads)))),
        Route("/api/feed", anyone(playing.feed)),
        Route("/api/preview", anyone(playing.preview), methods=["POST"]),
        Route("/api/complete", anyone(playing.complete), methods=["POST"]),
        Route("/api/starts", gm(preparing.starts)),
        Route("/api/start", gm(preparing.start, writes=True, most=limits.SCRIPT_BYTES), methods=["POST"]),
        Route("/api/files/{name}", gm(preparing.upload, writes=True, most=limits.UPLOAD_BYTES), methods=["PUT"]),
        Route("/api/seats", gm(running.seats)),
        Route("/api/seats", gm(running.make_seat, writes=True), methods=["POST"]),
        Route("/api/revoke", gm(running.revoke_seat, writes=True), methods=["POST"]),
        Route("/api/receipt", gm(partial(running.receipt, webhook=webhook), writes=True), methods=["POST"]),
        Route("/api/reveal", gm(partial(running.reveal, webhook=webhook), writes=True), methods=["POST"]),
        Route("/api/whatif", gm(disputes.whatif, writes=True), methods=["POST"]),
        Route("/api/editable", gm(disputes.editable)),
        Route("/api/creatures", gm(preparing.creatures)),
        Route("/api/trial", gm(preparing.trial), methods=["POST"]),
        Route("/api/invitations", gm(running.invitations), methods=["POST"]),
        Route("/api/network", gm(network.state)),
        Route("/api/network", gm(network.open, writes=True), methods=["POST"]),
    ]


def _file(text: str, kind: str) -> Callable[[Request], Awaitable[Response]]:
    async def send(request: Request) -> Response:
        return Response(text, media_type=kind)

    return send


def serve(
    table: Table, host: str, port: int, url: str | None, webhook_url: str | None, ready: Callable[[str, str], None]
) -> None:
    """Runs until it is stopped. Once it listens, `ready` is given the table's address and the GM's token."""
    if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
        raise InputError(f"--url {url} should be the address that players will open, such as https://table.example")
    webhook = Webhook(webhook_url, table) if webhook_url else None
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}; choose another with --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = (url or f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}").rstrip("/")
    news = News(table)

    def listen_too(other: socket.socket) -> None:
        guard.allow(other.getsockname()[0])
        server.add(other)

    guard = Guard(application(table, news, Network(listen_too), webhook), host, url)
    server = _Server(guard, news)
    ready(url, table.access.open_for_gm(url))
    if webhook:
        webhook.start()
    server.run([listener])


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, news: News) -> None:
        config = uvicorn.Config(
            app,
            access_log=False,
            log_level="error",
            server_header=False,
            proxy_headers=False,
            ws="none",
            limit_concurrency=limits.CONNECTIONS,
            timeout_graceful_shutdown=limits.GMS_SECONDS,
        )
        super().__init__(config)
        self._news = news

    def add(self, listener: socket.socket) -> None:
        """From another thread, while it runs."""
        protocol: Any = self.config.http_protocol_class
        connection = partial(protocol, config=self.config, server_state=self.server_state, app_state={})
        loop = self.servers[0].get_loop()
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.servers.append(
            asyncio.run_coroutine_threadsafe(loop.create_server(connection, sock=listener), loop).result()
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Streams never end by themselves, and would be waited for."""
        self._news.closing = True
        await super().shutdown(sockets)

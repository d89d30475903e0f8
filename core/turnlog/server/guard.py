"""What every request must pass before it is read, and what every answer carries."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from turnlog.server import LOOPBACK

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Guard:
    """Another site cannot reach the table through a visitor's browser, either by its own name or from its own page."""

    def __init__(self, app: ASGIApp, host: str, url: str) -> None:
        self._app, self._url = app, urlsplit(url)
        self._names = {*LOOPBACK, host.lower(), self._url.hostname}
        self._takes_any_address = _is_address(host) and ip_address(host).is_unspecified

    def allow(self, name: str) -> None:
        self._names.add(name)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._objection(Headers(scope=scope)) if scope["type"] == "http" else None
        app = JSONResponse({"error": objection}, 403) if objection else self._app
        await app(scope, receive, send_with_headers)

    def _objection(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        if "@" in host or not (name in self._names or (self._takes_any_address and _is_address(name))):
            return "this table is not served under that name; the GM can give it with --url"
        own = (f"http://{host}", f"https://{host}", f"{self._url.scheme}://{self._url.netloc}".lower())
        return None if origin is None or origin.lower() in own else "only the table's own page may ask this"


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True

"""From an HTTP request to a plain function and back: its seat, its limits, its body, and its errors as statuses."""

import asyncio
import json
import time
import traceback
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from math import ceil
from typing import Any, NamedTuple, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from turnlog import errors
from turnlog.errors import InputError, LimitError, NotAllowedError, OutOfTime
from turnlog.server import limits
from turnlog.server.access import Holder
from turnlog.server.table import Table
from turnlog.session.seats import Seat

T = TypeVar("T")

_STATUSES: tuple[tuple[type[BaseException], int], ...] = (
    (NotAllowedError, 403),
    (errors.StalePostError, 409),
    (errors.IllegalPostsError, 409),
    (LimitError, 413),
    (OutOfTime, 413),
    (InputError, 400),
    (errors.RulesetError, 400),
)
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


class Call(NamedTuple):
    table: Table
    holder: Holder
    query: Mapping[str, str]
    body: bytes

    @property
    def seat(self) -> Seat | None:
        """The GM may look as an actor's player would, with ?as=."""
        named = self.query.get("as")
        return Seat(named, named) if named and self.holder.is_gm else self.table.seat_of(self.holder)

    def number(self, name: str, default: T) -> int | T:
        return whole_number(name, self.query[name]) if name in self.query else default

    def fields(self, **kinds: type) -> dict[str, Any]:
        """The JSON body's fields, each of its kind or else None."""
        try:
            given = json.loads(self.body or b"{}")
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise InputError(f"the body should be a JSON object, with {', '.join(kinds)}")
        for name, kind in kinds.items():
            if (
                given.get(name) is not None
                and type(given[name]) is not kind
                and (name, type(given[name])) != ("id", int)
            ):
                raise InputError(f"{name} should be {_KINDS[kind]}")
        return {name: given.get(name) for name in kinds}


def whole_number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 13):
        raise InputError(f"{name} should be a whole number")
    return int(text)


class Turned(Exception):
    """A request that is turned away before any work is done for it."""

    def __init__(self, status: int, message: str, **headers: str) -> None:
        self.response = answer(
            {"error": message}, status, {name.replace("_", "-"): value for name, value in headers.items()}
        )


def answer(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content, default=str), status, headers, "application/json")


class Doorway:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._allowances: dict[tuple[str, bool], limits.Allowance] = {}
        self._busy: dict[tuple[str, bool], asyncio.Lock] = defaultdict(asyncio.Lock)

    def admit(self, request: Request, writes: bool = False) -> Holder:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        holder = self.table.access.holder_of(token.strip()) if scheme.lower() == "bearer" else None
        if holder is None:
            raise Turned(401, "this link has no seat at the table; ask the GM for one", WWW_Authenticate="Bearer")
        allowance = self._allowances.setdefault((holder.name, writes), limits.Allowance(holder.is_gm))
        if wait := allowance.seconds_to_wait():
            raise Turned(429, f"that is too fast; try again in {ceil(wait)} s", Retry_After=str(ceil(wait)))
        return holder

    def endpoint(
        self, work: Callable[[Call], Any], *, gm: bool = False, writes: bool = False, most: int = limits.BODY_BYTES
    ) -> Callable[[Request], Awaitable[Response]]:
        """A seat has one request at work at a time, so that none can crowd out the others."""

        async def handle(request: Request) -> Response:
            holder = None
            try:
                holder = self.admit(request, writes)
                if gm and not holder.is_gm:
                    raise NotAllowedError("that is the GM's")
                call = Call(
                    self.table, holder, {**request.query_params, **request.path_params}, await _body(request, most)
                )
                async with self._busy[holder.name, writes]:
                    return await run_in_threadpool(self._do, work, call, self._allowances[holder.name, writes])
            except Turned as turned:
                return turned.response
            except (errors.TurnlogError, OutOfTime) as error:
                return self.failure(error, holder)

        return handle

    def _do(self, work: Callable[[Call], Any], call: Call, allowance: limits.Allowance) -> Response:
        if call.holder.digest not in self.table.access.holders():
            raise Turned(401, "this seat has been revoked")
        if allowance.is_overdrawn:
            raise Turned(429, "this seat's last requests took long; try again shortly", Retry_After="5")
        started = time.thread_time()
        try:
            result = work(call)
            return result if isinstance(result, Response) else answer(result)
        except OutOfTime as error:
            return self.failure(error, call.holder)
        finally:
            allowance.charge(time.thread_time() - started)

    def failure(self, error: BaseException, holder: Holder | None) -> Response:
        """A player is not told of the server's files, or what a ruleset's exception held."""
        status = next((status for kind, status in _STATUSES if isinstance(error, kind)), 500)
        message, path = str(error), self.table.path
        if isinstance(error, OutOfTime):
            message = f"nothing was done: {message}"
        if status == 500 or isinstance(error.__cause__, OSError):
            status = 500
            traceback.print_exception(error, limit=0, chain=False)
        if not (holder and holder.is_gm) and (status == 500 or path.name in message):
            message = "the table could not do that, and nothing was changed; ask the GM"
        return answer({"error": message, **({"records": error.records} if hasattr(error, "records") else {})}, status)


async def _body(request: Request, most: int) -> bytes:
    too_large, declared = (
        Turned(413, f"the body is past the limit of {most:,} bytes"),
        request.headers.get("content-length", ""),
    )
    if declared.isdecimal() and int(declared) > most:
        raise too_large
    content = bytearray()
    try:
        async with asyncio.timeout(limits.SECONDS_TO_UPLOAD if most > limits.SCRIPT_BYTES else limits.SECONDS_TO_SEND):
            async for chunk in request.stream():
                content += chunk
                if len(content) > most:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Turned(408, "the request was not sent in time") from None
    return bytes(content)

"""Telling each seat of new records, as server-sent events."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import lru_cache

from starlette.concurrency import run_in_threadpool

from turnlog.errors import TurnlogError
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.viewers import ONLOOKER
from turnlog.server import limits
from turnlog.server.access import Holder
from turnlog.server.table import Table
from turnlog.session import posts
from turnlog.session.seats import Seat

_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_BETWEEN_HEARTBEATS = 15
_RECORDS_AT_ONCE = 50


class News:
    """Streams are woken a few times a second and not at each post, so that a post never waits for them."""

    def __init__(self, table: Table) -> None:
        self._table, self._changed = table, asyncio.Event()
        self._open = Counter[str]()
        self.closing = False

    async def watch(self) -> None:
        known: object = None
        while True:
            with suppress(TurnlogError, OSError):
                if self._table.is_behind():
                    await run_in_threadpool(self._table.refresh)
                if (now := (self._table.on_disk, self._table.access.holders(), self.closing)) != known:
                    known, waiting, self._changed = now, self._changed, asyncio.Event()
                    waiting.set()
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    def has_room_for(self, holder: Holder) -> bool:
        """The GM is never kept out by players' streams."""
        return self._open[holder.name] < limits.STREAMS_FOR_A_SEAT and (
            holder.is_gm or self._open.total() < limits.STREAMS
        )

    async def stream(self, holder: Holder, after: int) -> AsyncIterator[str]:
        """It ends when the seat is revoked."""
        seat = self._table.seat_of(holder)
        self._open[holder.name] += 1
        try:
            yield "retry: 1000\n\n"
            while holder.digest in self._table.access.holders() and not self.closing:
                changed, (log, last) = self._changed, self._table.on_disk or (None, 0)
                if log is not None and after < last:
                    until = min(last, after + _RECORDS_AT_ONCE)
                    if events := "".join(_events(log, after, until, seat)):
                        yield events
                    after = until
                    await asyncio.sleep(0)
                    if after < last:
                        continue
                try:
                    async with asyncio.timeout(_SECONDS_BETWEEN_HEARTBEATS):
                        await changed.wait()
                except TimeoutError:
                    yield ": still here\n\n"
        finally:
            self._open[holder.name] -= 1


def _events(log: Log, after: int, until: int, seat: Seat | None) -> list[str]:
    events = []
    for n in range(after + 1, until + 1):
        alike = _for_every_player(log, n) if seat else None
        events.append(alike or _event(posts.seen_by(log, n, seat)))
    return events


@lru_cache(maxsize=512)
def _for_every_player(log: Log, n: int) -> str | None:
    """A record that has no audience reads the same to them all, so it is worded once."""
    record = log.record(n, ONLOOKER)
    return _event(record) if record.is_public else None


def _event(record: Record) -> str:
    return f"id: {record.n}\ndata: {json.dumps(record.to_json(), default=str)}\n\n" if record.seen else ""

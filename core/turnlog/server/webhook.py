"""Posting the game to a Discord-style webhook, from a thread of its own so that the game never waits for it."""

import json
import time
import warnings
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from http.client import HTTPException
from importlib.metadata import version
from threading import Event, Thread
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from turnlog.errors import InputError, TurnlogError, TurnlogWarning
from turnlog.log.viewers import in_common, viewer_named
from turnlog.server.access import Holder
from turnlog.server.table import Table
from turnlog.session.seats import GM
from turnlog.text.markup import DISCORD_LIMIT, in_pieces
from turnlog.text.narration import narrate
from turnlog.text.prose import BLANK, Line
from turnlog.text.state_report import status_line
from turnlog.visibility import views

_MOST_IN_A_MINUTE, _SECONDS_APART = 30, 0.5
_MOST_RECORDS_AT_ONCE = 100
_TRIES, _SECONDS_TO_ANSWER, _LONGEST_WAIT = 4, 10, 600
_SECONDS_AT_SHUTDOWN = 15
_NO_LINK_PREVIEWS = 4
_GONE = (401, 403, 404)
"""Discord bans a client that goes on posting after one of these."""
_NEEDS_A_THREAD = 220001


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> None:
        return None


class Webhook:
    """It tells only what every seat may read. Its address is never shown."""

    def __init__(self, url: str, table: Table) -> None:
        if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
            raise InputError("--webhook takes an address that starts with https://")
        query = dict(parse_qsl(urlsplit(url).query)) | {"wait": "true"}  # Without it, Discord drops a post in silence.
        self._url, self._table = urlsplit(url)._replace(query=urlencode(query)).geturl(), table
        self._told = table.on_disk[1] if table.on_disk else 0
        self._extra: deque[list[Line]] = deque()
        self._sent: deque[float] = deque(maxlen=_MOST_IN_A_MINUTE)
        self._not_before, self._failing = 0.0, False
        self.is_gone = False
        self._closing, self._thread = Event(), Thread(target=self._run, name="webhook", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Posts what is left, or says that it could not."""
        self._closing.set()
        self._thread.join(_SECONDS_AT_SHUTDOWN)
        if self._thread.is_alive():
            _warn("The table closed before the webhook had taken its last posts, so they are missing there.")

    def announce(self, lines: Iterable[Line]) -> None:
        self._extra.append(list(lines))

    def _run(self) -> None:
        is_last = False
        while not (is_last or self.is_gone):
            is_last, lines = self._closing.wait(0.1), list[Line]()
            with suppress(TurnlogError, OSError):
                lines += self._news()
            while self._extra:
                lines += self._extra.popleft()
            for piece in in_pieces(lines, "markdown", DISCORD_LIMIT):
                self._deliver(piece)

    def _news(self) -> list[Line]:
        if self._table.on_disk is None or self._table.on_disk[1] <= self._told:
            return []
        with self._table.turn(Holder(GM, (), "")) as encounter:
            look = encounter.look(scene="")
            log, last, told = encounter.log, len(encounter), self._told
        self._told, first = last, max(told, last - _MOST_RECORDS_AT_ONCE) + 1
        seated = {name for holder in self._table.access.holders().values() for name in holder.plays}
        viewer = in_common([viewer_named(log, name) for name in sorted(seated)])
        lines = [line for record in log.records(first, last, viewer) if record.seen for line in narrate(record)]
        skipped = [Line("The table has the records before these.")] * (first > told + 1)
        status = status_line(views.look_as(look.stack, views.current(look.world), viewer))
        return [*skipped, *lines, BLANK, Line(status, "heading")] if lines else []

    def _deliver(self, text: str) -> None:
        body = json.dumps({"content": text, "allowed_mentions": {"parse": []}, "flags": _NO_LINK_PREVIEWS}).encode()
        headers = {"Content-Type": "application/json", "User-Agent": f"DiscordBot (turnlog, {version('turnlog')})"}
        if self.is_gone:
            return
        for attempt in range(_TRIES):
            self._wait_for_a_slot()
            try:
                with build_opener(_NoRedirects).open(
                    Request(self._url, body, headers), timeout=_SECONDS_TO_ANSWER
                ) as answer:
                    is_spent = answer.headers.get("X-RateLimit-Remaining") == "0"
                    self._hold_off(answer.headers.get("X-RateLimit-Reset-After") if is_spent else 0)
                self._failing = False
                return
            except HTTPError as error:
                trouble, said = f"it answered {error.code}", _body_of(error)
                if error.code in _GONE:
                    self.is_gone = True
                    _warn(f"The webhook is gone ({trouble}), so nothing more is posted to it. Check its address.")
                    return
                if said.get("code") == _NEEDS_A_THREAD:
                    trouble = "its channel is a forum; add ?thread_id= and a post's ID to the address"
                if error.code != 429 and error.code < 500:
                    break
                self._hold_off(said.get("retry_after") or error.headers.get("Retry-After") or 2**attempt)
            except (OSError, HTTPException, ValueError) as error:
                trouble = type(error).__name__
                self._hold_off(2**attempt)
        if not self._failing:
            _warn(f"The webhook is failing ({trouble}), so some posts are missing there.")
        self._failing = True

    def _wait_for_a_slot(self) -> None:
        in_a_minute = self._sent[0] + 60 if len(self._sent) == _MOST_IN_A_MINUTE else 0
        after_the_last = self._sent[-1] + _SECONDS_APART if self._sent else 0
        time.sleep(max(max(self._not_before, in_a_minute, after_the_last) - time.monotonic(), 0))
        self._sent.append(time.monotonic())

    def _hold_off(self, seconds: Any) -> None:
        try:
            self._not_before = time.monotonic() + min(_LONGEST_WAIT, float(seconds or 0))
        except (ValueError, TypeError):
            self._not_before = time.monotonic() + 1


def _body_of(error: HTTPError) -> dict[str, Any]:
    try:
        return dict(json.loads(error.read(10_000)))
    except (ValueError, TypeError, OSError, HTTPException):
        return {}


def _warn(message: str) -> None:
    warnings.warn(message, TurnlogWarning, stacklevel=1)

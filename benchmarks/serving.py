"""A post's round trip to `turnlog serve`, with a long log and with many seats, and the server's memory."""

import json
import selectors
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from turnlog import Encounter
from turnlog_d616 import Attack

SEATS, SHORT = 50, 200
POSTS_IN_A_ROUND = 25


class Server:
    """`turnlog serve`, in a process of its own."""

    def __init__(self, held: ExitStack, log: Path) -> None:
        command = [sys.executable, "-m", "turnlog", "serve", str(log), "--port", "0", "--webhook", "", "--json"]
        self._process = held.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        held.callback(self._process.terminate)
        assert self._process.stdout
        opened = json.loads(self._process.stdout.readline())
        self._address = ("127.0.0.1", urlsplit(opened["url"]).port or 0)
        self._connection = held.enter_context(closing(HTTPConnection(*self._address, timeout=60)))
        self._gm = opened["token"]

    def seat(self, name: str, actor: str) -> str:
        return self.request(self._gm, "seats", name=name, plays=[actor])["token"]

    def request(self, token: str, route: str, **body: Any) -> Any:
        method, content = ("POST", json.dumps(body)) if body else ("GET", None)
        self._connection.request(method, f"/api/{route}", content, {"Authorization": f"Bearer {token}"})
        response = self._connection.getresponse()
        answer = json.loads(response.read())
        assert response.status == 200, answer
        return answer

    def megabytes(self) -> float:
        if (status := Path(f"/proc/{self._process.pid}/status")).exists():
            return int(status.read_text().partition("VmRSS:")[2].split()[0]) * 1024 / 1e6
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._process.pid)])) * 1024 / 1e6


def first_request(log: Path, actor: str) -> tuple[float, float]:
    """The seconds from starting a server to a player's first view and first post, and its megabytes then."""
    with ExitStack() as held:
        start = perf_counter()
        server = Server(held, log)
        token = server.seat(f"P{uuid4().hex[:8]}", actor)
        server.request(token, "view")
        server.request(token, "act", line="roll 1d6", id="first")
        return perf_counter() - start, server.megabytes()


class Served(Server):
    """With a seat for each actor, and streams open for the first `listening` of them."""

    def __init__(self, held: ExitStack, log: Path, records: int, listening: int) -> None:
        cast = "".join(f"add A{n} side=s{n % 2} at={n % 2},{n // 2} resilience=1000000\n" for n in range(SEATS))
        encounter = Encounter.from_text(f"use d616\n{cast}")
        while len(encounter) < records - SEATS - 1:
            encounter.declare(Attack("A0", "A1"))
        for n in range(SEATS):
            encounter.declare(f"A{n}: initiative total={99 - n}")
        encounter.declare("start")
        encounter.save(log)
        super().__init__(held, log)
        self._tokens = [self.seat(f"P{n}", f"A{n}") for n in range(SEATS)]
        self._streams, self._posts = held.enter_context(selectors.DefaultSelector()), 0
        for token in self._tokens[:listening]:
            stream = held.enter_context(socket.create_connection(self._address, timeout=60))
            headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {token}"
            stream.sendall(f"GET /api/stream?after={records} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            assert stream.recv(4096).startswith(b"HTTP/1.1 200")
            self._streams.register(stream, selectors.EVENT_READ)

    def round(self) -> float:
        """The mean, since a median would leave out the few posts that meet the streams being written."""
        self._connection.close()
        seconds = fmean(self._attack() for _ in range(POSTS_IN_A_ROUND))
        sleep(0.1)
        while ready := self._streams.select(0):
            assert all(key.fileobj.recv(1 << 20) for key, _ in ready)
        return seconds

    def _attack(self) -> float:
        self._posts += 1
        start = perf_counter()
        record = self.request(self._tokens[0], "act", line="A0: attack A1", id=str(self._posts))
        seconds = perf_counter() - start
        assert record["rolls"] and not record["refused"]
        self.request(self._gm, "act", line="set A0 action=ready")
        return seconds


def serving(quick: bool = False) -> Iterator[tuple[str, float, str]]:
    """A label, a ratio and the figures behind it: for a long log, many seats, and memory."""
    many, rounds = (2_000, 2) if quick else (20_000, 5)
    with TemporaryDirectory() as folder, ExitStack() as held:
        shapes = {"short": (SHORT, 1), "long": (many, 1), "crowded": (SHORT, SEATS)}
        tables = {name: Served(held, Path(folder, f"{name}.turnlog"), *shape) for name, shape in shapes.items()}
        # The first round pays for reading the log, and is left out.
        times = [[table.round() for table in tables.values()] for _ in range(rounds + 1)][1:]
        short, long, crowded = (1000 * median(column) for column in zip(*times, strict=True))
        small, large, busy = (table.megabytes() for table in tables.values())
    yield (
        f"A post's round trip at {many:,} records, against {SHORT}",
        long / short,
        f"{long:.1f} ms against {short:.1f}",
    )
    yield f"With {SEATS} seats connected, against one", crowded / short, f"{crowded:.1f} ms against {short:.1f}"
    yield (
        f"The server's memory at {many:,} records, against {SHORT}",
        large / small,
        f"{large:.0f} MB against {small:.0f}; {busy:.0f} MB with {SEATS} seats connected",
    )

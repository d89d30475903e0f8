"""How much the server does for one request, and for one seat."""

import time

from turnlog.errors import OutOfTime

BODY_BYTES = 64_000
SCRIPT_BYTES = 1_000_000
UPLOAD_BYTES = 50_000_000
UPLOADS = 100
SECONDS_TO_SEND = 20
SECONDS_TO_UPLOAD = 300
CONNECTIONS = 1_000
STREAMS = 200
STREAMS_FOR_A_SEAT = 8
RECORDS_IN_AN_ANSWER = 10_000
ODDS_TRIALS, ODDS_RUNS = 1_500, 100
PLAYERS_SECONDS, GMS_SECONDS = 2, 10

PLAYERS_BURST, PLAYERS_RATE = 200, 10
GMS_BURST, GMS_RATE = 2_000, 100
_SECONDS_IN_A_REQUEST = 0.05


class Allowance:
    """A seat's requests: a burst at once, and so many a second after that. One that takes long counts as several."""

    def __init__(self, is_gm: bool) -> None:
        self._burst, self._rate = (GMS_BURST, GMS_RATE) if is_gm else (PLAYERS_BURST, PLAYERS_RATE)
        self._left, self._when = float(self._burst), time.monotonic()

    def seconds_to_wait(self) -> float:
        """0 if a request may go ahead, which uses one up."""
        now = time.monotonic()
        self._left, self._when = min(self._left + (now - self._when) * self._rate, self._burst), now
        if self._left < 1:
            return (1 - self._left) / self._rate
        self._left -= 1
        return 0

    @property
    def is_overdrawn(self) -> bool:
        return self._left + (time.monotonic() - self._when) * self._rate < -self._burst / 10

    def charge(self, seconds: float) -> None:
        self._left -= seconds / _SECONDS_IN_A_REQUEST


class Meter:
    """Stops one request's work, by the time that its own thread has used. It then allows as long again, to tidy up."""

    def __init__(self, is_gm: bool) -> None:
        self._seconds, self._calls = GMS_SECONDS if is_gm else PLAYERS_SECONDS, 0
        self._started = time.thread_time()

    def __call__(self) -> None:
        self._calls += 1
        if self._calls % 64 == 0 and time.thread_time() - self._started > self._seconds:
            self._started = time.thread_time()
            raise OutOfTime(f"it is past the limit of {self._seconds} seconds of work for one request")

"""Who may sit at a table. Only the hashes of tokens are kept, in a private file beside the log."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from turnlog.errors import InputError
from turnlog.log import files
from turnlog.log.log import Log
from turnlog.log.viewers import viewer_named
from turnlog.schema.names import fold, unknown
from turnlog.session.seats import GM

DEFAULT_PORT = 8000
_GM_TOKENS_KEPT = 10
_LONGEST_NAME = 60


class Holder(NamedTuple):
    """Whoever holds a token. The GM plays no one in particular."""

    name: str
    plays: tuple[str, ...]
    digest: str

    @property
    def is_gm(self) -> bool:
        return self.name == GM


class Access:
    def __init__(self, log: Path) -> None:
        self.path = log.resolve().with_name(f"{log.resolve().name}.seats")
        self._version: object = None
        self._holders: dict[str, Holder] = {}
        self.url = f"http://127.0.0.1:{DEFAULT_PORT}"
        """Where the table was last served."""

    def holder_of(self, token: str) -> Holder | None:
        return self.holders().get(_digest(token))

    def holders(self) -> dict[str, Holder]:
        """The file is read again whenever it has changed, so `turnlog seat` works while the table is served."""
        try:
            found = self.path.stat()
            version: object = (found.st_ino, found.st_mtime_ns, found.st_size)
        except FileNotFoundError:
            version = None
        if version != self._version:
            self._holders = self._read() if version else {}
            self._version = version
        return self._holders

    def seat(self, name: str, plays: Sequence[str], log: Log) -> str:
        """A new token. Any earlier one of that seat stops working."""
        name = " ".join(name.split())
        if not fold(name) or len(name) > _LONGEST_NAME or not name.isprintable() or fold(name) == fold(GM):
            raise InputError(f'a seat needs a name of up to {_LONGEST_NAME} characters, other than "{GM}"')
        if not plays:
            raise InputError(f"the seat {name} needs at least one actor to play")
        actors = tuple(dict.fromkeys(viewer_named(log, typed).name for typed in plays))
        with self._changing() as holders:
            holders[:] = [each for each in holders if fold(each.name) != fold(name)]
            return _issue(holders, name, actors)

    def open_for_gm(self, url: str) -> str:
        """A token cannot be read back, so each start makes another. The last few keep working, for an open page."""
        with self._changing() as holders:
            self.url, stale = url, [each for each in holders if each.is_gm][: 1 - _GM_TOKENS_KEPT]
            holders[:] = [each for each in holders if each not in stale]
            return _issue(holders, GM, ())

    def move_to(self, url: str) -> None:
        with self._changing():
            self.url = url

    def revoke(self, name: str) -> None:
        with self._changing() as holders:
            if all(fold(each.name) != fold(name) for each in holders):
                raise InputError(unknown("seat", name, {each.name for each in holders}))
            holders[:] = [each for each in holders if fold(each.name) != fold(name)]

    def link(self, token: str) -> str:
        """A browser sends nothing after the #, so the token reaches no access log."""
        return f"{self.url}/#{token}"

    @contextmanager
    def _changing(self) -> Iterator[list[Holder]]:
        with files.locked(self.path):
            holders = list(self.holders().values())
            yield holders
            stored = {"url": self.url, "seats": [each._asdict() for each in holders]}
            files.write_whole(self.path, [json.dumps(stored, indent=1).encode()], mode=0o600)

    def _read(self) -> dict[str, Holder]:
        try:
            stored: Any = json.loads(self.path.read_bytes())
            self.url = str(stored["url"])
            return {
                each["digest"]: Holder(each["name"], tuple(each["plays"]), each["digest"]) for each in stored["seats"]
            }
        except (OSError, ValueError, LookupError, TypeError):
            raise InputError(
                f"{self.path.name} cannot be read as a list of seats; delete it, and make them again"
            ) from None


def _issue(holders: list[Holder], name: str, plays: tuple[str, ...]) -> str:
    token = secrets.token_hex(20)
    holders.append(Holder(name, plays, _digest(token)))
    return token


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()

"""A log: its frames indexed, and its records read on demand. It needs no plugin."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import attrs

from turnlog.dice.sources import ALGORITHM
from turnlog.errors import DamagedLogError, InputError
from turnlog.log import frames
from turnlog.log.frames import LINK, PREAMBLE, Bytes
from turnlog.log.keys import Key
from turnlog.log.record import Record
from turnlog.log.schema import Schema
from turnlog.log.wire import MALFORMED, pack, unpack
from turnlog.visibility.audience import Viewer

FORMAT = 2

_BATCH = 2048


@attrs.frozen
class Branch:
    """How a what-if came from its parent."""

    parent: str
    """The parent's receipt."""
    changes: tuple[str, ...]
    records: int
    """How many of its first records were replayed on carried dice."""
    id_offset: int
    """Added to later records' numbers, so that no action's id is used twice."""


@attrs.frozen
class Fault:
    torn: bool
    record: int
    """The first record that cannot be read."""
    offset: int

    def __str__(self) -> str:
        whole = f"the {self.record - 1} before it are whole" if self.record > 2 else "record 1 is whole"
        where = (
            f"at record {self.record} (byte {self.offset})"
            if self.record > 1
            else f"at byte {self.offset}, before record 1 is whole"
        )
        state = (
            f"torn {where}: the file ends in mid-write"
            if self.torn
            else f"damaged {where}: the hash chain breaks there"
        )
        return f"{state}; {whole}" if self.record > 1 else state


class Log:
    """`Log.read(path)` opens every whole record, and `fault` says what stopped it, if anything did."""

    def __init__(self, stored: Bytes | None = None, name: str = "the log") -> None:
        self.bytes, self.name = Bytes() if stored is None else stored, name
        self.head = PREAMBLE
        self.fault: Fault | None = None
        self.branch: Branch | None = None
        self.schemas: list[tuple[int, Schema]] = []
        """Each schema and key comes with the number of the first record that it covers."""
        self.keys: list[tuple[int, Key]] = []
        self.rewinds: dict[int, int] = {}
        self._starts, self._ends = array("Q"), array("Q")
        self._rewound_at: list[int] = []
        self._opening = PREAMBLE
        self._posts: tuple[int, dict[str, list[int]]] = (0, {})

    @classmethod
    def new(cls, branch: Branch | None = None) -> "Log":
        log = cls()
        header = {"format": FORMAT, "dice": ALGORITHM, "branch": attrs.asdict(branch) if branch else None}
        log.append(frames.HEADER, pack(header))
        return log

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Log":
        try:
            return cls.of(Bytes.of(Path(path)), str(path))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None

    @classmethod
    def of(cls, stored: Bytes, name: str) -> "Log":
        opening = stored.read(0, LINK)
        # A preamble with a byte or two changed is still a log, and a damaged one.
        if sum(ours != theirs for ours, theirs in zip(PREAMBLE, opening, strict=False)) > len(opening) // 8:
            hint = f"; to run a script: turnlog play {name}" if name.endswith(".turns") else ""
            raise InputError(f"{name} is not a turnlog log{hint}")
        log = cls(name=name)
        log._scan(stored)
        return log

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def schema(self) -> Schema:
        """The latest."""
        if not self.schemas:
            self.require_whole()
            raise DamagedLogError(f"{self.name} ends before it names its rulesets")
        return self.schemas[-1][1]

    def require_whole(self) -> None:
        if self.fault:
            raise DamagedLogError(f"{self.name} is {self.fault}. `turnlog recover` copies out what is whole")

    def record(self, n: int, viewer: Viewer | None = None) -> Record:
        self.check_number(n)
        return next(self.records(n, n, viewer))

    def check_number(self, n: int, lowest: int = 1) -> None:
        if not isinstance(n, int):
            raise InputError(f"a record's number is a whole number, not {n!r}")
        if not lowest <= n <= len(self):
            if self.fault and n > len(self):
                self.require_whole()
            extent = f"its records run from 1 to {len(self)}" if len(self) else "it has none yet"
            raise InputError(f"{self.name} has no record {n}: {extent}")

    def records(self, first: int = 1, last: int | None = None, viewer: Viewer | None = None) -> Iterator[Record]:
        for start, stop, schema in self.spans(first, len(self) if last is None else min(last, len(self))):
            for n, payload in enumerate(self.payloads(start, stop), start):
                yield Record(n, payload, schema, viewer)

    def spans(self, first: int, last: int) -> Iterator[tuple[int, int, Schema]]:
        """The runs of records, from `first` to `last`, that share a schema."""
        ends = [start - 1 for start, _ in self.schemas[1:]] + [last]
        for (start, schema), end in zip(self.schemas, ends, strict=False):
            if max(start, first) <= min(end, last):
                yield max(start, first), min(end, last), schema

    def payloads(self, first: int, last: int) -> Iterator[bytes]:
        for at in range(first - 1, last, _BATCH):
            starts, ends = self._starts[at : min(at + _BATCH, last)], self._ends[at : min(at + _BATCH, last)]
            base = starts[0]
            batch = self.bytes.read(base, ends[-1])
            yield from [batch[start - base : end - base] for start, end in zip(starts, ends, strict=True)]

    def lineage(self, n: int) -> Iterator[tuple[int, int]]:
        """The runs of records that the world after record n is folded from, latest first. Rewinds lie between them."""
        while place := bisect_right(self._rewound_at, n):
            rewind = self._rewound_at[place - 1]
            yield rewind + 1, n
            n = self.rewinds[rewind] - 1
        yield 1, n

    def undone(self) -> Iterator[tuple[int, int]]:
        """The first record of each run that the game as it stands leaves out, and the rewind that ends the run."""
        return ((self.rewinds[first - 1], first - 1) for first, _ in self.lineage(len(self)) if first > 1)

    def undone_records(self) -> set[int]:
        return {n for first, rewind in self.undone() for n in range(first, rewind)}

    def posts(self) -> dict[str, list[int]]:
        """The records of each post that had an id. Each record is read once, however often this is asked."""
        read, found = self._posts
        for record in self.records(read + 1):
            if record.stored.extras and record.extras.post and record.extras.replays is None:
                found.setdefault(record.extras.post, []).append(record.n)
        self._posts = len(self), found
        return found

    @property
    def seeded(self) -> bool:
        """Whether any of its dice come from a public seed."""
        return any(key.seed is not None for _, key in self.keys)

    def key_at(self, n: int) -> int:
        """The place in `keys` of the one in force at record n, or -1."""
        return bisect_right(self.keys, n, key=lambda entry: entry[0]) - 1

    def link(self, n: int) -> bytes:
        """The chain's hash after record n, which no later frame changes."""
        return self.bytes.read(self._ends[n - 1], self._ends[n - 1] + LINK) if n else self._opening

    def receipt(self) -> str:
        return f"turnlog:{len(self)}:{self.link(len(self)).hex()}"

    def receipt_problem(self, receipt: str) -> str | None:
        """None if the receipt was taken from this log, as it is or when it was shorter."""
        match = re.search(r"(?<![0-9])([0-9]{1,12}):\s*([0-9a-fA-F]{64})\b", receipt)
        if not match:
            raise InputError("that is not a receipt; `turnlog receipt` prints one, as turnlog:RECORDS:HASH")
        count = int(match[1])
        if count > len(self):
            return f"the receipt covers {count} records, and the log has only {len(self)}: it was cut short"
        if self.link(count).hex() != match[2].lower():
            return f"the log is not the one that the receipt was taken from: it differs at or before record {count}"
        return None

    def append(self, kind: int, payload: bytes) -> None:
        framed = frames.frame(self.head, kind, payload)
        stored = self.bytes
        start = stored.prefix + len(stored.tail) + frames.HEAD
        stored.tail += framed
        self.head = framed[-LINK:]
        if kind == frames.RECORD:
            self._starts.append(start)
            self._ends.append(start + len(payload))
        else:
            self._note(kind, start, start + len(payload))

    def extend(self, tail: bytes) -> None:
        """Takes in the frames that another writer has added to the same file."""
        size = len(self.bytes)
        self.bytes.tail += tail
        self._scan(self.bytes, size)

    def copy(self, last: int | None = None) -> "Log":
        """The log as far as record `last`, or all that is whole."""
        stored = self.bytes.copy()
        if last is not None and last < len(self):
            stored.cut(self._starts[last] - frames.HEAD)
            return Log.of(stored, self.name)
        twin = Log(stored, self.name)
        twin.head, twin.branch, twin._opening = self.head, self.branch, self._opening
        twin.schemas, twin.keys, twin.rewinds = list(self.schemas), list(self.keys), dict(self.rewinds)
        twin._starts, twin._ends, twin._rewound_at = self._starts[:], self._ends[:], self._rewound_at[:]
        return twin

    def _scan(self, stored: Bytes, whole: int = LINK) -> None:
        self.bytes = stored
        note_start, note_end = self._starts.append, self._ends.append
        try:
            for kind, start, end in frames.walk(stored, whole):
                if kind == frames.RECORD and self.schemas:
                    note_start(start)
                    note_end(end)
                else:
                    self._note(kind, start, end)
                whole = end + LINK
            if not self.schemas:
                raise frames.BrokenChain(True, whole)
        except frames.BrokenChain as broken:
            self.fault = Fault(broken.torn, len(self) + 1, broken.offset)
            stored.cut(whole)
        self.head = stored.read(whole - LINK, whole)

    def _note(self, kind: int, start: int, end: int) -> None:
        first = start == LINK + frames.HEAD
        try:
            payload = self.bytes.read(start, end)
            if first != (kind == frames.HEADER):
                raise ValueError
            if first:
                self._read_header(unpack(payload))
            elif kind == frames.SCHEMA:
                self.schemas.append((len(self) + 1, Schema.read(payload)))
            elif kind == frames.KEY:
                self.keys.append((len(self) + 1, Key.read(unpack(payload))))
            elif kind == frames.REWIND and self.schemas and 1 <= (target := unpack(payload)[1][0]) <= len(self):
                self.rewinds[len(self) + 1] = int(target)
                self._rewound_at.append(len(self) + 1)
                self._starts.append(start)
                self._ends.append(end)
            else:
                raise ValueError
        except InputError:
            raise
        except MALFORMED:
            raise frames.BrokenChain(False, start - frames.HEAD) from None
        if not len(self) and len(self.keys) == (kind == frames.KEY):
            self._opening = self.bytes.read(end, end + LINK)

    def _read_header(self, header: dict[str, Any]) -> None:
        if header["format"] > FORMAT or header["dice"] != ALGORITHM:
            raise InputError(f"{self.name} is in log format {header['format']}, which needs a newer turnlog")
        if branch := header.get("branch"):
            changes = tuple(map(str, branch["changes"]))
            self.branch = Branch(str(branch["parent"]), changes, int(branch["records"]), int(branch["id_offset"]))


def is_log(path: str | PathLike[str]) -> bool:
    """As against a script."""
    try:
        with open(path, "rb") as file:
            return file.read(len(PREAMBLE)).startswith(PREAMBLE[:17]) or Path(path).suffix == ".turnlog"
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None

"""A log: its frames indexed, and its records read on demand. It needs no plugin."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any
from zlib import crc32

import attrs

from turnlog.dice.sources import ALGORITHM
from turnlog.errors import DamagedLogError, InputError
from turnlog.log import frames
from turnlog.log.cast import Cast
from turnlog.log.frames import LINK, PREAMBLE, Bytes
from turnlog.log.index import LogIndex, is_out_of_date, read_index, write_index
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
        self._others: list[tuple[int, int, int, int]] = []
        """Each frame that is not a plain record: its kind, start and end, and how many records come before it."""
        self._posts = array("I")
        """For each record, a checksum of its post's id."""
        self._cast, self._reading = Cast(), Lock()

    @classmethod
    def new(cls, branch: Branch | None = None) -> "Log":
        log = cls()
        header = {"format": FORMAT, "dice": ALGORITHM, "branch": attrs.asdict(branch) if branch else None}
        log.append(frames.HEADER, pack(header))
        return log

    @classmethod
    def read(cls, path: str | PathLike[str], *, indexed: bool = False) -> "Log":
        """With `indexed`, a long log is read from where the index beside it ends, and that is kept up to date."""
        try:
            stored = Bytes.of(Path(path))
            index = read_index(Path(path), stored) if indexed else None
            log = cls.of(stored, str(path), index)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        if indexed and not log.fault and is_out_of_date(index, len(log)):
            with suppress(DamagedLogError):
                write_index(Path(path), stored, log.index())
        return log

    @classmethod
    def of(cls, stored: Bytes, name: str, index: LogIndex | None = None) -> "Log":
        opening = stored.read(0, LINK)
        # A preamble with a byte or two changed is still a log, and a damaged one.
        if sum(ours != theirs for ours, theirs in zip(PREAMBLE, opening, strict=False)) > len(opening) // 8:
            hint = f"; to run a script: turnlog play {name}" if name.endswith(".turns") else ""
            raise InputError(f"{name} is not a turnlog log{hint}")
        log = cls(stored, name)
        if index:
            log._resume(index)
        log._scan(stored, index.size if index else LINK)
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

    def records_of_post(self, post: str) -> list[int]:
        """Those of the post that had this id. Each record is read once, however often this is asked."""
        self._posts.extend(
            _mark(record.extras.post) if record.stored.extras and record.extras.replays is None else 0
            for record in self.records(len(self._posts) + 1)
        )
        found = [0]
        with suppress(ValueError):
            while post:
                found.append(self._posts.index(_mark(post), found[-1]) + 1)
        return [n for n in found[1:] if self.record(n).extras.post == post]

    @property
    def cast(self) -> Cast:
        """Who can be a viewer. Each record is read once, however often this is asked."""
        with self._reading:
            for record in self.records(self._cast.read + 1):
                self._cast.note(record, self.rewinds.get(record.n))
        return self._cast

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
        twin, count = Log(self.bytes.copy(), self.name), len(self) if last is None else min(last, len(self))
        if count < len(self):
            twin.bytes.cut(self._starts[count] - frames.HEAD)
        twin.head = twin.bytes.read(len(twin.bytes) - LINK, len(twin.bytes))
        twin.branch, twin._opening = self.branch, self._opening
        twin.schemas = [each for each in self.schemas if each[0] <= count + 1]
        twin.keys = [each for each in self.keys if each[0] <= count + 1]
        twin.rewinds = {n: to for n, to in self.rewinds.items() if n <= count}
        twin._rewound_at, twin._starts, twin._ends = list(twin.rewinds), self._starts[:count], self._ends[:count]
        twin._others = [each for each in self._others if each[1] < len(twin.bytes)]
        twin._posts = self._posts[:count]
        if self._cast.read <= count:
            twin._cast = Cast.restored(self._cast.stored())
        return twin

    def as_branch(self, branch: Branch) -> "Log":
        """The same records as a what-if's own log, which has none of the real game's keys."""
        twin = Log.new(branch)
        for first, last, schema in self.spans(1, len(self)):
            twin.append(frames.SCHEMA, schema.stored)
            for n, payload in enumerate(self.payloads(first, last), first):
                twin.append(frames.REWIND if n in self.rewinds else frames.RECORD, payload)
        return twin

    def index(self) -> LogIndex:
        """All that it takes a reading of every record to find out."""
        self.records_of_post("")
        return LogIndex(len(self.bytes), self._starts, self._ends, self._posts, self._others, self.cast.stored())

    def _resume(self, index: LogIndex) -> None:
        for kind, start, end, before in index.others:
            self._starts.extend(index.starts[len(self._starts) : before])
            self._ends.extend(index.ends[len(self._ends) : before])
            self._note(kind, start, end)
        self._starts, self._ends, self._posts = index.starts, index.ends, index.posts
        self._cast = Cast.restored(index.cast)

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
        first, before = start == LINK + frames.HEAD, len(self)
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
        self._others.append((kind, start, end, before))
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


def _mark(post: str) -> int:
    return crc32(post.encode(errors="replace"))

"""Framing and the hash chain.

A frame is its kind, its length, the length's complement, a msgpack payload, and a link: the SHA-256 of the link
before it and the frame's own bytes. The complement lets a changed length be told from a file that was cut short.
"""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from struct import Struct

from turnlog import limits
from turnlog.errors import InputError

PREAMBLE = b"turnlog event log\r\n\x1a\n".ljust(32, b"\0")
"""Stands where the first frame's previous link would."""

HEADER, SCHEMA, KEY, RECORD, REWIND = b"HSKRW"
LINK = 32

_HEAD = Struct(">BII")
HEAD = _HEAD.size
_CHUNK = 1 << 20
_READ_WHOLE = 4 << 20


class BrokenChain(Exception):
    def __init__(self, torn: bool, offset: int) -> None:
        self.torn, self.offset = torn, offset


class Bytes:
    """A log's bytes: a tail in memory, after a prefix that stays in its file if the file is large."""

    def __init__(self, tail: bytes = PREAMBLE, path: Path | None = None, prefix: int = 0) -> None:
        self.tail, self.path, self.prefix = bytearray(tail), path, prefix

    @classmethod
    def of(cls, path: Path) -> "Bytes":
        size = path.stat().st_size
        if path.is_file() and size > _READ_WHOLE:
            return cls(b"", path.resolve(), size)
        with path.open("rb") as file:
            return cls(file.read(_READ_WHOLE))

    def __len__(self) -> int:
        return self.prefix + len(self.tail)

    def read(self, start: int, stop: int) -> bytes:
        later = bytes(self.tail[max(start - self.prefix, 0) : max(stop - self.prefix, 0)])
        if self.path is None or start >= self.prefix:
            return later
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(min(stop, self.prefix) - start) + later

    def chunks(self, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        end = len(self) if stop is None else stop
        return (self.read(at, min(at + _CHUNK, end)) for at in range(start, end, _CHUNK))

    def cut(self, size: int) -> None:
        del self.tail[max(size - self.prefix, 0) :]
        self.prefix = min(self.prefix, size)

    def copy(self) -> "Bytes":
        return Bytes(bytes(self.tail), self.path, self.prefix)


def frame(link: bytes, kind: int, payload: bytes) -> bytes:
    """The frame that follows `link`. Its last 32 bytes are the next link."""
    size = len(payload)
    if size > limits.RECORD_BYTES:
        raise InputError(f"this record is past the limit of {limits.RECORD_BYTES // 10**6} MB")
    body = _HEAD.pack(kind, size, size ^ 0xFFFFFFFF) + payload
    return body + sha256(link + body).digest()


def walk(stored: Bytes, start: int = LINK) -> Iterator[tuple[int, int, int]]:
    """The kind, and the payload's start and end, of each frame whose link holds. Raises BrokenChain at any other."""
    total, unpack_head = len(stored), _HEAD.unpack_from
    opening = stored.read(0, LINK)
    if opening != PREAMBLE:
        raise BrokenChain(PREAMBLE.startswith(opening), 0)
    base, at, window = start - LINK, LINK, stored.read(start - LINK, start - LINK + _CHUNK)
    while base + at < total:
        if at + HEAD > len(window):
            base, at = base + at - LINK, LINK
            window = stored.read(base, base + _CHUNK)
            if at + HEAD > len(window):
                raise BrokenChain(window[at] in b"HSKRW", base + at)
        kind, size, complement = unpack_head(window, at)
        if size ^ complement != 0xFFFFFFFF or size > limits.RECORD_BYTES:
            raise BrokenChain(False, base + at)
        end = at + HEAD + size
        if end + LINK > len(window):
            base, at, end = base + at - LINK, LINK, LINK + HEAD + size
            window = stored.read(base, base + max(_CHUNK, end + LINK))
            if end + LINK > len(window):
                raise BrokenChain(True, base + at)
        if sha256(window[at - LINK : end]).digest() != window[end : end + LINK]:
            raise BrokenChain(False, base + at)
        yield kind, base + at + HEAD, base + end
        at = end + LINK

"""Where a long log's records are, and who is in it, kept in a file beside it so that opening it need not read them.

It is only a cache. It is sealed with a checksum of all the bytes that it covers, so damage to either is noticed.
"""

import sys
from array import array
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import msgpack

from turnlog.errors import InputError
from turnlog.log import files
from turnlog.log.frames import LINK, Bytes
from turnlog.log.wire import MALFORMED

INDEX_EVERY = 500
_LAYOUT = b"1" + sys.byteorder.encode()


class LogIndex(NamedTuple):
    size: int
    """How many of the log's bytes it covers."""
    starts: "array[int]"
    ends: "array[int]"
    posts: "array[int]"
    others: list[tuple[int, int, int, int]]
    cast: Any


def is_out_of_date(index: LogIndex | None, records: int) -> bool:
    return records - (len(index.starts) if index else 0) > INDEX_EVERY


def read_index(log: Path, stored: Bytes) -> LogIndex | None:
    with suppress(OSError, *MALFORMED):
        size, seal, body = msgpack.unpackb(_beside(log).read_bytes())
        if LINK < size <= len(stored) and seal == _seal(stored, size, body):
            starts, ends, posts, others, cast = msgpack.unpackb(body, use_list=False)
            return LogIndex(size, array("Q", starts), array("Q", ends), array("I", posts), list(others), cast)
    return None


def write_index(log: Path, stored: Bytes, index: LogIndex) -> None:
    """It gives up if the folder is read-only."""
    body = msgpack.packb(
        [index.starts.tobytes(), index.ends.tobytes(), index.posts.tobytes(), index.others, index.cast]
    )
    with suppress(InputError):
        files.write_whole(_beside(log), [msgpack.packb([index.size, _seal(stored, index.size, body), body])], 0o600)


def _beside(log: Path) -> Path:
    real = log.resolve()
    return real.with_name(f"{real.name}.index")


def _seal(stored: Bytes, size: int, body: bytes) -> bytes:
    checksum = crc32(_LAYOUT + body)
    for chunk in stored.chunks(0, size):
        checksum = crc32(chunk, checksum)
    return stored.read(size - LINK, size) + checksum.to_bytes(4)

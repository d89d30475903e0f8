"""Rewriting a log with a valid chain, as a cheat would."""

import msgpack

from turnlog.log import frames
from turnlog.log.wire import pack


def frames_of(path):
    stored = frames.Bytes.of(path)
    return [(kind, stored.read(start, end)) for kind, start, end in frames.walk(stored)]


def rechain(path, parts):
    content = frames.PREAMBLE
    for kind, payload in parts:
        content += frames.frame(content[-frames.LINK :], kind, payload)
    path.write_bytes(content)


def forge(path, n, change):
    """`change` edits record n's payload, given as nested lists."""
    parts = frames_of(path)
    place = [at for at, (kind, _) in enumerate(parts) if kind in (frames.RECORD, frames.REWIND)][n - 1]
    record = msgpack.unpackb(parts[place][1])
    change(record)
    parts[place] = (parts[place][0], pack(record))
    rechain(path, parts)

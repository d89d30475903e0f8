"""Copying what is whole out of a torn or damaged log."""

from hashlib import sha256
from pathlib import Path

from turnlog.log import files, frames, keys
from turnlog.log.keys import Key
from turnlog.log.log import Log
from turnlog.log.wire import pack


def write_recovered(log: Log, source: Path, output: Path) -> None:
    """The caller holds the output's lock. The dice key goes with the copy."""
    committed = log.keys[-1][1].commitment if log.keys else None
    if committed and (secret := keys.find_secret(source, committed)):
        if log.fault and keys.has_successor(source, secret):
            # The part that is lost revealed this key, so anyone could foresee its rolls.
            revealed, secret, log = secret, keys.new_secret(), log.copy()
            log.append(frames.KEY, pack(Key(commitment=keys.commitment(secret), reveals=revealed).stored()))
        keys.keep_secret(output, secret)
    files.write_whole(output, log.bytes.chunks())


def set_torn_tail_aside(path: Path) -> Path | None:
    """Mends a log that ends in mid-write, and says where the torn bytes are kept. Any other damage is left alone."""
    with files.locked(path):
        log = Log.read(path)
        if log.fault is None or not log.schemas:
            return None
        with files.reporting(path), path.open("rb") as file:
            file.seek(log.fault.offset)
            tail = file.read()
        # After a power cut, some file systems leave zeros where the last write should be.
        if not log.fault.torn and any(tail):
            return None
        aside = path.with_name(f"{path.name}.torn-{sha256(tail).hexdigest()[:8]}")
        files.write_whole(aside, [tail], mode=0o600)
        write_recovered(log, path, path)
        return aside

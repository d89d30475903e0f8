"""Copying what is whole out of a torn or damaged log."""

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

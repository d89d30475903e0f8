"""Dice keys: a public seed, or a secret that the log commits to and later reveals."""

import os
import re
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import attrs

from turnlog.dice.sources import ROLLED, Address, Faces, KeyedDice, PairedDice, seed_key
from turnlog.errors import InputError
from turnlog.log import files
from turnlog.schema.literals import decode

_LARGEST_KEY_FILE = 10_000_000
_OPTIONAL_INT = attrs.validators.optional(attrs.validators.instance_of(int))
_DIGEST: list[Any] = [attrs.validators.instance_of(bytes), attrs.validators.min_len(32), attrs.validators.max_len(32)]
_OPTIONAL_DIGEST = attrs.validators.optional(_DIGEST)


@attrs.frozen
class Key:
    """A key frame. It has a `seed` or a `commitment`, and `reveals` the secret key before it."""

    seed: int | None = attrs.field(default=None, validator=_OPTIONAL_INT)
    run: int | None = attrs.field(default=None, validator=_OPTIONAL_INT)
    """With a seed: the run of a simulation whose paired dice these are."""
    commitment: bytes | None = attrs.field(default=None, validator=_OPTIONAL_DIGEST)
    reveals: bytes | None = attrs.field(default=None, validator=_OPTIONAL_DIGEST)

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Key":
        key = cls(**stored)
        if (key.seed is None) == (key.commitment is None):
            raise ValueError("a key frame has a seed or a commitment")
        return key

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in attrs.asdict(self).items() if value is not None}

    def public_dice(self) -> KeyedDice | None:
        if self.seed is None:
            return None
        return KeyedDice(seed_key(self.seed)) if self.run is None else PairedDice(self.seed, self.run)


def commitment(secret: bytes) -> bytes:
    return sha256(secret).digest()


def new_secret() -> bytes:
    return secrets.token_bytes(32)


def key_path(log: Path) -> Path:
    """Beside the file itself, however it was reached."""
    return _beside(log.resolve())


def _beside(log: Path) -> Path:
    return log.with_name(log.name + ".key")


def _key_files(log: Path) -> list[Path]:
    """Its own, and that of any other name that the same file has in its folder."""
    linked = log.exists() and log.stat().st_nlink > 1
    others = [each for each in _neighbours(log) if each.with_suffix("").exists()] if linked else []
    return [key_path(log), _beside(log), *(each for each in others if each.with_suffix("").samefile(log))]


def _neighbours(log: Path) -> list[Path]:
    return sorted(log.resolve().parent.glob("*.key"))


def _kept(file: Path) -> list[bytes]:
    """A key file holds one key to a line, oldest first, so that a reveal that fails half way loses none."""
    try:
        if not file.is_file():
            return []
        with file.open("rb") as opened:
            content = opened.read(_LARGEST_KEY_FILE)
    except OSError:
        return []
    return [bytes.fromhex(word) for word in decode(content, "replace").split() if re.fullmatch("[0-9a-fA-F]{64}", word)]


def find_secret(log: Path, committed: bytes) -> bytes | None:
    return next((secret for file in _key_files(log) for secret in _kept(file) if commitment(secret) == committed), None)


def has_successor(log: Path, secret: bytes) -> bool:
    """Whether this log, or a copy of it in its folder, has moved on to a later key, as a reveal does."""
    return any(secret in _kept(file)[:-1] for file in {*_key_files(log), *_neighbours(log)})


def keep_secret(log: Path, secret: bytes) -> None:
    """Syncs a key to its file. Call it before writing any frame that needs the key."""
    file = next((each for each in _key_files(log) if each.exists()), key_path(log))
    if secret not in _kept(file):
        files.append(file, [f"\n{secret.hex()}\n".encode()], mode=0o600)


def forget_secret(log: Path, secret: bytes) -> None:
    """Takes back the newest key, if the frame that needed it could not be written."""
    line = f"\n{secret.hex()}\n".encode()
    for file in _key_files(log):
        with suppress(OSError):
            if (content := file.read_bytes()).endswith(line):
                os.truncate(file, len(content) - len(line))


def missing_key(log: Path | None) -> InputError:
    where = key_path(log) if log else "LOG.key"
    return InputError(f"the dice key of this log is missing: it belongs in {where}, which the GM keeps")


class NoKey:
    """Stands in for a missing key, which matters only once the engine has to roll."""

    source = ROLLED

    def __init__(self, log: Path | None) -> None:
        self._log = log

    def throw(self, address: Address, count: int) -> tuple[Faces, int]:
        raise missing_key(self._log)

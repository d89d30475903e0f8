"""Writing to disk, so that what is acknowledged is there and what fails is not half there."""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

from turnlog.errors import InputError

LOCK_SECONDS = 120
_WAITS_FOR_READERS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4)


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}") from error


@contextmanager
def locked(log: Path) -> Iterator[None]:
    """One writer at a time."""
    from filelock import FileLock, Timeout

    real = log.resolve()
    if not real.parent.is_dir():
        raise InputError(f"{log} cannot be written: there is no folder {log.parent}")
    with reporting(log), ExitStack() as held:
        for name in _lock_files(real):
            try:
                held.enter_context(FileLock(name, timeout=LOCK_SECONDS))
            except Timeout:
                raise InputError(f"{log} has been locked by another writer for {LOCK_SECONDS} seconds") from None
        locks = held.pop_all()
    with locks:
        yield


def _lock_files(log: Path) -> Iterator[Path]:
    yield log.with_name(log.name + ".lock")
    # Hard links share no name or folder, so they meet at a lock that is named for the file itself.
    if log.exists() and (found := log.stat()).st_nlink > 1:
        yield Path(gettempdir(), f"turnlog-{found.st_dev}-{found.st_ino}.lock")


def _is_key_file(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb"\s*[0-9a-fA-F]{64}\s*(\n|$)", file.read(200)) is not None or path.suffix == ".key"


def refuse_overwrite(path: Path, overwrite: bool) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is {'a folder' if path.is_dir() else 'not an ordinary file'}")
    with reporting(path):
        if path.exists() and _is_key_file(path):
            raise InputError(f"{path} holds dice keys, which nothing replaces; choose another name")
    if path.exists() and not overwrite:
        raise InputError(
            f"{path} already exists; choose another name, or replace it with --force (in Python, overwrite=True)"
        )


def write_whole(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    """The file appears complete or not at all."""
    path = path.resolve()
    draft = _draft(path)
    with reporting(path):
        try:
            with _opened(draft, os.O_CREAT | os.O_EXCL, mode) as descriptor:
                _write(descriptor, chunks)
            _replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(path.parent)


def _replace(draft: Path, path: Path) -> None:
    if path.exists():
        shutil.copymode(path, draft)
    # Windows will not replace a file that a reader has open, and readers hold it only for a moment.
    for wait in _WAITS_FOR_READERS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            os.replace(draft, path)
            return
        time.sleep(wait)
    os.replace(draft, path)


def _draft(path: Path) -> Path:
    return path.resolve().with_name(f".{secrets.token_hex(8)}.part")


def append(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    """Returns once the bytes are on disk. If it fails, the file is as it was."""
    with reporting(path), _opened(path, os.O_CREAT | os.O_APPEND, mode) as descriptor:
        size = os.fstat(descriptor).st_size
        try:
            _write(descriptor, chunks)
            if not size:
                _sync_folder(path.parent)
        except BaseException:
            with suppress(OSError):
                os.ftruncate(descriptor, size)
            raise


@contextmanager
def _opened(path: Path, flags: int, mode: int) -> Iterator[int]:
    descriptor = os.open(path, os.O_WRONLY | flags | getattr(os, "O_BINARY", 0), mode)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _write(descriptor: int, chunks: Iterable[bytes]) -> None:
    for chunk in chunks:
        rest = memoryview(chunk)
        while rest:
            rest = rest[os.write(descriptor, rest) :]
    _sync(descriptor)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. Some file systems, such as network ones, offer no more than that.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)

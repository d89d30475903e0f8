"""Finding the files that lines name. A line that comes from a player or over the network reaches only uploads."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path, PureWindowsPath

from turnlog.errors import NotAllowedError
from turnlog.schema.names import shorten

_reachable: ContextVar[dict[str, Path] | None] = ContextVar("reachable", default=None)


@contextmanager
def confined_to(folder: Path | None) -> Iterator[None]:
    """Within the block, lines can name only the files in this folder, or with None no file at all."""
    token = _reachable.set({each.name: each for each in folder.iterdir()} if folder and folder.is_dir() else {})
    try:
        yield
    finally:
        _reachable.reset(token)


def locate(folder: Path, name: str) -> Path:
    """The file that a line, or another file in this folder, names."""
    reachable = _reachable.get()
    if reachable is None:
        return folder / name
    if found := reachable.get(PureWindowsPath(name).name):
        return found
    raise NotAllowedError(
        f'"{shorten(name)}" is not a file that the GM has uploaded, and no other can be read from here'
    )

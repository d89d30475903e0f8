"""TOML files of named tables, of which only those that are asked for are parsed."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from turnlog.schema.names import fold

_HEADER = re.compile(r'^\[\[?(?:"([^"\n]+)"|([\w-]+))', re.MULTILINE)


class Library:
    """Each entry's tables have to stand together in its file, under headers that start their lines."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = tuple(paths)

    def names(self) -> list[str]:
        return [name for name, _ in _entries(self._paths).values()]

    def spelling(self, typed: str) -> str | None:
        entry = _entries(self._paths).get(fold(typed))
        return entry[0] if entry else None

    def text(self, typed: str) -> str:
        return _entries(self._paths)[fold(typed)][1]

    def table(self, typed: str) -> dict[str, Any] | None:
        """It is shared, so it must not be changed."""
        entry = _entries(self._paths).get(fold(typed))
        return _parsed(*entry) if entry else None


@lru_cache(maxsize=32)
def _entries(paths: tuple[Path, ...]) -> dict[str, tuple[str, str]]:
    return {key: entry for path in paths for key, entry in entries_in(path.read_text("utf-8")).items()}


def entries_in(text: str) -> dict[str, tuple[str, str]]:
    """Each name and its tables' text, by the name as `fold` spells it."""
    headers, entries = list(_HEADER.finditer(text)), dict[str, str]()
    ends = [*(header.start() for header in headers[1:]), len(text)]
    for header, end in zip(headers, ends, strict=False):
        name = header[1] or header[2]
        entries[name] = entries.get(name, "") + text[header.start() : end]
    return {fold(name): (name, entry) for name, entry in entries.items()}


@cache
def _parsed(name: str, text: str) -> dict[str, Any]:
    import tomllib

    table: dict[str, Any] = tomllib.loads(text)[name]
    return table

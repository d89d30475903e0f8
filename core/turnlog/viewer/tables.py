"""Keeping a page small: each distinct thing is stored once, and each record lists only what changed."""

from collections.abc import Hashable, Iterable


class Table:
    def __init__(self) -> None:
        self._places: dict[Hashable, int] = {}

    @property
    def rows(self) -> list[Hashable]:
        return list(self._places)

    def index(self, row: Hashable) -> int:
        return self._places.setdefault(row, len(self._places))


class Changes:
    def __init__(self) -> None:
        self._present: set[int] = set()

    def to(self, present: Iterable[int]) -> list[int]:
        """The rows that came or went. Applying the list again undoes it, so the page can step either way."""
        before, self._present = self._present, set(present)
        return sorted(before ^ self._present)

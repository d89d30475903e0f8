"""One CSV row for each run."""

import csv
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO

from turnlog.log import files
from turnlog.simulation.runs import Run
from turnlog.text.prose import printable

_ALWAYS = ("run", "variant", "outcome", "winner", "actions", "error")


class RunWriter:
    """Pass it as `each_run`, and close it. The columns are the figures of the first runs without an error."""

    def __init__(self, file: TextIO) -> None:
        self._writer = csv.writer(file)
        self._columns: list[str] | None = None
        self._waiting: list[tuple[str, Run]] = []

    def __call__(self, label: str, run: Run) -> None:
        seen = self._waiting and self._waiting[-1][1].number != run.number
        if seen and (len(self._waiting) > 1000 or any(not each.error for _, each in self._waiting)):
            self.close()
        self._waiting.append((label, run))

    def close(self) -> None:
        if self._columns is None:
            self._columns = list(dict.fromkeys(name for _, run in self._waiting for name in _figures(run)))
            self._writer.writerow(map(_cell, [*_ALWAYS, *self._columns]))
        for label, run in self._waiting:
            outcome, figures = "error" if run.error else "stalemate" if run.winner is None else "win", _figures(run)
            values = [run.number, label, outcome, run.winner, run.actions, run.error, *map(figures.get, self._columns)]
            self._writer.writerow(map(_cell, values))
        self._waiting = []


@contextmanager
def csv_file(path: Path) -> Iterator[RunWriter]:
    """Excel needs a byte-order mark to read UTF-8. A file that is all ASCII goes without, as it reads the same."""
    with TemporaryFile("w+", encoding="utf-8", errors="replace", newline="") as draft:
        rows = RunWriter(draft)
        yield rows
        rows.close()
        draft.seek(0)
        mark = [] if all(line.isascii() for line in draft) else [BOM_UTF8]
        draft.seek(0)
        files.write_whole(path, chain(mark, (text.encode() for text in iter(lambda: draft.read(1 << 20), ""))))


def _figures(run: Run) -> dict[str, int | Fraction]:
    return {**run.figures, **{f"{actor}.{name}": value for (actor, name), value in run.actors.items()}}


def _cell(value: object) -> object:
    """A spreadsheet takes a leading apostrophe to mean text, where it would otherwise see a formula or a number."""
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else round(float(value), 6)
    if isinstance(value, str):
        text = printable(value)
        first = text.lstrip()[:1]
        return f"'{text}" if first and (first in "=+-@＝＋－＠" or first.isdigit()) else text
    return value

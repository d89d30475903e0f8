"""A log's steps, packed for a page. A page reads only the chunk that it shows, so a long one opens quickly."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from turnlog.log.record import Record
from turnlog.session.game import Game
from turnlog.text.prose import printable
from turnlog.viewer import telling
from turnlog.viewer.moments import Painter
from turnlog.viewer.steps import Step, steps
from turnlog.visibility.audience import Viewer

STEPS_IN_A_CHUNK = 200

Notices = Mapping[int, list[tuple[str, str]]]
"""What to say over some records' rulings: a mark, and a sentence."""


class Track:
    """Within a chunk, each distinct thing is stored once in `rows`, and a step refers to it by its place."""

    def __init__(self, game: Game, viewer: Viewer | None, painter: Painter, notices: Notices) -> None:
        self._log, self._painter, self._notices = game.log, painter, notices
        self.chunks: list[dict[str, Any]] = []
        self._numbers: list[int] = []
        self._sections: list[tuple[int, str, str]] = []
        self._marks: list[tuple[int, str]] = []
        self._first_ruling: int | None = None
        self._has_map = False
        self._rows: dict[Hashable, int] = {}
        self._present: list[set[int]] = []
        self._undone_by = {n: rewind for first, rewind in game.log.undone() for n in range(first, rewind)}
        for step in steps(game, viewer):
            self._add(step)

    def index(self) -> dict[str, Any]:
        """What the timeline needs before any chunk is read."""
        numbers = self._numbers
        return {
            "length": len(numbers),
            "chunkSize": STEPS_IN_A_CHUNK,
            "firsts": numbers[::STEPS_IN_A_CHUNK],
            "last": numbers[-1] if numbers else 0,
            "opening": self._first_ruling or (numbers[-1] if numbers else 0),
            "sections": self._sections,
            "marks": self._marks,
            "hasMap": self._has_map,
        }

    def _add(self, step: Step) -> None:
        record, place = step.record, len(self._numbers)
        if place % STEPS_IN_A_CHUNK == 0:
            self._rows, self._present = {}, [set(), set()]
            self.chunks.append({"rows": [], "steps": []})
        moment = self._painter.moment(step.look, step.events, f"drawing record {record.n}")
        notices = list(self._notices.get(record.n, ()))
        if rewind := self._undone_by.get(record.n):
            notices.append(("undone", f"Undone by #{rewind}"))
        marks = list(dict.fromkeys([*(mark for mark, _ in notices), *telling.marks_of(record, step.places)]))
        self.chunks[-1]["steps"].append(
            [
                record.n,
                step.part,
                self._row(printable(record.line)),
                self._row(tuple(marks)),
                self._row(tuple(notices)),
                [*map(self._row, telling.sentences(record, step.places))],
                self._row(telling.grounds(record)),
                telling.earlier(self._log, record),
                self._changes(0, moment.shapes),
                self._changes(1, enumerate(moment.cast)),
                self._row(tuple(moment.backdrops)),
                [*map(self._row, moment.panels)],
                self._row(moment.status),
                self._row(moment.focus),
                self._row((moment.scene, printable(step.chapter))),
            ]
        )
        self._numbers.append(record.n)
        self._marks += [] if rewind else [(place, mark) for mark in sorted(marks, key=lambda each: each != "fall")][:1]
        self._has_map = self._has_map or bool(moment.shapes or moment.backdrops)
        if (moment.scene, printable(step.chapter)) != (self._sections[-1][1:] if self._sections else ("", "")):
            self._sections.append((place, moment.scene, printable(step.chapter)))
        if self._first_ruling is None and _is_a_ruling(record) and not rewind:
            self._first_ruling = record.n

    def _row(self, value: Hashable) -> int:
        if value not in self._rows:
            self._rows[value] = len(self._rows)
            self.chunks[-1]["rows"].append(value)
        return self._rows[value]

    def _changes(self, kind: int, values: Iterable[Hashable]) -> list[int]:
        """The rows that came or went since the step before."""
        before, self._present[kind] = self._present[kind], set(map(self._row, values))
        return sorted(before ^ self._present[kind])


def _is_a_ruling(record: Record) -> bool:
    """As against setting up, rolling initiative, or declaring what is resolved later."""
    if record.verb.ruleset == "core" or record.verb.name in ("initiative", "start"):
        return False
    if record.actor:
        return bool(record.refused or record.rolls or any(fact.working for fact in record.events))
    return bool(record.resumes or (record.rolls and not record.refused))

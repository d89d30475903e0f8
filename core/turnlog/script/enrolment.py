"""A roster file as the lines that it stands for."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from turnlog.errors import InputError
from turnlog.registry.namespace import qualified
from turnlog.registry.readers import Character
from turnlog.registry.stack import Stack
from turnlog.schema.data import Data
from turnlog.schema.literals import quote, write
from turnlog.script.directives import ReadRoster, Say
from turnlog.script.exports import read_export
from turnlog.script.locating import locate
from turnlog.script.roster import Row, read_roster
from turnlog.script.steps import Step, read_step
from turnlog.script.words import Words

_FROM_THE_LINE = ("side", "like", "count", "hidden", "private")


class Rehearse(Say):
    """Tries a roster's rows before any is declared, so that one which is refused leaves no others behind."""

    rows: tuple[Step, ...]


class Exported(Data):
    character: Character
    adding: Step
    updating: Step
    arming: tuple[Step, ...]


class Enrol(Say):
    """Adds exported characters, or brings up to date those who are in the game already."""

    characters: tuple[Exported, ...]


class _Writer:
    def __init__(self, stack: Stack, line: int, directive: ReadRoster, folder: Path) -> None:
        self.stack, self.line, self.folder = stack, line, folder
        self.verb = self._own("template") if directive.templates else "add"
        lines = [each for each in stack.sheet("actor").values() if each.component and each.name != "out"]
        names = (qualified(each) for each in lines if len(stack.games) > 1)
        self.fields = {*_FROM_THE_LINE, *(each.name for each in lines), *names}

    def _own(self, verb: str) -> str:
        return verb if self.stack.verbs[verb].owner == "core" else f"core.{verb}"

    def step(self, verb: str, names: Iterable[str], fields: Mapping[str, str]) -> Step:
        words = Words(None, verb, tuple(map(quote, names)), tuple(fields.items()))
        return read_step(self.stack, self.line, words, self.folder)

    def check(self, field: str, text: str) -> None:
        if field.startswith("arm."):
            self.step(self._own("arm"), ("anyone", "anything"), {field.removeprefix("arm."): _as_typed(text)})
        else:
            self.step(self.verb, ["anyone"], {field: _as_typed(text)})

    def adding(self, name: str, fields: Mapping[str, str], **tables: Mapping[str, Any]) -> Step:
        more = {f"core.{key}" if key in self.fields else key: write(each) for key, each in tables.items() if each}
        return self.step(self.verb, [name], {**fields, **more})

    def arming(self, holder: str, arms: Mapping[str, Mapping[str, str]]) -> list[Step]:
        return [self.step(self._own("arm"), (holder, name), values) for name, values in arms.items()]

    def of_row(self, row: Row) -> list[Step]:
        arms = {name: _typed(values) for name, values in row.arms.items()}
        adding = self.adding(row.name, _typed(row.fields), counters=row.counters, notes=row.notes)
        return [adding, *self.arming(row.name, arms)]

    def of_export(self, character: Character) -> Exported:
        name, fields = character.name, _written(character.fields)
        stated = {field: value for field, value in {**character.fields, **character.state}.items() if value != ()}
        arms = {arm: _written(values) for arm, values in character.arms.items()}
        fields.pop("side", None)
        adding, updating = self.adding(name, _written(stated), notes=character.notes), self.step("set", [name], fields)
        return Exported(character, adding, updating, tuple(self.arming(name, arms)))


def roster_steps(stack: Stack, line: int, directive: ReadRoster, folder: Path) -> list[Step]:
    writer, path, used = _Writer(stack, line, directive, folder), locate(folder, directive.file), stack.book.used
    if characters := read_export(path, used):
        try:
            return [Step(line, Enrol(directive.file, tuple(map(writer.of_export, characters))))]
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    headings = [each for ruleset in used for each in ruleset.column_headings]
    tidiers = [each for ruleset in used for each in ruleset.row_readers]
    side = None if directive.templates else path.stem
    known = sorted(writer.fields)
    roster = read_roster(path, directive.sheet, directive.columns, known, writer.check, headings, tidiers, side)
    rows = tuple(step for row in roster.rows for step in writer.of_row(row))
    return [Step(line, Rehearse(directive.file, rows)), *(Step(line, Say(remark)) for remark in roster.remarks), *rows]


def _written(values: Mapping[str, Any]) -> dict[str, str]:
    return {field: write(value) for field, value in values.items()}


def _typed(cells: Mapping[str, str]) -> dict[str, str]:
    return {field: _as_typed(text) for field, text in cells.items()}


def _as_typed(cell: str) -> str:
    """As it would stand on a line, where a list has no spaces and other text with spaces needs quotes."""
    if isinstance(cell, tuple):
        return write(cell)
    tight = re.sub(r"\s*([,;:])\s*", r"\1", cell)
    return quote(cell) if " " in tight or '"' in cell else tight

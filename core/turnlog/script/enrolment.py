"""A roster file as the `add` lines that it stands for."""

import re
from collections.abc import Iterable
from pathlib import Path

from turnlog.registry.namespace import qualified
from turnlog.registry.stack import Stack
from turnlog.schema.literals import quote, write
from turnlog.script.directives import ReadRoster, Say
from turnlog.script.locating import locate
from turnlog.script.roster import Row, read_roster
from turnlog.script.steps import Step, read_step
from turnlog.script.words import Words

_FROM_THE_LINE = ("side", "like", "count", "hidden", "private")


class Rehearse(Say):
    """Tries a roster's rows before any is declared, so that one which is refused leaves no others behind."""

    rows: tuple[Step, ...]


def roster_steps(stack: Stack, line: int, directive: ReadRoster, folder: Path) -> list[Step]:
    template = "template" if stack.verbs["template"].owner == "core" else "core.template"
    verb = template if directive.templates else "add"
    lines = [each for each in stack.sheet("actor").values() if each.component and each.name != "out"]
    fields = {
        *_FROM_THE_LINE,
        *(each.name for each in lines),
        *(qualified(each) for each in lines if len(stack.games) > 1),
    }

    def step(name: str, pairs: Iterable[tuple[str, str]]) -> Step:
        return read_step(stack, line, Words(None, verb, (quote(name),), tuple(pairs)), folder)

    def check(field: str, text: str) -> None:
        step("anyone", [(field, _as_typed(text))])

    def adding(row: Row) -> Step:
        pairs = [(field, _as_typed(text)) for field, text in row.fields.items()]
        for field, values in (("counters", row.counters), ("notes", row.notes)):
            spelling = f"core.{field}" if field in fields else field
            pairs += [(spelling, write(values))] * bool(values)
        return step(row.name, pairs)

    path, headings = locate(folder, directive.file), [each for used in stack.book.used for each in used.column_headings]
    roster = read_roster(path, directive.sheet, directive.columns, sorted(fields), check, headings)
    rows = tuple(map(adding, roster.rows))
    return [Step(line, Rehearse(directive.file, rows)), *(Step(line, Say(remark)) for remark in roster.remarks), *rows]


def _as_typed(cell: str) -> str:
    """As it would stand on a line, where a list has no spaces and other text with spaces needs quotes."""
    tight = re.sub(r"\s*([,;:])\s*", r"\1", cell)
    return quote(cell) if " " in tight or '"' in cell else tight

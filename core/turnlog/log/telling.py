"""Cutting an event down to the parts that one player may read."""

from collections.abc import Container, Mapping
from fractions import Fraction
from typing import Any

from turnlog.log.schema import EventEntry
from turnlog.schema import sentences
from turnlog.visibility.audience import Parts, Viewer, includes


def as_told_to(
    viewer: Viewer, entry: EventEntry, parts: Parts, fields: dict[str, Any]
) -> tuple[str, tuple[str, ...], dict[str, Any]]:
    """The template of its sentence, those of its working, and its fields."""
    text, working = entry.text, entry.working
    if unknown := {name for name, sides in parts.listed if not includes(sides, viewer)}:
        lists = {name: value for name, value in fields.items() if isinstance(value, tuple)}
        fields = fields | {
            name: tuple(item for item in value if item not in [*unknown]) for name, value in lists.items()
        }
    if entry.secrets:
        text, working = entry.public or ("" if _prints(text, entry.secrets) else text), ()
    is_outline = not includes(parts.arithmetic, viewer)
    if includes(parts.numbers, viewer):
        if not is_outline:
            return text, working, fields
        text = entry.public or text
        return text, (), _only(fields, _read_by(text, fields))
    owned = dict(entry.whose)
    own = {name for role, sides in parts.own if includes(sides, viewer) for name in owned[role]}
    others = {name for names in owned.values() for name in names} - own
    fields = {name: value for name, value in fields.items() if name not in others}
    shown = (own | set(entry.plain)) - others
    if entry.private is None:
        fields = {name: value if name in shown else _masked(value) for name, value in fields.items()}
    text = entry.private or entry.public or text
    if is_outline:
        return text, (), _only(fields, _read_by(text, fields))
    working = tuple(line for line in working if _prints(line, own) and _is_readable(line, shown, fields))
    return text, working, _only(fields, shown.union(*(_read_by(line, fields) for line in (text, *working))))


def _is_readable(line: str, shown: set[str], fields: Mapping[str, Any]) -> bool:
    return all(name in shown or isinstance(fields.get(name), bool) for name in _read_by(line, fields))


def _only(fields: Mapping[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name in names}


def _read_by(template: str, fields: Mapping[str, Any]) -> set[str]:
    return set(sentences.fields_read(sentences.parse(template), fields))


def _prints(template: str, fields: Container[str]) -> bool:
    return any(name in fields for name in sentences.fields_in(sentences.parse(template)))


class _HiddenZero(str):
    """It prints as any other private number does, and a sentence that turns on it still takes the right branch."""

    def __bool__(self) -> bool:
        return False


def _masked(value: Any) -> Any:
    """Any number may be one from the sheet."""
    if type(value) in (int, Fraction):
        return "?" if value else _HiddenZero("?")
    if not value or isinstance(value, str | bool):
        return value
    return value if isinstance(value, tuple) and all(isinstance(each, str) for each in value) else ()

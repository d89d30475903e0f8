"""How two rulings on one action differ, field by field."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from fractions import Fraction
from typing import Any

import attrs

from turnlog.kernel.refusal import to_json
from turnlog.log.record import Fact, Record
from turnlog.schema.sentences import prose


@attrs.frozen
class Difference:
    field: str
    """Such as "attacked.hit", or an event's name alone if only one ruling has it."""
    before: Any
    after: Any

    def told(self, before: str, after: str) -> str:
        return f"{self.field}: {before} {prose(self.before)}, {after} {prose(self.after)}"

    def to_json(self) -> dict[str, Any]:
        return {"field": self.field, "before": to_json(self.before), "after": to_json(self.after)}


def differences(before: Record, after: Record) -> Iterator[Difference]:
    """Fields that only one version of a ruleset has are no difference."""
    if before.refused or after.refused:
        was, now = (each.refused.rule if each.refused else None for each in (before, after))
        if was != now:
            yield Difference("refused", was, now)
        elif before.refused and after.refused:
            yield from _fields("refused", before.refused.details, after.refused.details)
        return
    for old, new in paired(_rulings(before), _rulings(after)):
        if old and new:
            yield from _fields(old.name, {"rule": old.rule, **old.fields}, {"rule": new.rule, **new.fields})
        elif old or new:
            yield Difference((old or new or before.events[0]).name, _told(old), _told(new))


def _rulings(record: Record) -> tuple[Fact, ...]:
    return tuple(fact for fact in record.events if fact.ruleset != "core" or fact.name not in ("adopted", "modified"))


def paired(before: tuple[Fact, ...], after: tuple[Fact, ...]) -> Iterator[tuple[Fact | None, Fact | None]]:
    """Lines two lists of events up, by name and by whom they are about."""

    def identity(fact: Fact) -> tuple[str, str]:
        return fact.name, next((value for value in fact.fields.values() if isinstance(value, str)), "")

    matcher = SequenceMatcher(None, [*map(identity, before)], [*map(identity, after)], autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old, new = list(before[old_start:old_end]), list(after[new_start:new_end])
        while old and new and old[0].name == new[0].name:
            yield old.pop(0), new.pop(0)
        yield from ((fact, None) for fact in old)
        yield from ((None, fact) for fact in new)


def _fields(name: str, before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[Difference]:
    for field, value in before.items():
        if field in after and _meaning(field, after[field]) != _meaning(field, value):
            yield Difference(f"{name}.{field}", value, after[field])


def _meaning(field: str, value: Any) -> Any:
    """How the terms of a sum are labelled and grouped is wording, which a later version may better."""
    match value:
        case [[str(), int() | Fraction()], *_] if field.endswith("terms"):
            return sum(term[-1] for term in value)
    return value


def _told(fact: Fact | None) -> str | None:
    return (fact.text or prose(dict(fact.fields))) if fact else None

"""`expect` lines: reading them, and holding them against what happened."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

import attrs

from turnlog.errors import InputError
from turnlog.kernel.questions import Sheet
from turnlog.registry.specs import EventSpec, QuestionSpec
from turnlog.registry.stack import Stack
from turnlog.schema.kinds import Kind
from turnlog.schema.literals import unquote, write
from turnlog.schema.markers import UNLISTED
from turnlog.schema.names import fold, keyword, shorten, unknown
from turnlog.schema.shape import Field
from turnlog.script.extras import known_rule
from turnlog.script.words import Words


@attrs.frozen
class Expectation:
    name: str
    """An event, a question, or "refused"."""
    of_answer: bool
    negated: bool
    rule: str | None
    values: Mapping[str, Any]
    names: tuple[str, ...]
    """The entities that it mentions."""
    owners: tuple[str, ...] = ()
    """The rulesets whose event of this name is meant."""
    unstated: Mapping[str, Any] = attrs.Factory(dict)
    """The values of the lines that a sheet leaves out."""

    def failure(self, found: Sequence[tuple[str, Mapping[str, Any]]]) -> str | None:
        """What is wrong, given the rule and fields of each thing that happened under this name."""
        matching = [each for each in found if self._matches(*each)]
        if bool(matching) != self.negated:
            return None
        wanted = self._written(self.rule, self.values)
        seen = [self._written(rule if self.rule else None, fields) for rule, fields in matching or found]
        if self.negated:
            return (
                f"expected no {wanted}, but got {seen[0]}"
                if seen[0] != wanted
                else f"expected no {wanted}, but there was one"
            )
        return f"expected {wanted}, but got {'; '.join(seen[:8]) or 'none'}"

    def _matches(self, rule: str, fields: Mapping[str, Any]) -> bool:
        return self.rule in (None, rule) and all(_same(value, fields.get(name)) for name, value in self.values.items())

    def _written(self, rule: str | None, fields: Mapping[str, Any]) -> str:
        words = [f"{name}={write(fields.get(name))}" for name in self.values]
        return " ".join([self.name, *words, *([f"rule={rule}"] if rule else [])])


def read_expectation(stack: Stack, words: Words, just_asked: str | None, counted: Container[str] = ()) -> Expectation:
    """`just_asked` settles a name that is both an event and a question."""
    negated = len(words.values) > 1 and keyword(words.values[0]) == "no"
    if len(words.values) != 1 + negated:
        raise InputError("expect is written: expect [no] NAME [FIELD=VALUE ...], or expect refused [rule=ID]")
    word = keyword(words.values[-1])
    question, event = stack.questions.find(word), stack.events.find(word)
    of_answer = question is not None and (event is None or question.name == just_asked)
    spec = question if of_answer else event
    name, fields = spec.name if spec else word, _fields(stack, spec, words.values[-1])
    rule, values, names = None, {}, list[str]()
    for typed, raw in words.fields:
        field = (of_answer and stack.sheets["actor"].spelling(typed)) or keyword(typed)
        if field in values or (field == "rule" and rule):
            raise InputError(f"{shorten(field)}= is given twice")
        if field == "rule":
            rule = known_rule(stack, raw.strip('"'))
        elif field in fields:
            values[field] = _read(fields[field], raw, names)
        elif of_answer and name == "actor" and (field in counted or field in ("arms", "effects", "abilities")):
            values[field] = Typed(unquote(raw))
        else:
            raise InputError(f"{name} has an {unknown('field', typed, [*fields, 'rule'])}")
    owners = tuple(
        each.name for each in stack.book.rulesets if spec and any(e.shape is spec.shape for e in each.events)
    )
    unstated = {field: line.field.default for field, line in stack.sheets["actor"].items() if line.optional}
    unstated |= {"arms": (), "effects": (), "abilities": ()}
    return Expectation(name, of_answer, negated, rule, values, tuple(names), owners, unstated)


def _fields(stack: Stack, spec: EventSpec | QuestionSpec | None, typed: str) -> dict[str, list[Field]]:
    if keyword(typed) == "refused":
        return {}
    if spec is None:
        known = [name for name, event in stack.events.items() if not event.quiet]
        raise InputError(unknown("event or question", typed, [*known, *stack.questions, "refused"]))
    shape = spec.shape if isinstance(spec, EventSpec) else stack.book.answers[spec.shape.cls].shape
    if not issubclass(shape.cls, Sheet):
        return {field.name: [field] for field in shape.fields if UNLISTED not in field.markers}
    fields: dict[str, list[Field]] = {}
    for lines in [stack.sheets[spec.name]] if spec.name in stack.sheets else stack.sheets.values():
        for field, line in lines.items():
            fields.setdefault(field, []).append(line.field)
    return fields


class Typed(str):
    """A value of a field that can hold anything, which is compared as text."""


def _read(candidates: list[Field], raw: str, names: list[str]) -> Any:
    def note(name: str, kinds: tuple[str, ...]) -> str:
        names.append(name)
        return name

    for field in candidates:
        try:
            return Typed(field.read(raw)) if type(field.kind) is Kind else field.kind.rename(field.read(raw), note)
        except InputError:
            if field is candidates[-1]:
                raise
    raise AssertionError("every field has a kind")


def _same(wanted: Any, got: Any) -> bool:
    if isinstance(wanted, Typed):
        return fold(wanted) in (fold(str(got)), fold(write(got)))
    if isinstance(wanted, str):
        return isinstance(got, str) and fold(wanted) == fold(got)
    if isinstance(wanted, tuple):
        return isinstance(got, tuple) and len(wanted) == len(got) and all(map(_same, wanted, got))
    if isinstance(wanted, dict):
        folded = {fold(key): item for key, item in got.items()} if isinstance(got, dict) else None
        return (
            folded is not None
            and len(wanted) == len(folded)
            and all(_same(item, folded.get(fold(key))) for key, item in wanted.items())
        )
    return bool(wanted == got)

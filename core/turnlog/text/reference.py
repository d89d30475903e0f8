"""A ruleset's reference, drawn from its own declarations."""

from collections.abc import Iterable, Iterator
from typing import Any

from turnlog.kernel.refusal import to_json
from turnlog.registry.ruleset import Ruleset
from turnlog.schema.data import plain
from turnlog.schema.literals import write
from turnlog.schema.markers import UNLISTED, Derived, OtherFields
from turnlog.schema.shape import Field
from turnlog.script.actions import typed_fields, usage
from turnlog.text.prose import BLANK, Line


def reference(ruleset: Ruleset) -> dict[str, Any]:
    answers = {cls: list(spec.shape.names) for cls, spec in ruleset.answers.items()}
    return {
        "name": ruleset.name,
        "title": ruleset.title,
        "version": ruleset.version,
        "needs": list(ruleset.needs),
        "options": _fields(ruleset.option_shape.fields if ruleset.option_shape else ()),
        "stats": [
            _fields([line.field])[0] | {"of": line.of or "world", "settable": bool(line.component and line.of)}
            for line in ruleset.sheet
        ],
        "actions": [
            {
                "verb": spec.name,
                "usage": usage(spec),
                "help": spec.help,
                "fields": _fields(typed_fields(spec)),
                "rolls": list(spec.rolls),
            }
            for spec in ruleset.actions
        ],
        "extends": [{"verb": verb, "fields": _fields(shape.fields)} for verb, shape in ruleset.extensions],
        "arms": _fields(ruleset.arm_shape.fields if ruleset.arm_shape else ()),
        "questions": [
            {"name": spec.name, "usage": usage(spec), "help": spec.help, "answer": answers.get(spec.shape.cls, [])}
            for spec in ruleset.questions
        ],
        "events": [
            {"name": spec.name, "fields": [f.name for f in spec.shape.fields if UNLISTED not in f.markers]}
            for spec in ruleset.events
            if not spec.quiet
        ],
        "calculations": [
            {
                "name": each.id,
                "parameters": each.parameters,
                "help": each.help.partition("\n")[0],
                "rule": each.rule.id,
                "adjustable": each.adjustable,
            }
            for each in ruleset.calculations
        ],
        "amends": [{"calculation": name, "rule": rule.id} for name, rule, _ in ruleset.amendments],
        "rules": [
            {
                "id": rule.id,
                "text": rule.text,
                "source": rule.source,
                "options": list(rule.options),
                "waivable": rule.waivable,
            }
            for rule in ruleset.rules.values()
        ],
    }


def _fields(fields: Iterable[Field]) -> list[dict[str, Any]]:
    return [
        {
            "name": field.name,
            "form": field.kind.form,
            "required": field.required,
            "default": None if field.marker(Derived) else to_json(plain(field.default)),
            "typed": field.name
            if field.marker(Derived) or field.default in (None, (), {})
            else f"{field.name}={write(plain(field.default))}",
            "help": field.help,
        }
        for field in fields
        if not field.marker(OtherFields)
    ]


def reference_lines(found: dict[str, Any]) -> Iterator[Line]:
    yield Line(
        f"{found['name']}, version {found['version']}{': ' + found['title'] if found['title'] else ''}", "heading"
    )
    yield from [Line(f"Use it after {', '.join(found['needs'])}.")] if found["needs"] else []
    kinds = dict.fromkeys(stat["of"] for stat in found["stats"])
    sections = {
        "Rules": [line for rule in found["rules"] for line in _rule(rule)],
        "Options": [_field(option, 1) for option in found["options"]],
        **{
            f"Stats and state: {kind}": [_field(stat, 1) for stat in found["stats"] if stat["of"] == kind]
            for kind in kinds
        },
        "Actions": [line for action in found["actions"] for line in _action(action)],
        "Fields added to verbs": [
            line
            for each in found["extends"]
            for line in (Line(each["verb"], "line", 1), *(_field(f, 2) for f in each["fields"]))
        ],
        "Fields of an arm": [_field(field, 1) for field in found["arms"]],
        "Questions": [
            line
            for each in found["questions"]
            for line in (
                Line(each["usage"], "line", 1),
                Line(f"{each['help']} Gives: {' '.join(each['answer'])}".strip(), depth=2),
            )
        ],
        "Events": [
            Line(f"{event['name']}: {' '.join(event['fields'])}".rstrip(": "), depth=1) for event in found["events"]
        ],
        "Calculations, for adjust.NAME= and house rules": [
            Line(
                f"{each['name']}({', '.join(each['parameters'])}): {each['help']}".rstrip(": ")
                + ("" if each["adjustable"] else " (not a number: for house rules only)"),
                depth=1,
            )
            for each in found["calculations"]
        ],
        "Amends": [Line(each["calculation"], depth=1, cite=each["rule"]) for each in found["amends"]],
    }
    for heading, lines in sections.items():
        yield from (BLANK, Line(heading, "heading"), *lines) if lines else ()


def _rule(rule: dict[str, Any]) -> Iterator[Line]:
    yield Line(rule["id"] + ("" if rule["waivable"] else " (cannot be waived)"), "line", 1)
    yield Line(rule["text"], depth=2)
    yield from [Line(f"Source: {rule['source']}", "detail", 2)] if rule["source"] else []


def _action(action: dict[str, Any]) -> Iterator[Line]:
    yield Line(action["usage"], "line", 1)
    rolls = f" Rolls: {', '.join(action['rolls'])}." if action["rolls"] else ""
    yield from [Line(f"{action['help']}{rolls}".strip(), depth=2)] if action["help"] or rolls else []
    yield from (
        _field(field, 2) for field in action["fields"] if field["help"] or field["default"] not in (None, False, [], {})
    )


def _field(field: dict[str, Any], depth: int) -> Line:
    form = f" ({field['form']})" if field["form"] not in ("N", "yes|no") else ""
    return Line(
        f"{field['typed']}{form}{': ' + field['help'] if field['help'] else ''}",
        "detail" if depth > 1 else "plain",
        depth,
    )

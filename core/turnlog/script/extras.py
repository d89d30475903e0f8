"""Reading the fields that any action takes: reported dice, adjustments, waivers and notes."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from turnlog.dice.pasted import read_post
from turnlog.errors import InputError
from turnlog.registry.specs import ActionSpec
from turnlog.registry.stack import Stack, checked_shift
from turnlog.rules.abilities.model import roll_name
from turnlog.rules.abilities.packs import names_to_give
from turnlog.schema.extras import NO_EXTRAS, RESERVED, Extras
from turnlog.schema.literals import quote, unquote, write
from turnlog.schema.markers import OtherFields
from turnlog.schema.names import fold, keyword, nearest, script_name, shorten, unknown
from turnlog.schema.shape import Field, kind_of

_HINTS: dict[str, Any] = {
    "dice": tuple[int, ...],
    "total": int,
    "successes": int,
    "adjust": Fraction,
    "waive": tuple[str, ...],
    "reason": str,
    "note": str,
    "secret": bool,
}
_FIELDS = {name: Field(name, name, kind_of(hint, typed=True), False, None) for name, hint in _HINTS.items()}
_FOR_EXPORTS = {"core.by-player": "by_player", "core.non-strict": "non_strict"}
"""What an exported script says of a line, where it would otherwise be decided differently."""


def is_extra(stack: Stack, spec: ActionSpec, name: str) -> bool:
    return (
        keyword(name.partition(".")[0]) in RESERVED
        or keyword(name) in _FOR_EXPORTS
        or _pasted_roll(stack, spec, name) is not None
    )


def _pasted_roll(stack: Stack, spec: ActionSpec, typed: str) -> str | None:
    """What follows `paste.`, or None for another field. A ruleset's own `paste` keeps the name, beside `core.paste`."""
    if not (match := re.fullmatch(r"(core\.)?paste(?:\.(.+))?", typed, re.IGNORECASE)):
        return None
    has_own = "paste" in (*spec.shape.names, *stack.book.added_fields(spec))
    takes_any = any(field.marker(OtherFields) for field in spec.shape.fields)
    return None if (has_own or takes_any) and not (match[1] or match[2]) else match[2] or ""


def read_extras(
    stack: Stack,
    spec: ActionSpec,
    fields: Sequence[tuple[str, str]],
    explicit: tuple[str, ...] = (),
    counted: Container[str] = (),
) -> Extras:
    if not fields:
        return Extras(explicit=explicit) if explicit else NO_EXTRAS
    values: dict[str, Any] = {
        "dice": (),
        "totals": (),
        "pastes": (),
        "adjust": (),
        "waive": (),
        "added": {},
        "explicit": explicit,
    }
    seen = set()
    for typed, raw in fields:
        if attribute := _FOR_EXPORTS.get(keyword(typed)):
            values[attribute] = _FIELDS["secret"].read(raw)
            continue
        head, _, path = typed.partition(".")
        name = keyword(head)
        if (pasted := _pasted_roll(stack, spec, typed)) is not None:
            values["explicit"] += ("core.paste",) * (name == "core")
            name, path = "paste", pasted
        identity = (name, keyword(path) or (spec.main_roll if name in ("dice", "total", "paste") else ""))
        if identity in seen and name != "waive":
            raise InputError(f"{shorten(typed)}= is given twice")
        seen.add(identity)
        added = stack.book.added_fields(spec)
        if pasted is not None:
            values["pastes"] += ((*_roll_and_roller(stack, name, path, counted), _post(raw)),)
        elif name in added and not path:
            values["added"][name] = added[name].read(raw)
        elif name == "dice":
            values[name] += ((*_roll_and_roller(stack, name, path, counted), _faces(stack, raw)),)
        elif name == "total" and path:
            values["totals"] += ((*_roll_and_roller(stack, name, path, counted), _FIELDS[name].read(raw)),)
        elif name == "adjust":
            change = _FIELDS[name].read(raw)
            values[name] += ((checked_shift(stack, path, change, name), change),)
        elif path or name not in _FIELDS:
            raise InputError(f"{spec.name} has an {unknown('field', typed, [*RESERVED, 'paste', *added])}")
        elif name == "waive":
            values[name] += tuple(known_rule(stack, rule) for rule in _FIELDS[name].read(raw))
        else:
            values[name] = _FIELDS[name].read(raw)
    return Extras(**values)


def known_rule(stack: Stack, typed: str) -> str:
    rule = keyword(typed)
    if rule not in stack.book.rules:
        full = [known for known in stack.book.rules if known.partition(".")[2] == rule]
        raise InputError(
            unknown("rule", typed, ()) + f'; did you mean "{full[-1]}"?'
            if full
            else unknown("rule", typed, stack.book.rules)
        )
    return rule


def as_typed(keywords: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Python keyword arguments as the fields of a line. Those that take a name may be mappings by name."""
    for attribute, value in keywords.items():
        name = script_name(attribute)
        if name in ("dice", "total", "paste", "adjust") and isinstance(value, Mapping):
            yield from ((f"{name}.{path}", write(item)) for path, item in value.items())
        elif value is not None:
            text = " ".join(value.split()) if name == "paste" and isinstance(value, str) else value
            yield name, quote(text) if isinstance(text, str) else write(text)


def _roll_and_roller(stack: Stack, field: str, path: str, counted: Container[str]) -> tuple[str, str]:
    typed, _, roller = path.partition(".")
    is_declared = not path or keyword(typed) in stack.rolls or f"dice.{keyword(typed)}" in counted
    if not is_declared and keyword(typed) not in map(roll_name, names_to_give(stack)):
        named = set(map(roll_name, names_to_give(stack)))
        raise InputError(unknown("roll", typed, [*stack.rolls, *named] if nearest(typed, named, 0.8) else stack.rolls))
    if roller and not fold(unquote(roller)):
        raise InputError(f"it is written {field}=, {field}.ROLL= or {field}.ROLL.ACTOR=")
    return keyword(typed), unquote(roller)


def _post(raw: str) -> str:
    text: str = _FIELDS["note"].kind.read(raw)
    read_post(text)
    return text


def _faces(stack: Stack, raw: str) -> tuple[int, ...]:
    bracketed = re.fullmatch(r"\((.*)\)|\[(.*)\]|(.*)", unquote(raw).strip())
    words = [word.strip() for word in (bracketed[bracketed.lastindex or 0] if bracketed else "").split(",")]
    for place, word in enumerate(words, 1):
        if named := next(
            (each.named_faces[fold(word)] for each in stack.rulesets if fold(word) in each.named_faces), None
        ):
            if named.die and len(words) == named.of and place != named.die:
                raise InputError(f"dice: only die {named.die} of {named.of} has the face {word}")
            words[place - 1] = str(named.face)
    faces: tuple[int, ...] = _FIELDS["dice"].read(",".join(words))
    if not faces:
        raise InputError("dice are reported as dice=4,1,5 or dice.ROLL=4,1,5 or dice.ROLL.ACTOR=4,1,5")
    return faces

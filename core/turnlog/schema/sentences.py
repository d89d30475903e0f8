"""The sentence templates of events, answers and refusals.

Templates are stored in logs, so they are data: they can print fields and choose between texts, and nothing else.

    {x}  {x:+}  {x:sum}  {x:list}  {x:words}  {x:yard/yards}  {x?if set|if not}  {x=value?if equal|if not}
"""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from turnlog import limits
from turnlog.schema.literals import write_number
from turnlog.schema.names import script_name

_OPENING = re.compile(r"\{([\w-]+)(?::([^{}]*)\}|\}|(?:=([^?{}]*))?\?)")
_TEXT, _TEXT_IN_A_CHOICE = re.compile(r"[^{}]+"), re.compile(r"[^{}|]+")
_ABSENT = object()
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Slot(NamedTuple):
    field: str
    style: str


class Branch(NamedTuple):
    field: str
    equals: str | None
    then: "Parts"
    otherwise: "Parts"


Parts = tuple[str | Slot | Branch, ...]


@lru_cache(maxsize=2048)
def parse(template: str) -> Parts:
    parts, end = _parse(template, 0, 0)
    if end < len(template):
        raise ValueError(f"the }} at character {end + 1} closes nothing")
    return parts


def _parse(template: str, at: int, depth: int) -> tuple[Parts, int]:
    if depth > limits.NESTING:
        raise ValueError("choices are nested too deeply")
    parts: list[str | Slot | Branch] = []
    text = _TEXT_IN_A_CHOICE if depth else _TEXT
    while at < len(template):
        if literal := text.match(template, at):
            parts.append(literal[0])
            at = literal.end()
        elif template[at] != "{":
            break
        elif not (opening := _OPENING.match(template, at)):
            raise ValueError(f"the {{ at character {at + 1} does not open a field")
        elif opening[0].endswith("}"):
            style = opening[2] or ""
            if style not in ("", "+", "sum", "list", "words") and "/" not in style:
                raise ValueError(f'"{style}" is not a style; use +, sum, list, words or singular/plural')
            parts.append(Slot(script_name(opening[1]), style))
            at = opening.end()
        else:
            then, at = _parse(template, opening.end(), depth + 1)
            otherwise, at = _parse(template, at + 1, depth + 1) if template[at : at + 1] == "|" else ((), at)
            if template[at : at + 1] != "}":
                raise ValueError(f"the choice on {opening[1]} is not closed")
            parts.append(Branch(script_name(opening[1]), opening[3], then, otherwise))
            at += 1
    return tuple(parts), at


def fields_in(parts: Parts) -> Iterator[str]:
    for part in parts:
        if not isinstance(part, str):
            yield part.field
        if isinstance(part, Branch):
            yield from fields_in(part.then + part.otherwise)


def fields_read(parts: Parts, values: Mapping[str, Any]) -> Iterator[str]:
    """The fields that the sentence for these values prints or turns on."""
    for part in parts:
        if not isinstance(part, str):
            yield part.field
        if isinstance(part, Branch):
            yield from fields_read(_chosen(part, values), values)


def _chosen(branch: Branch, values: Mapping[str, Any]) -> Parts:
    value = values.get(branch.field)
    return branch.then if (value if branch.equals is None else prose(value) == branch.equals) else branch.otherwise


def render(template: str, values: Mapping[str, Any]) -> str:
    return _render(parse(template), values)


def _render(parts: Parts, values: Mapping[str, Any]) -> str:
    text = ""
    for part in parts:
        if type(part) is str:
            text += part
        elif type(part) is Branch:
            if chosen := _chosen(part, values):
                text += _render(chosen, values)
        elif type(part) is Slot:
            field, style = part
            value = values.get(field, _ABSENT)
            value = f"{{{field}}}" if value is _ABSENT else value
            text += str(value) if not style and type(value) in (str, int) else _styled(value, style)
    return text


def _styled(value: Any, style: str) -> str:
    if isinstance(value, tuple) and style == "list":
        items = [f"({prose(item)})" if isinstance(item, tuple) else prose(item) for item in value] or ["none"]
        return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
    if isinstance(value, tuple) and style == "sum":
        return sum_in_words(value)
    if isinstance(value, int | Fraction):
        if style == "+":
            return ("+" if value >= 0 else "") + prose(value)
        if style == "words" and value in range(len(_WORDS)):
            return _WORDS[int(value)]
        if "/" in style:
            singular, _, plural = style.partition("/")
            return f"{prose(value)} {singular if value == 1 else plural}"
    return prose(value)


def sum_in_words(terms: tuple[tuple[str, int | Fraction], ...]) -> str:
    """As `{terms:sum}` writes it: "10 + Agility 1 - size 1". Terms of 0 after the first are left out."""
    text = ""
    for label, number in terms:
        if not text:
            text = f"{label} {prose(number)}".strip()
        elif number:
            text += f" {'-' if number < 0 else '+'} " + f"{label} {prose(abs(number))}".strip()
    return text or "0"


def prose(value: Any) -> str:
    """A plain value as it reads in a sentence."""
    if type(value) in (str, int):
        return str(value)
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Fraction):
        if abs(value) > 1 and 10_000 % value.denominator:
            return f"{int(value)} {abs(value) % 1}"
        return write_number(value)
    if isinstance(value, tuple):
        if any(isinstance(item, tuple | dict) for item in value):
            return "; ".join(map(prose, value))
        return (", " if any(isinstance(item, str) for item in value) else ",").join(map(prose, value)) or "none"
    if isinstance(value, dict):
        return ", ".join(f"{key} {prose(item)}" for key, item in value.items() if item is not None) or "none"
    return str(value)

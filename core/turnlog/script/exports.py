"""A character that another program has exported as JSON."""

import json
from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from turnlog.errors import InputError
from turnlog.registry.readers import Character, readers
from turnlog.registry.ruleset import Ruleset
from turnlog.schema.literals import decode
from turnlog.schema.names import shorten
from turnlog.script.tables import file_content


def read_export(path: Path, rulesets: Sequence[Ruleset]) -> Sequence[Character] | None:
    """None if the file is not JSON."""
    content = file_content(path)
    if path.suffix.lower() != ".json" and not content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \r\n\t").startswith(b"{"):
        return None
    try:
        data = json.loads(decode(content), parse_float=_plain_number, parse_constant=_plain_number)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None
    names = [each.name for each in rulesets]
    try:
        characters = readers(rulesets).turnlog_read_characters(data=data, rulesets=names)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else "a number or a list is something else"
        raise InputError(f"{path}: a part of this export is missing or malformed: {cause}") from error
    if not characters:
        raise InputError(f"{path}: {_described(data)}, which is no character that {' or '.join(names)} can read")
    if not all(isinstance(each.name, str) and each.name.strip() for each in characters):
        raise InputError(f"{path}: the character has no name")
    return characters  # type: ignore[no-any-return]


def _plain_number(text: str) -> int | float:
    if not isfinite(number := float(text)):
        raise ValueError(f"{shorten(text)} is not a number")
    return int(number) if number.is_integer() else number


def _described(data: Any) -> str:
    first = data[0] if isinstance(data, list) and data else data
    keys = f" with {shorten(', '.join(first))}" if isinstance(first, dict) else ""
    if isinstance(data, list):
        return f"a JSON list of {len(data):,} things{keys} (for monsters, a game may have a verb such as bestiary)"
    return f"JSON{keys}"

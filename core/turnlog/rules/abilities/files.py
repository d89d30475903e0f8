"""A user's TOML file of abilities."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from turnlog import limits
from turnlog.errors import InputError
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.model import roll_name
from turnlog.rules.abilities.reading import KEPT_BY_TURNLOG, DefinitionError, ability_from, source_of
from turnlog.schema.data import Data
from turnlog.schema.literals import decode

_MOST_FAULTS = 20
_USUAL_SLIPS = (
    ("\u00a0", "it has a no-break space, as text that is copied from a page may; type the spaces again"),
    ("^```", "leave out the lines of backticks"),
    ("[“”‘]", "it has curly quotes, and TOML takes only straight ones"),
    (r"^\s*\[[^\"']*\w[ ']\w", 'a name with a space or an apostrophe needs quotes, as in ["Flame Slam"]'),
    (r"(?i)=\s*(yes|no|true|false)\s*$", "write true or false, in lower case"),
    (r"^[^=]*:", "write = between a key and its value"),
    (r"=\s*(?:[-+]?\d*d\d|(?!true|false)[A-Za-z])", 'words and dice need quotes, as in "2d6"'),
)


class AbilityFile(Data):
    text: str


def read_file(path: Path, fields: Mapping[str, Any]) -> AbilityFile:
    if path.stat().st_size > limits.ABILITY_FILE_BYTES:
        raise ValueError(f"it is past the limit of {limits.ABILITY_FILE_BYTES // 10**6} MB")
    file = AbilityFile("\n".join(decode(path.read_bytes()).splitlines()) + "\n")
    tables_in(file)
    return file


def tables_in(file: AbilityFile) -> dict[str, Any]:
    import tomllib

    try:
        tables = tomllib.loads(file.text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = file.text.split("\n")[int(place[1]) - 1] if place else ""
        hint = next((f"; {cure}" for slip, cure in _USUAL_SLIPS if re.search(slip, line)), "")
        raise InputError(f"it is not valid TOML: {error}{hint}") from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    if not tables:
        raise InputError("it has no abilities; each starts with its name in brackets, such as [Bless]")
    return tables


def sources_in(stack: Stack, name: str, file: AbilityFile) -> dict[str, str]:
    """Each is for the first game that can read it. Every fault is told at once, with its line."""
    tables, sources, faults = tables_in(file), {}, []
    games = sorted(stack.games.values(), key=lambda game: not game.contest)
    for title, table in tables.items():
        errors = []
        for game in games:
            try:
                sources[title] = _checked(game, title, table, tables)
                break
            except DefinitionError as error:
                errors.append(error)
        else:
            faults.append(f"{name}:{_line_of(file.text, (title, *errors[0].keys))}: {title}: {errors[0]}")
    if faults:
        raise InputError("\n".join(faults[:_MOST_FAULTS]))
    return sources


def _checked(game: Stack, name: str, table: Any, others: dict[str, Any]) -> str:
    if not isinstance(table, dict):
        raise DefinitionError((), "a key has to come under an ability's name in brackets, such as [Bless]")
    if not roll_name(name) or not name.isprintable():
        raise DefinitionError((), "a name needs a letter or a digit, and one line")
    if taken := [key for key in KEPT_BY_TURNLOG if key in table]:
        raise DefinitionError((taken[0],), f'unknown key "{taken[0]}"')
    source = source_of(game, name, table, {key: each for key, each in others.items() if isinstance(each, dict)})
    ability_from(game, source)
    return source


def _line_of(text: str, keys: tuple[str, ...]) -> int:
    """A TOML parser keeps no places, so this follows the keys through the text, each after the last."""
    header = re.search(rf"""(?m)^\s*\[*\s*["']?{re.escape(keys[0])}["']?\s*[].=]""", text)
    place, pattern = header.end() - 1 if header else 0, ""
    for key in keys[1:]:
        if key.isdigit():
            place = _nth_table(text, place, pattern, int(key))
        elif found := re.compile(pattern := rf"""(?<![\w-])["']?{re.escape(key)}["']?\s*[].=]""").search(text, place):
            place = found.end() - 1
    return text.count("\n", 0, place) + 1


def _nth_table(text: str, place: int, key: str, number: int) -> int:
    """Where a list's table starts, whether they are written under [[headers]] or in braces."""
    if text[place] == "]":
        headers = [each.end() for each in re.compile(key + "]").finditer(text, text.rfind("\n", 0, place) + 1)]
        return headers[number - 1] if number <= len(headers) else place
    depth = 0
    for brace in re.compile("[{}]").finditer(text, place):
        depth += 1 if brace[0] == "{" else -1
        if (brace[0], depth) == ("{", 1) and not (number := number - 1):
            return brace.end()
    return place

"""Opens a monsters file from 5e-database and checks its shape, so that its readers can trust it."""

import json
import re
from pathlib import Path
from typing import Any

from turnlog import Data, InputError, decode
from turnlog_srd5.bestiary.actions import ABILITIES, NUMBER
from turnlog_srd5.bestiary.editions import in_todays_shape, other_format

Entry = dict[str, Any]

_MOST_MEGABYTES = 20


class _Text(Data):
    pattern: str
    expected: str


class _Optional(Data):
    shape: object


_NAME = _Text(r"(?=.*\w)[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,200}", "a line of text, of at most 200 characters")
_FEET = _Optional(_Text(rf"{NUMBER} ft\.?(?: \(hover\))?", 'a distance such as "30 ft."'))
_FEATURE = {"name": _NAME, "desc": _Text(r"(?s).{0,10000}", "text of at most 10000 characters")}
_CASTING = {
    **dict.fromkeys(("dc", "modifier", "level"), _Optional(range(-9, 100))),
    "ability": _Optional({"index": _Text("str|dex|con|int|wis|cha", "an ability such as int")}),
    "slots": _Optional({str(level): _Optional(range(100)) for level in range(1, 10)}),
    "spells": _Optional([{"name": _NAME}]),
}
_MONSTER = {
    "name": _NAME,
    "armor_class": [{"value": range(100), "type": _Optional(_NAME)}],
    "hit_points": range(1, 100_000),
    "hit_dice": _Text(r"[1-9][0-9]{0,2}d[1-9][0-9]{0,2}", 'dice such as "2d8"'),
    "size": _Text("(?ai)tiny|small|medium|large|huge|gargantuan", "a size from Tiny to Gargantuan"),
    "speed": dict.fromkeys(("walk", "fly", "swim", "burrow", "climb"), _FEET),
    **dict.fromkeys(ABILITIES, range(1, 31)),
    "proficiencies": [{"value": range(-99, 100), "proficiency": {"index": _NAME}}],
    "damage_vulnerabilities": [_NAME],
    "damage_resistances": [_NAME],
    "damage_immunities": [_NAME],
    "condition_immunities": [{"index": _NAME}],
    "senses": {},
    "actions": _Optional([_FEATURE | {"usage": _Optional({})}]),
    "special_abilities": _Optional([_FEATURE | {"usage": _Optional({}), "spellcasting": _Optional(_CASTING)}]),
    **dict.fromkeys(("bonus_actions", "reactions", "legendary_actions"), _Optional([_FEATURE])),
    "type": _Optional(_NAME),
    "proficiency_bonus": _Optional(range(20)),
}


def read_entries(path: Path) -> list[Entry]:
    entries = _read_json(path)
    if known := other_format(entries):
        raise InputError(f"{path}: this is {known}. bestiary reads the format of 5e-database's 5e-SRD-Monsters.json")
    if isinstance(entries, dict) and "hit_points" in entries:
        entries = [entries]
    if not isinstance(entries, list) or not entries:
        raise InputError(f"{path}: expected a list of monsters, as in 5e-SRD-Monsters.json")
    entries = list(map(in_todays_shape, entries))
    for number, entry in enumerate(entries, 1):
        name = entry.get("name") if isinstance(entry, dict) else None
        label = f" ({name})" if _fits(name, _NAME) else ""
        where = f"{path}: entry {number}{label}"
        _check(entry, _MONSTER, where)
        if not entry["armor_class"]:
            raise InputError(f"{where}, armor_class: expected at least one armor class")
    return entries


def _read_json(path: Path) -> object:
    most_bytes = _MOST_MEGABYTES * 2**20
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error})") from None
    if len(content) > most_bytes:
        raise InputError(f"{path}: expected a file of at most {_MOST_MEGABYTES} MB")
    try:
        return json.loads(decode(content))
    except UnicodeDecodeError:
        raise InputError(f"{path}: expected UTF-8 text") from None
    except RecursionError:
        raise InputError(f"{path}: expected a list of monsters, but it is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: expected JSON (line {error.lineno}: {error.msg})") from None
    except ValueError:
        raise InputError(f"{path}: expected JSON, but a number in it is too long") from None


def _check(value: Any, shape: Any, where: str) -> None:
    if isinstance(shape, _Optional):
        shape = shape.shape
    if not _fits(value, shape):
        raise InputError(f"{where}: expected {_expected(shape)}")
    if isinstance(shape, list):
        for number, item in enumerate(value, 1):
            _check(item, shape[0], f"{where} {number}")
    elif isinstance(shape, dict):
        for key, inner in shape.items():
            if key in value:
                _check(value[key], inner, f"{where}, {key}")
            elif not isinstance(inner, _Optional):
                raise InputError(f'{where}: expected the field "{key}", holding {_expected(inner)}')


def _fits(value: object, shape: object) -> bool:
    if isinstance(shape, _Text):
        return isinstance(value, str) and re.fullmatch(shape.pattern, value) is not None
    if isinstance(shape, range):
        return type(value) is int and value in shape
    return type(value) is type(shape)


def _expected(shape: object) -> str:
    if isinstance(shape, _Text):
        return shape.expected
    if isinstance(shape, range):
        return f"a whole number from {shape[0]} to {shape[-1]}"
    return "a list" if isinstance(shape, list) else "an object"

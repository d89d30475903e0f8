"""The tables of classes, races and armour."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from turnlog import InputError, Look, fold, unknown
from turnlog.abilities import Library
from turnlog_srd5.book import LIBRARY, Build, rules

_CLASSES, _RACES, _ARMOR = (Library([LIBRARY / f"{name}.toml"]) for name in ("classes", "races", "armor"))
rules.data_files(*(LIBRARY / f"{name}.toml" for name in ("classes", "races", "armor")))
HIGHEST_LEVEL = 20


def _entry(library: Library, what: str, typed: str) -> dict[str, Any]:
    """Armour goes by its name with or without the word."""
    for spelling in (typed, typed.replace("-", " "), typed.replace(" ", "-"), re.sub(r"(?i)[ -]armou?r$", "", typed)):
        if (table := library.table(spelling) or library.table(spelling.replace("-", " "))) is not None:
            return table
    raise InputError(unknown(what, typed, library.names()))


def rules_of_class(name: str) -> dict[str, Any]:
    return _entry(_CLASSES, "class", name)


def rules_of_race(name: str) -> dict[str, Any]:
    """A subrace has its race's traits too."""
    table = _entry(_RACES, "race", name)
    parent = rules_of_race(table["like"]) if "like" in table else {}
    return parent | table | {"features": [*parent.get("features", ()), *table.get("features", ())]}


def rules_of_armor(name: str) -> dict[str, Any]:
    return _entry(_ARMOR, "armor", name or "none")


def class_levels(look: Look, actor: str) -> Mapping[str, int]:
    """The class that they began in comes first."""
    build = look.world.get(Build, actor)
    return levels_in(build.class_, build.level)


@lru_cache(maxsize=256)
def levels_in(typed: str, level: int) -> dict[str, int]:
    levels: dict[str, int] = {}
    parts = [each for each in re.split(r"[,/;]", fold(typed)) if each.strip()]
    for part in parts:
        named = re.fullmatch(r"\s*(\D+?)[\s:]*(\d{1,2})?\s*", part)
        if named is None or (parts[1:] and not named[2]):
            raise InputError("class is written as class=rogue level=5, or class=fighter:2,wizard:3")
        rules_of_class(named[1])
        levels[named[1]] = levels.get(named[1], 0) + int(named[2] or level or 1)
    if levels and not 1 <= min(levels.values()) <= sum(levels.values()) <= HIGHEST_LEVEL:
        raise InputError(f"a character's level is from 1 to {HIGHEST_LEVEL}")
    return levels


def class_as_taken(name: str, subclasses: tuple[str, ...]) -> dict[str, Any]:
    """Its table, without the SRD's subclass for someone who has named only others."""
    table = rules_of_class(name)
    if not subclasses or any(fold(table["subclass"]) in fold(each) for each in subclasses):
        return table
    lost = table["of-the-subclass"]
    features = {level: [each for each in listed if each not in lost] for level, listed in table["features"].items()}
    choices = {
        n: [each for each in listed if each["what"] not in lost] for n, listed in table.get("choices", {}).items()
    }
    return table | {"features": features, "choices": choices, "spells": {}}


def names_to_choose_from() -> tuple[list[str], list[str], list[str]]:
    """Of classes, races and armour."""
    return _CLASSES.names(), _RACES.names(), _ARMOR.names()

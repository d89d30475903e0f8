"""The traits and spells of a monster that the library has."""

import re
from functools import cache

from turnlog import fold
from turnlog_srd5.bestiary.actions import Values
from turnlog_srd5.bestiary.file import Entry
from turnlog_srd5.imports.matching import library_name
from turnlog_srd5.monsters import MONSTERS

_THE_SAME_IN_ANY_MONSTER = (
    "Blood Frenzy", "Echolocation", "Evasion", "Flyby", "Nimble Escape", "Rampage", "Sure-Footed", "Swarm",
    "Undead Fortitude", "Web Walker",
)  # fmt: skip
_USUAL_RESISTANCES = 3


@cache
def _notes() -> frozenset[str]:
    return frozenset(fold(each) for name in MONSTERS.names() for each in (MONSTERS.table(name) or {}).get("notes", ()))


def has_no_bearing(trait: Entry) -> bool:
    """On a fight, as Keen Smell has none."""
    return fold(trait["name"]) in _notes()


def from_the_library(trait: Entry) -> str | None:
    name, usage = trait["name"], trait.get("usage") or {}
    if name == "Legendary Resistance" and usage.get("times") == _USUAL_RESISTANCES:
        return str(name)
    return name if name in _THE_SAME_IN_ANY_MONSTER and not usage else None


def read_spellcasting(casting: Entry, manual: list[str]) -> tuple[Values, list[str], dict[str, int]]:
    """Its stats, its spells, and its slots. A spell that is cast without a slot is left to the GM."""
    stated = {"spell-dc": "dc", "spell-attack": "modifier", "caster-level": "level"}
    stats: Values = {stat: casting[key] for stat, key in stated.items() if key in casting}
    stats |= {"spell-ability": casting["ability"]["index"]} if "ability" in casting else {}
    slots = {f"slots{level}": n for level, n in casting.get("slots", {}).items() if re.fullmatch("[1-9]", level) and n}
    spells = []
    for spell in casting.get("spells", ()):
        name = library_name(spell["name"], "spell")
        is_usual = not spell.get("level") or (slots and "usage" not in spell)
        spells += [name] if name and is_usual else []
        manual += [] if name and is_usual else [spell["name"]]
    return stats, spells, slots

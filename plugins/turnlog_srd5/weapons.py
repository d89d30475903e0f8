"""A character's weapons: which ability they use, and what they add."""

import json
import re
from typing import Any

from turnlog import InputError, Look, fold, most_of
from turnlog.abilities import definition, modifiers
from turnlog.toolkit import d20
from turnlog_srd5.book import creature
from turnlog_srd5.classes import class_levels, rules_of_class
from turnlog_srd5.deeds import Deed
from turnlog_srd5.topics import WEAPON, Wielding

_ENCHANTED = re.compile(r"(?:\+([1-3]) )?(?:(silvered|adamantine) )?(.+?),?(?: ?\+([1-3]))?")


def weapon_named(look: Look, typed: str) -> tuple[str, str]:
    """Its name and its definition. "+1 longsword" and "silvered dagger" are the plain ones, changed."""
    named = _ENCHANTED.fullmatch(fold(typed))
    assert named is not None
    kind, _, word = named[3].partition(", ")
    plain, bonus = f"{word} {kind}".strip(), int(named[1] or named[4] or 0)
    name, source = definition(look, plain)
    table = json.loads(source)
    if table.get("kind") != "weapon":
        raise InputError(f"{name} is not a weapon")
    if not (bonus or named[2]):
        return name, source
    name = " ".join(filter(None, (f"+{bonus}" if bonus else "", named[2] and named[2].title(), name)))
    changed = {"name": name, "bonus": bonus, "magical": bool(bonus), "material": named[2] or ""}
    return name, json.dumps(table | changed | {"properties": [*table.get("properties", ()), plain]})


def is_proficient(look: Look, actor: str, deed: Deed) -> bool:
    """Someone with no class is, with whatever they were given."""
    levels = class_levels(look, actor)
    tables = (rules_of_class(name) for name in levels)
    known = {each for n, table in enumerate(tables) for each in table["later-weapons" if n else "weapons"]}
    return (
        not levels
        or not known.isdisjoint((fold(deed.name), *deed.details.properties))
        or "unarmed" in deed.details.properties
    )


def weapon_numbers(look: Look, deed: Deed, two_handed: bool = False, offhand: bool = False) -> dict[str, Any]:
    actor, details = deed.held.bearer, deed.details
    found = modifiers(look, WEAPON, Wielding(actor, deed.name, details.properties))
    magical = {"is-magical": True} if found.giving("magical") else {}
    if not details.die:
        return magical
    own = ("str", "dex") if "finesse" in details.properties else ("str",) if deed.reach else ("dex",)
    ability = max((*own, *found.giving("ability").values()), key=lambda each: d20.ability_modifier(look, actor, each))
    modifier, dice = d20.ability_modifier(look, actor, ability), details.versatile if two_handed else details.die
    if (sides := max(found.giving("die").values(), default=0)) > most_of(dice):
        dice = f"1d{sides}"
    trained = creature(look, actor).proficiency if found.giving("proficient") or is_proficient(look, actor, deed) else 0
    added = (min(modifier, 0) if offhand else modifier) + details.bonus
    return magical | {
        "strikes-with": ability,
        "weapon_attack": modifier + trained + details.bonus,
        "weapon_damage": {"dice": f"{dice}{added:+}" if added else dice} if "d" in dice else max(int(dice) + added, 0),
    }

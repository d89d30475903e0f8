"""Monsters from a user's copy of 5e-database. Whatever is not automated is named in `Monster.manual`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import attrs

from turnlog import Data
from turnlog_srd5.bestiary.actions import CREATURE, DAMAGE_TYPE, Values, read_action, tidy
from turnlog_srd5.bestiary.file import Entry, read_entries
from turnlog_srd5.bestiary.multiattack import read_multiattack
from turnlog_srd5.bestiary.stats import has_magic_weapons, read_stats
from turnlog_srd5.bestiary.traits import from_the_library, read_spellcasting


class MonsterArm(Data):
    name: str
    values: Mapping[str, Any]
    uses: int | None = None
    rest: Literal["short-rest", "long-rest"] = "long-rest"


class Monster(Data):
    name: str
    stats: Mapping[str, Any]
    arms: tuple[MonsterArm, ...]
    manual: tuple[str, ...]
    abilities: tuple[str, ...] = ()
    """From the library."""
    slots: Mapping[str, int] = attrs.field(factory=dict)


def read_monsters(path: Path) -> list[Monster]:
    """Raises InputError if the file is not a list of monsters in 5e-database's shape."""
    return [_monster(entry) for entry in read_entries(path)]


def _monster(entry: Entry) -> Monster:
    manual: list[str] = []
    stats = read_stats(entry, manual)
    actions = entry.get("actions", [])
    multiattack = next((each for each in actions if each["name"] == "Multiattack" and "usage" not in each), None)
    magic_weapons = has_magic_weapons(entry)
    arms: dict[str, MonsterArm] = {}
    for action in actions:
        if action is not multiattack:
            _add_arms(action, magic_weapons, arms, manual)
    if multiattack:
        attacks = {name: dict(arm.values) for name, arm in arms.items() if "to-hit" in arm.values}
        routine, left_over = read_multiattack(multiattack["desc"], attacks)
        stats |= routine
        manual += left_over
    traits, slots = entry.get("special_abilities", ()), dict[str, int]()
    abilities = [name for each in (*traits, *entry.get("bonus_actions", ())) if (name := from_the_library(each))]
    for casting in (each["spellcasting"] for each in traits if "spellcasting" in each):
        numbers, spells, more = read_spellcasting(casting, manual)
        stats, abilities, slots = stats | numbers, abilities + spells, slots | more
    others = (*entry.get("bonus_actions", ()), *entry.get("reactions", ()))
    manual += [each["name"] for each in others if each["name"] not in abilities]
    if entry.get("legendary_actions"):
        manual.append("legendary actions")
    return Monster(entry["name"], stats, tuple(arms.values()), tuple(dict.fromkeys(manual)), tuple(abilities), slots)


def _add_arms(action: Entry, magic_weapons: bool, arms: dict[str, MonsterArm], manual: list[str]) -> None:
    blank = _blank_arm(action)
    options = _breath_options(action["desc"])
    shared: Values = {}
    for title, text in options or [(action["name"], action["desc"])]:
        name = _arm_name(title)
        values, gaps = read_action(text, magic_weapons=magic_weapons)
        if not values and not options and (values := _from_its_fields(action)):
            gaps = ["reach and any effect of"]
        if not (blank and name and values) or name in arms:
            manual.append(f"another {title}" if title in arms else title)
            continue
        if options and not shared:
            shared = {"recharges-with": name}
        arms[name] = blank.but(name=name, values={**values, **blank.values, **shared})
        manual.extend(f"{gap} {name}" for gap in gaps)
        if "(" in title:
            manual.append(f"part of {name}")


def _from_its_fields(action: Entry) -> Values:
    """For an attack whose wording is a homebrew's own."""
    match action:
        case {
            "attack_bonus": int(bonus),
            "damage": [{"damage_dice": str(dice), "damage_type": {"index": str(kind)}}, *_],
        }:
            is_plain = re.fullmatch(r"[1-9]\d?(d[1-9]\d?)?([-+]\d{1,3})?", dice) and re.fullmatch(DAMAGE_TYPE, kind)
            return {"to-hit": bonus, "damage": dice, "type": kind} if is_plain and abs(bonus) < 100 else {}
    return {}


def _blank_arm(action: Entry) -> MonsterArm | None:
    """An arm that holds only the limit on this action's use, or None if the limit is not understood."""
    if re.search(r"(?i)\brecharge|/ ?day", action["name"]):
        return None
    match action.get("usage"):
        case None:
            return MonsterArm("", {})
        case {"type": "recharge on roll", "dice": "1d6", "min_value": face} if type(face) is int and 1 <= face <= 6:
            return MonsterArm("", {"recharge": face})
        case {"type": "per day", "times": times} if type(times) is int and 1 <= times <= 99:
            return MonsterArm("", {}, times)
        case {"type": "recharge after rest", "rest_types": list(rests)} if "short" in rests or "long" in rests:
            return MonsterArm("", {}, 1, "short-rest" if "short" in rests else "long-rest")
    return None


def _breath_options(text: str) -> list[tuple[str, str]]:
    opening, *lines = [line for line in text.splitlines() if line.strip()] or [""]
    if not re.fullmatch(rf"{CREATURE} uses one of the following breath weapons:?", tidy(opening)):
        return []
    options = [(found[1], found[2]) for line in lines if (found := re.fullmatch(r"(\w+ Breath)\. (.+)", line))]
    return options if len(options) == len(lines) else []


def _arm_name(title: str) -> str:
    plain = re.sub(r"\(.*\)|['\"’]", "", title)
    return " ".join(re.findall(r"[\w-]+", plain))

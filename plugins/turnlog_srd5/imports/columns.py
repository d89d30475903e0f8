"""A spreadsheet's usual headings, and values as GMs write them."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from turnlog import Character, InputError, fold
from turnlog.abilities import Library
from turnlog_srd5.book import ABILITY_NAMES, DAMAGE_TYPES, LIBRARY, rules
from turnlog_srd5.classes import levels_in, rules_of_armor, rules_of_race
from turnlog_srd5.imports.matching import library_name, weapon_name

HIGHEST_USUAL_BONUS = 7
_WEAPONS = Library([LIBRARY / "abilities" / "weapons.toml"])
_WITH_A_REMARK = re.compile(r"([-+]?\d+) ?(?:ft\.?|feet|'|’|′)?(?: ?\(.*\))?")
_NUMBERS = ("ac", "speed", "fly", "swim", "climb", "burrow", "darkvision", "level", *ABILITY_NAMES)


def _initiative(cells: Sequence[str]) -> str:
    """A bonus has a sign, or is too low for them all to have been rolled."""
    is_low = all(each.isdecimal() and len(each) < 3 and int(each) <= HIGHEST_USUAL_BONUS for each in cells)
    return "initiative-bonus" if is_low or any(fold(each)[:1] in "+-" for each in cells) else "initiative"


rules.headings({name: ability for ability, name in ABILITY_NAMES.items()})
for _field, _headings in {
    "ac": ("Armor Class", "Armour Class"),
    "hp": ("Hit Points", "Health", "Current HP", "Current Hit Points"),
    "max-hp": ("Max Hit Points", "Maximum Hit Points", "Hit Point Maximum", "HP Max", "Maximum HP"),
    "level": ("Lvl", "Lv"),
    "race": ("Species",),
    "armor": ("Armour",),
    "speed": ("Movement", "Walk", "Walking Speed"),
    "challenge": ("CR", "Challenge Rating"),
    "proficiency": ("Proficiency Bonus", "Prof", "PB"),
    "spell-dc": ("Spell Save DC", "Save DC"),
    "initiative-bonus": ("Initiative Modifier", "Initiative Mod", "Init Bonus", "Init Mod"),
    "resist": ("Resistances",),
    "immune": ("Immunities",),
    "arm": ("Weapon", "Attack Name"),
    "arm.to-hit": ("To Hit", "Attack Bonus", "Hit Bonus", "Atk Bonus"),
    "arm.damage": ("Damage", "Dmg", "Damage Dice"),
    "arm.type": ("Damage Type",),
    "arm.range": ("Range",),
    "arm.reach": ("Reach",),
}.items():
    rules.headings(dict.fromkeys(_headings, _field))
rules.headings({"Initiative": _initiative, "Init": _initiative})


@rules.reads_rows
def as_gms_write_it(row: Character) -> Character:
    fields, notes, remarks = dict(row.fields), dict(row.notes), list(row.remarks)
    for field in fields.keys() & _NUMBERS:
        fields[field] = _number_in(fields[field])
    if both := re.fullmatch(r"(\d+) ?/ ?(\d+)", fields.get("hp", "")):
        fields |= {"hp": both[1], "max-hp": both[2]}
    if "class" in fields:
        fields = {"side": "heroes"} | fields
    readings: dict[str, Callable[[str], Any]] = {
        "class": lambda text: levels_in(text, 1),
        "race": rules_of_race,
        "armor": rules_of_armor,
    }
    for field, read in readings.items():
        try:
            if field in fields:
                read(fields[field])
        except InputError:
            notes[f"{field}-as-written"] = written = fields.pop(field)
            remarks.append(f"{row.name}'s {field} \"{written}\" is not the SRD's, so it is only a note.")
            fields = {"hero": "yes"} | fields if field == "class" else fields
    arms = {name: _arm(name, values) for name, values in row.arms.items() if "to-hit" in values or "damage" in values}
    listed = {field: _items(fields.get(field, "")) for field in ("weapons", "spells", "features")}
    listed["weapons"] += [each for name in row.arms.keys() - arms.keys() for each in _items(name)]
    manual = _items(fields.get("manual", ""))
    for field, names in listed.items():
        matched = {name: weapon_name(name) if field == "weapons" else library_name(name) for name in names}
        manual += [name for name, known in matched.items() if not known]
        fields[field] = tuple(filter(None, matched.values()))
    fields["manual"] = tuple(manual)
    kept = {field: value for field, value in fields.items() if value}
    return row._replace(fields=kept, arms=arms, notes=notes, remarks=tuple(remarks))


def _number_in(text: str) -> str:
    return found[1] if (found := _WITH_A_REMARK.fullmatch(fold(text))) else text


def _items(text: str) -> list[str]:
    return [each.strip(' "') for each in re.split("[,;]", text) if each.strip()]


def _arm(name: str, values: Any) -> dict[str, str]:
    """What the row does not say of it is that of the SRD's weapon of its name, if there is one."""
    arm = {field: _number_in(text) if field != "damage" else text for field, text in values.items()}
    if typed := re.fullmatch(rf"(.+?) ({'|'.join(DAMAGE_TYPES)})(?: damage)?", fold(arm.get("damage", ""))):
        arm |= {"damage": typed[1], "type": typed[2]}
    if ranges := re.fullmatch(r"(\d+) ?/ ?(\d+) ?(?:ft\.?|feet)?", fold(arm.get("range", ""))):
        arm |= {"range": ranges[1], "long-range": ranges[2]}
    usual = _WEAPONS.table(name) or {}
    if "range" not in arm and "reach" not in arm:
        arm |= {key: str(usual[key]) for key in ("reach", "range", "long-range") if key in usual}
    types = usual.get("do", {}).get("damage", ()) if isinstance(usual.get("do"), dict) else ()
    return ({"type": next(iter(types))} if types and "damage" in arm else {}) | arm

"""A D&D Beyond character, as its character service gives one in JSON."""

import re
from typing import Any

from turnlog import Character, fold
from turnlog_srd5.book import ABILITY_NAMES
from turnlog_srd5.classes import rules_of_class
from turnlog_srd5.imports.matching import library_name, weapon_name
from turnlog_srd5.imports.sheet import PREPARING, Sheet

_SKILLS = (
    "athletics", "acrobatics", "sleight-of-hand", "stealth", "arcana", "history", "investigation", "nature", "religion",
    "animal-handling", "insight", "medicine", "perception", "survival", "deception", "intimidation", "performance",
    "persuasion",
)  # fmt: skip
"""In the order of their numbers, which start at 2."""
_SIZES = {2: "tiny", 3: "small", 4: "medium", 5: "large"}
_ARMOR_KINDS, _SHIELD = {1: "light", 2: "medium", 3: "heavy"}, 4
_AC_OVERRIDE, _AC_BONUSES, _SKILL_TRAINING, _EXHAUSTION = 1, (2, 3), 26, 4
_HIGHEST_SCORE, _FIXED_HIT_POINTS = 20, 1
_CUSTOM_NUMBERS = {10: "bonus to damage", 12: "bonus to hit", 13: "total to hit", 14: "bonus to a DC", 15: "DC"}
_MOVEMENTS = {1: "speed", 2: "burrow", 3: "climb", 4: "fly", 5: "swim"}
_IN_A_FIGHT = re.compile(r"spell-attacks|spell-save-dc|\w-saving-throws|ability-checks")


def character_in(data: Any) -> dict[str, Any] | None:
    """The service wraps it in `data`, and did in `character`."""
    inner = data.get("data") or data.get("character") or data if isinstance(data, dict) else None
    return inner if isinstance(inner, dict) and {"stats", "classes", "modifiers"} <= inner.keys() else None


class _Modifiers:
    """All that race, class, feats and items in use give, where it holds without a condition."""

    def __init__(self, data: dict[str, Any]) -> None:
        in_use = {each["definition"]["id"] for each in data["inventory"] if _is_in_use(each)}
        every = ((source, each) for source, listed in data["modifiers"].items() for each in listed or ())
        given = (each for source, each in every if source != "item" or each["componentId"] in in_use)
        self._all = [each for each in given if not each.get("restriction")]

    def of(self, kind: str, what: str) -> list[Any]:
        return [each for each in self._all if (each["type"], each["subType"]) == (kind, what)]

    def total(self, what: str) -> int:
        return sum(each["value"] or 0 for each in self.of("bonus", what))

    def highest(self, kind: str, what: str) -> int:
        return max((each["value"] or 0 for each in self.of(kind, what)), default=0)

    def subjects(self, kind: str) -> list[str]:
        return [each["subType"] for each in self._all if each["type"] == kind]


def _is_in_use(item: Any) -> bool:
    return bool(item["equipped"] and (item.get("isAttuned") or not item["definition"].get("canAttune")))


def read_character(data: dict[str, Any]) -> Character:
    given, classes = _Modifiers(data), sorted(data["classes"], key=lambda each: not each["isStartingClass"])
    levels = {fold(each["definition"]["name"]): int(each["level"]) for each in classes}
    sheet = Sheet(data["name"], _scores(data, given), levels)
    sheet.subclasses = [each["subclassDefinition"]["name"] for each in classes if each.get("subclassDefinition")]
    proficient = given.subjects("proficiency")
    sheet.saves = {each for each, name in ABILITY_NAMES.items() if f"{name.lower()}-saving-throws" in proficient}
    sheet.save_bonus, sheet.initiative_bonus = given.total("saving-throws"), given.total("initiative")
    sheet.skills = {each: 2 if given.of("expertise", each) else int(each in proficient) for each in _SKILLS}
    guards = {"resist": "resistance", "immune": "immunity", "vulnerable": "vulnerability"}
    sheet.guards = {guard: given.subjects(kind) for guard, kind in guards.items()}
    _read_race(sheet, data["race"], given)
    _read_hit_points(sheet, data, given, classes)
    _read_inventory(sheet, data["inventory"], given)
    _read_features(sheet, data, classes)
    _read_spells(sheet, data, classes)
    for each in data.get("characterValues") or ():
        if each["typeId"] == _AC_OVERRIDE:
            sheet.ac = int(each["value"])
        elif each["typeId"] in _AC_BONUSES:
            sheet.ac_bonus += int(each["value"] or 0)
        elif each["typeId"] == _SKILL_TRAINING and 0 <= (place := int(each["valueId"]) - 2) < len(_SKILLS):
            sheet.skills[_SKILLS[place]] = max(int(each["value"]) - 2, 0)
        elif each["typeId"] in _CUSTOM_NUMBERS and each["value"]:
            sheet.manual.append(f"a custom {_CUSTOM_NUMBERS[each['typeId']]} of {each['value']}")
    for each in data.get("customSpeeds") or ():
        sheet.body |= {_MOVEMENTS[each["movementId"]]: each["distance"]} if each.get("distance") else {}
    sheet.manual += [
        f"a bonus to {each.replace('-', ' ')}" for each in given.subjects("bonus") if _IN_A_FIGHT.search(each)
    ]
    sheet.manual += ["a condition" for each in data.get("conditions") or () if each["id"] != _EXHAUSTION]
    return sheet.as_character()


def _scores(data: dict[str, Any], given: _Modifiers) -> dict[str, int]:
    scores: dict[str, int] = {}
    for place, (ability, name) in enumerate(ABILITY_NAMES.items()):
        base, bonus, override = (data[key][place]["value"] for key in ("stats", "bonusStats", "overrideStats"))
        raised = min(base + given.total(what := f"{name.lower()}-score"), max(_HIGHEST_SCORE, base))
        scores[ability] = override or max(raised + (bonus or 0), given.highest("set", what))
    return scores


def _read_race(sheet: Sheet, race: Any, given: _Modifiers) -> None:
    sheet.races = [race["fullName"], race.get("baseRaceName") or ""]
    speeds = race["weightSpeeds"]["normal"]
    sheet.body = {"speed" if mode == "walk" else mode: speeds.get(mode) for mode in ("walk", "fly", "swim", "climb")}
    if (sheet.body["speed"] != 30 and "monk" in sheet.levels) or given.total("speed"):
        sheet.body["speed"] += given.total("speed") + given.total("unarmored-movement")
    sheet.body |= {"size": _SIZES.get(race.get("sizeId")), "darkvision": given.highest("set-base", "darkvision")}


def _read_hit_points(sheet: Sheet, data: Any, given: _Modifiers, classes: list[Any]) -> None:
    base = data["baseHitPoints"]
    if (data.get("preferences") or {}).get("hitPointType") == _FIXED_HIT_POINTS:
        dice = [_hit_die(each["definition"]) for each in classes for _ in range(each["level"])]
        base = sum(sides // 2 + 1 if place else sides for place, sides in enumerate(dice))
    by_level = (sheet.modifier("con") + given.total("hit-points-per-level")) * sheet.level
    sheet.max_hp = data.get("overrideHitPoints") or base + by_level + (data.get("bonusHitPoints") or 0)
    tired = sum(each["level"] or 0 for each in data.get("conditions") or () if each["id"] == _EXHAUSTION)
    spent = sum(each.get("hitDiceUsed") or 0 for each in classes)
    extras = {"temp-hp": data.get("temporaryHitPoints"), "exhaustion": tired, "hit-dice-spent": spent}
    if (data.get("removedHitPoints") or 0) >= sheet.max_hp and (saves := data.get("deathSaves")):
        extras |= {"death-successes": saves.get("successCount"), "death-failures": saves.get("failCount")}
    sheet.state = {name: n for name, n in extras.items() if n}
    sheet.state["hp"] = max(sheet.max_hp - (data.get("removedHitPoints") or 0), 0)


def _hit_die(definition: Any) -> int:
    return int(definition.get("hitDice") or rules_of_class(definition["name"])["hit-die"])


def _read_inventory(sheet: Sheet, inventory: list[Any], given: _Modifiers) -> None:
    for item in sorted(inventory, key=lambda each: not each["equipped"]):
        kind, name = item["definition"], item["definition"]["name"]
        if kind.get("filterType") == "Weapon":
            bonus = sum(each["value"] or 0 for each in kind.get("grantedModifiers") or () if each["subType"] == "magic")
            known = weapon_name(name, bonus) or weapon_name(kind.get("type") or "", bonus)
            sheet.weapons += [known] * min(item.get("quantity") or 1, 2) if known else []
            sheet.manual += [] if weapon_name(name) else [name]
        elif item["equipped"] and kind.get("armorTypeId") == _SHIELD and not sheet.shield:
            sheet.shield, sheet.ac_bonus = True, sheet.ac_bonus + kind["armorClass"]
        elif item["equipped"] and kind.get("armorTypeId") in _ARMOR_KINDS:
            sheet.armor, sheet.base_ac = (kind.get("baseArmorName") or name,), kind["armorClass"]
            sheet.armor_kind = _ARMOR_KINDS[kind["armorTypeId"]]
        elif kind.get("magic"):
            sheet.manual.append(name)
    sheet.ac_bonus += given.total("armor-class")
    if sheet.armor:
        sheet.ac_bonus += given.total("armored-armor-class")
        return
    sheet.ac_bonus += given.total("unarmored-armor-class")
    for each in given.of("set", "unarmored-armor-class"):
        ability = list(ABILITY_NAMES)[each["statId"] - 1] if each.get("statId") else ""
        if not (sheet.shield and ability == "wis"):
            sheet.base_ac = max(sheet.base_ac, 10 + (each["value"] or 0) + (sheet.modifier(ability) if ability else 0))


def _read_features(sheet: Sheet, data: Any, classes: list[Any]) -> None:
    for each in classes:
        features = (feature["definition"] for feature in each["classFeatures"])
        sheet.features += [one["name"] for one in features if (one["requiredLevel"] or 0) <= each["level"]]
    sheet.features += [each["definition"]["name"] for each in (*data["race"]["racialTraits"], *data["feats"])]
    for source, options in data["options"].items():
        for name in (each["definition"]["name"] for each in options or ()):
            if colour := re.fullmatch(r"(\w+) Dragon", name):
                name = f"{colour[1]} Draconic Ancestry" if source == "race" else f"{name} Ancestor"
            sheet.features += [name] if source == "class" or library_name(name) else []
    for action in (each for listed in data["actions"].values() for each in listed or ()):
        uses, name = action.get("limitedUse") or {}, library_name(action["name"])
        if name and uses.get("numberUsed") and uses.get("maxUses", 0) > 0:
            sheet.counters_left[name] = max(uses["maxUses"] - uses["numberUsed"], 0)


def _read_spells(sheet: Sheet, data: Any, classes: list[Any]) -> None:
    preparing = {each["id"] for each in classes if fold(each["definition"]["name"]) in PREPARING}
    for listed in data["classSpells"]:
        for spell in listed.get("spells") or ():
            is_ready = spell.get("prepared") or spell.get("alwaysPrepared") or not spell["definition"]["level"]
            if is_ready or listed["characterClassId"] not in preparing:
                sheet.spells.append(spell["definition"]["name"])
            else:
                sheet.unprepared += 1
    for source, spells in data["spells"].items():
        for spell in spells or ():
            name, takes_a_slot = spell["definition"]["name"], spell.get("usesSpellSlot", source == "class")
            is_plain = source != "item" and (takes_a_slot or not spell["definition"].get("level"))
            if is_plain and source != "class" and spell.get("spellCastingAbilityId"):
                ability = list(ABILITY_NAMES.values())[spell["spellCastingAbilityId"] - 1]
                sheet.manual.append(f"{name} is cast with {ability}")
            (sheet.spells if is_plain else sheet.manual).append(name if is_plain else f"{name} from their {source}")
    for key, counters in (("spellSlots", ("slots",)), ("pactMagic", ("pact", "slots"))):
        for used in (each for each in data.get(key) or () if each["used"]):
            counter = next((name for each in counters if (name := f"{each}{used['level']}") in sheet.slots), "")
            sheet.counters_left |= {counter: max(sheet.slots[counter] - used["used"], 0)} if counter else {}

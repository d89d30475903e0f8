"""An actor that Foundry VTT has exported from its dnd5e system, of version 2 or later."""

import re
from collections.abc import Iterator
from typing import Any

from turnlog import Character, InputError, fold
from turnlog_srd5.book import ABILITY_NAMES
from turnlog_srd5.imports.matching import weapon_name
from turnlog_srd5.imports.sheet import PREPARING, Sheet

_SKILLS = {
    "acr": "acrobatics", "ani": "handling", "arc": "arcana", "ath": "athletics", "dec": "deception", "his": "history",
    "ins": "insight", "itm": "intimidation", "inv": "investigation", "med": "medicine", "nat": "nature",
    "prc": "perception", "prf": "performance", "per": "persuasion", "rel": "religion", "slt": "sleight-of-hand",
    "ste": "stealth", "sur": "survival",
}  # fmt: skip
_SIZES = {"tiny": "tiny", "sm": "small", "med": "medium", "lg": "large", "huge": "huge", "grg": "gargantuan"}
_UNARMORED = {"mage": (13, ""), "draconic": (13, ""), "unarmoredMonk": (10, "wis"), "unarmoredBarb": (10, "con")}
_KINDS_OF_ATTACK = {"mwak": "melee weapon", "rwak": "ranged weapon", "msak": "melee spell", "rsak": "ranged spell"}
_ADD, _UPGRADE, _OVERRIDE = 2, 4, 5


def is_an_actor(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("items"), list) and ("system" in data or "data" in data)


def read_actor(actor: dict[str, Any]) -> Character:
    game = _at(actor, "_stats.systemId") or _at(actor, "flags.exportSource.system") or "dnd5e"
    if game != "dnd5e" or "system" not in actor:
        raise InputError("a Foundry actor of another game, or from before version 10; only dnd5e's since then are read")
    if actor.get("type") != "character":
        raise InputError(f"a Foundry actor of the type {actor.get('type')}; only characters are read")
    system, items = actor["system"], actor["items"]
    unread = list(_apply_effects(actor))
    classes = sorted(_of_type(items, "class"), key=lambda each: each.get("_id") != _at(system, "details.originalClass"))
    scores: dict[str, int] = {each: int(system["abilities"][each]["value"]) for each in ABILITY_NAMES}
    sheet = Sheet(actor["name"], scores, {fold(each["name"]): int(each["system"]["levels"]) for each in classes})
    sheet.subclasses, sheet.manual = [each["name"] for each in _of_type(items, "subclass")], unread
    sheet.saves = {each for each in scores if _number(system["abilities"][each].get("proficient"))}
    sheet.save_bonuses = {each: _number(_at(system, f"abilities.{each}.bonuses.save")) for each in scores}
    sheet.manual += _bonuses_left_out(system)
    sheet.skills = {name: _number(_at(system, f"skills.{key}.value")) for key, name in _SKILLS.items()}
    sheet.save_bonus = _number(_at(system, "bonuses.abilities.save"))
    sheet.initiative_bonus = _number(_at(system, "attributes.init.bonus"))
    for guard, keys in (("resist", ["dr"]), ("immune", ["di", "ci"]), ("vulnerable", ["dv"])):
        sheet.guards[guard] = [each for key in keys for each in _at(system, f"traits.{key}.value") or ()]
    _read_race(sheet, system, next(iter(_of_type(items, "race")), {}))
    _read_hit_points(sheet, system, classes)
    _read_armor(sheet, system, items)
    _read_items(sheet, items)
    for level in range(1, 10):
        for counter in sheet.slots.keys() & {f"slots{level}", f"pact{level}"}:
            is_pact = counter.startswith("pact") or list(sheet.levels) == ["warlock"]
            sheet.counters_left[counter] = _number(
                _at(system, f"spells.{'pact' if is_pact else f'spell{level}'}.value")
            )
    return sheet.as_character()


def _at(data: Any, path: str) -> Any:
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _number(written: Any) -> int:
    """A bonus is a formula. One that is more than a sum of numbers counts as nothing."""
    text = str(written or "").replace(" ", "")
    return sum(map(int, re.findall(r"[-+]?\d+", text))) if re.fullmatch(r"(?:[-+]?\d{1,4}(?!\d))+", text) else 0


def _of_type(items: list[Any], kind: str) -> list[Any]:
    return [each for each in items if each["type"] == kind]


def _is_in_use(item: Any) -> bool:
    system = item["system"]
    needs_attuning = system.get("attunement") in (1, "required") and not system.get("attuned")
    return bool(system.get("equipped", True)) and not needs_attuning


def _apply_effects(actor: dict[str, Any]) -> Iterator[str]:
    """An export has the sheet without its lasting effects. Yields the names of those that change what is not read."""
    own = (
        each for item in actor["items"] if _is_in_use(item) for each in item.get("effects", ()) if each.get("transfer")
    )
    for name, effect in {
        each.get("name") or each.get("label"): each for each in (*actor.get("effects", ()), *own)
    }.items():
        if effect.get("disabled") or any(_at(effect, f"duration.{unit}") for unit in ("rounds", "seconds", "turns")):
            continue
        for change in effect.get("changes", ()):
            *path, key = change["key"].split(".")
            place, mode, value = _at(actor, ".".join(path)), change["mode"], change["value"]
            if not isinstance(place, dict) or re.search(r"bonuses\.[mr][ws]ak|^flags", change["key"]):
                yield name
            elif isinstance(place.get(key), list):
                place[key].append(value)
            elif mode == _OVERRIDE:
                place[key] = value
            elif mode in (_ADD, _UPGRADE) and _number(value):
                place[key] = (sum if mode == _ADD else max)((_number(place.get(key)), _number(value)))
            else:
                yield name


def _bonuses_left_out(system: Any) -> Iterator[str]:
    places = {
        f"bonuses.{kind}.{part}": f"{words} {part}"
        for kind, words in _KINDS_OF_ATTACK.items()
        for part in ("attack", "damage")
    }
    places |= {"bonuses.spell.dc": "spell DC", "bonuses.abilities.check": "checks", "bonuses.abilities.skill": "skills"}
    places |= {f"skills.{key}.bonuses.check": name for key, name in _SKILLS.items()}
    places |= {f"abilities.{each}.bonuses.check": f"{name} checks" for each, name in ABILITY_NAMES.items()}
    for path, words in places.items():
        if str(bonus := _at(system, path) or 0).strip() not in ("", "0"):
            yield f"a bonus of {bonus} to {words}"
    yield from (
        f"half proficiency in {name}" for key, name in _SKILLS.items() if _at(system, f"skills.{key}.value") == 0.5
    )


def _read_race(sheet: Sheet, system: Any, race: Any) -> None:
    sheet.races = [name] if isinstance(name := race.get("name") or _at(system, "details.race"), str) and name else []
    sheet.body["size"] = _SIZES.get(_at(system, "traits.size"))
    stats = {
        "movement": ("walk", "fly", "swim", "climb", "burrow"),
        "senses": ("darkvision", "blindsight", "truesight"),
    }
    for group, key in ((group, key) for group, keys in stats.items() for key in keys):
        feet = _at(system, f"attributes.{group}.{key}") or _at(race, f"system.{group}.{key}")
        sheet.body["speed" if key == "walk" else key] = _number(feet)


def _read_hit_points(sheet: Sheet, system: Any, classes: list[Any]) -> None:
    hp, gained = system["attributes"]["hp"], []
    for each in (item["system"] for item in classes):
        sides = int((each.get("hitDice") or _at(each, "hd.denomination") or "d8")[1:])
        steps = each.get("advancement") or ()
        for step in steps.values() if isinstance(steps, dict) else steps:
            rolls = step["value"].values() if step["type"] == "HitPoints" else ()
            gained += [{"max": sides, "avg": sides // 2 + 1}.get(roll, roll) for roll in rolls]
    if hp.get("max"):
        sheet.max_hp = int(hp["max"])
    elif len(gained) >= sheet.level > 0:
        bonus = _number(_at(hp, "bonuses.level")) * sheet.level + _number(_at(hp, "bonuses.overall"))
        sheet.max_hp = sum(max(each + sheet.modifier("con"), 1) for each in gained[: sheet.level]) + bonus
    tired = _number(_at(system, "attributes.exhaustion"))
    sheet.max_hp = sheet.max_hp and sheet.max_hp + _number(hp.get("tempmax"))
    spent = sum(_number(_at(each, "system.hd.spent") or _at(each, "system.hitDiceUsed")) for each in classes)
    extras = {"temp-hp": _number(hp.get("temp")), "exhaustion": tired, "hit-dice-spent": spent}
    for field, key in (("death-successes", "success"), ("death-failures", "failure")) if hp.get("value") == 0 else ():
        extras[field] = _number(_at(system, f"attributes.death.{key}"))
    sheet.state = {name: n for name, n in extras.items() if n}
    sheet.state |= {} if hp.get("value") is None else {"hp": int(hp["value"])}


def _read_armor(sheet: Sheet, system: Any, items: list[Any]) -> None:
    stated = system["attributes"]["ac"]
    sheet.ac_bonus = _number(stated.get("bonus"))
    for item in (each for each in _of_type(items, "equipment") if each["system"].get("equipped")):
        worn = item["system"]
        kind = _at(worn, "type.value") or _at(worn, "armor.type")
        value = _number(_at(worn, "armor.value")) + _number(_at(worn, "armor.magicalBonus")) * _is_in_use(item)
        if kind == "shield" and not sheet.shield:
            sheet.shield, sheet.ac_bonus = True, sheet.ac_bonus + value
        elif kind in ("light", "medium", "heavy"):
            sheet.armor, sheet.armor_kind, sheet.base_ac = (item["name"], _at(worn, "type.baseItem") or ""), kind, value
    if stated.get("calc") in _UNARMORED:
        base, ability = _UNARMORED[stated["calc"]]
        sheet.ac = base + sheet.modifier("dex") + (sheet.modifier(ability) if ability else 0) + sheet.ac_bonus
    elif stated.get("calc") in ("flat", "natural"):
        sheet.ac = int(stated["flat"]) + sheet.ac_bonus * (stated["calc"] == "natural")
    elif stated.get("calc") == "custom":
        sheet.manual.append("a formula for Armor Class")


def _read_items(sheet: Sheet, items: list[Any]) -> None:
    prepares = not sheet.levels.keys().isdisjoint(PREPARING)
    for item in sorted(items, key=lambda each: not each["system"].get("equipped")):
        name, system = item["name"], item["system"]
        if item["type"] == "weapon" and fold(name) != "unarmed strike":
            bonus = _number(system.get("magicalBonus"))
            exact = weapon_name(name, bonus)
            base = re.sub("(?<=.)crossbow", " crossbow", _at(system, "type.baseItem") or system.get("baseItem") or "")
            known = exact or weapon_name(
                base.replace("lighthammer", "light hammer").replace("warpick", "war pick"), bonus
            )
            sheet.weapons += [known] * min(_number(system.get("quantity", 1)), 2) if known else []
            sheet.manual += [] if exact else [name]
        elif item["type"] == "spell":
            mode = _at(system, "preparation.mode") or system.get("method")
            is_ready = _at(system, "preparation.prepared") or system.get("prepared") or not system.get("level")
            if mode in ("innate", "atwill") and system.get("level"):
                sheet.manual.append(f"{name} without a slot")
            elif is_ready or not prepares or mode not in ("prepared", "spell"):
                sheet.spells.append(name)
            else:
                sheet.unprepared += 1
        elif item["type"] == "feat":
            breath = re.fullmatch(r"Breath Weapon\W+(\w+)\W*", name)
            sheet.features.append(f"{breath[1]} Draconic Ancestry" if breath else name)
        elif system.get("equipped") and "mgc" in system.get("properties", ()) and not item.get("effects"):
            sheet.manual.append(name)

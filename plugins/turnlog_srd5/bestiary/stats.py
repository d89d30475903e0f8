"""Reads a monster's numbers, defences and traits. Each reader adds what it cannot automate to `manual`."""

import re
from fractions import Fraction

from turnlog_srd5.bestiary.actions import ABILITIES, CONDITION, CREATURE, DAMAGE_TYPE, NUMBER, Prose, Values, tidy
from turnlog_srd5.bestiary.file import Entry
from turnlog_srd5.bestiary.traits import from_the_library, has_no_bearing

_MODES = {"walk": "speed", "fly": "fly", "swim": "swim", "burrow": "burrow", "climb": "climb"}
_SENSES = ("darkvision", "blindsight", "tremorsense", "truesight")
_DEFENCES = {"resist": "damage_resistances", "immune": "damage_immunities", "vulnerable": "damage_vulnerabilities"}
_DAMAGE_TYPES = rf"(?:{DAMAGE_TYPE})(?:(?:,? and |,? or |, )(?:{DAMAGE_TYPE}))*"
_SAVE = f"saving-throw-({'|'.join(ability[:3] for ability in ABILITIES)})"
_FLAGS = {
    "pack-tactics": rf"{CREATURE} has advantage on an attack roll against a creature if at least one of {CREATURE}'s"
    r" allies is within 5 feet of the creature and the ally isn't incapacitated",
    "magic-resistance": rf"{CREATURE} has advantage on saving throws against spells and other magical effects",
}
_MAGIC_WEAPONS = (
    rf"{CREATURE}'s weapon attacks are magical(?:\. when {CREATURE} hits with any weapon, the weapon deals an extra"
    r" \w+ \w+ damage \(included in the attack\))?"
)


def read_stats(entry: Entry, manual: list[str]) -> Values:
    stats = {
        "ac": _armor_class(entry["armor_class"], manual),
        "hp": entry["hit_points"],
        "hit-dice": entry["hit_dice"],
        **_speeds(entry["speed"]),
        **_kind(entry),
        "size": entry["size"].lower(),
        **{ability[:3]: entry[ability] for ability in ABILITIES},
        **_proficiencies(entry["proficiencies"], manual),
        **{key: _damage_types(key, entry[field], manual) for key, field in _DEFENCES.items()},
    }
    stats["immune"] += _conditions(entry["condition_immunities"], manual)
    for sense in entry["senses"].keys() & _SENSES:
        feet = re.match(NUMBER, str(entry["senses"][sense]))
        stats |= {sense: int(feet[0])} if feet else {}
    for trait in entry.get("special_abilities", ()):
        stats |= _trait(trait, manual)
    return {key: value for key, value in stats.items() if value not in ((), {})}


def has_magic_weapons(entry: Entry) -> bool:
    return any(_always(trait, _MAGIC_WEAPONS) for trait in entry.get("special_abilities", ()))


def _armor_class(classes: list[Entry], manual: list[str]) -> int:
    # A monster that carries a shield is listed without it first.
    usual = next((each for each in classes if each.get("type") == "armor"), classes[0])
    manual.extend(f"AC {each['value']} ({each.get('type', 'other')})" for each in classes if each is not usual)
    return int(usual["value"])


def _speeds(speeds: Entry) -> Values:
    feet: Values = {stat: int(speeds[mode].split()[0]) for mode, stat in _MODES.items() if mode in speeds}
    hovers = speeds.get("hover") is True or "hover" in speeds.get("fly", "")
    return {"speed": 0} | feet | ({"hover": True} if hovers else {})


def _kind(entry: Entry) -> Values:
    tags = re.findall(r"[a-z-]+", f"{entry.get('type', '')} {entry.get('subtype') or ''}".lower())
    challenge = entry.get("challenge_rating", "")
    stats: Values = {"creature-type": tuple(each for each in tags if each not in ("any", "race", "of"))}
    stats |= (
        {"challenge": Fraction(challenge).limit_denominator(8)}
        if type(challenge) in (int, float) and 0 <= challenge <= 30
        else {}
    )
    return stats | ({"proficiency": entry["proficiency_bonus"]} if "proficiency_bonus" in entry else {})


def _proficiencies(proficiencies: list[Entry], manual: list[str]) -> Values:
    bonuses: Values = {"saves": {}, "skills": {}}
    for each in proficiencies:
        index = each["proficiency"]["index"]
        if save := re.fullmatch(_SAVE, index):
            bonuses["saves"][save[1]] = each["value"]
        elif skill := re.fullmatch("skill-([a-z-]+)", index):
            bonuses["skills"][skill[1]] = each["value"]
        else:
            manual.append(f"proficiency in {index}")
    return bonuses


def _damage_types(defence: str, phrases: list[str], manual: list[str]) -> tuple[str, ...]:
    kinds: list[str] = []
    for phrase in phrases:
        prose = Prose(phrase)
        if found := prose.take(rf"({_DAMAGE_TYPES})(?:$|( from nonmagical (?:weapons|attacks)))"):
            metal = prose.take(" that aren't (silvered|adamantine)")
            prefix = f"non{metal[1] if metal else 'magical'}-" if found[2] else ""
            kinds += [prefix + kind for kind in re.findall(DAMAGE_TYPE, found[1])]
        if not prose.wholly_read:
            manual.append(f"{defence}: {phrase}")
    return tuple(dict.fromkeys(kinds))


def _conditions(immunities: list[Entry], manual: list[str]) -> tuple[str, ...]:
    known = {each["index"]: re.fullmatch(f"{CONDITION}|exhaustion", each["index"]) for each in immunities}
    manual.extend(f"immune: {name}" for name in known if not known[name])
    return tuple(name for name in known if known[name])


def _always(trait: Entry, wording: str) -> bool:
    return "usage" not in trait and re.fullmatch(wording, tidy(trait["desc"])) is not None


def _trait(trait: Entry, manual: list[str]) -> Values:
    if _always(trait, _MAGIC_WEAPONS) or has_no_bearing(trait) or from_the_library(trait) or "spellcasting" in trait:
        return {}
    stats = {flag: True for flag, wording in _FLAGS.items() if _always(trait, wording)} or _regeneration(trait, manual)
    if not stats:
        manual.append(trait["name"])
    return stats


def _regeneration(trait: Entry, manual: list[str]) -> Values:
    prose = Prose(trait["desc"])
    regains = prose.take(rf"{CREATURE} regains ({NUMBER}) hit points at the start of its turn")
    if not regains or trait["name"] != "Regeneration" or "usage" in trait:
        return {}
    stats: Values = {"regeneration": int(regains[1])}
    prose.take(r" if it has at least 1 hit\.? point")
    prose.skip(r"[^.]+")
    if stopped := prose.take(
        rf"\. if {CREATURE} takes ({_DAMAGE_TYPES}) damage( or [a-z ]+)?, this trait doesn't function"
        rf" at the start of {CREATURE}'s next turn"
    ):
        stats["regeneration-stopped-by"] = tuple(re.findall(DAMAGE_TYPE, stopped[1]))
        prose.skipped |= bool(stopped[2])
    if not prose.wholly_read:
        manual.append("part of Regeneration")
    return stats

"""What any export says of a character, and the fields of `add` that come of it."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args

import attrs

from turnlog import Character, InputError, fold
from turnlog_srd5.book import ABILITY_NAMES, DAMAGE_TYPES, Condition
from turnlog_srd5.building import slots_of
from turnlog_srd5.classes import rules_of_armor, rules_of_class, rules_of_race
from turnlog_srd5.imports.matching import library_name

PREPARING = ("artificer", "cleric", "druid", "paladin", "wizard")
"""The classes that can cast only the spells that they have prepared."""
_IN_THE_NUMBERS = re.compile(
    r"ability score .*|age|alignment|size|speed|languages?|(?:bonus )?proficienc.*|hit points|expertise|creature type"
    r"|(?:superior )?darkvision|spellcasting.*|pact magic|fighting style(?: \(.*\))?|metamagic|eldritch invocations"
    r"|\w+ (?:archetype|tradition|domain|path|college|circle|oath|origin|patron)|pact boon|draconic ancestry"
    r"|damage resistance|extra language|equipment|unarmored movement improvement"
)
_GUARDS = (*DAMAGE_TYPES, *get_args(Condition))


@attrs.define
class Sheet:
    name: str
    scores: dict[str, int]
    levels: dict[str, int]
    """By class, in lower case, with the first class first."""
    subclasses: list[str] = attrs.Factory(list)
    races: list[str] = attrs.Factory(list)
    """Its names, the most exact first."""
    body: dict[str, Any] = attrs.Factory(dict)
    """Size, speeds and senses."""
    armor: tuple[str, ...] = ()
    """Its names."""
    armor_kind: str = "none"
    base_ac: int = 10
    ac_bonus: int = 0
    """With a shield's."""
    ac: int | None = None
    shield: bool = False
    max_hp: int | None = None
    state: dict[str, int] = attrs.Factory(dict)
    saves: set[str] = attrs.Factory(set)
    save_bonus: int = 0
    initiative_bonus: int = 0
    skills: dict[str, int] = attrs.Factory(dict)
    """1 for proficiency, and 2 for expertise."""
    save_bonuses: dict[str, int] = attrs.Factory(dict)
    guards: dict[str, list[str]] = attrs.Factory(dict)
    weapons: list[str] = attrs.Factory(list)
    spells: list[str] = attrs.Factory(list)
    unprepared: int = 0
    features: list[str] = attrs.Factory(list)
    manual: list[str] = attrs.Factory(list)
    counters_left: dict[str, int] = attrs.Factory(dict)

    def modifier(self, ability: str) -> int:
        return self.scores[ability] // 2 - 5

    @property
    def level(self) -> int:
        return sum(self.levels.values())

    @property
    def slots(self) -> dict[str, int]:
        return {name: most for name, (most, _) in slots_of(self._srd_levels).items()}

    @property
    def _srd_levels(self) -> dict[str, int]:
        return {name: level for name, level in self.levels.items() if _known(rules_of_class, [name])}

    def armor_class(self) -> int:
        dex = {"heavy": 0, "medium": min(self.modifier("dex"), 2)}.get(self.armor_kind, self.modifier("dex"))
        return self.base_ac + dex + self.ac_bonus if self.ac is None else self.ac

    def as_character(self) -> Character:
        levels, race, proficiency = self._srd_levels, _known(rules_of_race, self.races), (max(self.level, 1) + 7) // 4
        spells = {name: library_name(name, "spell") for name in self.spells}
        features = {name: library_name(name, "feature", "feat", "invocation") for name in self.features}
        manual = [name for name in self.levels if name not in levels] + ([] if race else self.races[:1]) + self.manual
        manual += [name for name, known in spells.items() if not known]
        manual += [name for name, known in features.items() if not (known or _IN_THE_NUMBERS.fullmatch(fold(name)))]
        bonuses = {
            each: proficiency * (each in self.saves) + self.save_bonus + self.save_bonuses.get(each, 0)
            for each in ABILITY_NAMES
        }
        fields: dict[str, Any] = {"side": "heroes", "hero": True, **self.scores, "ac": self.armor_class()}
        if levels:
            fields |= {"class": ",".join(f"{name}:{level}" for name, level in levels.items())}
            fields |= {"subclass": tuple(self.subclasses) or ("none",)}
        fields |= {"level": self.level} if not levels else {}
        fields |= {"proficiency": proficiency} if levels != self.levels else {}
        fields |= {"race": race} if race else {}
        usual = {"size": "medium", "speed": 30} | (rules_of_race(race) if race else {})
        fields |= {stat: value for stat, value in self.body.items() if value and value != usual.get(stat)}
        fields |= {"max-hp": self.max_hp} if self.max_hp else {}
        fields |= {"initiative-bonus": self.modifier("dex") + self.initiative_bonus} if self.initiative_bonus else {}
        fields |= {
            "armor": _known(rules_of_armor, self.armor) or _USUAL_ARMOR[self.armor_kind],
            "shield": self.shield,
            "saves": {each: self.modifier(each) + bonus for each, bonus in bonuses.items() if bonus},
            "proficient": tuple(skill for skill, times in self.skills.items() if times == 1),
            "expertise": tuple(skill for skill, times in self.skills.items() if times > 1),
            "weapons": tuple(each for n, each in enumerate(self.weapons) if self.weapons[:n].count(each) < 2),
            "spells": _distinct(spells.values()),
            "features": _distinct(features.values()),
            "manual": _distinct(manual),
        }
        for guard in ("resist", "immune", "vulnerable"):
            allowed = _GUARDS if guard == "immune" else DAMAGE_TYPES
            fields[guard] = _distinct(each for each in self.guards.get(guard, ()) if each in allowed)
        remarks = (f"{self.name} has {self.unprepared} more spells that are not prepared.",) * bool(self.unprepared)
        return Character(self.name, fields, state=self.state, counters_left=self.counters_left, remarks=remarks)


_USUAL_ARMOR = {"none": "none", "light": "leather", "medium": "chain shirt", "heavy": "ring mail"}


def _known(rules_of: Callable[[str], Any], names: Any) -> str | None:
    """The first name that the SRD has, or the longest end of one, as "chain mail" of "City Guard Chain Mail"."""
    for words in (re.sub(r",? ?\+\d|\(.*\)", "", fold(name)).split() for name in names):
        for start in range(len(words) if rules_of is not rules_of_class else 1):
            with suppress(InputError):
                rules_of(name := " ".join(words[start:]))
                return name
    return None


def _distinct(names: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))

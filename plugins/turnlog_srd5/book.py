"""The ruleset, its source, and the character sheet."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal, get_args

from turnlog import Between, Component, Count, Derived, Look, Reads, Ruleset, Sparse
from turnlog.toolkit import Caveats
from turnlog.toolkit.d20 import Ability, Fatigue, Scores, Traits

rules = Ruleset(
    "srd5",
    version=3,
    title="Fifth-edition combat, from the System Reference Document 5.1",
    game="Fifth edition (SRD 5.1)",
)
rules.in_plain_sight("dc", "feet", "spaces", "height", "fell", on_sheet=("height", "size", "hero", "creature-type"))


def srd(*headings: str) -> str:
    under = ", ".join(f'"{heading}"' for heading in headings)
    return f"System Reference Document 5.1 (Wizards of the Coast LLC; CC BY 4.0), under {under}"


LIBRARY = Path(__file__).with_name("library")
FEET_A_SQUARE = 5
SQUARES_ACROSS: dict[str, int] = {"large": 2, "huge": 3, "gargantuan": 4}
ABILITY_NAMES: dict[Ability, str] = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
}

DamageType = Literal[
    "acid",
    "bludgeoning",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "piercing",
    "poison",
    "psychic",
    "radiant",
    "slashing",
    "thunder",
]
Condition = Literal[
    "blinded",
    "charmed",
    "deafened",
    "frightened",
    "grappled",
    "incapacitated",
    "invisible",
    "paralyzed",
    "petrified",
    "poisoned",
    "prone",
    "restrained",
    "stunned",
    "unconscious",
]
Mundane = Literal[
    "nonmagical-bludgeoning",
    "nonmagical-piercing",
    "nonmagical-slashing",
    "nonsilvered-bludgeoning",
    "nonsilvered-piercing",
    "nonsilvered-slashing",
    "nonadamantine-bludgeoning",
    "nonadamantine-piercing",
    "nonadamantine-slashing",
]
Feet = Sparse[Annotated[Count, "feet"]]
DAMAGE_TYPES: tuple[DamageType, ...] = get_args(DamageType)


def _hit_dice(text: str) -> str:
    if not re.fullmatch(r"([1-9][0-9]{0,2}d[1-9][0-9]?)(\+[1-9][0-9]?d[1-9][0-9]?){0,3}", text.lower()):
        raise ValueError("expected so many dice, such as 3d10 or 2d10+3d6")
    return text.lower()


@rules.stats
class Creature(Component):
    ac: Annotated[Count, "Armor Class"] = 10
    max_hp: Annotated[int | None, Between(1), "if not given, the hp that they are added with"] = None
    hit_dice: Annotated[Annotated[str, Reads(_hit_dice, "NdM")] | None, "for short rests"] = None
    hero: Annotated[
        bool, "makes death saves at 0 hit points, where others die", Derived(lambda stats: bool(stats.class_))
    ] = False
    proficiency: Sparse[Annotated[Count, "the bonus"]] = 2
    initiative_bonus: Sparse[Annotated[int | None, "if it is not their Dexterity modifier"]] = None
    attacks: Annotated[int, Between(1, 100), "in one Attack action"] = 1
    multiattack: Sparse[Annotated[tuple[str, ...], "the arms that those attacks must be, if they must"]] = ()
    resist: tuple[DamageType | Mundane, ...] = ()
    immune: tuple[DamageType | Mundane | Condition | Literal["exhaustion"], ...] = ()
    vulnerable: tuple[DamageType | Mundane, ...] = ()
    pack_tactics: Sparse[bool] = False
    magic_resistance: Sparse[bool] = False
    regeneration: Sparse[Annotated[Count, "hit points regained as each of their turns starts"]] = 0
    regeneration_stopped_by: Sparse[tuple[DamageType, ...]] = ()
    creature_type: Sparse[
        Annotated[tuple[str, ...], "with any tags, as undead,shapechanger; if not given, humanoid"]
    ] = ()
    challenge: Sparse[Annotated[Fraction | None, Between(0, 30)]] = None


@rules.stats
class Speeds(Component):
    fly: Feet = 0
    swim: Feet = 0
    climb: Feet = 0
    burrow: Feet = 0
    hover: Sparse[bool] = False


@rules.stats
class Senses(Component):
    darkvision: Feet = 0
    blindsight: Feet = 0
    tremorsense: Feet = 0
    truesight: Feet = 0


@rules.stats
class Caster(Component):
    """For whatever does not follow from a class."""

    spell_ability: Sparse[Ability | None] = None
    spell_dc: Sparse[int | None] = None
    spell_attack: Sparse[int | None] = None
    caster_level: Sparse[Count] = 0


@rules.stats
class Build(Component):
    """What a character's sheet is worked out from."""

    class_: Sparse[Annotated[str, "as rogue, or fighter:2,wizard:3"]] = ""
    level: Sparse[Annotated[int, Between(0, 20)]] = 0
    subclass: Sparse[Annotated[tuple[str, ...], "if not the SRD's, whose features they then go without"]] = ()
    race: Sparse[str] = ""
    armor: Sparse[str] = ""
    shield: Sparse[bool] = False
    weapons: Sparse[Annotated[tuple[str, ...], 'as rapier,"+1 longbow","silvered dagger"']] = ()
    spells: Sparse[tuple[str, ...]] = ()
    features: Sparse[Annotated[tuple[str, ...], "those that are a choice, such as Dueling"]] = ()
    proficient: Sparse[Annotated[tuple[str, ...], "skills"]] = ()
    expertise: Sparse[Annotated[tuple[str, ...], "skills"]] = ()


@rules.state(lasts=False)
class Aloft(Component):
    fleeting = True
    height: Sparse[Annotated[Count, "feet above the ground"]] = 0


rules.stats(Scores)
rules.stats(Traits)


@rules.stats
class Training(Component):
    """The skills that a hexcrawl has no use for. One that is not given follows its ability score."""

    acrobatics: int | None = None
    arcana: int | None = None
    deception: int | None = None
    history: int | None = None
    insight: int | None = None
    intimidation: int | None = None
    medicine: int | None = None
    nature: int | None = None
    performance: int | None = None
    persuasion: int | None = None
    religion: int | None = None
    sleight_of_hand: int | None = None


@rules.state(lasts=True)
class Vitals(Component):
    fleeting = True
    hp: Annotated[Count, "hit points; if not given, max-hp, or else 10"] = 10
    temp_hp: Count = 0
    hit_dice_spent: Sparse[Count] = 0


rules.state(lasts=True)(Fatigue)

SCOPE = rules.rule(
    "scope",
    """Mounts, squeezing, components, ammunition and what is in whose hand are left to the table. Whatever a creature
    can do that is not automated is named in its stat manual. No ruling takes any of that into account.""",
    source="turnlog",
    waivable=False,
)
Caveats(rules, SCOPE)


def creature(look: Look, actor: str) -> Creature:
    return look.world.get(Creature, actor)


def squares_across(look: Look, actor: str) -> int:
    return SQUARES_ACROSS.get(look.world.get(Traits, actor).size, 1)


def hp_of(look: Look, actor: str) -> int:
    return look.world.get(Vitals, actor).hp


def exhaustion(look: Look, actor: str) -> int:
    return look.world.get(Fatigue, actor).exhaustion


rules.players_choose("trigger", "knock-out", "shove.to", "spend-hit-dice.count", "attack.disadvantage", "takes")
rules.players_choose("level", "choice", "amount", "two-handed", "mode", "height", "drag", "ready.spell", "save.dc")
rules.library(*sorted(LIBRARY.glob("abilities/*.toml")))
rules.gm_decides("dc", "advantage", "disadvantage")

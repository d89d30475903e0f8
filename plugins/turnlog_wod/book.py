"""The ruleset, its sources and options, and the character sheet."""

from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal

from turnlog import Between, Component, Count, Derived, Options, Ruleset

rules = Ruleset("wod", version=3, title="World of Darkness: movement under initiative", game="World of Darkness")
rules.in_plain_sight("cancelled", "levels", "needed", "penalty", "rolled", "short", "soaked", "turn", "turns", "yards")

BASE = "World of Darkness 20th-anniversary games (White Wolf), as fan references give them"


def raven(section: str) -> str:
    return f'Raven, "Custom System: Movement", under "{section}"'


@rules.options
class Choices(Options):
    declare_order: Annotated[Literal["any", "strict"], "strict: the lowest initiative declares first"] = "any"
    initiative: Annotated[Literal["each-turn", "once"], "how long an initiative lasts"] = "each-turn"
    arrival_rounding: Annotated[Literal["up", "down"], "how a part of a turn of travel counts"] = "up"
    split: Annotated[Literal["even", "smallest"], "several actions share each one's own pool, or the smallest"] = "even"
    ones_cancel_damage: Annotated[bool, "1s cancel successes in damage and soak rolls too"] = True


Form = Literal["humanoid", "crinos", "hispo", "lupus"]
Yards = Annotated[Fraction, Between(0)]
DamageType = Literal["bashing", "lethal", "aggravated"]


@rules.stats
class Traits(Component):
    strength: Count = 2
    dexterity: Count = 2
    stamina: Count = 2
    wits: Count = 2
    athletics: Count = 0
    brawl: Count = 0
    melee: Count = 0
    firearms: Count = 0
    celerity: Count = 0
    rage: Count = 0
    load: Annotated[Fraction, Between(0), "kilograms carried"] = Fraction(0)
    form: Form = "humanoid"
    foresight: Annotated[bool, "Foresee, Gut Instincts, Tremor Sense or the like"] = False
    aware: Annotated[bool, "whether they know of the fight as they approach"] = True
    shield: bool = False
    range: Annotated[Yards, "of their firearm"] = Fraction(50)
    weapon_damage: Annotated[Count | None, "dice; if not given, 4 for a firearm and otherwise 0"] = None
    soak: Annotated[Count, Derived(lambda stats: stats.stamina), "dice; if not given, Stamina"] = 2
    kind: Annotated[Literal["mortal", "vampire"], "which decides what they can soak"] = "mortal"


rules.players_choose("pace", "weapon", "flank", "extra", "willpower", "defend.kind", "abort", "up", "across")
rules.gm_decides("distance")


rules.library(Path(__file__).with_name("abilities.toml"))

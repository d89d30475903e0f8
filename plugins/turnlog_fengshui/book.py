"""The ruleset, its sources and options, and the character sheet."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import attrs

from turnlog import Component, Count, Derived, Look, Ruleset
from turnlog_objectives.goals import MissionOptions

rules = Ruleset(
    "fengshui", version=1, title="Feng Shui: the shot counter and mission-critical objectives", game="Feng Shui 2"
)
rules.in_plain_sight("bonus", "carried", "cost", "sequence", "shot", on_sheet="kind")

BASE = "Feng Shui 2 (Robin D. Laws, Atlas Games), as fan references give it"


@rules.options
class Choices(MissionOptions):
    carry_over: Annotated[
        Literal["long", "all", "none"], "which actions take the shots that they lack from the next initiative"
    ] = "long"
    dodge_at_zero: Annotated[Literal["borrow", "free", "refused"], "a dodge with no shots left"] = "borrow"
    failed_stunt: Annotated[Literal["misses", "hits"], "an attack whose outcome is too low for its stunt"] = "misses"
    fortune: Annotated[Literal["before", "after"], "after: Fortune may be spent once the roll is seen"] = "before"


Kind = Literal["hero", "foe", "boss", "mook"]


@rules.stats
class Traits(Component):
    kind: Annotated[Kind, "all but heroes are the GM's characters"] = "foe"
    speed: Annotated[int, Derived(lambda stats: 5 if stats.kind == "mook" else 7), "7, or 5 for a mook"] = 7
    attack: Annotated[int, Derived(lambda stats: 8 if stats.kind == "mook" else 13), "13, or 8 for a mook"] = 13
    defense: int = 13
    toughness: int = 6
    damage: int = 8
    fortune: Annotated[Count, "points left"] = 0
    skills: Annotated[Mapping[str, int], "action values; any other skill is 7"] = attrs.field(factory=dict)


def traits(look: Look, actor: str) -> Traits:
    return look.world.get(Traits, actor)


def is_hero(look: Look, actor: str) -> bool:
    return traits(look, actor).kind == "hero"


rules.players_choose("dodge", "chase", "spend", "shots", "stunt", "fortune", "boost.bonus", "using", "skill")


rules.library(Path(__file__).with_name("abilities.toml"))

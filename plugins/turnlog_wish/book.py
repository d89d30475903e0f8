"""The ruleset, its sources and options, and the character sheet."""

from typing import Annotated, Literal

from turnlog import Between, Component, Count, Options, Ruleset

rules = Ruleset("wish", version=3, title="WISH: distance counted in maneuvers", game="WISH")
rules.in_plain_sight("feet", "maneuvers", "remaining", "velocity")

STAND_IN = "not WISH: a stand-in after Warhammer Fantasy Roleplay, 3rd edition (Fantasy Flight Games)"

Mode = Literal["ground", "air"]
Reach = Literal["engaged", "close", "medium", "long", "extreme"]


def wish(section: str) -> str:
    return f'WISH, "Distance and Movement", under "{section}"'


@rules.options
class Choices(Options):
    free_maneuvers: Annotated[Count, "how many a turn cost no fatigue (stand-in)"] = 1
    engaged_with: Annotated[Literal["opponent", "anyone"], "whom one must disengage from"] = "opponent"
    velocity: Annotated[bool, "stopping short costs fatigue"] = False
    movement_factor: Annotated[bool, "a journey may take automatic successes"] = False
    tracking: Annotated[Literal["maneuvers", "tape"], "tape: positions in feet, in place of markers"] = "maneuvers"
    thresholds: Annotated[bool, "each figure in the table is the most that its step covers"] = False


@rules.stats
class Traits(Component):
    toughness: Count = 2
    pool: Annotated[Count, "dice in every check"] = 3
    expertise: Annotated[Count, "dice added to every check"] = 0
    fortune: Annotated[Count, "dice added to every check"] = 0
    travel: Annotated[Literal["none", "running", "flight"], "their Travel skill"] = "none"
    training: Annotated[Literal["acquired", "trained"], "in that skill"] = "trained"
    encumbered: Annotated[bool, "or impeded, so that they cannot journey"] = False
    reach: Annotated[Reach, "the farthest band that they can attack"] = "engaged"
    weapon: Annotated[Count, "damage added to a hit (stand-in)"] = 3
    wound_threshold: Annotated[int, Between(1), "the wounds that put them out (stand-in)"] = 8


rules.players_choose("skill", "mode", "check", "decelerate", "factor")

"""The ruleset, its sources and options, and the character sheet."""

from pathlib import Path
from typing import Annotated, Literal

from turnlog import Component, Count, Options, Ruleset, Sparse
from turnlog.toolkit.grid import Diagonal

rules = Ruleset(
    "d616", version=4, title="d616: spaces, line of sight, earshot and range", game="Marvel Multiverse RPG (d616)"
)
rules.in_plain_sight(
    "apart",
    "edge",
    "edges",
    "height",
    "spaces",
    "trouble",
    "troubles",
    "weapon",
    on_sheet=("size", "player"),
)

GAME = "Marvel Multiverse Role-Playing Game (Matt Forbeck; Marvel)"
BASE = f"{GAME}, as its public reference gives it"

OWN = f"A reading of turnlog's, where {GAME} leaves it to the Narrator"


def marvel(section: str) -> str:
    return f"{GAME}, on {section}"


Size = Literal["small", "average", "big"]
Weapon = Literal["melee", "ranged"]

BULK: dict[Size, int] = {"small": -1, "average": 0, "big": 1}


@rules.options
class Choices(Options):
    diagonal: Annotated[Diagonal, "a diagonal counts 1; 1 and 2 by turns; or its true length"] = "one"
    stacking: Annotated[bool, "characters may share a space"] = False
    assumed_distance: Annotated[Count, "the spaces that a simulation states when a fighter knows no distance"] = 5
    edges: Annotated[Literal["declared", "after"], "when an attacker names the die that an Edge rerolls"] = "declared"


@rules.stats
class Profile(Component):
    rank: Count = 1
    melee: int = 0
    agility: int = 0
    resilience: int = 0
    vigilance: int = 0
    range: Annotated[Count, "of their ranged attack, in spaces"] = 20
    size: Size = "average"
    flying: bool = False
    speed: Annotated[Count | None, "spaces a move; if not given, from Agility and size"] = None
    reach: Annotated[Count, "of their melee attack, in spaces"] = 1
    multiplier: Annotated[Count | None, "of their damage; if not given, their rank"] = None
    reduction: Annotated[Count, "taken off an attacker's multiplier"] = 0
    player: Annotated[bool, "a player's character, who wins tied initiative"] = False
    ego: int = 0
    logic: int = 0
    melee_defense: Annotated[int | None, "the whole target number of close attacks, if not the usual"] = None
    agility_defense: Annotated[int | None, "the whole target number of ranged attacks, if not the usual"] = None
    weapon: Annotated[Weapon | None, "what their attacks use unless they say; if not given, ranged"] = None
    mighty: Sparse[Annotated[bool, "they have the Mighty power, which knockback takes"]] = False


rules.players_choose("weapon", "edge-die", "height", "mode", "spaces", "sense", "trouble", "knockback")
rules.gm_decides("tn")


rules.library(Path(__file__).with_name("abilities.toml"))

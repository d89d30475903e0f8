"""The ruleset, its sources and options, and a unit's sheet."""

from typing import Annotated, Literal

from turnlog import Between, Component, Count, Look, Options, Reads, Ruleset, read_number
from turnlog.toolkit import squares

rules = Ruleset(
    "woa",
    version=3,
    title="Exalted: mass-combat movement and missile ranges, with stand-in combat",
    game="Exalted mass combat",
)

STAND_IN = "A stand-in of turnlog's, because the WoA house rules have no dice, turns or combat"
BASE = "Exalted, second edition (White Wolf), as fan references give it"


def oakthorne(section: str) -> str:
    return f'"WoA-Ranges", house rules for Exalted on OakthorneWiki, under "{section}"'


def read_square(text: str) -> squares.Square:
    """A lone number is a square on the row 0, for a battle fought along one line."""
    parts = text.strip("()").split(",")
    numbers = [read_number(part.strip()) for part in parts] if len(parts) <= 2 else []
    if not numbers or any(number.denominator != 1 for number in numbers):
        raise ValueError("a square is X,Y in whole numbers, or a lone X for X,0")
    return int(numbers[0]), int(numbers[1]) if len(numbers) == 2 else 0


Square = Annotated[tuple[int, int], Reads(read_square, "X,Y")]


@rules.options
class Choices(Options):
    difficult_mounts: Annotated[Literal["twice", "once"], "how often difficult ground halves a mount"] = "twice"
    dash_morale: Annotated[Count, "the Morale that a Dash costs on open ground (stand-in)"] = 1


@rules.state(lasts=False)
class Position(Component):
    at: Annotated[Square, "in Movement Units"] = (0, 0)


rules.in_plain_sight("actions", "flurry", "left", "place", "progress", "squares")


@rules.stats
class Unit(Component):
    magnitude: Annotated[int, Between(0, 9)] = 2
    mobility: Annotated[int, Between(None, 0), "the armour's mobility penalty, 0 or below"] = -1
    mounted: bool = False
    ride: Count = 0
    vehicle: Annotated[int | None, "the Movement of the vehicle that it rides in"] = None
    athletics: Count = 2
    morale: Annotated[Count, "what is left of it; at 0 the unit routs (stand-in)"] = 5
    range: Annotated[Count, "of its weapons"] = 0
    reach: Annotated[Count | None, "in squares, for a range beyond 1,000"] = None
    pool: Annotated[Count, "attack dice (stand-in)"] = 6


def position(look: Look, actor: str) -> Square:
    return look.world.get(Position, actor).at

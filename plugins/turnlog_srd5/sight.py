"""Light, senses, and who can see whom."""

from typing import Literal, get_args

from turnlog import Component, Event, GmAction, Look, Turn, World
from turnlog.abilities import may_bear_on, modifiers
from turnlog.toolkit import squares
from turnlog.toolkit.squares import Square
from turnlog_srd5.book import FEET_A_SQUARE, Senses, rules, srd
from turnlog_srd5.conditions import conditions
from turnlog_srd5.space import BOARD, areas_that_are, feet_between, height_of, is_in, squares_in
from turnlog_srd5.topics import AREA, SIGHT, Seeing

LIGHT = rules.rule(
    "light",
    """Nothing is seen in darkness, or in or through fog. Darkvision sees in darkness that is not magical, as far as its
    range. Blindsight, and tremorsense of someone on the ground, need no sight at all, and truesight sees through any
    darkness and sees the invisible. Dim light hinders only Perception, which is the GM's to judge.""",
    source=srd("Vision and Light", "Blindsight", "Darkvision", "Truesight"),
    waivable=False,
)
Level = Literal["dark", "dim", "bright", "sunlight"]
LEVELS: tuple[Level, ...] = get_args(Level)


class Lighting(Component):
    level: Level = "bright"


@rules.action("light", anytime=True)
class SetLight(GmAction):
    """Say how the whole scene is lit. A creature with a Torch or a spell lights what is round them."""

    level: Level


@rules.event("lit", "The light is now: {level}.")
class Lit(Event):
    level: Level


@rules.decide
def set_light(turn: Turn, action: SetLight) -> None:
    turn.emit(Lit(action.level), LIGHT)


@rules.evolve
def lit(world: World, event: Lit) -> None:
    world.put(Lighting(event.level))


@rules.word
def light(look: Look, actor: str) -> str:
    """Where they stand: 'dark', 'dim', 'bright' or 'sunlight'."""
    here = modifiers(look, AREA, {"actor": actor})
    shed = [each for each in here.giving("light").values() if each in LEVELS]
    return "dark" if here.giving("darkness") else max((look.world.get(Lighting).level, *shed), key=LEVELS.index)


def can_see(look: Look, viewer: str, other: str) -> bool:
    """Walls apart."""
    is_hidden = look.is_hidden(other) and look.side(other) != look.side(viewer)
    return not is_hidden and would_see(look, viewer, other)


def would_see(look: Look, viewer: str, other: str) -> bool:
    """If the other were not hidden."""
    ours, theirs = conditions(look, viewer), conditions(look, other)
    obscuring = ("fog", "darkness") if may_bear_on(look, AREA, viewer) else ()
    obscured = [option for option in obscuring if _lies_between(look, option, viewer, other)]
    is_dark = look.world.get(Lighting).level == "dark" and light(look, other) == "dark"
    senses = look.world.get(Senses, viewer)
    if not (ours or theirs or obscured or is_dark or senses.blindsight):
        return True
    feet = feet_between(look, viewer, other) or 0
    if "unconscious" in ours or "petrified" in ours:
        return False
    if senses.blindsight >= max(feet, 1) or (senses.tremorsense >= max(feet, 1) and not height_of(look, other)):
        return True
    helps, is_true = modifiers(look, SIGHT, Seeing(viewer, other, feet)), senses.truesight >= max(feet, 1)
    if "blinded" in ours or "fog" in obscured or helps.giving("unseen"):
        return False
    if "invisible" in theirs and not (is_true or helps.giving("invisible")):
        return False
    if is_true or helps.giving("magical-dark"):
        return True
    return not obscured and (not is_dark or senses.darkvision >= max(feet, 1) or bool(helps.giving("dark")))


def _lies_between(look: Look, option: str, viewer: str, other: str) -> bool:
    for bearer, zone, _ in areas_that_are(look, option):
        if is_in(look, bearer, zone, viewer) or is_in(look, bearer, zone, other):
            return True
        start, end = BOARD.at(look, viewer), BOARD.at(look, other)
        if start and end and not squares_in(look, bearer, zone).isdisjoint(squares.crossed(start, end)):
            return True
    return False


def is_obscured(look: Look, viewer: str, at: Square) -> bool:
    """Whether blindness, fog or magical darkness keeps someone from seeing a square."""
    start, senses = BOARD.at(look, viewer) or at, look.world.get(Senses, viewer)
    feet, way = max(squares.gap(start, at) * FEET_A_SQUARE, 1), {start, at, *squares.crossed(start, at)}
    if senses.blindsight >= feet:
        return False
    pierces = senses.truesight >= feet or modifiers(look, SIGHT, Seeing(viewer, viewer, feet)).giving("magical-dark")
    areas = (each for option in (("fog",) if pierces else ("fog", "darkness")) for each in areas_that_are(look, option))
    return "blinded" in conditions(look, viewer) or any(
        way & squares_in(look, bearer, zone) for bearer, zone, _ in areas
    )

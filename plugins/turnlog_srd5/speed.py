"""How far a creature moves in a turn."""

from typing import Annotated, Literal

from turnlog import Count, Fields, Look
from turnlog.abilities import modifiers
from turnlog.toolkit.d20 import HALF_SPEED, NO_SPEED, Traits
from turnlog_srd5.book import Aloft, Speeds, exhaustion, rules, srd
from turnlog_srd5.topics import SPEED, Moving

MOVE = rules.rule(
    "move",
    """A square is 5 feet, and so is a diagonal. A large creature is 2 squares across, a huge one 3 and a gargantuan one
    4. A step costs 5 feet more on difficult ground or through another creature, and 5 more when crawling. An opponent
    can be passed only if they are two sizes larger or smaller, or down (reading), and no move ends in another's square.
    Standing up takes half one's speed. Dash adds the speed again. Walls and doors have no thickness. What
    has been moved in any mode counts against the speed of each. Rising or sinking costs as a step does, and the two go
    together as a diagonal's do. A flier who is knocked prone or held falls, unless they hover, and takes 1d6 for each
    10 feet. Dragging halves speed, unless the other is two sizes smaller. No two are in one square, however high.""",
    source=srd("Movement and Position", "Difficult Terrain", "Being Prone", "Creature Size", "Dash"),
)


Mode = Literal["walk", "fly", "swim", "climb", "burrow"]


@rules.extend("move")
class Going(Fields):
    mode: Annotated[Mode | None, "by default, walking; in the air, flying"] = None
    height: Annotated[Count | None, "the feet above the ground at which a flight ends"] = None
    drag: Annotated[bool, "take along whoever you have grappled"] = False


@rules.calculation("speed", MOVE)
def speed_of(look: Look, actor: str) -> int:
    """Feet in a turn, before any Dash."""
    return speed_in(look, actor, "walk")


def speed_in(look: Look, actor: str, mode: Mode) -> int:
    """Someone with no speed for swimming or climbing does it at half their walk."""
    own = look.world.get(Traits, actor).speed if mode == "walk" else getattr(look.world.get(Speeds, actor), mode)
    speed, tired = (
        max(modifiers(look, SPEED, {"actor": actor, "mode": mode}).applied_to(own), 0),
        exhaustion(look, actor),
    )
    if not speed and mode in ("swim", "climb"):
        return speed_of(look, actor) // 2
    return 0 if tired >= NO_SPEED else speed // 2 if tired >= HALF_SPEED else speed


def mode_of(look: Look, actor: str) -> Mode:
    """That of the move being declared; by default walking, unless they are in the air or can only fly."""
    going = look.fields(Going)
    if going.mode and getattr(look, "actor", None) == actor:
        return going.mode
    is_aloft = look.world.get(Aloft, actor).height or (going.height and getattr(look, "actor", None) == actor)
    return (
        "fly" if is_aloft or (not look.world.get(Traits, actor).speed and look.world.get(Speeds, actor).fly) else "walk"
    )


def speed_now(look: Look, actor: str) -> int:
    mode = mode_of(look, actor)
    return speed_of(look, actor) if mode == "walk" else speed_in(look, actor, mode)


@rules.stands("speed")
def usual_speed(look: Look, actor: str) -> int:
    return max(modifiers(look, SPEED, Moving(actor, "walk")).applied_to(look.world.get(Traits, actor).speed), 0)

"""Putting a character in a space: by the Narrator's word, or by knockback."""

from typing import Annotated

from turnlog import Event, GmAction, Name, Turn, Unlisted, World
from turnlog.toolkit import squares
from turnlog.toolkit.grid import LONGEST_MOVE, measure
from turnlog.toolkit.squares import Square
from turnlog_d616.book import BASE, rules
from turnlog_d616.rulings import relocate
from turnlog_d616.spaces import MAP, SPACE, Position, in_the_way, require_room


@rules.action("push", positional=("target",), anytime=True)
class Push(GmAction):
    """Put a character in a space, by knockback, teleport or fiat. It costs them nothing, and no wall stops it."""

    target: Name
    to: Square
    height: Annotated[int | None, "if it changes"] = None


@rules.event("pushed", "{actor} is {from?pushed from {from} to|put at} {to}{height?, at height {height}}.")
class Pushed(Event):
    actor: Name
    to: Square
    height: int
    from_: Square | None
    aloft: bool


@rules.decide
def push(turn: Turn, action: Push) -> None:
    was = turn.world.get(Position, action.target)
    height = was.height if action.height is None else action.height
    require_room(turn, action.target, action.to, height)
    turn.emit(Pushed(action.target, action.to, height, was.at, was.aloft and height > 0), SPACE)


@rules.evolve
def pushed(world: World, event: Pushed) -> None:
    relocate(world, event.actor, Position(event.to, event.height, event.aloft))


KNOCKBACK = rules.rule(
    "knockback",
    """(base) A Fantastic close hit may send its target 5 spaces back for each point of the multiplier less their
    reduction. It takes the Mighty power. They stop short of a wall,
    a closed door or another character, and take no more harm (reading).""",
    source=BASE,
    refusal="knockback takes the Mighty power; if {attacker} has it, set mighty=yes",
)

SPACES_A_POINT = 5


@rules.event(
    "knocked-back",
    "{target} is knocked back {spaces:space/spaces}"
    "{stopped-by? of {due}, as far as {stopped-by=wall?a wall|{stopped-by}}}"
    "{on-map?|; they are not both on the map, so the Narrator restates any distances}.",
    working="5 spaces for each of {points:point/points} of multiplier, less reduction, is {due}",
    private="{target} is knocked back {spaces:space/spaces}{stopped-by?, as far as {stopped-by=wall?a "
    "wall|{stopped-by}}}.",
)
class KnockedBack(Event):
    target: Name
    spaces: int
    due: int
    points: int
    stopped_by: str | None
    on_map: Unlisted[bool]


def knock_back(turn: Turn, attacker: str, target: str, points: int) -> None:
    origin, was, due = MAP.at(turn, attacker), turn.world.get(Position, target), SPACES_A_POINT * max(points, 0)
    if origin is None or was.at is None or origin == was.at:
        turn.emit(KnockedBack(target, due, due, points, None, False), KNOCKBACK)
        return
    (x, y), end, stopper, reach = was.at, was.at, None, min(due, LONGEST_MOVE)
    for square in squares.straight_path(was.at, (x + (x - origin[0]) * reach, y + (y - origin[1]) * reach)):
        if measure(MAP.diagonal(turn), square[0] - x, square[1] - y) > reach:
            break
        if stopper := MAP.obstruction(turn, end, square) or in_the_way(turn, target, square, was.height):
            break
        end = square
    spaces = measure(MAP.diagonal(turn), end[0] - x, end[1] - y)
    turn.emit(KnockedBack(target, spaces, due, points, stopper, True), KNOCKBACK)
    if spaces:
        turn.emit(Pushed(target, end, was.height, was.at, was.aloft), KNOCKBACK)

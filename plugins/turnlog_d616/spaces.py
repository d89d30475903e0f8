"""Where characters stand, and how far apart: on the grid, or as the Narrator states it."""

from math import isqrt
from typing import Annotated

from turnlog import (
    ActorAdded,
    ActorRemoved,
    Component,
    Corrected,
    Count,
    Event,
    GmAction,
    Index,
    Look,
    Name,
    Turn,
    World,
)
from turnlog.toolkit.squares import Square
from turnlog_d616.book import Choices, Diagonal, marvel, rules

SPACE = rules.rule(
    "space",
    """No one is added to, ends a move in or is pushed into a space that holds another character, even one who is out.
    The same square at another height is another space (reading).""",
    source=marvel("positions in combat"),
    refusal="{other} is already in the space {at}{height? at height {height}}; choose another, or use stacking=yes",
    options=("stacking",),
)
DISTANCE = rules.rule(
    "distance",
    """(reading) Distance is the widest of the gaps across, down and in height. Diagonals may instead count 1 and 2 by
    turns, or at their true length, with the total rounded up. Without a map, the Narrator states each distance. One
    stated between two characters on the map holds until either moves.""",
    source=marvel("positions in combat"),
    refusal='no distance between {first} and {second} is known; state it with "distance {first} {second} spaces=N"',
    options=("diagonal",),
    waivable=False,
)


@rules.state()
class Position(Component):
    at: Annotated[Square | None, "their space; none in theatre of the mind"] = None
    height: Annotated[int, "in spaces above the ground"] = 0
    aloft: Annotated[bool, "their last move was a flight that ended above the ground"] = False


OCCUPANTS = Index(Position, lambda position: () if position.at is None else (position.at,))


class Ruling(Component):
    """What has been settled about `first` looking at `second`. None leaves a matter to the map."""

    first: str = ""
    second: str = ""
    spaces: int | None = None
    sight: bool | None = None
    earshot: bool | None = None
    cover: bool | None = None
    seen: bool | None = None
    heard: bool | None = None


RULINGS_ABOUT = Index(Ruling, lambda ruling: (ruling.first, ruling.second))
UNSETTLED = Ruling()


def ruling_on(world: World, first: str, second: str) -> Ruling:
    return world.find(Ruling, f"{first}\n{second}") or UNSETTLED


def settle(world: World, first: str, second: str, **matters: int | bool | None) -> None:
    """Matters given as None stay as they were."""
    given = {matter: value for matter, value in matters.items() if value is not None}
    world.put(ruling_on(world, first, second).but(first=first, second=second, **given), f"{first}\n{second}")


def unsettle(world: World, mover: str) -> None:
    """Rulings lapse when either character moves. A stated distance stays if the map cannot supply one."""
    for key in world.lookup(RULINGS_ABOUT, mover):
        ruling = world.get(Ruling, key)
        on_map = world.get(Position, ruling.first).at and world.get(Position, ruling.second).at
        if on_map or ruling.spaces is None:
            world.drop(Ruling, key)
        else:
            world.put(Ruling(ruling.first, ruling.second, ruling.spaces), key)


def relocate(world: World, actor: str, position: Position) -> None:
    before = world.get(Position, actor)
    world.put(position, actor)
    if world.count(Ruling) and (before.at, before.height) != (position.at, position.height):
        unsettle(world, actor)


def measure(diagonal: Diagonal, across: int, down: int, up: int) -> int:
    """The distance that three gaps make."""
    if diagonal == "one":
        return max(abs(across), abs(down), abs(up))
    if diagonal == "alternating":
        _, middle, widest = sorted((abs(across), abs(down), abs(up)))
        return widest + middle // 2
    # Rounded up, it compares with a whole number of spaces just as the true length does.
    squared = across * across + down * down + up * up
    return isqrt(squared - 1) + 1 if squared else 0


def known_distance(look: Look, first: str, second: str) -> int | None:
    world = look.world
    spaces = 0 if first == second else ruling_on(world, first, second).spaces
    if spaces is None:
        here, there = world.get(Position, first), world.get(Position, second)
        if here.at is None or there.at is None:
            return None
        diagonal = look.options(Choices).diagonal
        spaces = measure(diagonal, there.at[0] - here.at[0], there.at[1] - here.at[1], there.height - here.height)
    return max(int(distance(look, first, second, spaces)), 0)


def require_distance(look: Look, first: str, second: str) -> int:
    spaces = known_distance(look, first, second)
    if spaces is None:
        look.refuse(DISTANCE, first=first, second=second)
    return spaces


@rules.calculation("distance", DISTANCE)
def distance(look: Look, first: str, second: str, measured: int) -> int:
    """The spaces that count between two characters, given what the map or the Narrator says."""
    return measured


def in_the_way(look: Look, actor: str, at: Square, height: int) -> str | None:
    """Whoever keeps the actor from stopping in a space."""
    for other in look.world.lookup(OCCUPANTS, at):
        if other != actor and look.world.get(Position, other).height == height:
            return other
    return None


def require_room(turn: Turn, actor: str, at: Square, height: int) -> None:
    other = None if turn.options(Choices).stacking else in_the_way(turn, actor, at, height)
    turn.require(other is None, SPACE, other=other, at=at, height=height)


@rules.listen
def needs_room(turn: Turn, event: ActorAdded | Corrected) -> None:
    if isinstance(event, Corrected) and not _is_move(turn.world, event):
        return
    actor = event.name if isinstance(event, Corrected) else event.actor
    position = turn.world.get(Position, actor)
    if position.at:
        require_room(turn, actor, position.at, position.height)


@rules.evolve
def corrected(world: World, event: Corrected) -> None:
    if _is_move(world, event):
        unsettle(world, event.name)


@rules.evolve
def removed(world: World, event: ActorRemoved) -> None:
    for key in world.lookup(RULINGS_ABOUT, event.actor):
        world.drop(Ruling, key)


def _is_move(world: World, event: Corrected) -> bool:
    return ("at" in event.values or "height" in event.values) and world.kind_of(event.name) == "actor"


@rules.action("distance", positional=("first", "second"), anytime=True)
class StateDistance(GmAction):
    """State how far apart two characters are, for theatre of the mind."""

    first: Name
    second: Name
    spaces: Count


@rules.event("distance-stated", "{first} and {second} are {spaces:space/spaces} apart.")
class DistanceStated(Event):
    first: Name
    second: Name
    spaces: int


@rules.decide
def state_distance(turn: Turn, action: StateDistance) -> None:
    if action.first == action.second:
        turn.refuse(DISTANCE, "a distance is between two characters, and {first} is named twice", first=action.first)
    turn.emit(DistanceStated(action.first, action.second, action.spaces), DISTANCE)


@rules.evolve
def distance_stated(world: World, event: DistanceStated) -> None:
    settle(world, event.first, event.second, spaces=event.spaces)
    settle(world, event.second, event.first, spaces=event.spaces)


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

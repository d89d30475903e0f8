"""Walls, doors and imported maps."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count, islice, pairwise
from typing import Annotated

from turnlog import (
    Action,
    Component,
    Event,
    GmAction,
    Index,
    InputError,
    Loaded,
    Look,
    Name,
    NewName,
    Refers,
    Turn,
    World,
)
from turnlog.toolkit import squares
from turnlog.toolkit.squares import Segment, Square
from turnlog_d616.book import marvel, rules
from turnlog_d616.turns import ORDER
from turnlog_d616.uvtt import SEGMENT_LIMIT, FloorPlan, Point, Span, read_floor_plan

WALL = rules.rule(
    "wall",
    """(reading) Walls and doors run between any two points, where X,Y is the top left corner of the space X,Y. They
    have no thickness and no top. A character may open or close a door on their turn; the Narrator says if they can
    reach it.""",
    source=marvel("positions in combat"),
    refusal="that would make {segments} wall segments and doors, past the limit of {limit}",
    waivable=False,
)

LONG_LINE = 500
"""Past this many spaces, it can be quicker to test everything on the map than to walk along a line."""
LINES_REMEMBERED = 50_000

DoorName = Annotated[str, Refers("door")]


class Barrier(Component):
    """One straight piece of wall, or a door, whose row is keyed by its name."""

    segment: Segment
    door: str | None = None
    imported: bool = False


@rules.state(of="door")
class Door(Component):
    open: bool = False


class Layout(Component):
    overt = True
    scales: tuple[int, ...] = ()
    picture: Point | None = None


BARRIERS = Index(Barrier, lambda barrier: squares.cells_of(barrier.segment))


@rules.readout(of="door")
def corners(look: Look, door: str) -> tuple[Point, Point]:
    """The two ends of a door."""
    x1, y1, x2, y2, unit = look.world.get(Barrier, door).segment
    return (Fraction(x1, unit), Fraction(y1, unit)), (Fraction(x2, unit), Fraction(y2, unit))


def has_walls(world: World) -> bool:
    return world.count(Barrier) > 0


def barriers_between(world: World, start: Square, end: Square) -> list[Barrier]:
    """The walls and doors, open or not, that the line between two centres touches."""
    total = world.count(Barrier)
    if not total:
        return []
    # A player's view shares the Layout but lacks any secret walls, so the total tells the two apart.
    known, line = world.derived(Layout, _lines_tested), (start, end, total)
    touched = known.get(line)
    if touched is None:
        if len(known) > LINES_REMEMBERED:
            known.clear()
        near = world.all(Barrier).values() if squares.gap(start, end) > LONG_LINE + total else _near(world, start, end)
        touched = known[line] = [barrier for barrier in near if squares.touches(start, end, barrier.segment)]
    return touched


def _lines_tested(layouts: dict[str, Layout]) -> dict[tuple[Square, Square, int], list[Barrier]]:
    """Forgotten whenever a wall is raised, and until then shared by all the runs of a simulation."""
    return {}


def _near(world: World, start: Square, end: Square) -> list[Barrier]:
    cells = [cell for scale in world.get(Layout).scales for cell in squares.cells_along(start, end, scale)]
    keys = {key: None for cell in cells for key in world.lookup(BARRIERS, cell)}
    return [world.get(Barrier, key) for key in keys]


def obstruction(world: World, start: Square, end: Square) -> str | None:
    """What stands between two centres, if anything: "wall", or else the name of a closed door."""
    barriers = barriers_between(world, start, end)
    if not barriers:
        return None
    doors = [barrier.door for barrier in barriers if barrier.door]
    if len(doors) < len(barriers):
        return "wall"
    return min((door for door in doors if not world.get(Door, door).open), default=None)


def _raise(world: World, spans: Iterable[Span], door: str | None = None, imported: bool = False) -> None:
    layout = world.get(Layout)
    scales = set(layout.scales)
    for span in spans:
        segment = squares.segment(span[:2], span[2:])
        scales.add(squares.scale_of(segment))
        world.put(Barrier(segment, door, imported), door or f"\n{world.count(Barrier)}")
    world.put(Layout(tuple(sorted(scales)), layout.picture))


def _hang(world: World, name: str, span: Span, is_open: bool, imported: bool = False) -> None:
    world.create(name, "door")
    world.put(Door(is_open), name)
    _raise(world, [span], name, imported)


def _make_room(turn: Turn, segments: int) -> None:
    total = turn.world.count(Barrier) + segments
    if total > SEGMENT_LIMIT:
        turn.refuse(WALL, segments=f"{total:,}", limit=f"{SEGMENT_LIMIT:,}")


def _build(turn: Turn, event: Event) -> None:
    turn.emit(event, WALL)
    # Using the index now keeps it current wall by wall, so that no later attack pays for building it.
    turn.world.buckets(BARRIERS)


@rules.action("wall", anytime=True)
class AddWall(GmAction):
    """Build a wall through two or more corners. It stops sight and movement."""

    corners: tuple[Point, ...]


@rules.event("wall-built", "A wall runs through {corners:list}.")
class WallBuilt(Event):
    corners: tuple[Point, ...]


@rules.decide
def add_wall(turn: Turn, action: AddWall) -> None:
    if len(action.corners) < 2:
        raise InputError("a wall needs at least two corners, as in: wall 0,3 5,3")
    _make_room(turn, len(action.corners) - 1)
    _build(turn, WallBuilt(action.corners))


@rules.evolve
def wall_built(world: World, event: WallBuilt) -> None:
    _raise(world, [(*start, *end) for start, end in pairwise(event.corners)])


@rules.action("door", anytime=True)
class AddDoor(GmAction):
    """Hang a door between two corners. While closed it is a wall."""

    name: NewName
    from_: Point
    to: Point
    open: bool = False


@rules.event("door-added", "The door {door} runs from {from} to {to}, and is {open?open|closed}.")
class DoorAdded(Event):
    door: str
    from_: Point
    to: Point
    open: bool


@rules.decide
def add_door(turn: Turn, action: AddDoor) -> None:
    turn.claim(action.name)
    _make_room(turn, 1)
    _build(turn, DoorAdded(action.name, action.from_, action.to, action.open))


@rules.evolve
def door_added(world: World, event: DoorAdded) -> None:
    _hang(world, event.door, (*event.from_, *event.to), event.open)


@rules.action("open")
class Open(Action):
    """Open a door. It costs neither movement nor the action."""

    door: DoorName


@rules.action("close")
class Close(Action):
    """Close a door. It costs neither movement nor the action."""

    door: DoorName


@rules.event("door-worked", "{actor} {already?finds {door} already {open?open|closed}|{open?opens|closes} {door}}.")
class DoorWorked(Event):
    actor: Name
    door: DoorName
    open: bool
    already: bool


@rules.decide
def work_door(turn: Turn, action: Open | Close) -> None:
    ORDER.require_turn(turn, action.actor)
    opens = isinstance(action, Open)
    turn.emit(DoorWorked(action.actor, action.door, opens, turn.world.get(Door, action.door).open == opens), WALL)


@rules.evolve
def door_worked(world: World, event: DoorWorked) -> None:
    world.put(Door(event.open), event.door)


@rules.action("map", anytime=True)
class ImportMap(GmAction):
    """Add the walls and doors of a Universal VTT file. Its doors are named Door1, Door2 and so on, in its order."""

    file: str
    plan: Annotated[FloorPlan | None, Loaded("file", read_floor_plan)] = None


@rules.event(
    "map-imported",
    "The map adds {walls:wall segment/wall segments} and {doors:door/doors}"
    "{doors?, named {first-door}{doors=1?| to {last-door}}}.",
)
class MapImported(Event):
    walls: int
    doors: int
    first_door: str | None
    last_door: str | None


@rules.event("map-laid", quiet=True)
class MapLaid(Event):
    plan: FloorPlan
    names: tuple[str, ...]


@rules.decide
def import_map(turn: Turn, action: ImportMap) -> None:
    plan = action.plan
    if plan is None:
        raise InputError(f'a map is read when its line is: declare "map {action.file}" as text')
    _make_room(turn, len(plan.walls) + len(plan.doors))
    names = tuple(islice(_free_door_names(turn.world), len(plan.doors)))
    first, last = (names[0], names[-1]) if names else (None, None)
    turn.emit(MapImported(len(plan.walls), len(names), first, last), WALL)
    _build(turn, MapLaid(plan, names))


def _free_door_names(world: World) -> Iterator[str]:
    return (name for number in count(1) if not world.named(name := f"Door{number}"))


@rules.evolve
def map_laid(world: World, event: MapLaid) -> None:
    _raise(world, event.plan.walls, imported=True)
    for name, (span, is_open) in zip(event.names, event.plan.doors, strict=True):
        _hang(world, name, span, is_open, imported=True)
    world.update(Layout, picture=event.plan.size)

"""The verbs that build walls, hang and work doors, and import a map."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count, islice, pairwise
from typing import Annotated, Literal

from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.schema.data import Action, Component, Data, Event, GmAction
from turnlog.schema.markers import Between, Loaded, Name, NewName, Secret, Unlisted
from turnlog.state.world import World
from turnlog.toolkit.grid.uvtt import SEGMENT_LIMIT, FloorPlan, Point, Span, read_floor_plan
from turnlog.toolkit.grid.walls import BARRIERS, Barrier, Door, DoorName, Layout, hang_door, raise_walls
from turnlog.toolkit.turns import TurnOrder


class AddWall(GmAction):
    """Build a wall through two or more corners. It stops sight and movement."""

    corners: tuple[Point, ...]


class AddDoor(GmAction):
    """Hang a door between two corners. While closed it is a wall."""

    name: NewName
    from_: Point
    to: Point
    open: bool = False


class AddWindow(GmAction):
    """Set a window, bars or a railing between two corners. It stops movement, and not sight."""

    from_: Point
    to: Point


class Open(Action):
    """Open a door. It costs neither movement nor the action."""

    door: DoorName


class Close(Action):
    """Close a door. It costs neither movement nor the action."""

    door: DoorName


class ImportMap(GmAction):
    """Add the walls and doors of a Universal VTT file. Its doors are named Door1, Door2 and so on, in its order."""

    file: str
    plan: Annotated[FloorPlan | None, Loaded("file", read_floor_plan)] = None
    open_portals: Annotated[Literal["doors", "windows"], "Dungeondraft saves a window as a portal that is open"] = (
        "doors"
    )
    across: Annotated[int | None, Between(1, 500), "for a plain picture, how many squares wide it is"] = None
    replace: Annotated[bool, "first take away every wall and door"] = False
    picture: Annotated[bool, "show the file's picture at the table"] = False


class WallBuilt(Event):
    corners: tuple[Point, ...]


class WindowSet(Event):
    from_: Point
    to: Point


class DoorAdded(Event):
    door: str
    from_: Point
    to: Point
    open: bool


class DoorWorked(Event):
    actor: Name
    door: DoorName
    open: bool
    already: Unlisted[bool]


class MapImported(Event):
    walls: int
    doors: int
    first_door: str | None
    last_door: str | None
    open_doors: int = 0
    windows: int = 0
    object_walls: int = 0
    lights: int = 0


class MapCleared(Event):
    pass


class PictureHung(Event):
    file: Secret[str]


class Hung(Component):
    """The file whose picture the table shows."""

    gm_only = True
    file: str = ""


class WallIndex(Data):
    walls: tuple[Span, ...] = ()
    doors: tuple[tuple[Span, bool], ...] = ()
    size: Point | None = None


class MapLaid(Event):
    plan: WallIndex
    names: tuple[str, ...]
    windows: tuple[Span, ...] = ()


MAP_IMPORTED = (
    "The map adds {walls:wall segment/wall segments}{windows?, {windows:window/windows}} and {doors:door/doors}"
    "{doors?, named {first-door}{doors=1?| to {last-door}}}."
    "{open-doors? {open-doors:portal is/portals are} not closed, and taken for {open-doors=1?an open door|open doors}; "
    "if the map is from Dungeondraft, which saves windows that way, give open-portals=windows.}"
    "{object-walls? The outlines of objects are taken for walls, and make {object-walls} of the segments.}"
    "{lights? {lights:light is/lights are} left out.}"
)


class Builder:
    def __init__(
        self, rules: Ruleset, rule: Rule, order: TurnOrder, is_at_door: Callable[[Look, str, str], bool]
    ) -> None:
        self._rule, self._order, self._is_at_door = rule, order, is_at_door
        for verb, action in (("wall", AddWall), ("door", AddDoor), ("window", AddWindow), ("map", ImportMap)):
            rules.action(verb, anytime=True)(action)
        rules.action("open")(Open)
        rules.action("close")(Close)
        rules.event("wall-built", "A wall runs through {corners:list}.")(WallBuilt)
        rules.event("window-set", "A window runs from {from} to {to}.")(WindowSet)
        rules.event("door-added", "The door {door} runs from {from} to {to}, and is {open?open|closed}.")(DoorAdded)
        text = "{actor} {already?finds {door} already {open?open|closed}|{open?opens|closes} {door}}."
        rules.event("door-worked", text)(DoorWorked)
        rules.event("map-imported", MAP_IMPORTED)(MapImported)
        rules.event("map-laid", quiet=True)(MapLaid)
        rules.event("map-cleared", "The old map is taken away.")(MapCleared)
        rules.event("picture-hung", quiet=True)(PictureHung)
        rules.state(of="door")(Door)
        rules.readout(of="door")(corners)
        for decider in (self._add_wall, self._add_door, self._add_window, self._work_door, self._import_map):
            rules.decide(decider)
        for evolver in (wall_built, window_set, door_added, door_worked, map_laid, map_cleared, picture_hung):
            rules.evolve(evolver)

    def _add_wall(self, turn: Turn, action: AddWall) -> None:
        if len(action.corners) < 2:
            raise InputError("a wall needs at least two corners, as in: wall 0,3 5,3")
        self._build(turn, len(action.corners) - 1, WallBuilt(action.corners))

    def _add_door(self, turn: Turn, action: AddDoor) -> None:
        turn.claim(action.name)
        self._build(turn, 1, DoorAdded(action.name, action.from_, action.to, action.open))

    def _add_window(self, turn: Turn, action: AddWindow) -> None:
        self._build(turn, 1, WindowSet(action.from_, action.to))

    def _work_door(self, turn: Turn, action: Open | Close) -> None:
        self._order.require_turn(turn, action.actor)
        is_there, template = self._is_at_door(turn, action.actor, action.door), "{actor} is not beside {door}"
        turn.require_of_players(is_there, self._rule, template, actor=action.actor, door=action.door)
        opens = isinstance(action, Open)
        already = turn.world.get(Door, action.door).open == opens
        turn.emit(DoorWorked(action.actor, action.door, opens, already), self._rule)

    def _import_map(self, turn: Turn, action: ImportMap) -> None:
        plan = action.plan
        if plan is None:
            raise InputError(f'a map is read when its line is: declare "map {action.file}" as text')
        if action.replace and (turn.world.count(Barrier) or turn.world.get(Layout).picture):
            turn.emit(MapCleared(), self._rule)
        if action.picture:
            turn.emit(PictureHung(action.file), self._rule)
        glazed = action.open_portals == "windows"
        windows = tuple(span for span, is_open in plan.doors if is_open and glazed)
        doors = tuple((span, is_open) for span, is_open in plan.doors if not (is_open and glazed))
        names = tuple(islice(_free_door_names(turn.world), len(doors)))
        first, last = (names[0], names[-1]) if names else (None, None)
        ajar = sum(is_open for _, is_open in doors)
        told = MapImported(len(plan.walls), len(names), first, last, ajar, len(windows), plan.object_walls, plan.lights)
        laid = MapLaid(WallIndex(plan.walls, doors, plan.size), names, windows)
        self._build(turn, len(plan.walls) + len(plan.doors), told, laid)

    def _build(self, turn: Turn, segments: int, *events: Event) -> None:
        total = turn.world.count(Barrier) + segments
        if total > SEGMENT_LIMIT:
            template = "that would make {segments} wall segments and doors, past the limit of {limit}"
            turn.refuse(self._rule, template, segments=f"{total:,}", limit=f"{SEGMENT_LIMIT:,}")
        for event in events:
            turn.emit(event, self._rule)
        # Using the index now keeps it current wall by wall, so that no later attack pays for building it.
        turn.world.buckets(BARRIERS)


def corners(look: Look, door: str) -> tuple[Point, Point]:
    """The two ends of a door."""
    x1, y1, x2, y2, unit = look.world.get(Barrier, door).segment
    return (Fraction(x1, unit), Fraction(y1, unit)), (Fraction(x2, unit), Fraction(y2, unit))


def _free_door_names(world: World) -> Iterator[str]:
    return (name for number in count(1) if not world.named(name := f"Door{number}"))


def wall_built(world: World, event: WallBuilt) -> None:
    raise_walls(world, [(*start, *end) for start, end in pairwise(event.corners)])


def window_set(world: World, event: WindowSet) -> None:
    raise_walls(world, [(*event.from_, *event.to)], window=True)


def door_added(world: World, event: DoorAdded) -> None:
    hang_door(world, event.door, (*event.from_, *event.to), event.open)


def door_worked(world: World, event: DoorWorked) -> None:
    world.put(Door(event.open), event.door)


def map_laid(world: World, event: MapLaid) -> None:
    raise_walls(world, event.plan.walls, imported=True)
    raise_walls(world, event.windows, imported=True, window=True)
    for name, (span, is_open) in zip(event.names, event.plan.doors, strict=True):
        hang_door(world, name, span, is_open, imported=True)
    world.update(Layout, picture=event.plan.size)


def map_cleared(world: World, event: MapCleared) -> None:
    for door in world.names("door"):
        world.delete(door)
    for key in list(world.all(Barrier)):
        world.drop(Barrier, key)
    world.put(Layout())
    world.drop(Hung)


def picture_hung(world: World, event: PictureHung) -> None:
    world.put(Hung(event.file))

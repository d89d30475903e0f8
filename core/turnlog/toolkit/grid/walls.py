"""Walls and doors, and what they stand between."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated

from turnlog.schema.data import Component
from turnlog.schema.markers import Refers
from turnlog.schema.names import row_key
from turnlog.state.world import Index, World
from turnlog.toolkit import squares
from turnlog.toolkit.grid.uvtt import Point, Span
from turnlog.toolkit.squares import Segment, Square

LONG_LINE = 500
"""Past this many spaces, it can be quicker to test everything on the map than to walk along a line."""
LINES_REMEMBERED = 50_000

DoorName = Annotated[str, Refers("door")]


class Barrier(Component):
    """One straight piece of wall, or a door, whose row is keyed by its name."""

    segment: Segment
    door: str | None = None
    imported: bool = False
    window: bool = False


class Door(Component):
    open: bool = False


class Layout(Component):
    overt = True
    scales: tuple[int, ...] = ()
    picture: Point | None = None


BARRIERS = Index(Barrier, lambda barrier: squares.cells_of(barrier.segment))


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


def obstruction(world: World, start: Square, end: Square, *, sight: bool = False) -> str | None:
    """What stands between two centres: "wall", or else the name of a closed door. `sight` passes windows."""
    barriers = barriers_between(world, start, end)
    if sight and barriers:
        barriers = [barrier for barrier in barriers if not barrier.window]
    return _first_closed(world, barriers) if barriers else None


def _first_closed(world: World, barriers: list[Barrier]) -> str | None:
    doors = [barrier.door for barrier in barriers if barrier.door]
    if len(doors) < len(barriers):
        return "wall"
    return min((door for door in doors if not world.get(Door, door).open), default=None)


def raise_walls(
    world: World, spans: Iterable[Span], door: str | None = None, imported: bool = False, window: bool = False
) -> None:
    layout = world.get(Layout)
    scales = set(layout.scales)
    for span in spans:
        segment = squares.segment(span[:2], span[2:])
        scales.add(squares.scale_of(segment))
        world.put(Barrier(segment, door, imported, window), door or row_key(world.count(Barrier)))
    world.put(Layout(tuple(sorted(scales)), layout.picture))


def hang_door(world: World, name: str, span: Span, is_open: bool, imported: bool = False) -> None:
    world.create(name, "door")
    world.put(Door(is_open), name)
    raise_walls(world, [span], name, imported)


def corners_hidden(world: World, start: Square, end: Square) -> int:
    """How many of a square's four corners, taken just inside it, cannot be seen from the centre of another."""
    total = world.count(Barrier)
    if not total:
        return 0
    known, line = world.derived(Layout, _corners_tested), (start, end, total)
    screens = known.get(line)
    if screens is None:
        if len(known) > LINES_REMEMBERED:
            known.clear()
        screens = known[line] = _screens(world, start, end)
    return sum(any(not (door and world.get(Door, door).open) for door in doors) for doors in screens) if screens else 0


def _corners_tested(layouts: dict[str, Layout]) -> dict[tuple[Square, Square, int], list[set[str | None]]]:
    return {}


def _screens(world: World, start: Square, end: Square) -> list[set[str | None]]:
    """For each corner that anything hides, the doors that do, with None for a wall."""
    if squares.gap(start, end) > LONG_LINE + world.count(Barrier):
        near = list(world.all(Barrier).values())
    else:
        along = (cell for scale in world.get(Layout).scales for cell in squares.cells_along(start, end, scale))
        cells = {(x + across, y + down, scale) for x, y, scale in along for across, down in (*squares.STEPS, (0, 0))}
        near = [world.get(Barrier, key) for key in {key for cell in cells for key in world.lookup(BARRIERS, cell)}]
    finer = [(_finer(each.segment), each.door) for each in near if not each.window]
    eye, corners = _fine_centre(start), _fine_corners(end)
    return [
        doors for corner in corners if (doors := {door for wall, door in finer if squares.touches(eye, corner, wall)})
    ]


def corner_cover(world: World, start: Square, end: Square) -> str | None:
    """What stands within a square of `end` and hides a corner of it from `start`: "wall", or a closed door's name."""
    total = world.count(Barrier)
    if not total:
        return None
    known, line = world.derived(Layout, _covers_tested), (start, end, total)
    covers = known.get(line)
    if covers is None:
        if len(known) > LINES_REMEMBERED:
            known.clear()
        covers = known[line] = _covers(world, start, end)
    return _first_closed(world, covers) if covers else None


def _covers_tested(layouts: dict[str, Layout]) -> dict[tuple[Square, Square, int], list[Barrier]]:
    return {}


def _covers(world: World, start: Square, end: Square) -> list[Barrier]:
    own = (cell for scale in world.get(Layout).scales for cell in squares.cells_along(end, end, scale))
    cells = {(x + across, y + down, scale) for x, y, scale in own for across, down in (*squares.STEPS, (0, 0))}
    near = [world.get(Barrier, key) for key in {key for cell in cells for key in world.lookup(BARRIERS, cell)}]
    finer = [(each, _finer(each.segment)) for each in near if not each.window]
    eye, centre = _fine_centre(start), _fine_centre(end)
    # Where a wall cuts through the square, the corners beyond it are no part of the room that the target has.
    corners = [at for at in _fine_corners(end) if not any(squares.touches(centre, at, wall) for _, wall in finer)]
    return [each for each, wall in finer if any(_hides_beside(eye, corner, centre, wall) for corner in corners)]


def _hides_beside(eye: Square, corner: Square, centre: Square, wall: Segment) -> bool:
    """Whether the wall cuts the line to a corner inside one of the squares that adjoin the target's."""
    x1, y1, x2, y2, unit = wall
    across, down = corner[0] - eye[0], corner[1] - eye[1]
    slant = across * (y2 - y1) - down * (x2 - x1)
    if not slant or not squares.touches(eye, corner, wall):
        return False
    eye_x, eye_y = (axis * unit + unit // 2 for axis in eye)
    share = Fraction((x1 - eye_x) * (y2 - y1) - (y1 - eye_y) * (x2 - x1), slant * unit)
    return 2 * max(abs(eye[0] + share * across - centre[0]), abs(eye[1] + share * down - centre[1])) < 3 * _FINE


def _fine_centre(square: Square) -> Square:
    return square[0] * _FINE + _FINE // 2, square[1] * _FINE + _FINE // 2


def _fine_corners(square: Square) -> list[Square]:
    return [(square[0] * _FINE + x, square[1] * _FINE + y) for x in (0, _FINE - 1) for y in (0, _FINE - 1)]


def _finer(wall: Segment) -> Segment:
    x1, y1, x2, y2, unit = wall
    return x1 * _FINE, y1 * _FINE, x2 * _FINE, y2 * _FINE, unit


_FINE = 9
"""Corners are tested as the centres of a grid this much finer."""

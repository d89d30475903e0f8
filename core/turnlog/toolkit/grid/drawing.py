"""The map as the viewer draws it."""

from collections.abc import Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

from turnlog.kernel.look import Look
from turnlog.registry.drawing import Area, Backdrop, Drawing, Label, Line, Picture
from turnlog.toolkit.grid.blocked import blocked_line
from turnlog.toolkit.grid.board import Board
from turnlog.toolkit.grid.routes import Ground
from turnlog.toolkit.grid.walls import Barrier, Door, Layout
from turnlog.toolkit.squares import Segment, Square, centre

Spot = tuple[float, float]

WIDEST_GRID = 150
NUMBER_EVERY_SPACE = 60


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def round(cls, spots: Sequence[Spot]) -> "Box":
        xs, ys = [x for x, _ in spots], [y for _, y in spots]
        return cls(min(xs), min(ys), max(xs), max(ys))

    def holds(self, spot: Spot) -> bool:
        return self.left <= spot[0] <= self.right and self.top <= spot[1] <= self.bottom


class WallIndex:
    """The walls as drawn. A map file can hold other floors far outside its picture, which are kept apart."""

    def __init__(self, barriers: dict[str, Barrier]) -> None:
        self._barriers = list(barriers.values())
        self._within: dict[Box | None, tuple[Backdrop, dict[str, tuple[Spot, Spot]], list[Spot]]] = {}

    def within(self, picture: Box | None) -> tuple[Backdrop, dict[str, tuple[Spot, Spot]], list[Spot]]:
        """The walls, the doors by name, and two corners that enclose them."""
        if picture not in self._within:
            drawn = [(barrier, _ends(barrier.segment)) for barrier in self._barriers]
            if picture:
                drawn = [(each, ends) for each, ends in drawn if not each.imported or any(map(picture.holds, ends))]
            box = Box.round([end for _, ends in drawn for end in ends]) if drawn else None
            self._within[picture] = (
                Backdrop(
                    Line(ends, "window" if barrier.window else "wall") for barrier, ends in drawn if not barrier.door
                ),
                {barrier.door: ends for barrier, ends in drawn if barrier.door},
                [box[:2], box[2:]] if box else [],
            )
        return self._within[picture]


def spots_of(look: Look, board: Board) -> dict[str, Spot]:
    """The middle of each actor who is on the map."""
    placed = {actor: at for actor in look.world.names("actor") if (at := board.at(look, actor))}
    return {
        actor: (x + board.size(look, actor) / 2, y + board.size(look, actor) / 2) for actor, (x, y) in placed.items()
    }


def box(low: Square, high: Square) -> tuple[Spot, ...]:
    """The outline of the squares from one to another, for an Area."""
    return (low[0], low[1]), (high[0] + 1, low[1]), (high[0] + 1, high[1] + 1), (low[0], high[1] + 1)


def stage(look: Look, board: Board, marks: Sequence[Square]) -> tuple[list[Drawing | Backdrop], dict[str, Spot]]:
    world, spots = look.world, spots_of(look, board)
    wide = [
        (filled[0], filled[-1])
        for actor in spots
        if len(filled := board.squares_of(look, actor)) > 1 and look.in_play(actor)
    ]
    marked = [*spots.values(), *map(centre, (*marks, *(square for ends in wide for square in ends)))]
    size = world.get(Layout).picture
    picture = Box(0, 0, float(size[0]), float(size[1])) if size else None
    walls, doors, corners = world.derived(Barrier, WallIndex).within(
        picture if picture and all(map(picture.holds, marked)) else None
    )
    frame = Box.round(marked + corners) if marked or corners else None
    drawn: list[Drawing | Backdrop] = [*_grid(frame)] if frame else []
    drawn += [Picture(picture[:2], picture[2:])] if picture else []
    drawn += [
        Area(box(low, high), "rough" if hard else "plain", "difficult" * hard)
        for low, high, hard in world.get(Ground).patches
    ]
    drawn += [*(Area(box(*ends)) for ends in wide), walls]
    drawn += [Line(ends, "open-door" if world.get(Door, name).open else "door", name) for name, ends in doors.items()]
    drawn += blocked_line(look, board, spots)
    if offstage := [actor for actor in world.names("actor") if actor not in spots]:
        spots |= _line_up(look, offstage, frame)
        drawn += [Label((frame.left + 2, frame.bottom + 3), "not on the map", "faint")] if frame else []
    return drawn, spots


def _grid(frame: Box) -> Iterator[Drawing]:
    left, top, right, bottom = (
        floor(frame.left) - 1,
        floor(frame.top) - 1,
        ceil(frame.right) + 1,
        ceil(frame.bottom) + 1,
    )
    if max(right - left, bottom - top) <= WIDEST_GRID:
        yield from (Line(((x, top), (x, bottom)), "grid") for x in range(left, right + 1))
        yield from (Line(((left, y), (right, y)), "grid") for y in range(top, bottom + 1))
        yield from coordinates(left, top, right, bottom)


def coordinates(left: int, top: int, right: int, bottom: int) -> Iterator[Label]:
    """The numbers along the top and the left of a grid with these edges."""
    widest = max(right - left, bottom - top)
    every = 1 if widest <= NUMBER_EVERY_SPACE else 5
    while widest > every * NUMBER_EVERY_SPACE:
        every *= 10
    yield from (Label((x + 0.5, top - 0.5), str(x), "column") for x in range(left + -left % every, right, every))
    yield from (Label((left - 0.5, y + 0.5), str(y), "row") for y in range(top + -top % every, bottom, every))


def _line_up(look: Look, actors: list[str], frame: Box | None) -> dict[str, Spot]:
    """Those without a space stand in a column for each side, below the map if there is one."""
    left, top = (frame.left, frame.bottom + 4.5) if frame else (0, 0)
    sides: dict[str, list[str]] = {}
    for actor in actors:
        sides.setdefault(look.side(actor), []).append(actor)
    return {
        actor: (left + 8 * column, top + 2.5 * row)
        for column, members in enumerate(sides.values())
        for row, actor in enumerate(members)
    }


def _ends(segment: Segment) -> tuple[Spot, Spot]:
    x1, y1, x2, y2, unit = segment
    return (x1 / unit, y1 / unit), (x2 / unit, y2 / unit)

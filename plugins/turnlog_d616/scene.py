"""The battle map as the viewer draws it: grid, walls, doors, cover, moves and sight lines."""

from collections.abc import Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

from turnlog import Area, Backdrop, Drawing, Event, Label, Line, Look, Token
from turnlog.toolkit.squares import Segment, centre
from turnlog_d616.attack import Attacked, Covered, LongRange
from turnlog_d616.book import rules
from turnlog_d616.health import Health
from turnlog_d616.movement import Moved
from turnlog_d616.notice import Noticed
from turnlog_d616.places import Place
from turnlog_d616.push import Pushed
from turnlog_d616.rulings import Ruling
from turnlog_d616.spaces import Position
from turnlog_d616.turns import ORDER
from turnlog_d616.walls import Barrier, Door, Layout

Spot = tuple[float, float]

WIDEST_GRID = 150
NUMBER_EVERY_SPACE = 24
TROUBLES: dict[type[Event], str] = {LongRange: "long range", Covered: "cover"}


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


class Masonry:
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
                Backdrop(Line(ends, "wall") for barrier, ends in drawn if not barrier.door),
                {barrier.door: ends for barrier, ends in drawn if barrier.door},
                [box[:2], box[2:]] if box else [],
            )
        return self._within[picture]


@rules.scene
def scene(look: Look, events: Sequence[Event]) -> Iterator[Drawing | Backdrop]:
    world = look.world
    actors, places = world.names("actor"), world.all(Place)
    spots = {actor: centre(at) for actor in actors if (at := world.get(Position, actor).at)}
    marked = [*spots.values(), *(centre(place.at) for place in places.values())]
    size = world.get(Layout).picture
    picture = Box(0, 0, float(size[0]), float(size[1])) if size else None
    walls, doors, corners = world.derived(Barrier, Masonry).within(
        picture if picture and all(map(picture.holds, marked)) else None
    )
    frame = Box.round(marked + corners) if marked or corners else None
    if frame:
        yield from _grid(frame)
    for name, place in places.items():
        x, y = place.at
        yield Area(((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)), "cover" if place.cover else "plain", name)
    yield walls
    for name, ends in doors.items():
        yield Line(ends, "open-door" if world.get(Door, name).open else "door", name)
    if offstage := [actor for actor in actors if actor not in spots]:
        spots |= _line_up(look, offstage, frame)
        yield from _stated_distances(look, spots)
        if frame:
            yield Label((frame.left + 2, frame.bottom + 3), "not on the map", "faint")
    yield from _happenings(events, spots)
    for actor in actors:
        yield _token(look, actor, spots[actor])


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
        every = 1 if max(right - left, bottom - top) <= NUMBER_EVERY_SPACE else 5
        yield from (Label((x + 0.5, top - 0.5), str(x), "faint") for x in range(left, right) if x % every == 0)
        yield from (Label((left - 0.5, y + 0.5), str(y), "faint") for y in range(top, bottom) if y % every == 0)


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


def _stated_distances(look: Look, spots: dict[str, Spot]) -> Iterator[Drawing]:
    for ruling in look.world.all(Ruling).values():
        pair = (ruling.first, ruling.second)
        if ruling.spaces is not None and pair[0] < pair[1] and all(name in spots for name in pair):
            label = f"{ruling.spaces} space{'s' * (ruling.spaces != 1)}"
            yield Line((spots[ruling.first], spots[ruling.second]), "link", label)


def _happenings(events: Sequence[Event], spots: dict[str, Spot]) -> Iterator[Drawing]:
    for event in events:
        if isinstance(event, Moved) and event.to != event.from_:
            yield Line(tuple(map(centre, (event.from_, *event.via, event.to))), "path")
        elif isinstance(event, Pushed) and event.from_ and event.to != event.from_:
            yield Line((centre(event.from_), centre(event.to)), "path", "pushed")
        elif isinstance(event, Attacked) and event.attacker in spots and event.target in spots:
            result = f"{event.damage} damage" if event.hit else "miss"
            label = ", ".join([result, *(TROUBLES[type(other)] for other in events if type(other) in TROUBLES)])
            yield Line((spots[event.attacker], spots[event.target]), "hit" if event.hit else "miss", label)
        elif isinstance(event, Noticed) and event.actor in spots and event.target in spots:
            found, sensed = event.success and not event.barrier, "seen" if event.sense == "sight" else "heard"
            ends = (spots[event.actor], spots[event.target])
            yield Line(ends, "believed", sensed) if found else Line(ends, "blocked", f"not {sensed}")


def _token(look: Look, actor: str, spot: Spot) -> Token:
    if not look.in_play(actor):
        return Token(spot, actor, look.side(actor), "out", "out")
    height = look.world.get(Position, actor).height
    note = f"{look.world.get(Health, actor).health} Health" + (f", height {height}" if height else "")
    return Token(spot, actor, look.side(actor), note, "active" if ORDER.current(look) == actor else "plain")


def _ends(segment: Segment) -> tuple[Spot, Spot]:
    x1, y1, x2, y2, unit = segment
    return (x1 / unit, y1 / unit), (x2 / unit, y2 / unit)

"""The field as the viewer draws it: the ground, the units, and this record's moves and attacks."""

from collections.abc import Iterator, Sequence
from math import ceil, isqrt
from typing import Literal, NamedTuple

from turnlog import Area, Drawing, Event, Line, Look, Token
from turnlog_woa.attack import Attacked
from turnlog_woa.book import Position, Square, Unit, rules
from turnlog_woa.moves import Dashed, Moved
from turnlog_woa.routes import Progress
from turnlog_woa.terrain import Field, Ground, Patch
from turnlog_woa.turns import order

Spot = tuple[float, float]

MARGIN = 1
OUTLOOK = 12
"""How far beyond the units a patch of terrain is drawn."""
WIDEST_GRID = 60


class Frame(NamedTuple):
    """The edges of a rectangle of squares."""

    left: int
    top: int
    right: int
    bottom: int

    def corners(self) -> tuple[Square, ...]:
        return (self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)


@rules.scene
def scene(look: Look, events: Sequence[Event]) -> Iterator[Drawing]:
    places = {actor: row.at for actor, row in look.world.all(Position).items()}
    origins = [event.from_ for event in events if isinstance(event, Moved | Dashed)]
    yield from _ground(look, [*places.values(), *origins] or [(0, 0)])
    spots = _spots(places)
    for event in events:
        if isinstance(event, Moved | Dashed) and event.way:
            points = (*map(_centre, (event.from_, *event.way[:-1])), spots.get(event.actor, _centre(event.to)))
            yield Line(points, "path", "dash" if isinstance(event, Dashed) else "")
        elif isinstance(event, Attacked):
            line = spots.get(event.attacker, _centre(event.from_)), spots.get(event.target, _centre(event.at))
            yield Line(line, "hit" if event.hit else "miss", f"-{event.damage} Morale" if event.hit else "no harm")
    for actor, spot in spots.items():
        kept, standing = look.world.get(Progress, actor), look.in_play(actor)
        if kept.progress and kept.heading and standing:
            yield Line((spot, _centre(kept.heading)), "believed")
        note = f"Morale {look.world.get(Unit, actor).morale}" if standing else "out"
        active = order.current(look) == actor and not look.ended
        yield Token(spot, actor, look.side(actor), note, "out" if not standing else "active" if active else "plain")


def _ground(look: Look, occupied: list[Square]) -> Iterator[Drawing]:
    outlook, patches = _frame(occupied, OUTLOOK), []
    for patch in look.world.all(Patch).values():
        first = max(patch.first[0], outlook.left), max(patch.first[1], outlook.top)
        last = min(patch.last[0], outlook.right - 1), min(patch.last[1], outlook.bottom - 1)
        if first[0] <= last[0] and first[1] <= last[1]:
            patches.append(Patch(patch.ground, first, last))
    frame = _frame([*occupied, *(corner for patch in patches for corner in (patch.first, patch.last))], MARGIN)
    field = look.world.get(Field).ground
    yield Area(frame.corners(), _style(field), "" if field == Ground() else field.name)
    for patch in patches:
        yield Area(_frame([patch.first, patch.last], 0).corners(), _style(patch.ground), patch.ground.name)
    if max(frame.right - frame.left, frame.bottom - frame.top) <= WIDEST_GRID:
        yield from (Line(((x, frame.top), (x, frame.bottom)), "grid") for x in range(frame.left, frame.right + 1))
        yield from (Line(((frame.left, y), (frame.right, y)), "grid") for y in range(frame.top, frame.bottom + 1))


def _frame(inside: list[Square], margin: int) -> Frame:
    across, down = zip(*inside, strict=True)
    return Frame(min(across) - margin, min(down) - margin, max(across) + 1 + margin, max(down) + 1 + margin)


def _style(ground: Ground) -> Literal["grass", "sand", "forest", "marsh", "rough", "rock"]:
    if ground.density == "extreme":
        return "rock"
    if ground.density == "difficult":
        return "marsh" if ground.instability else "forest" if ground.cover else "rough"
    return "sand" if ground.instability or ground.cover else "grass"


def _centre(square: Square) -> Spot:
    return square[0] + 0.5, square[1] + 0.5


def _spots(places: dict[str, Square]) -> dict[str, Spot]:
    """Engaged units share their square, side by side."""
    crowds: dict[Square, list[str]] = {}
    for actor, square in places.items():
        crowds.setdefault(square, []).append(actor)
    spots = {}
    for (x, y), crowd in crowds.items():
        columns = isqrt(len(crowd) - 1) + 1
        rows = ceil(len(crowd) / columns)
        for place, actor in enumerate(crowd):
            spots[actor] = x + (place % columns + 0.5) / columns, y + (place // columns + 0.5) / rows
    return spots

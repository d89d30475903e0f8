"""Distances and areas, on the ground and above it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from turnlog import Event, Look
from turnlog.abilities import Zone, zones
from turnlog.toolkit import areas
from turnlog.toolkit.grid import Board, Placed
from turnlog.toolkit.squares import Square
from turnlog_srd5.book import FEET_A_SQUARE, SCOPE, Aloft, rules, squares_across
from turnlog_srd5.deeds import SHAPES
from turnlog_srd5.topics import AREA

LARGEST_DRAWN = 700
"""The most squares of an area that a page draws."""
BOARD = Board(Placed, squares_across, lambda look: "one")
"""The battle map itself comes later, since moving on it depends on initiative, sight and conditions."""


@rules.event("unjudged", "With no map, {what} is the GM's to judge, and turnlog takes it that no one is.")
class Unjudged(Event):
    what: str


def height_of(look: Look, actor: str) -> int:
    return look.world.get(Aloft, actor).height


def anyone_is_aloft(look: Look) -> bool:
    return look.world.derived(Aloft, _any_height)


def _any_height(rows: dict[str, Aloft]) -> bool:
    return any(row.height for row in rows.values())


def feet_between(look: Look, first: str, second: str) -> int | None:
    spaces = BOARD.distance(look, first, second)
    if spaces is None or not anyone_is_aloft(look):
        return spaces and spaces * FEET_A_SQUARE
    return max(spaces * FEET_A_SQUARE, feet_above(look, first, second), feet_above(look, second, first))


def feet_to_each(look: Look, actor: str) -> dict[str, int]:
    """To all who are in play. Off the map, that is 0."""
    if anyone_is_aloft(look):
        return {other: feet_between(look, actor, other) or 0 for other in look.actors()}
    spaces = BOARD.distances_to(look, actor, everyone := look.actors())
    return {other: spaces.get(other, 0) * FEET_A_SQUARE for other in everyone}


def feet_above(look: Look, upper: str, lower: str) -> int:
    """From the top square of the one to the bottom square of the other."""
    return height_of(look, upper) - height_of(look, lower) - (squares_across(look, lower) - 1) * FEET_A_SQUARE


def shape_of_zone(zone: Zone) -> tuple[str, int]:
    return next((shape, feet) for shape, feet in zone.shape.items() if shape in SHAPES)


def squares_in(look: Look, bearer: str, zone: Zone) -> frozenset[Square]:
    """Whatever walls there are."""
    if zone.at:
        return squares_of_area(zone)
    own, far = BOARD.squares_of(look, bearer), min(shape_of_zone(zone)[1] // FEET_A_SQUARE, areas.LARGEST)
    if not own:
        return frozenset()
    return frozenset(
        product(range(own[0][0] - far, own[-1][0] + far + 1), range(own[0][1] - far, own[-1][1] + far + 1))
    )


def squares_of_area(zone: Zone) -> frozenset[Square]:
    """For one that is placed."""
    shape, feet = shape_of_zone(zone)
    return _squares(shape, feet // FEET_A_SQUARE, zone.shape.get("width", 0) // FEET_A_SQUARE, zone.at, zone.origin)


@lru_cache(maxsize=4096)
def _squares(shape: str, size: int, width: int, at: Square, origin: Square | None) -> frozenset[Square]:
    if shape in ("sphere", "cylinder"):
        return frozenset(areas.sphere(at, size))
    if origin is None or origin == at:
        return frozenset(areas.cube(at, size) if shape == "cube" else [at])
    if shape == "cube":
        return frozenset(areas.cube_beside(origin, at, size))
    if shape == "cone":
        return frozenset(areas.cone(origin, at, size))
    if shape == "wall":
        return frozenset({origin, *areas.line(origin, at, size - 1, max(width, 1))})
    return frozenset(areas.line(origin, at, size, max(width, 1)))


def is_in(look: Look, bearer: str, zone: Zone, actor: str, standing_at: Square | None = None) -> bool:
    """Whether any of the actor's squares is in the area, and not behind a wall from its origin."""
    if zone.holds is not None:
        return actor in zone.holds
    own, (_, feet) = BOARD.squares_of(look, actor, standing_at), shape_of_zone(zone)
    if zone.at is None:
        if actor == bearer:
            return True
        if (gap := BOARD.distance(look, actor, bearer, first_at=standing_at)) is None:
            look.note(Unjudged("who is in an aura"), SCOPE)
            return False
        far = max(gap * FEET_A_SQUARE, feet_above(look, actor, bearer), feet_above(look, bearer, actor))
        return far <= feet and BOARD.sees(look, actor, bearer, viewer_at=standing_at)
    if not -feet <= height_of(look, actor) - zone.shape.get("above", 0) <= zone.shape.get("height", feet):
        return False
    area, origin = squares_in(look, bearer, zone), zone.origin or zone.at
    return any(each in area and not BOARD.obstruction(look, origin, each, sight=True) for each in own)


def caught_in(look: Look, bearer: str, zone: Zone) -> list[str]:
    near = BOARD.within(look, set(squares_in(look, bearer, zone)))
    return [each for each in near if (look.in_play(each) or look.is_down(each)) and is_in(look, bearer, zone, each)]


def areas_that_are(look: Look, option: str) -> Iterator[tuple[str, Zone, Any]]:
    """Each lasting area with this quality: its bearer, its zone, and the quality's value."""
    for held, zone, modifier in zones(look, AREA):
        if option in modifier.options:
            values = {**held.values(look), "actor": held.bearer}
            if value := modifier.options[option](look, values):
                yield held.bearer, zone, value

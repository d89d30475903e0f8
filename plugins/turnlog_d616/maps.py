"""Adding the walls and doors of a map file."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Annotated

from turnlog import Event, GmAction, InputError, Loaded, Turn, World
from turnlog_d616.book import rules
from turnlog_d616.uvtt import FloorPlan, read_floor_plan
from turnlog_d616.walls import WALL, Layout, build, hang_door, raise_walls, require_within_limit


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
    require_within_limit(turn, len(plan.walls) + len(plan.doors))
    names = tuple(islice(_free_door_names(turn.world), len(plan.doors)))
    first, last = (names[0], names[-1]) if names else (None, None)
    turn.emit(MapImported(len(plan.walls), len(names), first, last), WALL)
    build(turn, MapLaid(plan, names))


def _free_door_names(world: World) -> Iterator[str]:
    return (name for number in count(1) if not world.named(name := f"Door{number}"))


@rules.evolve
def map_laid(world: World, event: MapLaid) -> None:
    raise_walls(world, event.plan.walls, imported=True)
    for name, (span, is_open) in zip(event.names, event.plan.doors, strict=True):
        hang_door(world, name, span, is_open, imported=True)
    world.update(Layout, picture=event.plan.size)

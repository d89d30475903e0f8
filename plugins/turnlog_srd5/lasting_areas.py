"""What happens to those who enter an area that lasts, or move in one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from turnlog import Area, Drawing, Event, Look, Name, Turn, Unlisted
from turnlog.abilities import Held, Moment, Zone, zones
from turnlog.toolkit.grid import Moved
from turnlog.toolkit.squares import Square
from turnlog_srd5.book import FEET_A_SQUARE, rules
from turnlog_srd5.space import BOARD, LARGEST_DRAWN, is_in, squares_in


class InArea(Moment):
    actor: Name
    feet: int
    bearer: Unlisted[str]
    area: Unlisted[str]

    def is_for(self, bearer: str, ability: str) -> bool:
        return (bearer, ability) == (self.bearer, self.area)


@rules.moment("entered-area", "{actor} enters an area.")
class EnteredArea(InArea):
    """Someone moves, or is moved, into the area."""


@rules.moment("moved-in-area", "{actor} moves in an area.")
class MovedInArea(InArea):
    """Someone takes a step of 5 `feet` into the area or within it."""


def _watching(look: Look, moment: type[InArea]) -> list[tuple[Held, Zone]]:
    found = {
        (held.bearer, held.ability.name): (held, zone) for held, zone, _ in zones(look, look.stack.book.moments[moment])
    }
    return list(found.values())


def steps_until_something_happens(look: Look, actor: str, path: Sequence[Square]) -> int:
    entering, within = _watching(look, EnteredArea), _watching(look, MovedInArea)
    for taken, (before, at) in enumerate(pairwise((BOARD.at(look, actor), *path)), 1) if entering or within else ():
        for held, zone in (*entering, *within):
            is_new = (held, zone) in within or not is_in(look, held.bearer, zone, actor, before)
            if is_new and is_in(look, held.bearer, zone, actor, at):
                return taken
    return len(path)


def arrive(turn: Turn, actor: str, way: Sequence[Square], teleported: bool = False) -> None:
    """For someone who has just come by this way, from its first square."""
    for held, zone in _watching(turn, EnteredArea):
        inside = (is_in(turn, held.bearer, zone, actor, each) for each in way)
        if (False, True) in pairwise(inside):
            turn.reach(EnteredArea(actor, 0, held.bearer, held.ability.name))
    for held, zone in () if teleported else _watching(turn, MovedInArea):
        if steps := sum(is_in(turn, held.bearer, zone, actor, each) for each in way[1:]):
            turn.reach(MovedInArea(actor, steps * FEET_A_SQUARE, held.bearer, held.ability.name))


@rules.listen
def walked(turn: Turn, event: Moved) -> None:
    if event.to != event.from_:
        arrive(turn, event.actor, (event.from_, event.to))


@rules.scene
def draw_areas(look: Look, events: Sequence[Event]) -> Iterator[Drawing]:
    for bearer in look.world.names("actor"):
        for effect in (each for each in look.effects(bearer) if each.zone and each.zone.holds is None):
            assert effect.zone is not None
            filled = squares_in(look, bearer, effect.zone)
            for x, y in sorted(filled) if len(filled) <= LARGEST_DRAWN else ():
                yield Area(((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)), "highlight")

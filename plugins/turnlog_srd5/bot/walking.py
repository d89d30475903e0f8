"""Getting somewhere without provoking an attack or walking into harm."""

from collections.abc import Iterator, Sequence

from turnlog import Action, Look
from turnlog.abilities import zones
from turnlog.toolkit.grid import Move
from turnlog.toolkit.squares import Square
from turnlog_srd5.book import FEET_A_SQUARE
from turnlog_srd5.bot.aiming import far_from_foes
from turnlog_srd5.bot.field import Field
from turnlog_srd5.deeds import OWN_SPACE
from turnlog_srd5.lasting_areas import EnteredArea, MovedInArea
from turnlog_srd5.movement import MAP, nears_its_fear
from turnlog_srd5.space import is_in

Way = tuple[Action | None, Sequence[Square] | None]
"""A move with its steps, or the opening of a door."""


class Walker:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._found: dict[tuple[str, int, bool], Way] = {}

    def to_within(self, target: str, feet: int) -> Action | None:
        """A move that ends so near the target, and in sight of them."""
        move, route = self._way(target, feet, must_arrive=True)
        is_safe = route is None or _steps_clear_of_harm(self._field.view, self._field.actor, route) == len(route)
        return move if is_safe else None

    def toward(self, target: str, feet: int, is_bold: bool = False) -> Action | None:
        """Someone bold goes on into an area that does harm."""
        move, route = self._way(target, feet, must_arrive=False)
        if route is None or is_bold:
            return move
        safe = route[: _steps_clear_of_harm(self._field.view, self._field.actor, route)]
        return Move(self._field.actor, safe[-1]) if safe else None

    def _way(self, target: str, feet: int, must_arrive: bool) -> Way:
        if (key := (target, feet, must_arrive)) not in self._found:
            self._found[key] = self._search(*key) if self._field.movement else (None, None)
        return self._found[key]

    def _search(self, target: str, feet: int, must_arrive: bool) -> Way:
        view, actor, left = self._field.view, self._field.actor, self._field.movement // FEET_A_SQUARE
        there = MAP.at(view, target) if feet == OWN_SPACE and self._field.gaps.get(target) else None
        route = MAP.route(view, actor, there, left) if there else None
        move: Action | None = Move(actor, there) if there and route else None
        if route is None:
            move, route = MAP.way_to(view, actor, target, max(feet // FEET_A_SQUARE, 1), left, must_arrive=must_arrive)
        if route and (nears_its_fear(view, actor, route.path[-1:]) or MAP.provokes(view, actor, route.path)):
            return None, None
        return move, route and route.path

    def away(self) -> Iterator[Action]:
        spaces = min(self._field.movement // FEET_A_SQUARE, 4)
        return (Move(self._field.actor, at) for at in far_from_foes(self._field, spaces)[:3] if spaces)


def _steps_clear_of_harm(look: Look, actor: str, path: Sequence[Square]) -> int:
    """Of areas that stay where they were put, and that do something to this actor on entering."""
    moments, steps = look.stack.book.moments, len(path)
    for held, zone, trigger in (*zones(look, moments[EnteredArea]), *zones(look, moments[MovedInArea])):
        is_for_them = trigger.when is None or trigger.when(look, {**held.values(look), "actor": actor})
        if zone.at and is_for_them and not is_in(look, held.bearer, zone, actor):
            steps = next((n for n, at in enumerate(path[:steps]) if is_in(look, held.bearer, zone, actor, at)), steps)
    return steps

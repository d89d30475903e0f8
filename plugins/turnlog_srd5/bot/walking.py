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


class Walker:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._found: dict[tuple[str, int, bool], Action | None] = {}

    def to_within(self, target: str, feet: int) -> Action | None:
        """A move that ends so near the target, and in sight of them."""
        view, actor, move = self._field.view, self._field.actor, self.toward(target, feet)
        if not isinstance(move, Move):
            return move
        is_near = (MAP.distance(view, actor, target, first_at=move.to) or 0) * FEET_A_SQUARE <= feet
        return move if is_near and MAP.sees(view, actor, target, viewer_at=move.to) else None

    def toward(self, target: str, feet: int, is_bold: bool = False) -> Action | None:
        """Someone bold goes on into an area that does harm."""
        if (key := (target, feet, is_bold)) not in self._found:
            self._found[key] = self._toward(*key) if self._field.movement else None
        return self._found[key]

    def _toward(self, target: str, feet: int, is_bold: bool) -> Action | None:
        view, actor, left = self._field.view, self._field.actor, self._field.movement // FEET_A_SQUARE
        there = MAP.at(view, target) if feet == OWN_SPACE and self._field.gaps.get(target) else None
        if there and MAP.route(view, actor, there, left):
            move: Action | None = Move(actor, there)
        else:
            move = MAP.approach(view, actor, target, max(feet // FEET_A_SQUARE, 1))
        if not isinstance(move, Move):
            return move
        route = MAP.route(view, actor, move.to, left)
        if route is None or nears_its_fear(view, actor, (move.to,)) or MAP.provokes(view, actor, route.path):
            return None
        safe = route.path if is_bold else route.path[: _steps_clear_of_harm(view, actor, route.path)]
        return move if len(safe) == len(route.path) else Move(actor, safe[-1]) if safe else None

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

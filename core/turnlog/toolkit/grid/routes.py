"""Ways across the map: round walls and opponents, and over difficult ground."""

from collections.abc import Callable, Sequence
from itertools import count

from turnlog.caching import Memo
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.registry.specs import Rule
from turnlog.schema.data import Component
from turnlog.state.world import World
from turnlog.toolkit import squares
from turnlog.toolkit.grid.board import Board, Diagonal, Placed, footprint, measure
from turnlog.toolkit.grid.walls import Barrier, barriers_between, has_walls, obstruction
from turnlog.toolkit.grid.ways import Route, Ways
from turnlog.toolkit.squares import Square

DETOUR = 20
"""How much farther than a mover can go a route is still looked for, so that a refusal can give its length."""
LOOK_AHEAD = 200
"""The spaces of a bot's long journey that are planned at once."""
STEPS_TRIED = 30_000
"""When a bot gives up looking for a way round."""
WAYS_REMEMBERED = 20_000

Bars = Callable[[Look, str, str], bool]
"""Whether a mover (the first) cannot pass through another's squares."""


class Ground(Component):
    """Boxes of squares, each with whether it is difficult. A later one lies over an earlier."""

    patches: tuple[tuple[Square, Square, bool], ...] = ()

    def is_difficult(self, square: Square) -> bool:
        for low, high, difficult in reversed(self.patches):
            if low[0] <= square[0] <= high[0] and low[1] <= square[1] <= high[1]:
                return difficult
        return False


def opponents_bar(look: Look, mover: str, other: str) -> bool:
    return look.side(other) != look.side(mover)


class Routes(Board):
    def __init__(
        self,
        position: type[Placed],
        size: Callable[[Look, str], int] | None,
        diagonal: Callable[[Look], Diagonal],
        bars: Bars,
        crowds_slow: bool,
        crawls: Callable[[Look, str], bool] | None,
        ground: Callable[[Look, str], Callable[[Square], bool] | None] | None = None,
    ) -> None:
        super().__init__(position, size, diagonal)
        self._bars, self._crowds_slow, self._crawls = bars, crowds_slow, crawls
        self._ground = ground

    def marked_ground(self, look: Look) -> Callable[[Square], bool] | None:
        """Whether a square has been made difficult, if any has."""
        ground = look.world.find(Ground, "")
        return ground.is_difficult if ground else None

    def route(
        self, look: Look, actor: str, goal: Square, limit: int, *, start: Square | None = None, bars: Bars | None = None
    ) -> Route | None:
        """The cheapest way from where the actor stands, or from `start`, if one costs no more than `limit`."""
        start = start or self.at(look, actor)
        if start is None or measure(self.diagonal(look), goal[0] - start[0], goal[1] - start[1]) > limit:
            return None
        return self.ways(look, actor, start, limit, bars).to(goal)

    def require_way(
        self,
        turn: Turn,
        rule: Rule,
        actor: str,
        stops: Sequence[Square],
        left: int,
        *,
        rise: int = 0,
        bars: Bars | None = None,
    ) -> Route:
        """The cheapest way by each stop in turn, even if it takes more than is `left`. Refuses if there is none."""
        if (start := self.at(turn, actor)) is None:
            turn.refuse(rule, '{actor} is not on the map; put them there with "set {actor} at=X,Y"', actor=actor)
        limit, way = left + DETOUR, Route(0)
        for stop in stops:
            leg = self.route(turn, actor, stop, limit, start=way.path[-1] if way.path else start, bars=bars)
            if leg is None:
                to = stops[-1]
                direct = measure(self.diagonal(turn), to[0] - start[0], to[1] - start[1], rise)
                template = (
                    "walls, closed doors or opponents leave {actor} no way to {to} in {limit:space/spaces} or fewer"
                )
                # A goal that is simply too far is refused for its cost.
                turn.require(direct > limit, rule, template, actor=actor, to=stop, limit=limit)
                return Route(direct, (), (to,))
            way = Route(way.spaces + leg.spaces, (*way.via, *leg.via, stop), way.path + leg.path)
        return self._rising(turn, start, way._replace(via=way.via[:-1]), rise)

    def _rising(self, look: Look, start: Square, route: Route, rise: int) -> Route:
        """A way on the flat, with what it costs if the mover also goes so far up or down."""
        if not rise:
            return route
        end = route.path[-1] if route.path else start
        flat = (route.spaces, 0) if route.via else (end[0] - start[0], end[1] - start[1])
        return route._replace(spaces=measure(self.diagonal(look), *flat, rise))

    def route_along(self, look: Look, actor: str, path: Sequence[Square], *, bars: Bars | None = None) -> Route | None:
        """What these very steps cost, or None if one of them is barred."""
        start = self.at(look, actor)
        if start is None or not path:
            return Route(0) if start else None
        return self.ways(look, actor, start, len(path), bars).along(path)

    def reachable(self, look: Look, actor: str, limit: int) -> dict[Square, int]:
        """Each square that the actor could stop in, with what it costs to get there."""
        start = self.at(look, actor)
        costs = self.ways(look, actor, start, limit).everywhere() if start else {}
        return {at: cost for at, cost in costs.items() if not self.in_the_way(look, actor, at)}

    def ways(self, look: Look, actor: str, start: Square, limit: int, bars: Bars | None = None) -> Ways:
        """For several searches from one square, while nothing changes. The unseen are no bar."""
        size, bars, crowds_slow = self.size(look, actor), bars or self._bars, self._crowds_slow
        ground = self._ground(look, actor) if self._ground else self.marked_ground(look)
        crawling = bool(self._crawls and self._crawls(look, actor))
        own, occupants = footprint(start, size) if size > 1 else (), self._occupancy(look, start, limit + size)
        is_there: Memo[str, bool] = Memo(
            lambda other: other != actor and look.in_play(other) and not look.is_secret_from(actor, other)
        )
        is_a_bar: Memo[str, bool] = Memo(lambda other: is_there[other] and bars(look, actor, other))

        def is_barred(there: Square) -> bool:
            for square in footprint(there, size):
                if (others := occupants(square)) and square not in own and any(map(is_a_bar.__getitem__, others)):
                    return True
            return False

        def slows(there: Square) -> int:
            for square in footprint(there, size):
                others = crowds_slow and occupants(square)
                if (others and any(map(is_there.__getitem__, others))) or (ground and ground(square)):
                    return crawling + 1
            return crawling

        slowing = Memo(slows).__getitem__ if ground or crowds_slow or crawling else None
        return Ways(look.world, start, size, limit, self.diagonal(look), Memo(is_barred), slowing)

    def _occupancy(self, look: Look, centre: Square, far: int) -> Callable[[Square], list[str] | None]:
        """Who fills each square nearby. Where sizes differ, it is quicker to work that out once for a whole search."""
        if not self._size:
            return self._standing(look)
        filled: dict[Square, list[str]] = {}
        for other in self.near(look, (centre[0] - far, centre[1] - far), (centre[0] + far, centre[1] + far)):
            for square in self.squares_of(look, other):
                filled.setdefault(square, []).append(other)
        return filled.get

    def way_toward(self, look: Look, start: Square, goal: Square, steps: int) -> tuple[list[Square], str | None]:
        """The first steps of a journey, heeding walls alone. They stop short of any closed door, which is named."""
        world = look.world
        way = _way(world, start, goal)[:steps]
        for taken, (square, onward) in enumerate(zip([start, *way], way, strict=False)) if has_walls(world) else ():
            if door := obstruction(world, square, onward):
                return way[:taken], door
        return way, None


def _way(world: World, start: Square, goal: Square) -> list[Square]:
    """The steps to a goal if every door were open and no one stood in the way; none if it cannot be found."""
    if (gap := squares.gap(start, goal)) > LOOK_AHEAD:
        goal = (
            start[0] + (goal[0] - start[0]) * LOOK_AHEAD // gap,
            start[1] + (goal[1] - start[1]) * LOOK_AHEAD // gap,
        )
    if not has_walls(world):
        return squares.straight_path(start, goal)
    known = world.derived(Barrier, _ways_round)
    if (start, goal) not in known:
        if len(known) > WAYS_REMEMBERED:
            known.clear()
        known[start, goal] = _search(world, start, goal)
    return known[start, goal]


def _ways_round(barriers: dict[str, Barrier]) -> dict[tuple[Square, Square], list[Square]]:
    """Ways depend on the walls alone, so all the runs of a simulation share what any of them finds."""
    return {}


def _search(world: World, start: Square, goal: Square) -> list[Square]:
    tried = count()

    def can_step(here: Square, there: Square) -> bool:
        return next(tried) < STEPS_TRIED and all(barrier.door for barrier in barriers_between(world, here, there))

    straight = squares.straight_path(start, goal)
    if all(map(can_step, [start, *straight], straight)):
        return straight
    return squares.shortest_path(start, goal, can_step, STEPS_TRIED) or []

"""Ways across the map: round walls and opponents, and over difficult ground."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise, repeat
from typing import NamedTuple

from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.registry.specs import Rule
from turnlog.schema.data import Component
from turnlog.state.world import World
from turnlog.toolkit import squares
from turnlog.toolkit.grid.board import Board, Diagonal, Placed, footprint, measure
from turnlog.toolkit.grid.walls import LINES_REMEMBERED, Barrier, barriers_between, has_walls, obstruction
from turnlog.toolkit.squares import CanStep, Square

# A straight step and a diagonal one. 665,857 / 470,832 is the square root of 2 to eleven places.
STEP_COSTS: dict[Diagonal, tuple[int, int]] = {"one": (1, 1), "alternating": (2, 3), "true": (470_832, 665_857)}
LONGEST_MOVE = 10_000
DETOUR = 20
"""How much farther than a mover can go a route is still looked for, so that a refusal can give its length."""
SHORT_SEARCH = 40
"""Within this many spaces, trying every space is quick enough without also asking whether the goal is shut in."""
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


class Route(NamedTuple):
    spaces: int
    """What it costs, with slow squares counted more than once."""
    via: tuple[Square, ...] = ()
    """Where it bends."""
    path: tuple[Square, ...] = ()
    """Every square stepped on, the last included."""


class _Remembered(dict[Square, int]):
    """Cheaper to set up than functools.cache, which matters as one is made for each search."""

    def __init__(self, compute: Callable[[Square], int]) -> None:
        self._compute = compute

    def __missing__(self, square: Square) -> int:
        self[square] = value = self._compute(square)
        return value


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
        start, diagonal = start or self.at(look, actor), self.diagonal(look)
        if start is None or (direct := measure(diagonal, goal[0] - start[0], goal[1] - start[1])) > limit:
            return None
        if squares.gap(start, goal) > LONGEST_MOVE:
            raise InputError(f"one move is limited to {LONGEST_MOVE:,} spaces; move in shorter legs")
        can_step, slows = self._steps(look, actor, start, limit, bars or self._bars, goal)
        straight = squares.straight_path(start, goal)
        if all(map(can_step, [start, *straight], straight)) and not (slows and any(map(slows, straight))):
            return Route(direct, (), tuple(straight))
        may_step = _unless_shut_in(start, goal, can_step) if limit > SHORT_SEARCH else can_step
        path = squares.shortest_path(start, goal, may_step, _in_steps(diagonal, limit), STEP_COSTS[diagonal], slows)
        return None if path is None else _costed(diagonal, start, path, slows)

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
        can_step, slows = self._steps(look, actor, start, len(path), bars or self._bars, None)
        return _costed(self.diagonal(look), start, path, slows) if all(map(can_step, [start, *path], path)) else None

    def reachable(self, look: Look, actor: str, limit: int) -> dict[Square, int]:
        """Each square that the actor could stop in, with what it costs to get there."""
        start, diagonal = self.at(look, actor), self.diagonal(look)
        if start is None:
            return {}
        can_step, slows = self._steps(look, actor, start, limit, self._bars, None)
        costs = squares.reachable(start, can_step, _in_steps(diagonal, limit), STEP_COSTS[diagonal], slows)
        return {at: _in_spaces(diagonal, cost) for at, cost in costs.items() if not self.in_the_way(look, actor, at)}

    def _steps(
        self, look: Look, actor: str, start: Square, limit: int, bars: Bars, goal: Square | None
    ) -> tuple[CanStep, Callable[[Square], int] | None]:
        """Whether a step can be taken, and how many more times a square costs. The unseen are no bar."""
        world, size = look.world, self.size(look, actor)
        ground = self._ground(look, actor) if self._ground else self.marked_ground(look)
        crawling = bool(self._crawls and self._crawls(look, actor))
        own, occupants = footprint(start, size) if size > 1 else [goal], self._occupancy(look, start, limit + size)
        walled = world.derived(Barrier, _steps_tested) if has_walls(world) else None

        def others(square: Square) -> list[str]:
            return [
                each
                for each in occupants(square) or ()
                if each != actor and look.in_play(each) and not look.is_secret_from(actor, each)
            ]

        def is_barred(square: Square) -> bool:
            return square not in own and any(bars(look, actor, each) for each in others(square))

        def can_step(here: Square, there: Square) -> bool:
            for square in footprint(there, size):
                if occupants(square) and is_barred(square):
                    return False
            if walled is None:
                return True
            if (lines := walled.get((here, there, size))) is None:
                if len(walled) > LINES_REMEMBERED:
                    walled.clear()
                lines = walled[here, there, size] = _lines_at_barriers(world, here, there, size)
            return not (lines and any(obstruction(world, *line) for line in lines))

        def slows(there: Square) -> int:
            for square in footprint(there, size):
                if (self._crowds_slow and occupants(square) and others(square)) or (ground and ground(square)):
                    return crawling + 1
            return crawling

        return can_step, _Remembered(slows).__getitem__ if ground or self._crowds_slow or crawling else None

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


def _lines_at_barriers(world: World, here: Square, there: Square, size: int) -> list[tuple[Square, Square]]:
    """Of the lines that a step needs clear, from each square to its next and across the mover, those at a barrier."""
    filled = footprint(there, size)
    lines = (*zip(footprint(here, size), filled, strict=True), *((there, square) for square in filled[1:]))
    return [line for line in lines if barriers_between(world, *line)]


def _steps_tested(barriers: dict[str, Barrier]) -> dict[tuple[Square, Square, int], list[tuple[Square, Square]]]:
    return {}


def _in_steps(diagonal: Diagonal, spaces: int) -> int:
    return spaces * STEP_COSTS[diagonal][0] + (diagonal == "alternating")


def _in_spaces(diagonal: Diagonal, length: int) -> int:
    across = STEP_COSTS[diagonal][0]
    return -(-length // across) if diagonal == "true" else length // across


def _costed(diagonal: Diagonal, start: Square, path: Sequence[Square], slows: Callable[[Square], int] | None) -> Route:
    steps = [(there[0] - here[0], there[1] - here[1]) for here, there in pairwise([start, *path])]
    lengths = (
        STEP_COSTS[diagonal][all(step)] * (1 + slows(at) if slows else 1) for step, at in zip(steps, path, strict=True)
    )
    bends = tuple(square for square, (step, onward) in zip(path, pairwise(steps), strict=False) if step != onward)
    return Route(_in_spaces(diagonal, sum(lengths)), bends, tuple(path))


def _unless_shut_in(start: Square, goal: Square, can_step: CanStep) -> CanStep:
    """Stops a search once the goal proves to be in a closed room, where it would go on to try all the space outside."""
    hope = _flood(start, goal, can_step)
    return lambda here, there: next(hope, False) and can_step(here, there)


def _flood(start: Square, goal: Square, can_step: CanStep) -> Iterator[bool]:
    """Works back from the goal, a step for each of the search's. It runs dry only if it never comes to the start."""
    edge, reached = deque([goal]), {goal}
    while edge and start not in reached:
        square = edge.popleft()
        for beside in squares.around(square):
            if beside not in reached:
                yield True
                if can_step(beside, square):
                    reached.add(beside)
                    edge.append(beside)
    if start in reached:
        yield from repeat(True)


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

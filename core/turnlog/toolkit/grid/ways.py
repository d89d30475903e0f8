"""The ways that one mover can take from one square."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

from turnlog.errors import InputError
from turnlog.state.world import World
from turnlog.toolkit import squares
from turnlog.toolkit.grid.board import Diagonal, footprint, measure
from turnlog.toolkit.grid.walls import LINES_REMEMBERED, Barrier, Door, has_walls, obstruction
from turnlog.toolkit.squares import CanStep, Square

# A straight step and a diagonal one. 665,857 / 470,832 is the square root of 2 to eleven places.
STEP_COSTS: dict[Diagonal, tuple[int, int]] = {"one": (1, 1), "alternating": (2, 3), "true": (470_832, 665_857)}
LONGEST_MOVE = 10_000
SHORT_SEARCH = 40
"""Within this many spaces, trying every space is quick enough without also asking whether the goal is shut in."""


class Route(NamedTuple):
    spaces: int
    """What it costs, with slow squares counted more than once."""
    via: tuple[Square, ...] = ()
    """Where it bends."""
    path: tuple[Square, ...] = ()
    """Every square stepped on, the last included."""


class Ways:
    """`barred` says where others keep the mover out, and `slows` how many more times a square costs."""

    def __init__(
        self,
        world: World,
        start: Square,
        size: int,
        limit: int,
        diagonal: Diagonal,
        barred: Mapping[Square, bool],
        slows: Callable[[Square], int] | None,
    ) -> None:
        self._world, self._start, self._size, self._limit, self._diagonal = world, start, size, limit, diagonal
        self._barred, self._slows = barred, slows

    def to(self, goal: Square) -> Route | None:
        """The cheapest, if one is within the limit. Whether there is room to stop there is not asked."""
        start, diagonal, slows = self._start, self._diagonal, self._slows
        if (direct := measure(diagonal, goal[0] - start[0], goal[1] - start[1])) > self._limit:
            return None
        if squares.gap(start, goal) > LONGEST_MOVE:
            raise InputError(f"one move is limited to {LONGEST_MOVE:,} spaces; move in shorter legs")
        can_step, straight = self._can_step(goal if self._size == 1 else None), squares.straight_path(start, goal)
        if all(map(can_step, [start, *straight], straight)) and not (slows and any(map(slows, straight))):
            return Route(direct, (), tuple(straight))
        may_step = _unless_shut_in(start, goal, can_step) if self._limit > SHORT_SEARCH else can_step
        path = squares.shortest_path(
            start, goal, may_step, _in_steps(diagonal, self._limit), STEP_COSTS[diagonal], slows
        )
        return None if path is None else _costed(diagonal, start, path, slows)

    def along(self, path: Sequence[Square]) -> Route | None:
        is_open = all(map(self._can_step(None), [self._start, *path], path))
        return _costed(self._diagonal, self._start, path, self._slows) if is_open else None

    def everywhere(self) -> dict[Square, int]:
        """Each square within the limit, with what it costs to get there."""
        diagonal, most = self._diagonal, _in_steps(self._diagonal, self._limit)
        costs = squares.reachable(self._start, self._can_step(None), most, STEP_COSTS[diagonal], self._slows)
        return {at: _in_spaces(diagonal, cost) for at, cost in costs.items()}

    def _can_step(self, goal: Square | None) -> CanStep:
        world, size, barred = self._world, self._size, self._barred
        if not has_walls(world):
            return lambda here, there: there == goal or not barred[there]
        known = world.derived(Barrier, _steps_tested).setdefault((size, world.derived(Door, _open_doors)), {})
        if len(known) > LINES_REMEMBERED:
            known.clear()

        def can_step(here: Square, there: Square) -> bool:
            if (is_clear := known.get((here, there))) is None:
                is_clear = known[here, there] = _is_clear_of_walls(world, here, there, size)
            return is_clear and (there == goal or not barred[there])

        return can_step


def _is_clear_of_walls(world: World, here: Square, there: Square, size: int) -> bool:
    """From each square to its next, and across the mover."""
    filled = footprint(there, size)
    lines = (*zip(footprint(here, size), filled, strict=True), *((there, square) for square in filled[1:]))
    return not any(obstruction(world, *line) for line in lines)


def _steps_tested(barriers: dict[str, Barrier]) -> dict[tuple[int, frozenset[str]], dict[tuple[Square, Square], bool]]:
    """By the mover's size and the doors that are open. All the runs of a simulation share them."""
    return {}


def _open_doors(doors: dict[str, Door]) -> frozenset[str]:
    return frozenset(name for name, door in doors.items() if door.open)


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

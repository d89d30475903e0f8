"""A square grid: exact sight lines, an index of walls, and shortest paths.

Square X,Y lies between the corners X,Y and X+1,Y+1. Sight and steps run between centres.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from heapq import heappop, heappush
from math import lcm
from typing import Generic, NamedTuple, TypeVar

from turnlog.engine.errors import InputError

T = TypeVar("T")

Square = tuple[int, int]
Corner = tuple[Fraction | int, Fraction | int]
CanStep = Callable[[Square, Square], bool]

STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
SEARCH_LIMIT = 200_000
"""The squares that one search for a path may visit."""

_SMALLEST_CELL = 2


def gap(start: Square, end: Square) -> int:
    """The distance when a diagonal counts as one."""
    return max(abs(end[0] - start[0]), abs(end[1] - start[1]))


def around(square: Square) -> list[Square]:
    return [(square[0] + across, square[1] + down) for across, down in STEPS]


class SightLine(NamedTuple):
    crossed: list[Square]
    """The squares whose inside it crosses, in order, without its two ends."""
    grazed: list[Square]
    """The squares that it touches only at a corner."""


def sight_line(start: Square, end: Square) -> SightLine:
    (x, y), line = start, SightLine([], [])
    wide, tall = abs(end[0] - x), abs(end[1] - y)
    step_x, step_y = (1 if end[0] > x else -1), (1 if end[1] > y else -1)
    columns = rows = 0
    while columns < wide or rows < tall:
        # Which comes first: the next vertical grid line, or the next horizontal one.
        order = (2 * columns + 1) * tall - (2 * rows + 1) * wide
        if order == 0:
            line.grazed.extend(((x + step_x, y), (x, y + step_y)))
        if order <= 0:
            x, columns = x + step_x, columns + 1
        if order >= 0:
            y, rows = y + step_y, rows + 1
        line.crossed.append((x, y))
    del line.crossed[-1:]
    return line


class Walls(Generic[T]):
    """Wall segments, each with a tag, filed by size and place so that a sight line tests only those near it.

    Building it takes time, so keep it with `world.derived`.
    """

    def __init__(self, segments: Iterable[tuple[Corner, Corner, T]]) -> None:
        self._tags: list[T] = []
        self._scaled: list[tuple[int, int, int, int, int]] = []
        self._levels: dict[int, dict[Square, list[int]]] = {}
        for number, (start, end, tag) in enumerate(segments):
            half = lcm(*(value.denominator for value in (*start, *end)))
            x1, y1, x2, y2 = (value.numerator * (2 * half // value.denominator) for value in (*start, *end))
            self._tags.append(tag)
            self._scaled.append((x1, y1, x2, y2, half))
            left, right, top, bottom = (value // (2 * half) for value in (*sorted((x1, x2)), *sorted((y1, y2))))
            # Cells at least as large as the wall, so that it is filed in at most four.
            level = max(_SMALLEST_CELL, max(right - left, bottom - top).bit_length())
            cells = self._levels.setdefault(level, {})
            for column in range(left >> level, (right >> level) + 1):
                for row in range(top >> level, (bottom >> level) + 1):
                    cells.setdefault((column, row), []).append(number)

    def __bool__(self) -> bool:
        return bool(self._tags)

    def between(self, start: Square, end: Square) -> list[T]:
        """The tags of the walls that the line between two centres touches, ends included, in the order given."""
        near: set[int] = set()
        for level, cells in self._levels.items():
            if gap(start, end) >> level > len(cells):
                near.update(*cells.values())
            else:
                for cell in _cells_along(start, end, level):
                    if cell in cells:
                        near.update(cells[cell])
        return [self._tags[number] for number in sorted(near) if _touches(start, end, *self._scaled[number])]


def _cells_along(start: Square, end: Square, level: int) -> Iterator[Square]:
    (x1, y1), (x2, y2) = (start, end) if start <= end else (end, start)
    low, high = min(y1, y2), max(y1, y2)
    for column in range(x1 >> level, (x2 >> level) + 1):
        top, bottom = low, high
        if x2 > x1:
            left = y1 + (y2 - y1) * ((column << level) - 1 - x1) // (x2 - x1)
            right = y1 + (y2 - y1) * (((column + 1) << level) - x1) // (x2 - x1)
            top, bottom = max(low, min(left, right)), min(high, max(left, right) + 1)
        for row in range(top >> level, (bottom >> level) + 1):
            yield column, row


def _touches(start: Square, end: Square, x1: int, y1: int, x2: int, y2: int, half: int) -> bool:
    ax, ay, bx, by = (
        (2 * start[0] + 1) * half,
        (2 * start[1] + 1) * half,
        (2 * end[0] + 1) * half,
        (2 * end[1] + 1) * half,
    )
    if max(ax, bx) < min(x1, x2) or max(x1, x2) < min(ax, bx) or max(ay, by) < min(y1, y2) or max(y1, y2) < min(ay, by):
        return False
    wall_ends = ((bx - ax) * (y1 - ay) - (by - ay) * (x1 - ax)) * ((bx - ax) * (y2 - ay) - (by - ay) * (x2 - ax))
    line_ends = ((x2 - x1) * (ay - y1) - (y2 - y1) * (ax - x1)) * ((x2 - x1) * (by - y1) - (y2 - y1) * (bx - x1))
    return wall_ends <= 0 and line_ends <= 0


def shortest_path(
    start: Square, goal: Square, can_step: CanStep, limit: int, costs: tuple[int, int] = (1, 1)
) -> list[Square] | None:
    """The squares stepped on, or None if no path costs `limit` or less. `costs` are (straight, diagonal)."""
    straight, diagonal = costs

    def at_least(square: Square) -> int:
        wide, tall = abs(goal[0] - square[0]), abs(goal[1] - square[1])
        return abs(wide - tall) * straight + min(wide, tall) * diagonal

    frontier = [(at_least(start), 0, 0, start)]
    best, came_from = {start: 0}, dict[Square, Square]()
    while frontier:
        _, _, cost, square = heappop(frontier)
        if square == goal:
            path = []
            while square != start:
                path.append(square)
                square = came_from[square]
            return path[::-1]
        if cost > best[square]:
            continue
        _check_size(best)
        for across, down in STEPS:
            beyond, further = (square[0] + across, square[1] + down), cost + (diagonal if across and down else straight)
            if (
                further < best.get(beyond, limit + 1)
                and (bound := further + at_least(beyond)) <= limit
                and can_step(square, beyond)
            ):
                best[beyond], came_from[beyond] = further, square
                heappush(frontier, (bound, (goal[0] - beyond[0]) ** 2 + (goal[1] - beyond[1]) ** 2, further, beyond))
    return None


def reachable(start: Square, can_step: CanStep, limit: int, costs: tuple[int, int] = (1, 1)) -> dict[Square, int]:
    """The cost of each square that `limit` pays for, `start` included."""
    frontier, best = [(0, start)], {start: 0}
    while frontier:
        cost, square = heappop(frontier)
        if cost > best[square]:
            continue
        _check_size(best)
        for across, down in STEPS:
            beyond, further = (square[0] + across, square[1] + down), cost + costs[bool(across and down)]
            if further < best.get(beyond, limit + 1) and can_step(square, beyond):
                best[beyond] = further
                heappush(frontier, (further, beyond))
    return best


def _check_size(visited: dict[Square, int]) -> None:
    if len(visited) > SEARCH_LIMIT:
        raise InputError(f"the search for a path is past the limit of {SEARCH_LIMIT:,} squares; move in shorter legs")

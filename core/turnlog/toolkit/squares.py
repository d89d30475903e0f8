"""A square grid: exact sight lines, buckets for an index of walls, and shortest paths.

Square X,Y lies between the corners X,Y and X+1,Y+1. Sight and steps run between centres.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush
from math import lcm
from typing import Literal

from turnlog.errors import InputError

Square = tuple[int, int]
Corner = tuple[Fraction | int, Fraction | int]
Segment = tuple[int, int, int, int, int]
"""X1, Y1, X2, Y2 in parts of a square, then how many parts make one. Build it with `segment`."""
Cell = tuple[int, int, int]
"""A block of squares: its column, its row and its width."""
CanStep = Callable[[Square, Square], bool]

STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
SEARCH_LIMIT = 200_000
"""The squares that one search for a path may visit."""

_CELLS_A_WALL = 16
_SHORT_LINE = 100


def gap(start: Square, end: Square) -> int:
    """The distance when a diagonal counts as one."""
    across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
    return across if across > down else down


def centre(square: Square) -> tuple[float, float]:
    """For drawing only: rulings use exact numbers."""
    return square[0] + 0.5, square[1] + 0.5


def around(square: Square) -> list[Square]:
    return [(square[0] + across, square[1] + down) for across, down in STEPS]


def straight_path(start: Square, end: Square) -> list[Square]:
    """The squares stepped on by the shortest walk that keeps closest to the line, `end` included."""
    x, y = start
    return [(x + across, y + down) for across, down in _recalled(_straight, end[0] - x, end[1] - y)]


def crossed(start: Square, end: Square) -> list[Square]:
    """The squares whose inside the line between two centres crosses, in order, without its two ends."""
    x, y = start
    return [(x + across, y + down) for across, down in _recalled(_crossed, end[0] - x, end[1] - y)]


def contact(start: Square, end: Square, square: Square) -> Literal["inside", "corner"] | None:
    """How the line between two centres meets a square, if it does, at one cost however long the line is."""
    (x1, y1), (x2, y2), (x, y) = start, end, square
    if not (x1 <= x <= x2 or x2 <= x <= x1) or not (y1 <= y <= y2 or y2 <= y <= y1):
        return None
    offset, widest = 2 * abs((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)), abs(x2 - x1) + abs(y2 - y1)
    return "inside" if offset < widest or not widest else "corner" if offset == widest else None


def segment(start: Corner, end: Corner) -> Segment:
    """A wall between two points, in the whole numbers that make tests on it exact and quick."""
    values = (*start, *end)
    unit = 2 * lcm(*[value.denominator for value in values])
    x1, y1, x2, y2 = [value.numerator * (unit // value.denominator) for value in values]
    return x1, y1, x2, y2, unit


def touches(start: Square, end: Square, wall: Segment) -> bool:
    """Whether the line between two centres shares any point with a wall, the ends of both included."""
    x1, y1, x2, y2, unit = wall
    half = unit >> 1
    ax, ay, bx, by = start[0] * unit + half, start[1] * unit + half, end[0] * unit + half, end[1] * unit + half
    across, down = bx - ax, by - ay
    if (across * (y1 - ay) - down * (x1 - ax)) * (across * (y2 - ay) - down * (x2 - ax)) > 0:
        return False
    if ((x2 - x1) * (ay - y1) - (y2 - y1) * (ax - x1)) * ((x2 - x1) * (by - y1) - (y2 - y1) * (bx - x1)) > 0:
        return False
    # Two segments on one line pass both tests even when they are apart.
    return max(min(ax, bx), min(x1, x2)) <= min(max(ax, bx), max(x1, x2)) and (
        max(min(ay, by), min(y1, y2)) <= min(max(ay, by), max(y1, y2))
    )


def scale_of(wall: Segment) -> int:
    """The width of the cells that a wall is filed in: 1, 4, 16 and so on, so that even a vast wall needs few."""
    x1, y1, x2, y2, unit = wall
    length, scale = max(abs(x2 - x1), abs(y2 - y1)) // unit, 1
    while length > _CELLS_A_WALL * scale:
        scale *= 4
    return scale


def cells_of(wall: Segment) -> list[Cell]:
    """The buckets to file a wall under in an `Index`."""
    scale = scale_of(wall)
    return [(column, row, scale) for column, row in _cells(*wall[:4], wall[4] * scale)]


def cells_along(start: Square, end: Square, scale: int) -> list[Cell]:
    """The buckets that hold every wall of one scale that the line between two centres touches."""
    x, y = start
    if scale == 1:
        return [(x + across, y + down, 1) for across, down in _recalled(_along, end[0] - x, end[1] - y)]
    cells = _cells(2 * x + 1, 2 * y + 1, 2 * end[0] + 1, 2 * end[1] + 1, 2 * scale)
    return [(column, row, scale) for column, row in cells]


def _cells(x1: int, y1: int, x2: int, y2: int, width: int) -> list[Square]:
    """Every cell that holds a point of a segment, where a cell owns its top and left edges."""
    if x2 < x1:
        x1, y1, x2, y2 = x2, y2, x1, y1
    cells, row, last = [], y1 // width, x2 // width
    for column in range(x1 // width, last + 1):
        leaves = (y2 if column == last else y1 + (y2 - y1) * ((column + 1) * width - x1) // (x2 - x1)) // width
        cells += [(column, each) for each in range(min(row, leaves), max(row, leaves) + 1)]
        row = leaves
    return cells


def _along(across: int, down: int) -> list[Square]:
    return _cells(1, 1, 2 * across + 1, 2 * down + 1, 2)


def _crossed(across: int, down: int) -> list[Square]:
    end = (across, down)
    inside = [square for square in _along(across, down) if contact((0, 0), end, square) == "inside"]
    return sorted(inside, key=lambda square: abs(square[0]) + abs(square[1]))[1:-1]


def _straight(across: int, down: int) -> list[Square]:
    steps = max(abs(across), abs(down))
    return [
        ((2 * across * step + steps) // (2 * steps), (2 * down * step + steps) // (2 * steps))
        for step in range(1, steps + 1)
    ]


def _recalled(trace: Callable[[int, int], list[Square]], across: int, down: int) -> list[Square]:
    """A line's squares depend only on its slope and length, so those of short lines are worked out once."""
    return _remembered(trace, across, down) if abs(across) + abs(down) <= _SHORT_LINE else trace(across, down)


@lru_cache(maxsize=8192)
def _remembered(trace: Callable[[int, int], list[Square]], across: int, down: int) -> list[Square]:
    return trace(across, down)


def shortest_path(
    start: Square,
    goal: Square,
    can_step: CanStep,
    limit: int,
    costs: tuple[int, int] = (1, 1),
    slows: Callable[[Square], int] | None = None,
) -> list[Square] | None:
    """The squares stepped on, or None if no path costs `limit` or less.

    `costs` are (straight, diagonal), and are paid `slows(square)` more times for a step into a square.
    """
    (straight, diagonal), (goal_x, goal_y) = costs, goal
    steps = [(across, down, diagonal if across and down else straight) for across, down in STEPS]
    frontier = [(0, 0, 0, start)]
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
        if len(best) > SEARCH_LIMIT:
            raise InputError(
                f"the search for a path is past the limit of {SEARCH_LIMIT:,} squares; move in shorter legs"
            )
        x, y = square
        for across, down, step in steps:
            wide, tall, further = abs(goal_x - x - across), abs(goal_y - y - down), cost + step
            rest = (
                (wide - tall) * straight + tall * diagonal
                if wide > tall
                else (tall - wide) * straight + wide * diagonal
            )
            if further + rest > limit or further >= (known := best.get(beyond := (x + across, y + down), limit + 1)):
                continue
            if slows:
                further += step * slows(beyond)
            if further < known and further + rest <= limit and can_step(square, beyond):
                best[beyond], came_from[beyond] = further, square
                heappush(frontier, (further + rest, wide * wide + tall * tall, further, beyond))
    return None


def reachable(
    start: Square,
    can_step: CanStep,
    limit: int,
    costs: tuple[int, int] = (1, 1),
    slows: Callable[[Square], int] | None = None,
) -> dict[Square, int]:
    """The least cost of each square that `shortest_path` would reach within the limit, cheapest first."""
    frontier, settled = [(0, start)], dict[Square, int]()
    while frontier:
        cost, square = heappop(frontier)
        if square in settled:
            continue
        if len(settled) > SEARCH_LIMIT:
            raise InputError(f"more than the limit of {SEARCH_LIMIT:,} squares are in reach")
        settled[square] = cost
        for across, down in STEPS:
            if (beyond := (square[0] + across, square[1] + down)) not in settled:
                further = cost + costs[bool(across and down)] * (1 + slows(beyond) if slows else 1)
                if further <= limit and can_step(square, beyond):
                    heappush(frontier, (further, beyond))
    return settled


def facing_ranks(near: Sequence[str], far: Sequence[str], apart: int, step: int = 1) -> dict[str, Square]:
    """Squares for two sides whose front ranks are `apart` across from each other, with `step` between neighbours."""
    squares = {}
    for names, front, backward in ((near, 0, -step), (far, apart, step)):
        for place, name in enumerate(names):
            rank, file = divmod(place, _RANK_WIDTH)
            squares[name] = (front + rank * backward, file * step)
    return squares


_RANK_WIDTH = 8

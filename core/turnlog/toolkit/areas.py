"""Spheres, cubes, cones and lines on a square grid. A square is in an area if its centre is. All sizes are in squares.

Points are doubled in here, so that the centre of a square is a pair of odd whole numbers and every test is exact.
"""

from collections.abc import Callable

from turnlog.errors import InputError
from turnlog.toolkit.squares import Square

LARGEST = 250


def sphere(centre: Square, radius: int) -> set[Square]:
    """Round the centre of a square."""
    return _where(centre, radius, lambda across, down: across * across + down * down <= 4 * radius * radius)


def cube(centre: Square, side: int) -> set[Square]:
    """Round a square. With an even side, the spare row and column are below and to the right."""
    return _where(centre, side, lambda across, down: -side < across <= side and -side < down <= side)


def cube_beside(start: Square, toward: Square, side: int) -> set[Square]:
    """With a face or a corner against `start`, on the side of it that is nearest to the way to `toward`."""
    x, y = toward[0] - start[0], toward[1] - start[1]

    def centre(at: int, ahead: int, aside: int) -> int:
        if 2 * abs(ahead) < abs(aside):
            return at
        return at + (side + 1) // 2 if ahead > 0 else at - 1 - side // 2

    return cube((centre(start[0], x, y), centre(start[1], y, x)), side)


def cone(start: Square, toward: Square, length: int) -> set[Square]:
    """From the centre of `start`, which is left out. It is as wide at any point as that point is far."""
    return _ahead(start, toward, length, lambda along, aside, _: 2 * abs(aside) <= along)


def line(start: Square, toward: Square, length: int, width: int = 1) -> set[Square]:
    """From the centre of `start`, which is left out. An even width has its spare row on the right."""

    def holds(along: int, aside: int, scale: int) -> bool:
        past_the_edge = aside * aside - width * width * scale
        return past_the_edge < 0 or (past_the_edge == 0 and (width % 2 == 1 or aside < 0))

    return _ahead(start, toward, length, holds)


def _ahead(start: Square, toward: Square, length: int, holds: Callable[[int, int, int], bool]) -> set[Square]:
    """`holds` is given how far along and aside a centre is, each times the root of the third number."""
    x, y = toward[0] - start[0], toward[1] - start[1]
    scale = x * x + y * y

    def is_in(across: int, down: int) -> bool:
        along = across * x + down * y
        return along > 0 and along * along <= 4 * length * length * scale and holds(along, across * y - down * x, scale)

    return _where(start, length + length // 2, is_in)


def _where(origin: Square, reach: int, holds: Callable[[int, int], bool]) -> set[Square]:
    if reach > LARGEST:
        raise InputError(f"that area is past the limit of {LARGEST} squares from its origin")
    offsets = range(-reach, reach + 1)
    return {(origin[0] + x, origin[1] + y) for x in offsets for y in offsets if holds(2 * x, 2 * y)}

"""An open plane, with positions and distances kept to hundredths and rounded down."""

from fractions import Fraction
from math import floor, isqrt

Point = tuple[Fraction, Fraction]

ORIGIN: Point = (Fraction(0), Fraction(0))


def hundredths(number: Fraction | int) -> Fraction:
    return Fraction(floor(number * 100), 100)


def snapped(point: Point) -> Point:
    return hundredths(point[0]), hundredths(point[1])


def distance(start: Point, end: Point) -> Fraction:
    across, down = end[0] - start[0], end[1] - start[1]
    return Fraction(isqrt(floor((across * across + down * down) * 10_000)), 100)


def toward(start: Point, end: Point, length: Fraction | int) -> Point:
    """The point `length` along the straight way to `end`, or `end` if that is nearer."""
    whole = distance(start, end)
    if length >= whole:
        return end
    share = length / whole
    return snapped((start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share))

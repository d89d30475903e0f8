"""An open plane, with positions and distances kept to hundredths and rounded down."""

from fractions import Fraction
from functools import lru_cache
from math import isqrt

Point = tuple[Fraction, Fraction]

ORIGIN: Point = (Fraction(0), Fraction(0))


def hundredths(number: Fraction | int) -> Fraction:
    return _in_hundredths(number.numerator * 100 // number.denominator)


def snapped(point: Point) -> Point:
    return hundredths(point[0]), hundredths(point[1])


def distance(start: Point, end: Point) -> Fraction:
    (across, wide), (down, tall) = _difference(start[0], end[0]), _difference(start[1], end[1])
    return _in_hundredths(isqrt(((across * tall) ** 2 + (down * wide) ** 2) * 10_000 // (wide * tall) ** 2))


def toward(start: Point, end: Point, length: Fraction | int) -> Point:
    """The point `length` along the straight way to `end`, or `end` if that is nearer."""
    whole = distance(start, end)
    if length >= whole:
        return end
    share = length / whole
    return _part_way(start[0], end[0], share), _part_way(start[1], end[1], share)


def _difference(start: Fraction, end: Fraction) -> tuple[int, int]:
    """`end - start` as a numerator and a denominator. Whole numbers are several times faster than fractions."""
    (ours, our_parts), (theirs, their_parts) = start.as_integer_ratio(), end.as_integer_ratio()
    return theirs * our_parts - ours * their_parts, our_parts * their_parts


def _part_way(start: Fraction, end: Fraction, share: Fraction) -> Fraction:
    """`start + (end - start) * share`, in hundredths."""
    gap, parts = _difference(start, end)
    gone, parts = gap * share.numerator, parts * share.denominator
    return _in_hundredths((start.numerator * parts + gone * start.denominator) * 100 // (start.denominator * parts))


@lru_cache(maxsize=4096)
def _in_hundredths(count: int) -> Fraction:
    """Making a Fraction is slow, and the same few come up again and again."""
    return Fraction(count, 100)

"""Hexes in offset coordinates, in any of the four layouts. Rows count downward."""

import re
from collections.abc import Iterator
from math import cos, pi, sin, sqrt
from typing import Literal

import attrs

from turnlog.schema.names import fold, shorten

Hex = tuple[int, int]
"""Column and row."""

Layout = Literal["even-q", "odd-q", "even-r", "odd-r"]
"""q: flat tops, with the even or odd columns half a hex lower. r: pointed tops, with those rows half a hex right."""

# Faces are numbered clockwise, so a turn to the right adds one.
_FLAT = {
    "north": (0, -1),
    "northeast": (1, -1),
    "southeast": (1, 0),
    "south": (0, 1),
    "southwest": (-1, 1),
    "northwest": (-1, 0),
}
_POINTED = {
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (0, -1),
}
_DIRECTIONS = {True: tuple(_FLAT), False: tuple(_POINTED)}
_STEPS = {True: tuple(_FLAT.values()), False: tuple(_POINTED.values())}


def label(at: Hex) -> str:
    """XXYY, or X.Y where a coordinate is negative or has more than two digits."""
    return f"{at[0]:02}{at[1]:02}" if 0 <= at[0] < 100 and 0 <= at[1] < 100 else f"{at[0]}.{at[1]}"


def parse_label(text: str) -> Hex:
    """Reads XXYY, XXXYYY, X.Y or X,Y."""
    folded = fold(text)
    for pattern in (
        r"([0-9]{2})([0-9]{2})",
        r"([0-9]{3})([0-9]{3})",
        r"(-?[0-9]{1,9})[.,](-?[0-9]{1,9})",
        r"(-?[0-9]{2})(-?[0-9]{2})",
    ):
        if match := re.fullmatch(pattern, folded):
            return int(match[1]), int(match[2])
    raise ValueError(f'"{shorten(text)}" is not a hex, such as 0504 (or 120.7 past column or row 99)')


@attrs.frozen
class HexGrid:
    layout: Layout = "even-q"

    @property
    def flat(self) -> bool:
        return self.layout[-1] == "q"

    @property
    def directions(self) -> tuple[str, ...]:
        """The names of faces 0 to 5."""
        return _DIRECTIONS[self.flat]

    def neighbour(self, at: Hex, face: int) -> Hex:
        q, r = self._axial(at)
        step_q, step_r = _STEPS[self.flat][face % 6]
        return self._offset(q + step_q, r + step_r)

    def neighbours(self, at: Hex) -> list[Hex]:
        return [self.neighbour(at, face) for face in range(6)]

    def distance(self, start: Hex, end: Hex) -> int:
        (q1, r1), (q2, r2) = self._axial(start), self._axial(end)
        return max(abs(q2 - q1), abs(r2 - r1), abs(q2 - q1 + r2 - r1))

    def face_toward(self, start: Hex, end: Hex) -> int:
        """The face that points most nearly at another hex. Crossing it always shortens the way."""
        (q1, r1), (q2, r2) = self._axial(start), self._axial(end)
        q, r = q2 - q1, r2 - r1
        alignment = [q * step_q + r * step_r + (q + r) * (step_q + step_r) for step_q, step_r in _STEPS[self.flat]]
        return alignment.index(max(alignment))

    def line(self, start: Hex, end: Hex) -> Iterator[Hex]:
        """Adjacent hexes along the straight way, both ends included."""
        steps = self.distance(start, end)
        (q1, r1), (q2, r2) = self._axial(start), self._axial(end)
        yield start
        for step in range(1, steps + 1):
            # In eighths of a step, nudged so that a line along an edge always falls to the same side of it.
            q, r = (q1 * steps + (q2 - q1) * step) * 8 + 1, (r1 * steps + (r2 - r1) * step) * 8 + 1
            yield self._offset(*_nearest(q, r, steps * 8))

    def within(self, centre: Hex, radius: int) -> Iterator[Hex]:
        q, r = self._axial(centre)
        for step_q in range(-radius, radius + 1):
            for step_r in range(max(-radius, -radius - step_q), min(radius, radius - step_q) + 1):
                yield self._offset(q + step_q, r + step_r)

    def centre(self, at: Hex) -> tuple[float, float]:
        """For drawing: neighbours' centres are 1 apart."""
        q, r = self._axial(at)
        return (q * sqrt(3) / 2, r + q / 2) if self.flat else (q + r / 2, r * sqrt(3) / 2)

    def corners(self, at: Hex) -> tuple[tuple[float, float], ...]:
        x, y = self.centre(at)
        angles = [pi / 3 * corner + (0 if self.flat else pi / 6) for corner in range(6)]
        return tuple((x + cos(angle) / sqrt(3), y + sin(angle) / sqrt(3)) for angle in angles)

    def _shift(self, line: int) -> int:
        return (line + (self.layout[0] == "e")) // 2

    def _axial(self, at: Hex) -> tuple[int, int]:
        column, row = at
        return (column, row - self._shift(column)) if self.flat else (column - self._shift(row), row)

    def _offset(self, q: int, r: int) -> Hex:
        return (q, r + self._shift(q)) if self.flat else (q + self._shift(r), r)


def _nearest(q: int, r: int, scale: int) -> tuple[int, int]:
    exact = (q, r, -q - r)
    rounded = [(2 * value + scale) // (2 * scale) for value in exact]
    errors = [abs(whole * scale - value) for whole, value in zip(rounded, exact, strict=True)]
    rounded[errors.index(max(errors))] -= sum(rounded)
    return rounded[0], rounded[1]

"""Reading the walls and doors of a Universal VTT file (.dd2vtt, .uvtt, .df2vtt)."""

import json
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

from turnlog.schema.data import Data
from turnlog.schema.literals import decode

SEGMENT_LIMIT = 100_000
COORDINATE_LIMIT = 1_000_000_000
DECIMAL_PLACES = 60

Point = tuple[Fraction, Fraction]
Span = tuple[Fraction, Fraction, Fraction, Fraction]
"""X1, Y1, X2, Y2."""

_PICTURES = (".png", ".jpg", ".jpeg", ".webp")
NO_SHIFT = (Fraction(0), Fraction(0))


class FloorPlan(Data):
    """A map without its picture. `doors` pairs each with whether it is open."""

    walls: tuple[Span, ...] = ()
    doors: tuple[tuple[Span, bool], ...] = ()
    size: Point | None = None
    object_walls: int = 0
    """How many of the walls are the outlines of objects, such as pillars."""
    lights: int = 0


def read_floor_plan(path: Path, fields: Mapping[str, Any]) -> FloorPlan:
    if path.suffix.lower() not in _PICTURES:
        return parse_floor_plan(decode(path.read_bytes()))
    from PIL import Image, UnidentifiedImageError

    if not fields.get("across"):
        raise ValueError("a plain picture needs across=N, the number of squares from its left edge to its right")
    try:
        with Image.open(path) as picture:
            width, height = picture.size
    except (UnidentifiedImageError, Image.DecompressionBombError):
        raise ValueError("it is not a PNG, JPEG or WebP picture, or is far too large") from None
    return FloorPlan(size=(Fraction(fields["across"]), Fraction(round(fields["across"] * 100 * height / width), 100)))


def parse_floor_plan(text: str) -> FloorPlan:
    document = _document(text)
    resolution = document.get("resolution", {})
    if not isinstance(resolution, dict):
        raise ValueError('"resolution" should be an object that holds map_origin and map_size')
    origin = _point(resolution["map_origin"], "resolution.map_origin") if "map_origin" in resolution else NO_SHIFT
    size = _point(resolution["map_size"], "resolution.map_size") if "map_size" in resolution else None
    outlines = list(_lines(document, "objects_line_of_sight"))
    lines = [*_lines(document, "line_of_sight"), *outlines]
    portals = _list(document, "portals")
    segments = _segments(lines) + len(portals)
    if segments > SEGMENT_LIMIT:
        raise ValueError(f"its {segments:,} wall segments and doors are past the limit of {SEGMENT_LIMIT:,}")
    walls = tuple(span for where, points in lines for span in _spans(points, where, origin))
    doors = tuple(_door(portal, f"portals[{number}]", origin) for number, portal in enumerate(portals))
    lights = document.get("lights")
    return FloorPlan(walls, doors, size, _segments(outlines), len(lights) if isinstance(lights, list) else 0)


def _segments(lines: list[tuple[str, list[Any]]]) -> int:
    return sum(max(len(points) - 1, 1) for _, points in lines if points)


def _document(text: str) -> dict[str, Any]:
    problem = "it is not a Universal VTT map"
    if not text.strip():
        raise ValueError(f"{problem}: the file is empty")
    try:
        document = json.loads(text, parse_float=Decimal, parse_int=Decimal, parse_constant=Decimal)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"{problem}: it is not valid JSON at {where} ({error.msg.removesuffix(' at')})") from None
    except RecursionError:
        raise ValueError(f"{problem}: its brackets are nested too deeply") from None
    except InvalidOperation:
        raise ValueError(f"{problem}: it has a number whose exponent is too large to read") from None
    if not isinstance(document, dict):
        raise ValueError(f'{problem}: it should be one JSON object, with "resolution" and "line_of_sight"')
    if not document.keys() & {"line_of_sight", "objects_line_of_sight", "portals"}:
        raise ValueError(f'{problem}: it has no "line_of_sight", which lists the walls')
    return document


def _list(document: dict[str, Any], key: str) -> list[Any]:
    items = document.get(key)
    if items is not None and not isinstance(items, list):
        raise ValueError(f'"{key}" should be a list')
    return items or []


def _lines(document: dict[str, Any], key: str) -> Iterator[tuple[str, list[Any]]]:
    for number, points in enumerate(_list(document, key)):
        if not isinstance(points, list):
            raise ValueError(f"{key}[{number}] should be a list of points")
        yield f"{key}[{number}]", points


def _spans(points: list[Any], where: str, origin: Point) -> list[Span]:
    corners = [_point(point, f"{where}[{number}]") for number, point in enumerate(points)]
    if origin != NO_SHIFT:
        corners = [(x - origin[0], y - origin[1]) for x, y in corners]
    return [(*start, *end) for start, end in pairwise(corners * 2 if len(corners) == 1 else corners)]


def _door(portal: Any, where: str, origin: Point) -> tuple[Span, bool]:
    bounds = portal.get("bounds") if isinstance(portal, dict) else None
    if not isinstance(bounds, list) or len(bounds) != 2:
        raise ValueError(f'{where} should have "bounds", with the two ends of the door')
    closed = portal.get("closed", True)
    if not isinstance(closed, bool):
        raise ValueError(f"{where}.closed should be true or false")
    return _spans(bounds, f"{where}.bounds", origin)[0], not closed


def _point(point: Any, where: str) -> Point:
    if not isinstance(point, dict) or "x" not in point or "y" not in point:
        raise ValueError(f'{where} should be a point, such as {{"x": 3, "y": 4.5}}')
    return _coordinate(point["x"], where, "x"), _coordinate(point["y"], where, "y")


def _coordinate(value: Any, where: str, axis: str) -> Fraction:
    if not isinstance(value, Decimal) or not value.is_finite():
        raise ValueError(f"{where}.{axis} should be a number")
    if value.copy_abs() > COORDINATE_LIMIT:
        raise ValueError(f"{where}.{axis} is past the limit of {COORDINATE_LIMIT:,} either way")
    if -int(value.as_tuple().exponent) > DECIMAL_PLACES:
        raise ValueError(f"{where}.{axis} is past the limit of {DECIMAL_PLACES} decimal places")
    return Fraction(value) if value else Fraction(0)

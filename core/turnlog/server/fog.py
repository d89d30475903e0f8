"""What a side can see of a walled map, and the map's picture with the rest left out."""

import base64
import io
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from itertools import groupby, product
from math import ceil, floor
from pathlib import Path

from PIL import Image

from turnlog.kernel.look import Look
from turnlog.toolkit.grid.walls import Barrier, Door, has_walls, obstruction
from turnlog.toolkit.squares import Square
from turnlog.viewer.moments import Shape, bounds, pairs
from turnlog.viewer.pictures import MapPicture

FARTHEST_SEEN = 40
_PIXELS_A_SQUARE, _MOST_PIXELS_ACROSS = 64, 3_000


def squares_in_sight(look: Look, eyes: Iterable[Square], shapes: list[Shape]) -> frozenset[Square] | None:
    """None where there is no wall to hide anything."""
    if not has_walls(look.world):
        return None
    known = look.world.derived(Barrier, _nothing_yet)
    doors, frame = tuple(name for name, door in look.world.all(Door).items() if door.open), _frame(shapes)
    seen: set[Square] = set()
    for eye in eyes:
        if (eye, doors, frame) not in known:
            if len(known) > 200:
                known.clear()
            near = (
                range(max(frame[axis], eye[axis] - FARTHEST_SEEN), min(frame[axis + 2], eye[axis] + FARTHEST_SEEN + 1))
                for axis in (0, 1)
            )
            known[eye, doors, frame] = {
                (x, y) for x, y in product(*near) if not obstruction(look.world, eye, (x, y), sight=True)
            }
        seen |= known[eye, doors, frame]
    return frozenset(seen)


def _nothing_yet(barriers: object) -> dict[object, set[Square]]:
    return {}


def _frame(shapes: list[Shape]) -> tuple[int, int, int, int]:
    left, top, right, bottom = bounds(
        [point for each in shapes if each.kind != "label" for point in pairs(each.points)]
    )
    return floor(left), floor(top), ceil(right), ceil(bottom)


def runs_of(squares: Iterable[Square]) -> list[tuple[int, int, int]]:
    """Each row's unbroken stretches, as left, top and length."""
    ordered = enumerate(sorted(squares, key=lambda each: each[::-1]))
    stretches = (
        [square for _, square in run] for _, run in groupby(ordered, lambda each: (each[1][1], each[1][0] - each[0]))
    )
    return [(*each[0], len(each)) for each in stretches]


def version_of(file: Path, squares: frozenset[Square] | None) -> str:
    return blake2b(
        repr((file.name, file.stat().st_mtime_ns, squares and sorted(squares))).encode(), digest_size=8
    ).hexdigest()


@lru_cache(maxsize=2)
def _fitted(file: Path, changed: int, size: tuple[float, float]) -> tuple[Image.Image, int]:
    content = base64.b64decode(MapPicture.read(file).address.partition(",")[2])
    step = max(min(_PIXELS_A_SQUARE, int(_MOST_PIXELS_ACROSS / max(size))), 1)
    return Image.open(io.BytesIO(content)).convert("RGB").resize((ceil(size[0] * step), ceil(size[1] * step))), step


def picture_of(file: Path, size: tuple[float, float], squares: frozenset[Square] | None) -> str:
    """As a data address. With `squares`, all else is black."""
    whole, step = _fitted(file, file.stat().st_mtime_ns, size)
    shown = whole if squares is None else Image.new("RGB", whole.size)
    for x, y, length in runs_of(squares or ()):
        shown.paste(whole.crop((x * step, y * step, (x + length) * step, (y + 1) * step)), (x * step, y * step))
    saved = io.BytesIO()
    shown.save(saved, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"

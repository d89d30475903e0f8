"""One moment as an SVG picture, with its key and its ruling, for a forum post."""

import json
import re
import textwrap
from collections.abc import Iterator
from math import atan2, degrees, hypot
from typing import Any

from turnlog.errors import InputError
from turnlog.session.game import Game
from turnlog.text.prose import printable
from turnlog.viewer.jinja import asset, render_template
from turnlog.viewer.moments import Box, Moment, Painter, Shape, bounds, pairs
from turnlog.viewer.pictures import MapPicture
from turnlog.viewer.steps import step_at
from turnlog.visibility import views
from turnlog.visibility.audience import Viewer

WIDTH, MAP_HEIGHT, MARGIN, RADIUS, ROW = 720, 480, 44, 12, 24
_LETTER, _LETTERS_IN_A_LINE = 7, 88
_MOST_LINES, _MOST_LISTED = 14, 40
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Point = tuple[float, float]


def still_picture(game: Game, viewer: Viewer | None, n: int, picture: MapPicture | None = None) -> str:
    record, painter = game.log.record(n, viewer), Painter()
    step = step_at(game, record, views.look_as(game.stack, game.replayer.world_at(n), viewer).world)
    moment = painter.moment(step.look, step.events, f"drawing record {n}")
    lots = list(painter.backdrops)
    shapes = [*(shape for number in moment.backdrops for shape in lots[number]), *moment.shapes]
    if not any(shape.points for shape in shapes):
        raise InputError(f"there is nothing to draw at record {n}: no one is placed yet, or the ruleset draws no map")
    if picture:
        picture.require_place_in(game)
    told = [f"Refused: {record.refused.sentence}"] if record.refused else [each.text for each in record.events]
    undone = [f"Undone by record {rewind}." for first, rewind in game.log.undone() if first <= n < rewind]
    lines = [line for text in (*undone, *told) for line in textwrap.wrap(printable(text), _LETTERS_IN_A_LINE + 12)]
    drawing = render_template(
        "still.svg",
        **_Layout(moment, shapes).drawn(picture),
        heading=textwrap.wrap(printable(f"Record {n}: {record.line}"), _LETTERS_IN_A_LINE - 8)[:2],
        lines=lines[:_MOST_LINES] + ["…"] * (len(lines) > _MOST_LINES),
        cast=[each for each in moment.cast if each.listed][:_MOST_LISTED],
        style=_in_plain_colours(asset("map.css")),
        symbols=json.loads(asset("js/symbols.json")),
        size={"width": WIDTH, "map": MAP_HEIGHT, "radius": RADIUS, "row": ROW},
    )
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", drawing.lstrip())


def _in_plain_colours(css: str) -> str:
    """Many programs that show an SVG know nothing of CSS variables."""
    light = dict(reversed(re.findall(r"(--[\w-]+): (#\w+);", asset("theme.css"))))
    return re.sub(r"var\((--[\w-]+)\)", lambda found: light[found[1]], css)


class _Layout:
    def __init__(self, moment: Moment, shapes: list[Shape]) -> None:
        self._shapes, self._members = shapes, {each.name: each for each in moment.cast}
        box = bounds([point for shape in shapes for point in pairs(shape.points)])
        if moment.focus and _scale(box) < 2 * RADIUS + 4 < _scale(_padded(moment.focus)) * 4:
            box = _padded(moment.focus)
        self._scale = _scale(box)
        self._shift = [
            WIDTH / 2 - self._scale * (box[0] + box[2]) / 2,
            MAP_HEIGHT / 2 - self._scale * (box[1] + box[3]) / 2,
        ]
        self._taken: list[Box] = []

    def drawn(self, picture: MapPicture | None) -> dict[str, Any]:
        def of(kind: str) -> list[tuple[Shape, list[Point]]]:
            return [(each, self._on_paper(each)) for each in self._shapes if each.kind == kind and each.points]

        tokens = [(shape, self._members[shape.label], self._free_spot(points[0])) for shape, points in of("token")]
        areas = sorted(of("area"), key=lambda each: -_extent(bounds(each[1])))
        crosses = [points[0] for shape, points in of("mark") if shape.style == "cross"]
        self._taken += [(x - 7, y - 7, x + 7, y + 7) for x, y in crosses]
        wanted = [(shape.label, "name", at, RADIUS + 7) for shape, _, at in tokens]
        wanted += [(shape.label, "bad" * (shape.style == "cross"), points[0], 16) for shape, points in of("mark")]
        wanted += [(shape.label, "note", _middle(points[-2:]), 4) for shape, points in of("line")]
        wanted += [label for shape, points in of("label") for label in self._written(shape, points[0])]
        wanted += [
            (shape.label, "faint", (_middle(points)[0], bounds(points)[1] + 10), 0)
            for shape, points in areas
            if _extent(bounds(points)) > len(shape.label) * _LETTER
        ]
        frames = (points for shape, points in of("picture") if picture and picture.fits(*shape.points[2:]))
        return {
            "picture": next(((picture and picture.address, bounds(points)) for points in frames), None),
            "areas": areas,
            "strokes": sorted(of("line"), key=lambda each: each[0].style != "grid"),
            "arrow": _arrow,
            "marks": of("mark"),
            "tokens": tokens,
            "labels": [placed for each in wanted if each[0] for placed in self._label(*each)],
            "key": {
                (each.kind, each.style, each.key, each.texture): None for each in self._shapes if each.kind != "token"
            },
        }

    def _written(self, shape: Shape, at: Point) -> Iterator[tuple[str, str, Point, int]]:
        """The numbers of columns and rows keep to the edge of the picture, evenly thinned."""
        if shape.style not in ("column", "row"):
            yield shape.label, shape.style, at, 0
            return
        stride = next((each for each in (1, 2, 5, 10, 20, 50) if each * self._scale >= 24), 100)
        if not re.fullmatch(r"-?\d+", shape.label) or int(shape.label) % stride == 0:
            x, y = (at[0], max(at[1], 9)) if shape.style == "column" else (max(at[0], 4 + 4 * len(shape.label)), at[1])
            yield shape.label, "note", (x, y), 0

    def _on_paper(self, shape: Shape) -> list[Point]:
        scale, (right, down) = self._scale, self._shift
        return [(round(x * scale + right, 1), round(y * scale + down, 1)) for x, y in pairs(shape.points)]

    def _is_free(self, box: Box) -> bool:
        return not any(box[0] < r and left < box[2] and box[1] < b and top < box[3] for left, top, r, b in self._taken)

    def _free_spot(self, at: Point) -> Point:
        """Those who share a place stand side by side."""
        steps = sorted(((x, y) for x in range(-4, 5) for y in range(-4, 5)), key=lambda step: hypot(*step))
        spots = [(at[0] + x * (2 * RADIUS + 2), at[1] + y * (2 * RADIUS + 6)) for x, y in steps]
        boxes = {(x, y): (x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS) for x, y in spots}
        spot = next((each for each, box in boxes.items() if self._is_free(box)), at)
        self._taken.append(boxes[spot])
        return spot

    def _label(self, text: str, style: str, at: Point, gap: float) -> Iterator[tuple[str, str, float, float]]:
        half = len(text) * _LETTER / 2 + 2
        for right, down in ((0, gap + 7), (0, -gap - 7), (gap + half, 0), (-gap - half, 0)) if gap else ((0, 0),):
            x, y = at[0] + right, at[1] + down
            box, room = (x - half, y - 7, x + half, y + 7), 6 * (style == "name")
            is_inside = box[0] > 0 < box[1] and box[2] < WIDTH and box[3] < MAP_HEIGHT
            if is_inside and self._is_free((box[0] - room, box[1] - room, box[2] + room, box[3] + room)):
                self._taken.append(box)
                yield text, style, round(x, 1), round(y + 4, 1)
                return


def _scale(box: Box) -> float:
    across, down = max(box[2] - box[0], 1e-9), max(box[3] - box[1], 1e-9)
    return min((WIDTH - 2 * MARGIN) / across, (MAP_HEIGHT - 2 * MARGIN) / down, 120)


def _extent(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def _padded(box: Box) -> Box:
    return box[0] - 1.5, box[1] - 1.5, box[2] + 1.5, box[3] + 1.5


def _middle(points: list[Point]) -> Point:
    left, top, right, bottom = bounds(points)
    return (left + right) / 2, (top + bottom) / 2


def _arrow(points: list[Point]) -> str:
    """Where a line's arrowhead goes, short of the token that it points to."""
    (x1, y1), (x2, y2) = points[0 if len(points) < 2 else -2], points[-1]
    return f"translate({x2} {y2}) rotate({degrees(atan2(y2 - y1, x2 - x1)):.0f}) translate({-RADIUS - 2} 0)"

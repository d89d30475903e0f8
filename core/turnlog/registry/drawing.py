"""The shapes that a ruleset pictures a moment with. They are only drawn, so here floats are welcome.

Y grows downward, the units are the ruleset's own, and the page fits what is drawn.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, NamedTuple

Number = int | float | Fraction
At = tuple[Number, Number]


class Token(NamedTuple):
    """An actor or party. The page adds its initials, side, wounds and effects; `note` is a few words more."""

    at: At
    name: str
    side: str = ""
    note: str = ""
    style: Literal["plain", "active", "out", "ghost"] = "plain"
    size: int = 1
    """How many units it is across."""


class Line(NamedTuple):
    """A line through the points. `path`, `believed`, `hit` and `miss` end in an arrow."""

    points: tuple[At, ...]
    style: Literal[
        "grid",
        "link",
        "wall",
        "window",
        "door",
        "open-door",
        "road",
        "trail",
        "river",
        "path",
        "believed",
        "hit",
        "miss",
        "blocked",
    ]
    label: str = ""


Fill = Literal[
    "plain", "grass", "forest", "hills", "rock", "sand", "marsh", "water", "snow", "rough", "cover", "highlight"
]


class Area(NamedTuple):
    """A filled polygon, drawn over any larger one. Its label shows when there is room for it."""

    points: tuple[At, ...]
    style: Fill = "plain"
    label: str = ""


class Region(NamedTuple):
    """An Area of a named kind of ground. The map's key lists the name, and each name has a texture of its own."""

    points: tuple[At, ...]
    name: str
    style: Fill = "plain"
    label: str = ""


class Picture(NamedTuple):
    """Where the map's own image goes, if the page is given one."""

    top_left: At
    bottom_right: At


class Mark(NamedTuple):
    """A small symbol with a label."""

    at: At
    style: Literal["dot", "cross", "cover", "flag", "star", "day"] = "dot"
    label: str = ""


class Label(NamedTuple):
    """A `column` or `row` is the number of a strip one unit wide. It stays in view, and the page thins them to fit."""

    at: At
    text: str
    style: Literal["plain", "faint", "heading", "column", "row"] = "plain"


class Row(NamedTuple):
    """A line of a Panel. `note` follows the text, more faintly."""

    text: str
    note: str = ""
    state: Literal["plain", "active", "done", "failed", "out"] = "plain"


class Panel(NamedTuple):
    """A list in words beside the map, such as the turn order or a party's stores. One with no rows is left out."""

    title: str
    rows: tuple[Row | str, ...]


Drawing = Token | Line | Area | Region | Picture | Mark | Label | Panel


class Backdrop:
    """Many shapes that seldom change, such as a map. Build it through `world.derived`, and it is read only once."""

    def __init__(self, shapes: Iterable[Drawing]) -> None:
        self.shapes = tuple(shapes)

"""One moment of a game as plain data: its shapes, its panels and who is in it. Every page and picture draws these."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Any, NamedTuple

from turnlog.kernel.look import Look
from turnlog.registry.drawing import Area, At, Backdrop, Label, Line, Mark, Panel, Picture, Region, Row, Token
from turnlog.schema.data import Event
from turnlog.text.prose import printable
from turnlog.text.state_report import status_line
from turnlog.viewer.cast import Cast, Member

Box = tuple[float, float, float, float]

_OF_THE_ACTION = ("path", "hit", "miss")
_REMEMBERED = 20_000
_FAR = 4


class Shape(NamedTuple):
    kind: str
    style: str
    points: tuple[float, ...]
    label: str = ""
    key: str = ""
    """What the map's key calls it, if not its style's usual word. For a token, its note."""
    texture: int = 0
    size: int = 1


class Moment(NamedTuple):
    """A token's label is the name of one of the `cast`."""

    shapes: list[Shape]
    backdrops: list[int]
    cast: list[Member]
    panels: list[tuple[str, tuple[Row, ...]]]
    status: str
    focus: Box | None
    scene: str


class Painter:
    """It keeps initials, sides and textures the same from one moment to the next."""

    def __init__(self, tells_counters: bool = True) -> None:
        self.cast = Cast(tells_counters)
        self.backdrops: dict[tuple[Shape, ...], int] = {}
        """The shapes that many moments share, each lot with its number."""
        self._numbers: dict[Backdrop, int] = {}
        self._shapes: dict[tuple[type, Any], Shape] = {}
        self._textures: dict[str, int] = {}

    def moment(self, look: Look, events: Sequence[Event] = (), doing: str = "drawing") -> Moment:
        try:
            drawn = [each for scene in look.stack.painters for each in scene(look, events)]
            tokens = {each.name: each for each in drawn if isinstance(each, Token)}
            shapes = [self._shape(look, each) for each in drawn if not isinstance(each, Backdrop | Panel)]
            panels = [each for each in drawn if isinstance(each, Panel) and each.rows]
            if not any(shape.style == "blocked" for shape in shapes):
                shapes += [self._shape(look, line) for line in _refused_line(look, tokens)]
            backdrops = [self._backdrop(look, each) for each in drawn if isinstance(each, Backdrop)]
            cast = self.cast.members(look, tokens, has_panels=bool(panels and tokens))
            panels += _effects(look)
        except Exception as error:
            raise look.stack.book.blame(error, doing) from error
        shown = [(printable(title), tuple(worded(row) for row in rows)) for title, rows in panels]
        status, scene = printable(status_line(look)), printable(look.world.scene)
        return Moment(shapes, backdrops, cast, shown, status, _focus(shapes), scene)

    def _backdrop(self, look: Look, backdrop: Backdrop) -> int:
        if backdrop not in self._numbers:
            if len(self._numbers) > 64:
                self._numbers.clear()
            shapes = tuple(self._shape(look, each) for each in backdrop.shapes)
            self._numbers[backdrop] = self.backdrops.setdefault(shapes, len(self.backdrops))
        return self._numbers[backdrop]

    def _shape(self, look: Look, drawn: Any) -> Shape:
        if isinstance(drawn, Token) and look.is_private(drawn.name):
            drawn = drawn._replace(note=look.health_in_words(drawn.name))
        key = (type(drawn), drawn)
        if key not in self._shapes:
            if len(self._shapes) > _REMEMBERED:
                self._shapes.clear()
            self._shapes[key] = self._plain(drawn)
        return self._shapes[key]

    def _plain(self, drawn: Any) -> Shape:
        match drawn:
            case Token(at, name, _, note, style, size):
                return Shape("token", style, _flat([at]), printable(name), printable(note), size=size)
            case Region(points, name, style, label):
                texture = self._textures.setdefault(name, len(self._textures))
                return Shape("area", style, _flat(points), printable(label), printable(name), texture)
            case Line(points, style, label) | Area(points, style, label):
                return Shape("line" if isinstance(drawn, Line) else "area", style, _flat(points), printable(label))
            case Mark(at, style, label):
                return Shape("mark", style, _flat([at]), printable(label))
            case Label(at, text, style):
                return Shape("label", style, _flat([at]), printable(text))
            case Picture(top_left, bottom_right):
                return Shape("picture", "", _flat([top_left, bottom_right]))
        raise TypeError(
            f"a scene yields shapes such as Token or Line, Backdrops and Panels, not {type(drawn).__name__}"
        )


def worded(row: Row | str) -> Row:
    text, note, state = Row(row) if isinstance(row, str) else row
    return Row(printable(text), printable(note), state)


def _refused_line(look: Look, tokens: dict[str, Token]) -> Iterator[Line]:
    """For a ruleset that draws no refusal of its own."""
    if look.refused is None:
        return
    names = (look.refused.action.actor, getattr(look.refused.action, "target", None))
    ends = [tokens[name].at for name in names if isinstance(name, str) and name in tokens]
    if len(set(ends)) == 2:
        rule = look.refused.refusal.rule.partition(".")[2].replace("-", " ")
        yield Line(tuple(ends), "blocked", f"refused: {rule}" if rule else "refused")


def _effects(look: Look) -> Iterable[Panel]:
    rows = [
        Row(f"{effect.name} on {actor}", _lasting(effect)) for actor in look.actors() for effect in look.effects(actor)
    ]
    return [Panel("Effects", tuple(rows))] if rows else []


def _lasting(effect: Any) -> str:
    if effect.rounds:
        return f"{effect.rounds} more round{'s' * (effect.rounds != 1)}"
    if effect.until in ("start", "end"):
        return f"to the {effect.until} of " + (f"{effect.of}'s turn" if effect.of else "a turn")
    return "for the scene" if effect.until else ""


def _focus(shapes: list[Shape]) -> Box | None:
    """What this moment's action touched, and the tokens and marks, without any that are far from all the rest."""
    acted = [
        point
        for shape in shapes
        if shape.kind == "line" and shape.style in _OF_THE_ACTION
        for point in pairs(shape.points[-24:])
    ]
    tokens = [(shape.points[0], shape.points[1]) for shape in shapes if shape.kind == "token"]
    if not tokens:
        return None
    middle = [median(point[axis] for point in tokens) for axis in (0, 1)]

    def distance(point: tuple[float, float]) -> float:
        return max(abs(point[0] - middle[0]), abs(point[1] - middle[1]))

    usual = max(sorted(map(distance, tokens))[len(tokens) * 2 // 3], 2)
    marks = [(shape.points[0], shape.points[1]) for shape in shapes if shape.kind == "mark"]
    near = [each for each in tokens if distance(each) <= _FAR * usual]
    tried = [point for shape in shapes if shape.style == "blocked" for point in pairs(shape.points)]
    acted += [each for each in tried if each in tokens or distance(each) <= 2 * _FAR * usual]
    return bounds([*acted, *near, *(each for each in marks if distance(each) <= 2 * usual)])


def pairs(flat: Sequence[float]) -> list[tuple[float, float]]:
    return list(zip(flat[::2], flat[1::2], strict=True))


def bounds(points: Sequence[tuple[float, float]]) -> Box:
    across, down = zip(*points, strict=True)
    return min(across), min(down), max(across), max(down)


def _flat(points: Sequence[At]) -> tuple[float, ...]:
    rounded = (round(float(number), 3) for point in points for number in point)
    return tuple(int(number) if number.is_integer() else number for number in rounded)

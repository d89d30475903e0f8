"""Where actors stand, and what both ways of tracking them must answer."""

from fractions import Fraction
from typing import Annotated, Literal, NamedTuple, Protocol

from turnlog import Component, Count, Data, Look, Refers
from turnlog.toolkit.plane import Point
from turnlog_wish.book import Mode, rules

SlopeCheck = Literal["no", "up", "down", "yes"]
PlaceName = Annotated[str, Refers("place")]
Landmark = Annotated[str, Refers("actor", "place")]


class Spot(Data):
    """A place by name, a share of the way along a link, or so many maneuvers out along a trail.

    The default is the unnamed spot where a scene without places begins. Under the tape, `feet` is x, y and height.
    """

    on: str = ""
    mark: Fraction = Fraction(0)
    feet: tuple[Fraction, ...] = ()

    def __hash__(self) -> int:
        # Hashing a Fraction is slow, and spots are looked up at every step.
        return hash((self.on, self.mark.numerator, self.feet))


@rules.state(lasts=False)
class Position(Component):
    """Where an actor is, in the words that `add` and `set` take."""

    at: Annotated[Point | PlaceName | None, "a place; or X,Y in feet, under the tape"] = None
    near: Annotated[Landmark | None, "stand some maneuvers from this actor or place"] = None
    maneuvers: Annotated[Count | None, "how far from them; 1 if not given"] = None
    toward: Annotated[Landmark | None, "in this direction, if not off on their own"] = None
    aloft: Annotated[Count, "maneuvers above the ground"] = 0


class Marker(Component):
    spot: Spot = Spot()
    came_from: Spot | None = None


@rules.state(of="place")
class Place(Component):
    access: Annotated[Mode, "air: only a flier can get there"] = "ground"
    at: Annotated[Point | None, "in feet, under the tape"] = None


class Link(Component):
    """The way between two places. `back` runs from `end` to `start`, and is uphill if it is a slope."""

    start: str
    end: str
    maneuvers: int
    back: int | None
    ground: int | None
    air: int | None
    obscured: int
    fatigue: int
    check: SlopeCheck


class Trail(Component):
    """Spots laid in a row off another spot, as many as are needed. Trails never rejoin anything."""

    overt = True
    root: Spot
    kind: Literal["near", "retreat", "hover", "close"]
    """The first spots of the close trails off one root are one maneuver from each other."""
    flight: Literal["none", "outward", "to-root"]
    """The part of it that only a flier can travel."""
    depth: int
    place: str
    beyond: int
    """How many maneuvers its root is from `place`."""


class Slope(NamedTuple):
    """A link that a trip sets out on, from `edge`, after some maneuvers."""

    link: Link
    uphill: bool
    edge: Spot
    after: int


class Trip(NamedTuple):
    spots: tuple[Spot, ...]
    """Both ends, and each turning between."""
    maneuvers: int
    laid: Trail | None = None
    slopes: tuple[Slope, ...] = ()

    @property
    def end(self) -> Spot:
        return self.spots[-1]


Measure = Literal["length", "range", "ground", "air"]


class Space(Protocol):
    """Markers or the tape. Nothing here changes the world."""

    def spot_of(self, name: str) -> Spot:
        """Of an actor or a place."""

    def maneuvers(self, start: Spot, goal: Spot, measure: Measure) -> int | None:
        """None if there is no way."""

    def working(self, start: Spot, goal: Spot, measure: Measure) -> str: ...

    def company(self, spot: Spot) -> list[str]:
        """Those in play who are at Engaged range of the spot."""

    def position(self, spot: Spot) -> Position: ...

    def toward(self, start: Spot, goal: Spot, maneuvers: int, mode: Mode | Literal["length"]) -> Trip | None:
        """It stops at the goal, or beneath one that hovers. None if it can get no nearer."""

    def away(self, actor: str, threat: Spot, maneuvers: int, mode: Mode) -> Trip: ...

    def up(self, start: Spot, maneuvers: int) -> Trip: ...

    def beneath(self, spot: Spot) -> Spot: ...

    def aside(self, start: Spot, maneuvers: int) -> Trip:
        """To a new spot, for someone who is put there."""

    def around(self, middle: Spot, place: int) -> Trip | None:
        """A spot at Close range of the middle and of those in the earlier places. None if there is no room."""


def is_air_place(look: Look, name: str) -> bool:
    return look.world.get(Place, name).access == "air"

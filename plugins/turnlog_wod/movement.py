"""Places, declared moves, and the route that a turn's moves make."""

from fractions import Fraction
from typing import Annotated, NamedTuple

import attrs

from turnlog import (
    Action,
    ActorAdded,
    Component,
    Corrected,
    Event,
    GmAction,
    Index,
    Look,
    Name,
    NewName,
    Refers,
    Turn,
    World,
)
from turnlog.toolkit import plane
from turnlog.toolkit.plane import ORIGIN, Point
from turnlog_wod.book import raven, rules
from turnlog_wod.initiative import require_may_declare
from turnlog_wod.plans import TURN, Leg, Pace, add_step
from turnlog_wod.rate import RATE

SPACE = rules.rule(
    "space",
    """Space is an open plane measured in yards, and a yard counts as a metre. Positions and distances are kept to
    hundredths, rounded down, and a place gives cover only to someone on that very spot (reading).""",
    source=raven("Movement during Initiative"),
    waivable=False,
)

Destination = Point | Annotated[str, Refers("place", "actor")]


@rules.state()
class Position(Component):
    at: Annotated[Point, "in yards"] = ORIGIN


@rules.state(of="place")
class Place(Component):
    at: Point
    cover: bool


COVER = Index(Place, lambda place: (place.at,) if place.cover else ())


@rules.action("place", positional=("name",))
class AddPlace(GmAction):
    """Name a spot that actors can move to. Someone on a spot with cover cannot be shot."""

    name: NewName
    at: Point
    cover: bool = False


@rules.action("move", positional=())
class Move(Action):
    """Declare a move to a place, an actor or a position."""

    to: Destination
    pace: Pace = "run"


@rules.event("placed", "{name} is at {at}{cover?, and gives cover}.")
class Placed(Event):
    name: str
    at: Point
    cover: bool


@rules.event("move-declared", "{actor} will {pace} to {to}.")
class MoveDeclared(Event):
    actor: Name
    to: Destination
    pace: Pace
    ticket: int


@rules.event(
    "moved",
    "{actor} moves {yards:yard/yards} to {place?{place} at }{to}"
    "{fell?, and falls there|{short?, {short} short of {goal}}}.",
    working="{working}",
)
class Moved(Event):
    actor: Name
    to: Point
    yards: Fraction
    from_: Point
    place: str | None
    goal: Destination
    short: Fraction
    fell: bool
    working: str


@rules.decide
def place(turn: Turn, action: AddPlace) -> None:
    turn.claim(action.name)
    turn.emit(Placed(action.name, plane.snapped(action.at), action.cover), SPACE)


@rules.decide
def move(turn: Turn, action: Move) -> None:
    require_may_declare(turn, action.actor)
    turn.emit(MoveDeclared(action.actor, action.to, action.pace, turn.hold()), TURN)


@rules.evolve
def placed(world: World, event: Placed) -> None:
    world.create(event.name, "place")
    world.put(Place(event.at, event.cover), event.name)


@rules.evolve
def move_declared(world: World, event: MoveDeclared) -> None:
    add_step(world, event.actor, Leg(event.ticket, event.to, event.pace))


@rules.evolve
def moved(world: World, event: Moved) -> None:
    world.put(Position(event.to), event.actor)


@rules.evolve
def kept_to_hundredths(world: World, event: ActorAdded | Corrected) -> None:
    name = event.actor if isinstance(event, ActorAdded) else event.name
    row = world.find(Position, name) or world.find(Place, name)
    if row and row.at != plane.snapped(row.at):
        world.update(type(row), name, at=plane.snapped(row.at))


def position(look: Look, actor: str) -> Point:
    return look.world.get(Position, actor).at


def cover_at(look: Look, point: Point) -> str | None:
    return next(iter(look.world.lookup(COVER, point)), None)


class Stretch(NamedTuple):
    """One declared move, as far as the rate lets it go."""

    leg: Leg
    start: Point
    goal: Point
    before: Fraction
    """The yards of the stretches before it."""
    yards: Fraction
    working: str

    @property
    def end(self) -> Point:
        return plane.toward(self.start, self.goal, self.yards)


@attrs.define
class Route:
    """Where an actor's moves take them this turn. A stretch is announced once no shot can cut it short."""

    actor: str
    start: Point
    rate: Fraction = Fraction(0)
    working: str = ""
    """How the rate came about."""
    stretches: list[Stretch] = attrs.Factory(list)
    announced: int = 0
    strikes_at: dict[int, Fraction] = attrs.Factory(dict)
    """By ticket, how far along the route each ordinary attack is made."""
    strikes_after: bool = False
    """Whether an extra action makes an attack, once all movement is over."""
    caught_at: Fraction | None = None
    """How far along the route the latest attack found them."""

    @property
    def yards(self) -> Fraction:
        return self.stretches[-1].before + self.stretches[-1].yards if self.stretches else Fraction(0)

    def point(self, yards: Fraction) -> Point:
        for stretch in self.stretches:
            if yards <= stretch.before + stretch.yards:
                return plane.toward(stretch.start, stretch.goal, yards - stretch.before)
        return self.stretches[-1].end if self.stretches else self.start

    def announce(self, turn: Turn, until: Fraction, fell: bool = False) -> None:
        for stretch in self.stretches[self.announced :]:
            if stretch.before >= until and stretch.yards:
                break
            yards = max(min(stretch.yards, until - stretch.before), Fraction(0))
            to = plane.toward(stretch.start, stretch.goal, yards)
            short, goal = plane.distance(stretch.start, stretch.goal) - yards, stretch.leg.to
            place = goal if isinstance(goal, str) and not short else None
            last = fell and stretch.before + stretch.yards >= until
            with turn.resume(stretch.leg.ticket, self.actor):
                turn.emit(Moved(self.actor, to, yards, stretch.start, place, goal, short, last, stretch.working), RATE)
            self.announced += 1
            if last:
                break
        if fell:
            del self.stretches[self.announced :]

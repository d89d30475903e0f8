"""Places, positions and declared moves."""

from fractions import Fraction
from typing import Annotated

from turnlog import (
    Action,
    ActorAdded,
    Component,
    Corrected,
    Deployment,
    Event,
    GmAction,
    Index,
    Look,
    Meeting,
    Name,
    NewName,
    Refers,
    Turn,
    Unlisted,
    World,
)
from turnlog.toolkit import named_places, plane, squares
from turnlog.toolkit.plane import ORIGIN, Point
from turnlog_wod.book import raven, rules
from turnlog_wod.declaring import require_may_declare
from turnlog_wod.plans import TURN, Leg, Pace, add_step

SPACE = rules.rule(
    "space",
    """Space is an open plane measured in yards, and a yard counts as a metre. Positions and distances are kept to
    hundredths, rounded down, and a place gives cover only to someone on that very spot (reading).""",
    source=raven("Movement during Initiative"),
    waivable=False,
)

Destination = Point | Annotated[str, Refers("place", "actor")]


@rules.state(lasts=False)
class Position(Component):
    at: Annotated[Point, "in yards"] = ORIGIN


@rules.state(of="place")
class Place(Component):
    at: Point
    cover: bool


COVER = Index(Place, lambda place: (place.at,) if place.cover else ())


@named_places(
    rules,
    SPACE,
    Place,
    "{name} is at {at}{cover?, and gives cover}.",
    settled=lambda turn, line: line.but(at=plane.snapped(line.at)),
)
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


@rules.event("move-declared", "{actor} will {pace} to {to}.")
class MoveDeclared(Event):
    actor: Name
    to: Destination
    pace: Pace
    ticket: Unlisted[int]


@rules.event(
    "moved",
    "{actor} moves {yards:yard/yards} to {place?{place} at }{to}"
    "{fell?, and falls there|{short?, and stops {short} short of {goal}}}.",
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
    working: Unlisted[str]


@rules.event("move-lapsed", "{actor}'s move to {to} is not made, because {to} has left the game.")
class MoveLapsed(Event):
    actor: Name
    to: str


@rules.decide
def move(turn: Turn, action: Move) -> None:
    require_may_declare(turn, action.actor)
    turn.emit(MoveDeclared(action.actor, action.to, action.pace, turn.hold()), TURN)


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


@rules.deploys
def deploy(look: Look, meeting: Meeting) -> Deployment:
    yards = plane.hundredths(Fraction(meeting.feet, 3))
    spots = squares.facing_ranks(meeting.party, meeting.creatures, 1)
    fields = {actor: {"at": (x if x < 1 else yards + x - 1, y)} for actor, (x, y) in spots.items()}
    return Deployment(fields, f"{float(yards):g} yards")

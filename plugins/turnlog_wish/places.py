"""Setting out the scene: places, and the links between them."""

from typing import Annotated

from turnlog import Between, Count, Event, GmAction, NewName, Turn, World
from turnlog.toolkit import named_places
from turnlog.toolkit.plane import ORIGIN, Point, snapped
from turnlog_wish.bands import RANGE
from turnlog_wish.book import Choices, Mode, rules, wish
from turnlog_wish.spots import Link, Place, PlaceName, SlopeCheck
from turnlog_wish.tape import TAPE, feet_for
from turnlog_wish.ways import link_key

ROUTE = rules.rule(
    "route",
    """Travelling a link takes as many maneuvers as it is long, unless the GM gives it another cost: for going back from
    its second place to its first, for going on foot, or for flying. When two such costs apply, the greater is paid
    (reading). A slope may also tire a climber, or call for a check. (reading) Its first place is its top. On foot, its
    fatigue is paid on starting up it; its check is Athletics, made on setting out, and whoever fails stays put.""",
    source=wish("Situational Modifiers and Maneuvers"),
)

Cost = Annotated[int, Between(1)]


def _on_the_tape(turn: Turn, action: "AddPlace") -> "AddPlace":
    if action.at is None:
        return action
    require_tape(turn)
    return action.but(at=snapped(action.at))


_PLACED = "{name} is in the scene{at?, at {at}}{access=air?, and only a flier can get there}."


@named_places(rules, RANGE, Place, _PLACED, settled=_on_the_tape)
class AddPlace(GmAction):
    """Name a spot that actors can stand on and move to."""

    name: NewName
    access: Annotated[Mode, "air: only a flier can get there"] = "ground"
    at: Annotated[Point | None, "in feet, under the tape"] = None


@rules.action("link", positional=("start", "end"))
class AddLink(GmAction):
    """Join two places by a row of markers, or change the link that joins them."""

    start: PlaceName
    end: PlaceName
    maneuvers: Annotated[Cost, "its length"] = 1
    back: Annotated[Cost | None, "the whole cost from the second place to the first"] = None
    ground: Annotated[Cost | None, "the whole cost on foot, both ways"] = None
    air: Annotated[Cost | None, "the whole cost flying, both ways"] = None
    obscured: Annotated[Count, "added to range, but not to movement"] = 0
    fatigue: Annotated[Count, "for climbing back on foot"] = 0
    check: Annotated[SlopeCheck, "an Athletics check on foot: up is going back, and yes is both ways"] = "no"


@rules.event(
    "linked",
    "{start} and {end} are {maneuvers:maneuver/maneuvers} apart{ground?; walking it takes {ground}}"
    "{air?; flying it takes {air}}{back?; going back to {start} takes {back}}"
    "{obscured?; it is obscured, which adds {obscured} to range}{fatigue?; climbing to {start} costs {fatigue} fatigue}"
    "{check=no?|; going {check=yes?up or down|{check}} takes an Athletics check}.",
)
class Linked(Event):
    start: str
    end: str
    maneuvers: int
    back: int | None
    ground: int | None
    air: int | None
    obscured: int
    fatigue: int
    check: SlopeCheck


@rules.event("measured-out", "{name} is put {feet} feet from {origin}, at {at}.")
class MeasuredOut(Event):
    name: str
    at: Point
    origin: str
    origin_at: Point
    feet: int


@rules.decide
def link(turn: Turn, action: AddLink) -> None:
    if action.start == action.end:
        turn.refuse(ROUTE, "a link joins two places, and both of these are {place}", place=action.start)
    if turn.options(Choices).tracking == "tape":
        _measure_out(turn, action)
    else:
        turn.emit(Linked(**vars(action)), ROUTE)


def require_tape(turn: Turn) -> None:
    if turn.options(Choices).tracking != "tape":
        turn.refuse(TAPE, 'a position in feet needs "use wish tracking=tape"; with markers, name a place instead')


def _measure_out(turn: Turn, action: AddLink) -> None:
    if action != AddLink(action.start, action.end, action.maneuvers):
        turn.refuse(TAPE, "the tape measures straight lines, so a link can have a length but no other cost")
    for origin, name in ((action.start, action.end), (action.end, action.start)):
        if turn.world.get(Place, name).at is None:
            (x, y), feet = turn.world.get(Place, origin).at or ORIGIN, feet_for(action.maneuvers)
            turn.emit(MeasuredOut(name, (x + feet, y), origin, (x, y), feet), TAPE)
            return
    template = "{start} and {end} both have positions, so the tape gives their distance; move one with set"
    turn.refuse(TAPE, template, start=action.start, end=action.end)


@rules.evolve
def linked(world: World, event: Linked) -> None:
    world.put(Link(**vars(event)), link_key(event.start, event.end))


@rules.evolve
def measured_out(world: World, event: MeasuredOut) -> None:
    world.update(Place, event.origin, at=event.origin_at)
    world.update(Place, event.name, at=event.at)

"""Expeditions: who is in one, what it carries, its clock, and where it thinks it is."""

from fractions import Fraction
from math import ceil
from typing import Annotated, Literal

from turnlog import (
    ActorOut,
    ActorRemoved,
    Between,
    Component,
    Corrected,
    Count,
    EncounterEnded,
    Event,
    GmAction,
    Index,
    Look,
    Name,
    NewName,
    Refers,
    Turn,
    Unlisted,
    World,
)
from turnlog.toolkit.hexes import Layout
from turnlog_hexcrawl.book import WATCHES_A_DAY, Amount, rules
from turnlog_hexcrawl.land.atlas import grid_of, on_the_map
from turnlog_hexcrawl.land.compass import Direction, HexLabel
from turnlog_hexcrawl.land.weather import ConditionName, Weather, known_conditions
from turnlog_hexcrawl.travel.progress import Inset, Position, require_face

EXPEDITION = rules.rule(
    "expedition",
    """(reading) An expedition travels as one, shares its supplies and keeps its own clock. An actor belongs to one at
    a time, and those who split off keep the day and the watch. The game ends when an expedition enters the hex of its
    goal, or when none has anyone standing.""",
    source="turnlog's own: the hexcrawl has no rule for forming an expedition or ending a game",
    refusal="no one in {party} is left standing",
    waivable=False,
)

SKIN_GALLONS = Fraction(1, 2)
ROUTE_REMEMBERED = 120

Party = Annotated[str, Refers("expedition")]
Vehicle = Literal["land", "vessel"]
Share = Literal["full", "half"]


@rules.state(of="expedition")
class Belief(Component):
    believed: Annotated[HexLabel, "where it thinks it is"]
    knows_lost: bool = False


@rules.state(of="expedition")
class Straying(Component):
    gm_only = True
    lost: bool = False
    veer: Annotated[int, Between(-3, 3), "faces to the right of its course; negative for the left"] = 0


@rules.state(of="expedition")
class Clock(Component):
    day: Annotated[int, Between(1)] = 1
    watch: Annotated[int, Between(1, WATCHES_A_DAY), "the one about to begin"] = 1
    marched: Annotated[Amount, "hours travelled today"] = Fraction(0)


@rules.state(of="expedition")
class Stores(Component):
    rations: Amount = Fraction(0)
    water: Annotated[Amount, "gallons"] = Fraction(0)
    skins: Count = 0
    watered: Annotated[bool, "it has drunk from a source today"] = False
    eating: Share = "full"
    drinking: Share = "full"


@rules.state(of="expedition")
class Company(Component):
    members: tuple[Name, ...] = ()
    goal: HexLabel | None = None


@rules.state(of="expedition")
class Transport(Component):
    mounted: bool = False
    animals: Count = 0
    vehicle: Vehicle | None = None
    mph: Amount | None = None
    shifts: bool = False
    conditions: Annotated[tuple[ConditionName, ...], "its own, on top of the weather"] = ()


class Reckoning(Component):
    """The position that the party steers by."""

    gm_only = True
    position: Position


class BelievedRoute(Component):
    hexes: tuple[str, ...] = ()


class TrueRoute(Component):
    gm_only = True
    hexes: tuple[str, ...] = ()


MEMBER_OF = Index(Company, lambda company: company.members)


@rules.action("expedition", positional=("name",), anytime=True)
class FormExpedition(GmAction):
    """Form a party. Members of another one leave it."""

    name: NewName
    at: HexLabel
    members: tuple[Name, ...] = ()
    rations: Amount = Fraction(0)
    water: Annotated[Amount, "gallons"] = Fraction(0)
    skins: Annotated[Count | None, "by default, enough for its water and at least one each"] = None
    goal: Annotated[HexLabel | None, "the hex whose reaching ends the game"] = None
    near: Annotated[Direction | None, "start near this edge of the hex"] = None
    near_miles: Annotated[Inset | None, "how far from that edge; a sixth of a hex if not given"] = None
    mounted: bool = False
    animals: Annotated[Count, "pack animals to lead, beside any that are members"] = 0
    vehicle: Vehicle | None = None
    mph: Annotated[
        Amount | None, "miles an hour of a vessel (a sixth of a hex if not given) or another unusual conveyance"
    ] = None
    shifts: Annotated[bool, "a vessel's crew works in shifts"] = False


@rules.event(
    "expedition-formed",
    "{expedition} sets out from {at}{goal? for {goal}}{members?: {members:list}}, "
    "with {rations:ration/rations} and {water:gallon/gallons} of water.",
)
class ExpeditionFormed(Event):
    expedition: str
    at: HexLabel
    members: tuple[Name, ...]
    rations: Fraction
    water: Fraction
    skins: int
    goal: HexLabel | None
    position: Position
    transport: Transport
    clock: Unlisted[Clock | None] = None
    """That of the party which it splits from."""
    layout: Unlisted[Layout | None] = None


@rules.event("left", "{actor} leaves {expedition}.")
class Left(Event):
    actor: Name
    expedition: Party


@rules.event("repositioned", quiet=True, gm_only=True)
class Repositioned(Event):
    """What follows from the GM's setting some of a party's whereabouts."""

    expedition: Party
    position: Position
    reckoning: Position
    straying: Straying
    knows_lost: bool
    secret: bool


@rules.event("goal-reached", "{expedition} reaches its goal, {at}, on day {day}.")
class GoalReached(Event):
    expedition: Party
    at: HexLabel
    day: int


@rules.event("perished", "No expedition has anyone left standing, so the journey is over.")
class Perished(Event):
    pass


@rules.decide
def form(turn: Turn, action: FormExpedition) -> None:
    turn.claim(action.name)
    at, goal = on_the_map(turn, action.at), action.goal and on_the_map(turn, action.goal)
    members = tuple(dict.fromkeys(action.members))
    skins = max(len(members), ceil(action.water / SKIN_GALLONS)) if action.skins is None else action.skins
    position = Position(at, near=action.near, near_miles=action.near_miles)
    transport = Transport(action.mounted, action.animals, action.vehicle, action.mph, action.shifts)
    formed = ExpeditionFormed(action.name, at, members, action.rations, action.water, skins, goal, position, transport)
    if members and all(map(turn.is_hidden, members)):
        turn.hide(action.name, turn.side(members[0]))
    clocks = (turn.world.get(Clock, old) for actor in members for old in turn.world.lookup(MEMBER_OF, actor))
    latest = max(clocks, key=lambda clock: (clock.day, clock.watch), default=None)
    turn.emit(formed.but(clock=latest, layout=grid_of(turn).layout), EXPEDITION)
    _leave_the_others(turn, action.name)


def _leave_the_others(turn: Turn, party: str) -> None:
    for actor in members(turn, party):
        for other in turn.world.lookup(MEMBER_OF, actor):
            if other != party:
                turn.emit(Left(actor, other), EXPEDITION)


@rules.evolve
def formed(world: World, event: ExpeditionFormed) -> None:
    world.create(event.expedition, "expedition")
    for row in (
        event.position,
        event.transport,
        Reckoning(event.position),
        Belief(event.at),
        Straying(),
        event.clock or Clock(),
        Stores(event.rations, event.water, event.skins),
        Company(event.members, event.goal),
        BelievedRoute((event.at,)),
        TrueRoute((event.at,)),
    ):
        world.put(row, event.expedition)


@rules.evolve
def left(world: World, event: Left | ActorRemoved) -> None:
    for party in [event.expedition] if isinstance(event, Left) else world.lookup(MEMBER_OF, event.actor):
        rest = tuple(member for member in world.get(Company, party).members if member != event.actor)
        world.update(Company, party, members=rest)


@rules.listen
def corrected(turn: Turn, event: Corrected) -> None:
    if turn.world.kind_of(event.name) != "expedition":
        return
    party, given = event.name, event.values
    known_conditions(turn, given.get("conditions", ()))
    for field in ("at", "goal"):
        if given.get(field):
            on_the_map(turn, given[field])
    for field in ("entered", "heading"):
        if given.get(field):
            require_face(turn, given[field])
    if "members" in given:
        _leave_the_others(turn, party)
    moves = {"believed", "lost", "veer", *(name.replace("_", "-") for name in vars(position(turn, party)))}
    if moves & given.keys():
        turn.emit(_repositioned(turn, event, turn.extras.secret), EXPEDITION)


def _repositioned(look: Look, event: Corrected, secret: bool) -> Repositioned:
    """A party put in a new hex starts afresh there, and knows of the move unless it is lost or the move is secret."""
    party, given, world = event.name, event.values, look.world
    true, straying, belief = position(look, party), world.get(Straying, party), world.get(Belief, party)
    if "at" in given:
        stated = {name: value for name, value in vars(true).items() if name.replace("_", "-") in given}
        true = Position(**stated)
    misplaced = "believed" in given or (secret and "at" in given)
    astray = straying.lost or straying.veer != 0 or (misplaced and belief.believed != true.at)
    if not given.get("lost", astray):
        return Repositioned(party, true, true, Straying(), False, secret)
    return Repositioned(party, true, true.but(at=belief.believed), straying.but(lost=True), belief.knows_lost, secret)


@rules.evolve
def repositioned(world: World, event: Repositioned) -> None:
    party, route = event.expedition, world.get(BelievedRoute, event.expedition)
    world.put(event.straying, party)
    world.put(Belief(event.reckoning.at, event.knows_lost), party)
    move(world, party, event.position, event.reckoning)
    if event.secret:
        world.put(route, party)


def move(
    world: World,
    party: str,
    true: Position,
    reckoned: Position,
    through: tuple[str, ...] = (),
    believed_through: tuple[str, ...] = (),
) -> None:
    """Puts a party where it is and where it thinks it is, and lengthens both routes."""
    world.put(true, party)
    world.put(Reckoning(reckoned), party)
    world.update(Belief, party, believed=reckoned.at)
    world.put(TrueRoute(_lengthened(world.get(TrueRoute, party).hexes, through, true.at)), party)
    believed = _lengthened(world.get(BelievedRoute, party).hexes, believed_through, reckoned.at)
    world.put(BelievedRoute(believed), party)


def _lengthened(route: tuple[str, ...], through: tuple[str, ...], end: str) -> tuple[str, ...]:
    route += through
    return (route if route[-1:] == (end,) else (*route, end))[-ROUTE_REMEMBERED:]


def reach_goal(turn: Turn, party: str) -> None:
    turn.emit(GoalReached(party, position(turn, party).at, turn.world.get(Clock, party).day), EXPEDITION)
    if not turn.ended:
        turn.emit(EncounterEnded(party), EXPEDITION)


@rules.evolve
def goal_reached(world: World, event: GoalReached) -> None:
    world.update(Company, event.expedition, goal=None)


@rules.listen
def end_if_all_are_dead(turn: Turn, event: ActorOut) -> None:
    if turn.ended or not turn.world.lookup(MEMBER_OF, event.actor):
        return
    if not any(members(turn, party) for party in turn.world.names("expedition")):
        turn.emit(Perished(), EXPEDITION)
        turn.emit(EncounterEnded(None), EXPEDITION)


def members(look: Look, party: str) -> list[str]:
    """Those who are still in play."""
    return [actor for actor in dict.fromkeys(look.world.get(Company, party).members) if look.in_play(actor)]


def living(look: Look, party: str) -> list[str]:
    """The members, with those who are out of play but only down."""
    listed = dict.fromkeys(look.world.get(Company, party).members)
    return [actor for actor in listed if look.in_play(actor) or look.is_down(actor)]


def in_the_know(look: Look, party: str) -> tuple[str, ...]:
    """The viewers who learn what a party learns."""
    return party, *look.world.get(Company, party).members


def carried(look: Look, party: str) -> list[str]:
    return [actor for actor in living(look, party) if look.is_down(actor)]


def has_perished(look: Look, party: str) -> bool:
    listed = look.world.get(Company, party).members
    return bool(listed) and not any(map(look.in_play, listed))


def party_of(look: Look, actor: str) -> str | None:
    return next(iter(look.world.lookup(MEMBER_OF, actor)), None)


def position(look: Look, party: str) -> Position:
    return look.world.get(Position, party)


def conditions_for(look: Look, party: str) -> tuple[str, ...]:
    both = (*look.world.get(Weather).weather, *look.world.get(Transport, party).conditions)
    return tuple(condition for condition in dict.fromkeys(both) if condition != "clear")

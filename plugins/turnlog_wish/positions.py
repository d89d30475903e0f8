"""Putting an actor's marker on the table, by `add`, by `set` or after a move."""

from collections.abc import Collection

from turnlog import ActorAdded, Add, Corrected, Event, Look, Name, Turn, World
from turnlog_wish.bands import RANGE, counted
from turnlog_wish.book import Choices, rules
from turnlog_wish.markers import Markers, next_trail_key
from turnlog_wish.places import ROUTE, require_tape
from turnlog_wish.spots import Marker, Measure, Place, Position, Space, Spot, Trail, Trip
from turnlog_wish.tape import Tape, in_words, spot_at_feet

_FIELDS = frozenset(vars(Position()))


@rules.event("trail-laid", quiet=True)
class TrailLaid(Event):
    key: str
    trail: Trail


@rules.event("marker-put", quiet=True)
class MarkerPut(Event):
    actor: Name
    spots: tuple[Spot, ...]
    """The way there, if it was travelled, and lastly the spot itself."""
    position: Position


def space(look: Look) -> Space:
    return Tape(look) if look.options(Choices).tracking == "tape" else Markers(look)


def between(look: Look, one: str, other: str, measure: Measure) -> int | None:
    """The maneuvers from one actor or place to another; None if there is no way."""
    table = space(look)
    return table.maneuvers(table.spot_of(one), table.spot_of(other), measure)


def put_after(turn: Turn, actor: str, trip: Trip) -> None:
    turn.emit(MarkerPut(actor, trip.spots, space(turn).position(_laid(turn, trip))), RANGE)


def where(look: Look, actor: str) -> str:
    """Their position in words."""
    there = look.world.get(Position, actor)
    if isinstance(there.at, tuple):
        ground = f"at {','.join(map(in_words, there.at))}"
    elif there.toward:
        ground = f"{counted(there.maneuvers or 0)} along the way from {there.near} to {there.toward}"
    elif there.maneuvers:
        ground = f"{counted(there.maneuvers)} from {there.near or 'where the scene began'}"
    else:
        ground = f"at {there.at}" if there.at else "where the scene began"
    return f"{ground}, {counted(there.aloft)} up" if there.aloft else ground


@rules.listen
def added(turn: Turn, event: ActorAdded) -> None:
    action = turn.action
    if isinstance(action, Add) and action.count and event.actor != f"{action.name}1":
        _put(turn, event.actor, space(turn).spot_of(f"{action.name}1"))
        return
    home = turn.world.derived(Place, _first_on_the_ground)
    _put_as_told(turn, event.actor, event.given.keys(), space(turn).spot_of(home or event.actor))


@rules.listen
def corrected(turn: Turn, event: Corrected) -> None:
    kind = turn.world.kind_of(event.name)
    if kind == "place" and event.values.get("at"):
        require_tape(turn)
    if kind == "actor" and not _FIELDS.isdisjoint(event.values):
        table = space(turn)
        _put_as_told(turn, event.name, event.values.keys(), table.beneath(table.spot_of(event.name)))


def _put_as_told(turn: Turn, actor: str, given: Collection[str], otherwise: Spot) -> None:
    table, row = space(turn), turn.world.get(Position, actor)
    told = Position(**{field: value for field, value in vars(row).items() if field in given})
    if told.at and told.near:
        turn.refuse(RANGE, "{actor} can be put at= a place or near= someone, but not both", actor=actor)
    if (told.maneuvers or told.toward) and not (told.at or told.near):
        turn.refuse(RANGE, "say with near= whom or what {actor}'s maneuvers are counted from", actor=actor)
    if isinstance(told.at, tuple):
        require_tape(turn)
        spot = spot_at_feet(*told.at)
    else:
        origin = told.at or told.near
        spot = table.spot_of(origin) if origin else otherwise
    maneuvers = int(bool(told.near or told.toward)) if told.maneuvers is None else told.maneuvers
    if maneuvers and told.toward:
        trip = table.toward(spot, table.spot_of(told.toward), maneuvers, "length")
        if trip is None or trip.maneuvers < maneuvers:
            template = "there is no way toward {goal} from there that is {maneuvers:maneuver/maneuvers} long"
            turn.refuse(ROUTE, template, goal=told.toward, maneuvers=maneuvers)
        spot = trip.end
    elif maneuvers:
        spot = _laid(turn, table.aside(spot, maneuvers))
    _put(turn, actor, _laid(turn, table.up(spot, told.aloft)) if told.aloft else spot)


def _put(turn: Turn, actor: str, spot: Spot) -> None:
    put_after(turn, actor, Trip((spot,), 0))


def _laid(turn: Turn, trip: Trip) -> Spot:
    if trip.laid:
        turn.emit(TrailLaid(next_trail_key(turn), trip.laid), RANGE)
    return trip.end


def _first_on_the_ground(places: dict[str, Place]) -> str | None:
    return next((name for name, place in places.items() if place.access == "ground"), None)


@rules.evolve
def trail_laid(world: World, event: TrailLaid) -> None:
    world.put(event.trail, event.key)


@rules.evolve
def marker_put(world: World, event: MarkerPut) -> None:
    world.put(Marker(event.spots[-1], event.spots[-2] if len(event.spots) > 1 else None), event.actor)
    world.put(event.position, event.actor)

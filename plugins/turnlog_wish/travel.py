"""Making a trip: on foot or by Travel skill, over any slopes, to wherever it ends."""

from typing import Annotated

from turnlog import Dictated, Event, Fields, InputError, Look, Name, Rule, Turn, Unlisted, World
from turnlog_wish.bands import counted, step_at
from turnlog_wish.book import Mode, Traits, rules, wish
from turnlog_wish.check import check
from turnlog_wish.places import ROUTE
from turnlog_wish.positions import between, put_after, space, where
from turnlog_wish.spots import Trip
from turnlog_wish.turns import MANEUVER, Exertion

TRAVEL = rules.rule(
    "travel",
    """Ordinary maneuvers may use a Travel skill with no check. So a flier can get to a place that only the air
    reaches, or rise one maneuver and hover. Where there is a risk, the GM may call for a check. (reading) A flier flies
    unless told otherwise, and a failed check spends the maneuver without moving.""",
    source=wish("Travel Skills"),
)


class Footing(Fields):
    slope_successes: Annotated[Dictated[int | None], "the result of a slope's check, where successes= is another's"] = (
        None
    )


@rules.event(
    "moved",
    "{actor} {how} {how=disengages?from {away}|"
    "{maneuvers:maneuver/maneuvers}{toward? toward {toward}}{away? away from {away}}}, "
    "and is {range?{range}|{where}}{remaining?, with {remaining} still to travel}.",
    working=["{way?the way there: {way}}", "{range?{actor} ends {where}}"],
)
class Moved(Event):
    actor: Name
    maneuvers: int
    mode: Mode
    by_skill: bool
    how: Unlisted[str]
    toward: str | None
    away: str | None
    range: Unlisted[str]
    where: Unlisted[str]
    way: Unlisted[str]
    remaining: Unlisted[int] = 0
    """The rest of the way, if hard going or poor sight makes that differ from the range."""


@rules.event("stalled", "{actor} fails the check, and {slope?cannot start {slope}|gets nowhere}.")
class Stalled(Event):
    actor: Name
    slope: Unlisted[str]


@rules.event("climbed", "The climb to {top} costs {actor} {fatigue} fatigue, {total} in all.", private="")
class Climbed(Event):
    actor: Name
    top: str
    fatigue: int
    total: int


@rules.calculation("slope-fatigue", ROUTE)
def slope_fatigue(look: Look, actor: str, fatigue: int) -> int:
    """The fatigue for starting up a slope, given the link's own."""
    return fatigue


def usual_mode(look: Look, actor: str) -> Mode:
    return "air" if look.world.get(Traits, actor).travel == "flight" else "ground"


def uses_skill(look: Look, actor: str, mode: Mode) -> bool:
    return look.world.get(Traits, actor).travel == ("flight" if mode == "air" else "running")


def chosen_mode(turn: Turn, actor: str, mode: Mode | None) -> Mode:
    if mode == "air":
        turn.require(uses_skill(turn, actor, mode), TRAVEL, "{actor} cannot fly; that takes travel=flight", actor=actor)
    return mode or usual_mode(turn, actor)


def one_direction(verb: str, toward: str | None, away: str | None) -> str:
    if toward and away:
        raise InputError(f"{verb} takes toward=NAME or away=NAME, but not both")
    if landmark := toward or away:
        return landmark
    raise InputError(f"{verb} needs toward=NAME or away=NAME")


def trip_toward(turn: Turn, actor: str, goal: str, maneuvers: int, mode: Mode) -> Trip:
    table = space(turn)
    here, there = table.spot_of(actor), table.spot_of(goal)
    if trip := table.toward(here, there, maneuvers, mode):
        return trip
    gap = table.maneuvers(here, there, "length")
    if gap is None:
        turn.refuse(ROUTE, "no way leads from {actor} to {goal}; the GM can lay one with link", actor=actor, goal=goal)
    if not gap:
        turn.refuse(MANEUVER, "{actor} is already with {goal}, and can get no nearer", actor=actor, goal=goal)
    turn.require(False, TRAVEL, "only a flier can reach {goal}, and {actor} is on foot", actor=actor, goal=goal)
    return trip_toward(turn, actor, goal, maneuvers, "air")


def trip_away(turn: Turn, actor: str, threat: str, maneuvers: int, mode: Mode) -> Trip:
    if threat == actor:
        turn.refuse(MANEUVER, "{actor} cannot move away from {actor}; name someone else, or a place", actor=actor)
    table = space(turn)
    return table.away(actor, table.spot_of(threat), maneuvers, mode)


def make_trip(
    turn: Turn,
    actor: str,
    trip: Trip,
    mode: Mode,
    rule: Rule,
    *,
    toward: str | None = None,
    away: str | None = None,
    how: str = "",
) -> bool:
    """Whether the actor moved at all."""
    trip = _over_slopes(turn, actor, trip)
    if not trip.maneuvers:
        return False
    table, by_skill = space(turn), uses_skill(turn, actor, mode)
    way = table.working(trip.spots[0], table.spot_of(toward), mode) if toward else ""
    put_after(turn, actor, trip)
    how = how or ("flies" if mode == "air" else "runs" if by_skill else "moves")
    landmark = toward or away
    gap = between(turn, actor, landmark, "range") if landmark else None
    route = between(turn, actor, toward, mode) if toward and gap else None
    told = (_range_told(turn, landmark, gap) if landmark else "", where(turn, actor), way)
    remaining = route if route and route != gap else 0
    turn.emit(Moved(actor, trip.maneuvers, mode, by_skill, how, toward, away, *told, remaining), rule)
    return True


def _range_told(look: Look, landmark: str, maneuvers: int | None) -> str:
    if maneuvers == 0:
        return "there" if look.world.kind_of(landmark) == "place" else "Engaged"
    return f"at {step_at(maneuvers)} range" + (f", {counted(maneuvers)} off" if maneuvers and maneuvers > 1 else "")


def _over_slopes(turn: Turn, actor: str, trip: Trip) -> Trip:
    """The trip as far as the first slope whose check fails."""
    if trip.slopes and turn.waives(ROUTE):
        return trip
    for link, uphill, edge, after in trip.slopes:
        is_checked = link.check in ("yes", "up" if uphill else "down")
        if is_checked and check(turn, actor, "Athletics", reported=turn.fields(Footing).slope_successes) < 1:
            turn.emit(Stalled(actor, f"up to {link.start}" if uphill else f"down to {link.end}"), ROUTE)
            return Trip(trip.spots[: trip.spots.index(edge) + 1], after)
        if uphill and (fatigue := slope_fatigue(turn, actor, link.fatigue)) > 0:
            turn.emit(Climbed(actor, link.start, fatigue, turn.world.get(Exertion, actor).fatigue + fatigue), ROUTE)
    return trip


@rules.evolve
def moved(world: World, event: Moved) -> None:
    if event.by_skill:
        world.update(Exertion, event.actor, travelled=world.get(Exertion, event.actor).travelled + event.maneuvers)


@rules.evolve
def climbed(world: World, event: Climbed) -> None:
    world.update(Exertion, event.actor, fatigue=event.total)

"""Miles an hour: pace, the slowest member, mounts, vehicles and pack animals."""

from fractions import Fraction
from math import prod
from typing import Annotated, NamedTuple

from turnlog import Component, Event, GmAction, Look, Name, Turn, Unlisted, World, row_key
from turnlog.toolkit.d20 import Traits, skill_modifier
from turnlog_hexcrawl.book import ACTIONS, HEX_MILES, TRAVEL, WATCH_HOURS, Amount, Beast, Choices, alexander, rules
from turnlog_hexcrawl.land.routes import Way
from turnlog_hexcrawl.land.terrain import TERRAIN, Terrain, terrain_multiplier
from turnlog_hexcrawl.land.weather import condition_multiplier
from turnlog_hexcrawl.party.checks import best_at, check
from turnlog_hexcrawl.party.exhaustion import EXHAUSTION, exhaustion_multiplier
from turnlog_hexcrawl.party.expedition import Party, Transport, carried, conditions_for, members
from turnlog_hexcrawl.party.watch import Pace, Watch, on_duty
from turnlog_hexcrawl.wording import figure, listed

PACE = rules.rule(
    "pace",
    """(table) A watch covers 18 miles at fast pace, 12 at normal, 9 at slow and 6 when exploring. Going slowly gives
    advantage to navigate, is the only way to use stealth, and avoids half of all wandering encounters. Exploring
    gives advantage to navigate and doubles the chance of encounters. Going fast is -5 to navigate and gives
    disadvantage on Perception. With speed=flat, every watch is 12 miles.""",
    source=alexander(TRAVEL, "Travel Pace", "Basic Travel Distance"),
    refusal="a party can use stealth only at slow pace, and this is {pace} pace",
    options=("speed",),
)
SPEED = rules.rule(
    "speed",
    """With speed=expedition, a party makes a mile an hour for each 10 feet of its slowest member's speed: half as
    much again at fast pace, two thirds at slow, and half when exploring. The source's tables round to half a
    mile, and here nothing is rounded (reading).""",
    source=alexander(TRAVEL, "Advanced Rule: Expedition Speed"),
    options=("speed",),
    waivable=False,
)
GALLOP = rules.rule(
    "gallop",
    """A mounted party at normal or fast pace can gallop for an hour of the watch, at double the fast pace, which
    makes the watch 18 or 22.5 miles. It is not used with speed=expedition. (reading) Each change to fresh mounts gives
    another hour, and the gallop comes first. Whatever halves or slows a party on foot, such as terrain or a rider's
    exhaustion, does the same to its mounts, even at a gallop.""",
    source=alexander(TRAVEL, "Advanced Rule: Mounts & Vehicles"),
    options=("speed",),
)
VEHICLE = rules.rule(
    "vehicle",
    """On unsuitable ground, the GM may hold a land vehicle to slow pace and ask for a check to get anywhere in a watch.
    (reading) Both always apply, on any trail and on trackless ground that is not open, and the check is the best
    Animal Handling against DC 12. A vessel has its own speed, and with shifts can sail all day. (reading) It keeps to
    water and rivers, and those aboard then work by day and rest by night.""",
    source=alexander(TRAVEL, "Advanced Rule: Mounts & Vehicles"),
)
PACK = rules.rule(
    "pack",
    "Each pack-puller can lead 10 + Animal Handling animals, and their own mount is one of those.",
    source=alexander(ACTIONS, "Pack-Puller"),
    refusal="{party} has {animals:pack animal/pack animals}, and its pack-pullers can lead {led}; "
    "give {led?another|a} member the duty pack-puller",
    options=("duties",),
)

CARRYING = rules.rule(
    "carrying",
    """(reading) A member who is down has no duty and still eats. Without a vehicle they are carried, which halves the
    party's speed. The dead neither eat nor slow it.""",
    source="turnlog's own: the hexcrawl has no rule for the wounded",
)
PACES: dict[Pace, tuple[int, Fraction]] = {
    # pace: (basic miles a watch, share of the slowest member's rate)
    "fast": (18, Fraction(3, 2)),
    "normal": (12, Fraction(1)),
    "slow": (9, Fraction(2, 3)),
    "exploration": (6, Fraction(1, 2)),
}
USUAL_SPEED = 30
VESSEL_MPH = Fraction(2)

rules.roll("vehicle", 20)


class PaceMiles(Component):
    miles: Fraction


@rules.action("pace", positional=("pace",), anytime=True)
class DefinePace(GmAction):
    """Change the basic distance of a pace."""

    pace: Pace
    miles: Annotated[Amount, "in a watch"]


@rules.event("pace-defined", "A watch at {pace} pace covers {miles:mile/miles}.")
class PaceDefined(Event):
    pace: Pace
    miles: Fraction


@rules.event(
    "driven",
    "{actor?{actor}|{expedition}} {success?coaxes the vehicle on|cannot get the vehicle any further}: "
    "{total} against DC {dc}.",
    working="{working}",
)
class Driven(Event):
    expedition: Party
    actor: str | None
    dc: int
    total: int
    success: bool
    working: Unlisted[str]


@rules.decide
def define_pace(turn: Turn, action: DefinePace) -> None:
    turn.emit(PaceDefined(action.pace, action.miles), PACE)


@rules.evolve
def pace_defined(world: World, event: PaceDefined) -> None:
    world.put(PaceMiles(event.miles), row_key(event.pace))


def feet(look: Look, actor: str) -> Fraction:
    return look.world.get(Traits, actor).speed * exhaustion_multiplier(look, actor)


def walkers(turn: Turn, party: str) -> list[str]:
    """Those whose exhaustion slows the party: no one, if it rides in a vehicle."""
    return [] if turn.world.get(Transport, party).vehicle or turn.waives(EXHAUSTION) else members(turn, party)


@rules.calculation("expedition-speed", SPEED)
def expedition_speed(look: Look, party: str) -> Fraction:
    """The speed in feet of the slowest member, exhaustion apart."""
    return Fraction(min((look.world.get(Traits, actor).speed for actor in members(look, party)), default=USUAL_SPEED))


@rules.calculation("miles", PACE)
def watch_miles(look: Look, party: str, pace: Pace) -> Fraction:
    """The miles of a whole watch at a pace, before terrain, conditions and exhaustion."""
    transport, (basic, share), speed = look.world.get(Transport, party), PACES[pace], look.options(Choices).speed
    if speed == "flat":
        return Fraction(HEX_MILES)
    if transport.vehicle == "vessel":
        return (VESSEL_MPH if transport.mph is None else transport.mph) * WATCH_HOURS
    if transport.mph is not None:
        return transport.mph * share * WATCH_HOURS
    if speed == "expedition":
        return expedition_speed(look, party) / 10 * share * WATCH_HOURS
    changed = look.world.find(PaceMiles, row_key(pace))
    return changed.miles if changed else Fraction(basic)


@rules.calculation("gallop-miles", GALLOP)
def gallop_miles(look: Look, party: str) -> Fraction:
    """The miles of an hour's gallop, before terrain and conditions."""
    return 2 * watch_miles(look, party, "fast") / WATCH_HOURS


@rules.calculation("carrying-multiplier", CARRYING)
def carrying_multiplier(look: Look, party: str) -> Fraction:
    """What carrying those who are down multiplies a party's speed by."""
    return Fraction(1, 2)


@rules.event("carrying", "{actors:list} {several?are|is} down, and must be carried, which slows {expedition}.")
class Carrying(Event):
    expedition: Party
    actors: tuple[Name, ...]
    several: Unlisted[bool]


def burdens(turn: Turn, party: str) -> list[str]:
    """Those who slow the party by being carried."""
    return [] if turn.world.get(Transport, party).vehicle or turn.waives(CARRYING) else carried(turn, party)


class Rate(NamedTuple):
    mph: Fraction
    working: str


def rate(watch: Watch, terrain: Terrain, way: Way, *, gallop: bool, others: dict[str, Fraction]) -> Rate:
    """Miles an hour over one stretch. `others` are further multipliers, by their cause."""
    turn, party, pace, options = watch.turn, watch.party, watch.pace or "normal", watch.turn.options(Choices)
    if options.speed == "flat":
        mph = max(watch_miles(turn, party, pace), Fraction(0)) / WATCH_HOURS
        return Rate(mph, f"a flat {figure(mph)} mph")
    vessel = turn.world.get(Transport, party).vehicle == "vessel"
    if pace in ("normal", "fast") and is_unsuitable(turn, party, terrain, way):
        base, cause = watch_miles(turn, party, "slow") / WATCH_HOURS, "a vehicle held to slow pace"
    elif gallop:
        base, cause = gallop_miles(turn, party), "gallop"
    else:
        base, cause = watch_miles(turn, party, pace) / WATCH_HOURS, "vessel" if vessel else f"{pace} pace"
    if options.speed == "expedition" and not vessel:
        cause += f" (slowest speed {figure(expedition_speed(turn, party))})"
    factors = {"exhaustion": _exhaustion_factor(turn, party)}
    if down := burdens(turn, party):
        factors[f"carrying {listed(down)}"] = carrying_multiplier(turn, party)
    if not vessel and not turn.waives(TERRAIN):
        ground = f"trackless {terrain.name}" if way.going == "trackless" else f"{terrain.name} {way.going}"
        factors[ground] = terrain_multiplier(turn, terrain.name, way.going)
    if watch.weathered:
        factors |= {name: condition_multiplier(turn, name) for name in _conditions(turn, party, way, vessel)}
    factors = {name: max(factor, Fraction(0)) for name, factor in (factors | others).items() if factor != 1}
    mph = max(base, Fraction(0)) * prod(factors.values())
    steps = "".join(f" × {name} {factor}" for name, factor in factors.items())
    return Rate(mph, f"{cause} {figure(base)} mph" + (f"{steps} = {figure(mph)} mph" if steps else ""))


def _exhaustion_factor(turn: Turn, party: str) -> Fraction:
    afoot = walkers(turn, party)
    if turn.options(Choices).speed == "expedition" and afoot:
        # A tired member who is still faster than the slowest one delays nobody.
        fresh = min(turn.world.get(Traits, actor).speed for actor in afoot)
        return min(feet(turn, actor) for actor in afoot) / fresh if fresh else Fraction(1)
    return min((exhaustion_multiplier(turn, actor) for actor in afoot), default=Fraction(1))


def _conditions(look: Look, party: str, way: Way, vessel: bool) -> list[str]:
    names = list(conditions_for(look, party))
    if pack_animals(look, party) and not vessel:
        names.append("pack-animals")
    return [name for name in names if name != "river-crossing" or not (way.bridges or vessel)]


def require_gallop(turn: Turn, party: str, pace: Pace) -> None:
    turn.require(turn.options(Choices).speed != "expedition", GALLOP, "there is no gallop with speed=expedition")
    mounted = turn.world.get(Transport, party).mounted
    turn.require(mounted, GALLOP, "{party} is on foot; a gallop needs mounted=yes", party=party)
    turn.require(pace in ("normal", "fast"), GALLOP, "a gallop needs normal or fast pace, not {pace}", pace=pace)


def is_unsuitable(turn: Turn, party: str, terrain: Terrain, way: Way) -> bool:
    rough = way.going == "trail" or (way.going == "trackless" and not terrain.open)
    return rough and turn.world.get(Transport, party).vehicle == "land" and not turn.waives(VEHICLE)


@rules.calculation("vehicle-dc", VEHICLE)
def vehicle_dc(look: Look, terrain: str) -> int:
    """The DC to keep a land vehicle moving on unsuitable ground."""
    return 12


def drive(watch: Watch, terrain: Terrain) -> bool:
    turn = watch.turn
    driver, dc = best_at(turn, members(turn, watch.party), "handling"), vehicle_dc(turn, terrain.name)
    total, working = check(turn, "vehicle", driver, "handling", repeats=watch.repeats)
    turn.emit(Driven(watch.party, driver, dc, total, total >= dc, working), VEHICLE)
    return total >= dc


def pack_animals(look: Look, party: str) -> int:
    named = sum(look.world.get(Beast, actor).pack_animal for actor in members(look, party))
    return look.world.get(Transport, party).animals + named


@rules.calculation("animals-led", PACK)
def animals_led(look: Look, actor: str) -> int:
    """How many animals a pack-puller can lead, their own mount included."""
    return 10 + skill_modifier(look, actor, "handling")


def pack_capacity(look: Look, party: str) -> int | None:
    """How many pack animals the party can lead in the coming watch, or None if none need leading."""
    transport = look.world.get(Transport, party)
    if not look.options(Choices).duties or transport.vehicle == "vessel" or not pack_animals(look, party):
        return None
    pullers = on_duty(look, party).get("pack-puller", [])
    return sum(max(animals_led(look, actor) - transport.mounted, 0) for actor in pullers)

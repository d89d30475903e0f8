"""Who goes next in a simulation, what they may declare, and what is measured."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, pairwise
from typing import get_args

from turnlog import Action, Event, GmAction, Look, Next, Set
from turnlog.toolkit.hexes import Hex, label
from turnlog_hexcrawl.book import WATCHES_A_DAY, Choices, rules
from turnlog_hexcrawl.bots.bot import can_travel, hands, wanted_duty
from turnlog_hexcrawl.encounters.checking import Encountered
from turnlog_hexcrawl.encounters.fights import Fight, awaits_fight
from turnlog_hexcrawl.land.atlas import Atlas, grid_of, terrain_at
from turnlog_hexcrawl.land.compass import faces, hex_of
from turnlog_hexcrawl.land.locations import Key, KeyLocation, locations_in
from turnlog_hexcrawl.party.duties import Duty, TakeDuty
from turnlog_hexcrawl.party.exhaustion import Exhausted
from turnlog_hexcrawl.party.expedition import (
    Belief,
    Clock,
    Company,
    FormExpedition,
    Transport,
    has_perished,
    members,
    position,
)
from turnlog_hexcrawl.party.watch import Pace, on_duty
from turnlog_hexcrawl.travel.course import barrier
from turnlog_hexcrawl.travel.journey import Bound, Camp, Orient, Rest, Travel
from turnlog_hexcrawl.travel.miles import Travelled
from turnlog_hexcrawl.travel.navigation import Veered
from turnlog_hexcrawl.travel.sight import is_mountain, sight_hexes

PACES: tuple[Pace, ...] = get_args(Pace)
DUTIES: tuple[Duty, ...] = get_args(Duty)
DEFAULT_TRIP_HEXES, DEFAULT_TRIP_DAYS = 3, 10

LAND = """
region from=0101 to=0808 terrain=plains
region from=0301 to=0604 terrain=forest
hex 0205 terrain=water
route 0107 0407 0606 kind=road
route 0401 0405 0708 kind=river
route 0407 0404 kind=trail repair=worn
location Tower at=0404 visible=yes
location Barrow at=0306
location Spire at=0602 visible=yes
tracks Wolves 0207 0205 creatures=6
wandering Wolves number=2d4 tracks=30 lair=10 stealth=4
wandering Pedlar terrain=plains
add Ranger survival=5
add Druid survival=3
add Rogue speed=40 stealth=5 perception=3
expedition Party at=0207 members=Ranger,Druid,Rogue rations=20 water=20 goal=0602
"""
rules.setup(f"use hexcrawl\n{LAND}")
rules.setup(f"use hexcrawl speed=expedition actual-distance=yes layout=odd-r encounter-die=4\n{LAND}")


@rules.routine
def routine(look: Look) -> Next | None:
    """The party whose clock is furthest behind goes next. A game without a party or a goal is first given one."""
    world = look.world
    parties = [party for party in world.names("expedition") if not has_perished(look, party)]
    if not parties:
        return None if world.names("expedition") or not look.actors() else Next((), _default_party(look))
    parties = [party for party in parties if members(look, party)] or parties
    party = min(parties, key=lambda name: (world.get(Clock, name).day, world.get(Clock, name).watch))
    clock = world.get(Clock, party)
    status = f"day {clock.day}, watch {clock.watch}"
    if beset := next((name for name in parties if awaits_fight(look, name)), None):
        return Next((), Fight(beset), status)
    if world.get(Company, party).goal is None:
        giving = _default_goal(look, party)
        return Next((), giving, status, instead=(party, "travel")) if giving else None
    crew = hands(look, party) if look.options(Choices).duties else []
    idle = tuple(actor for actor in crew if wanted_duty(look, actor))
    return Next((*idle, party), Rest(party), status, idle, instead=(party, "travel"))


def _default_party(look: Look) -> GmAction:
    start, stock = look.world.get(Atlas).first or (5, 5), Fraction(DEFAULT_TRIP_DAYS * len(look.actors()))
    name = next(name for number in count() if not look.world.home.named(name := f"Party{number or ''}"))
    return FormExpedition(name, label(start), tuple(look.actors()), stock, stock)


def _default_goal(look: Look, party: str) -> GmAction | None:
    """The last hex that it travelled to, or else the nearest keyed location. With neither, a landmark is put up."""
    grid, here, bound = grid_of(look), hex_of(look.world.get(Belief, party).believed), look.world.get(Bound, party).to
    if bound and hex_of(bound) != here:
        return Set(party, {"goal": bound})
    keyed = [at for at in look.world.derived(Key, _keyed_hexes) if at != here and terrain_at(look, at)]
    if keyed:
        return Set(party, {"goal": label(min(keyed, key=lambda at: grid.distance(here, at)))})
    around = [at for at in grid.within(here, DEFAULT_TRIP_HEXES) if at != here and not barrier(look, party, at, at)]
    furthest = max(around, key=lambda at: (grid.distance(here, at), at), default=None)
    return KeyLocation("Landmark", label(furthest), visible=True) if furthest else None


def _keyed_hexes(keys: dict[str, Key]) -> list[Hex]:
    return [key.locations[0].at for key in keys.values()]


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    if look.world.kind_of(actor) == "actor":
        yield from (TakeDuty(actor, duty) for duty in DUTIES)
        yield from (TakeDuty(actor, "forager", "water"), TakeDuty(actor, "forager", "both"))
        yield TakeDuty(actor, "scout", task="pathfinding")
    elif look.world.kind_of(actor) == "expedition" and not has_perished(look, actor):
        yield from (Rest(actor), Camp(actor), Orient(actor))
        if can_travel(look, actor):
            yield from _journeys(look, actor)


def _journeys(look: Look, party: str) -> Iterator[Travel]:
    goal, around = look.world.get(Company, party).goal, faces(grid_of(look))
    if goal and look.viewer is None and (landmark := _landmark(look, party, hex_of(goal))):
        yield from (Travel(party, follow=landmark, pace=pace) for pace in PACES)
    if goal and terrain_at(look, hex_of(goal)):
        yield from (Travel(party, to=goal, pace=pace) for pace in PACES)
    yield from (Travel(party, direction, pace=pace) for pace in PACES for direction in around)
    if "trailblazer" in on_duty(look, party):
        yield from (Travel(party, direction, trailblaze=True) for direction in around)
    if look.world.get(Transport, party).mounted and look.options(Choices).speed != "expedition":
        yield from (Travel(party, direction, gallop=True) for direction in around)


def _landmark(look: Look, party: str, goal: Hex) -> str | None:
    """A location at the goal that is in sight, with nothing in the way."""
    grid, here = grid_of(look), position(look, party).hex
    if not 0 < grid.distance(here, goal) <= sight_hexes(look, is_mountain(look, goal)):
        return None
    if any(barrier(look, party, *pair) for pair in pairwise(grid.line(here, goal))):
        return None
    return next((location.name for location in locations_in(look, goal) if location.visible), None)


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int | Fraction]:
    clocks = look.world.all(Clock).values()
    watches = max(((clock.day - 1) * WATCHES_A_DAY + clock.watch - 1 for clock in clocks), default=0)
    return {
        "days": Fraction(watches, WATCHES_A_DAY),
        "miles": sum(event.miles for event in events if isinstance(event, Travelled)),
        "times lost": sum(isinstance(event, Veered) and not event.already for event in events),
        "exhaustion": sum(event.gained for event in events if isinstance(event, Exhausted)),
        "encounters": sum(isinstance(event, Encountered) for event in events),
        "deaths": sum(not look.in_play(actor) and not look.is_down(actor) for actor in look.world.names("actor")),
    }

"""Forced marches, sleep and long rests."""

from fractions import Fraction
from math import ceil
from typing import Annotated

from turnlog import (
    Action,
    Between,
    Component,
    Corrected,
    Count,
    Event,
    Look,
    Name,
    RestTaken,
    Turn,
    Unlisted,
    World,
    only_once,
    take_rest,
)
from turnlog.toolkit.d20 import Fatigue
from turnlog_hexcrawl.book import ACTIONS, BASE, TRAVEL, WATCH_HOURS, WATCHES_A_DAY, Choices, alexander, rules
from turnlog_hexcrawl.camp.foraging import grazed_share
from turnlog_hexcrawl.camp.supplies import HALF, Belly, needs
from turnlog_hexcrawl.party.checks import check
from turnlog_hexcrawl.party.exhaustion import EXHAUSTION, Recovered, exhaust
from turnlog_hexcrawl.party.expedition import MEMBER_OF, Clock, Company, Stores, Transport, members, party_of
from turnlog_hexcrawl.party.watch import Watch, this_watch
from turnlog_hexcrawl.travel.miles import Travelled

MARCH = rules.rule(
    "march",
    """Whoever travels for more than two watches in a day checks Constitution against 10 + 1 for each further hour, or
    gains a level of exhaustion. (reading) The hours are those that the character has really travelled, with any party,
    and two watches are 8 of them. The check comes as each further watch ends, and part of an hour counts as one.""",
    source=alexander(TRAVEL, "Forced March"),
    options=("march",),
)
REST = rules.rule(
    "rest",
    """Resting for two rest watches in a row is a long rest, and (base) no one benefits from more than one in 24 hours.
    Whoever ends a day without one whole watch of rest makes a Constitution save against 16 less the hours that they
    did sleep, or gains a level of exhaustion. (reading) A watch of rest is also a short rest.
    Resting in an active watch spares that save, but is no part of a long rest.
    The 24 hours run from the end of one long rest to the end of the next.""",
    source=f"{alexander(ACTIONS, 'Resting')}; {BASE}",
    options=("sleep",),
)

rules.roll("march", 20)
rules.roll("sleep", 20)


@rules.state(lasts=True)
class Sleep(Component):
    rested: Annotated[Count, "whole watches of rest today"] = 0
    slept: Annotated[Count, "hours snatched today, outside those watches"] = 0
    rest_streak: Annotated[Count, "watches in a row toward a long rest"] = 0


@rules.carry
class Footsore(Component):
    """The hours that an actor travelled on their last day of travel."""

    day: int = 0
    hours: Fraction = Fraction(0)


@rules.carry
class LastLongRest(Component):
    ended: int | None = None
    """In which watch, counted from the start of day 1."""


@rules.action("nap")
class Nap(Action):
    """Snatch some hours of sleep, short of a whole watch."""

    hours: Annotated[int, Between(1, WATCH_HOURS - 1)]


@rules.event("napped", "{actor} sleeps for {hours:hour/hours}, which makes {slept} today.", private="")
class Napped(Event):
    actor: Name
    hours: int
    slept: int


@rules.event(
    "marched",
    "{actor} {success?bears|flags on} the forced march: {total} against DC {dc}.",
    working=("{hours:hour/hours} of travel today is {extra} too many: DC {dc}", "{working}"),
)
class Marched(Event):
    actor: Name
    hours: Fraction
    extra: int
    dc: int
    total: int
    success: bool
    working: Unlisted[str]


@rules.event("rest-counted", quiet=True)
class RestCounted(Event):
    sleep: tuple[tuple[Name, Sleep], ...]


@rules.event("long-rested", "{actors:list} {several?finish|finishes} a long rest.")
class LongRested(Event):
    actors: tuple[Name, ...]
    several: bool


@rules.event("long-rest-noted", quiet=True)
class LongRestNoted(Event):
    actor: Name
    watch: int


@rules.event("rested-too-soon", "{actors:list} {several?gain|gains} no long rest yet: the last was under 24 hours ago.")
class RestedTooSoon(Event):
    actors: tuple[Name, ...]
    several: Unlisted[bool]


@rules.event("unrecovered", "{actor} stays at level {level} of exhaustion: {cause}.", private="")
class Unrecovered(Event):
    actor: Name
    level: int
    cause: str


@rules.event(
    "stayed-awake",
    "{actor} has not had a whole watch of rest today, and {success?bears it|flags}: {total} against DC {dc}.",
    working=("DC {dc}, after {slept:hour/hours} of sleep", "{working}"),
)
class StayedAwake(Event):
    actor: Name
    slept: int
    dc: int
    total: int
    success: bool
    working: Unlisted[str]


@rules.calculation("marching-hours", MARCH)
def marching_hours(look: Look, party: str) -> int:
    """The hours of travel in a day that are not a forced march."""
    return 2 * WATCH_HOURS


@rules.calculation("march-dc", MARCH)
def march_dc(look: Look, actor: str, extra_hours: int) -> int:
    """The DC to bear a forced march."""
    return 10 + extra_hours


@rules.calculation("sleep-dc", REST)
def sleep_dc(look: Look, actor: str) -> int:
    """The DC to bear a day without rest."""
    return 16 - look.world.get(Sleep, actor).slept


@rules.calculation("long-rest-watches", REST)
def long_rest_watches(look: Look, actor: str) -> int:
    """The watches in a row that make a long rest."""
    return 2


@rules.decide
def nap(turn: Turn, action: Nap) -> None:
    if party := party_of(turn, action.actor):
        only_once(turn, REST, this_watch(turn, party))
    turn.emit(Napped(action.actor, action.hours, turn.world.get(Sleep, action.actor).slept + action.hours), REST)


def hours_today(world: World, actor: str, day: int) -> Fraction:
    footsore = world.get(Footsore, actor)
    return footsore.hours if footsore.day == day else Fraction(0)


def force_march(watch: Watch, hours: Fraction) -> None:
    turn = watch.turn
    if watch.aboard != "travel" or not hours or not turn.options(Choices).march:
        return
    free = marching_hours(turn, watch.party)
    for actor in members(turn, watch.party):
        today = hours_today(turn.world, actor, watch.clock.day)
        if today <= free or turn.waives(MARCH):
            continue
        extra = ceil(today - free)
        dc = march_dc(turn, actor, extra)
        total, working = check(turn, "march", actor, "constitution", repeats=watch.repeats)
        turn.emit(Marched(actor, today, extra, dc, total, total >= dc, working), MARCH)
        if total < dc:
            exhaust(turn, actor, MARCH, "the forced march")


def resting(watch: Watch, scouts: list[str]) -> list[str]:
    if watch.aboard == "rest":
        awake = {*watch.doing("sentinel"), *scouts}
        return [actor for actor in members(watch.turn, watch.party) if actor not in awake]
    return watch.doing("resting") if watch.aboard == "active" or _is_under_sail(watch) else []


def _is_under_sail(watch: Watch) -> bool:
    """A passenger can then take a rest watch while the vessel travels."""
    return watch.kind == "travel" and watch.turn.world.get(Transport, watch.party).vehicle == "vessel"


def _watch_number(clock: Clock) -> int:
    return (clock.day - 1) * WATCHES_A_DAY + clock.watch


def _is_too_soon(watch: Watch, actor: str) -> bool:
    ended = watch.turn.world.get(LastLongRest, actor).ended
    return ended is not None and 0 < _watch_number(watch.clock) - ended < WATCHES_A_DAY


def count_rest(watch: Watch, scouts: list[str]) -> None:
    """Counts this watch's rest, and ends any long rest. At the day's end, those who had none make their save."""
    turn, asleep, last = watch.turn, set(resting(watch, scouts)), watch.clock.watch == WATCHES_A_DAY
    is_rest_watch = watch.aboard == "rest" or _is_under_sail(watch)
    changes, refreshed, early, sleepless = [], [], [], []
    for actor in members(turn, watch.party):
        old = turn.world.get(Sleep, actor)
        rested = old.rested + (actor in asleep)
        streak = old.rest_streak + 1 if actor in asleep and is_rest_watch else 0
        if streak and streak >= (needed := long_rest_watches(turn, actor)):
            if not _is_too_soon(watch, actor):
                refreshed.append(actor)
                streak = 0
            elif streak == needed:
                early.append(actor)
        if last and not rested:
            sleepless.append(actor)
        new = Sleep(0, 0, streak) if last else Sleep(rested, old.slept, streak)
        changes += [(actor, new)] * (new != old)
    if sleepless and turn.options(Choices).sleep and not turn.waives(REST):
        for actor in sleepless:
            _stay_awake(watch, actor)
    if changes:
        turn.emit(RestCounted(tuple(changes)), REST)
    if early:
        turn.emit(RestedTooSoon(tuple(early), len(early) > 1), REST)
    if refreshed:
        turn.emit(LongRested(tuple(refreshed), len(refreshed) > 1), REST)
    for actor in refreshed:
        _recover(watch, actor)
        take_rest(turn, actor, "long", told=False)
    for actor in members(turn, watch.party):
        if actor in asleep and actor not in refreshed:
            take_rest(turn, actor, "short", told=False)


@rules.listen
def one_long_rest_a_day(turn: Turn, event: RestTaken) -> None:
    """On the road there is a clock, so the GM's "recover long" is held to it too."""
    if event.rest == "long" and event.told and (party := party_of(turn, event.actor)):
        ended, now = turn.world.get(LastLongRest, event.actor).ended, _watch_number(turn.world.get(Clock, party))
        template = "{actor} has had a long rest in the last 24 hours"
        turn.require(ended is None or not 0 <= now - ended < WATCHES_A_DAY, REST, template, actor=event.actor)
        turn.emit(LongRestNoted(event.actor, now), REST)


def _stay_awake(watch: Watch, actor: str) -> None:
    turn = watch.turn
    dc = sleep_dc(turn, actor)
    total, working = check(turn, "sleep", actor, "constitution", save=True, repeats=watch.repeats)
    turn.emit(StayedAwake(actor, turn.world.get(Sleep, actor).slept, dc, total, total >= dc, working), REST)
    if total < dc:
        exhaust(turn, actor, REST, "lack of sleep")


def _recover(watch: Watch, actor: str) -> None:
    turn, fatigue = watch.turn, watch.turn.world.get(Fatigue, actor)
    if not fatigue.exhaustion:
        return
    counting = turn.options(Choices).supplies and not turn.waives(EXHAUSTION)
    if counting and fatigue.want >= fatigue.exhaustion:
        turn.emit(Unrecovered(actor, fatigue.exhaustion, "it takes a full day of food and water first"), EXHAUSTION)
    elif counting and not _is_provided_for(watch, actor):
        turn.emit(Unrecovered(actor, fatigue.exhaustion, "rest needs both food and water"), EXHAUSTION)
    else:
        turn.emit(Recovered(actor, fatigue.exhaustion - 1), EXHAUSTION)


def _is_provided_for(watch: Watch, actor: str) -> bool:
    """A rest that takes in the day's end goes by that meal, and any other by what is in the stores."""
    if watch.clock.watch in (WATCHES_A_DAY, 1):
        return watch.turn.world.get(Belly, actor).nourished
    stores, (rations, gallons) = watch.turn.world.get(Stores, watch.party), needs(watch, actor)
    fed = grazed_share(watch.turn, actor) >= HALF or stores.rations >= rations * HALF
    return fed and stores.water >= gallons * HALF


@rules.evolve
def walked(world: World, event: Travelled) -> None:
    transport, day = world.get(Transport, event.expedition), world.get(Clock, event.expedition).day
    if not (transport.vehicle == "vessel" and transport.shifts):
        for actor in dict.fromkeys(world.get(Company, event.expedition).members):
            world.put(Footsore(day, hours_today(world, actor, day) + event.hours), actor)


@rules.evolve
def march_corrected(world: World, event: Corrected) -> None:
    """The hours that the GM gives a party are those of each member."""
    if event.values.keys() & {"marched", "day"} and (clock := world.find(Clock, event.name)):
        for actor in world.get(Company, event.name).members:
            world.put(Footsore(clock.day, clock.marched), actor)


@rules.evolve
def long_rested(world: World, event: LongRested) -> None:
    for actor in event.actors:
        for party in world.lookup(MEMBER_OF, actor):
            world.put(LastLongRest(_watch_number(world.get(Clock, party))), actor)


@rules.evolve
def long_rest_noted(world: World, event: LongRestNoted) -> None:
    world.put(LastLongRest(event.watch), event.actor)


@rules.evolve
def napped(world: World, event: Napped) -> None:
    world.update(Sleep, event.actor, slept=event.slept)


@rules.evolve
def rest_counted(world: World, event: RestCounted) -> None:
    for actor, sleep in event.sleep:
        world.put(sleep, actor)

"""One four-hour watch: its kind, its pace, and who is doing what in it."""

from fractions import Fraction
from functools import cached_property
from typing import Literal

import attrs

from turnlog import Component, Corrected, Event, GmAction, HoursPassed, Look, Turn, World, fold
from turnlog_hexcrawl.book import TRAVEL, WATCH_HOURS, WATCHES_A_DAY, Choices, alexander, rules
from turnlog_hexcrawl.land.atlas import terrain_under
from turnlog_hexcrawl.land.terrain import Terrain
from turnlog_hexcrawl.land.weather import CONDITIONS
from turnlog_hexcrawl.party.duties import Duty, Orders
from turnlog_hexcrawl.party.expedition import Clock, Party, Transport, conditions_for, members, position

WATCH = rules.rule(
    "watch",
    """A day is six watches of four hours, each spent travelling, active or at rest. The usual day has two of each.
    (reading) A run of watches ends early at an encounter. A journey to a hex, given more than a day's watches, keeps
    the usual day, travelling first and resting last.""",
    source=alexander(TRAVEL, "Watches", "Watch Types"),
    waivable=False,
)
TIME = rules.rule(
    "time",
    "To place a moment within a watch, a d8 picks the half hour and a d30 the minute of that half hour.",
    source=alexander(TRAVEL, "Watches"),
    waivable=False,
)

Kind = Literal["travel", "active", "rest"]
Pace = Literal["normal", "slow", "fast", "exploration"]
FIRST_NIGHT_WATCH = 5

rules.roll("minute", 30)


def on_duty(look: Look, party: str) -> dict[Duty, list[str]]:
    """Who has each duty in the coming watch."""
    roster: dict[Duty, list[str]] = {}
    if look.options(Choices).duties:
        now = look.world.get(Clock, party).watch
        for actor in members(look, party):
            orders = look.world.get(Orders, actor)
            if (not orders.during or now in orders.during) and not look.is_down(actor):
                roster.setdefault(orders.duty, []).append(actor)
    return roster


def sails_in_shifts(look: Look, party: str) -> bool:
    transport = look.world.get(Transport, party)
    return transport.vehicle == "vessel" and transport.shifts


@attrs.define(slots=False)
class Watch:
    """`repeats` says that it is one of a run, so the number of faces to report could not be known."""

    turn: Turn
    party: str
    kind: Kind
    repeats: bool
    pace: Pace | None = None
    sneaking: bool = False
    ends_the_run: bool = False

    @cached_property
    def clock(self) -> Clock:
        """As the watch began."""
        return self.turn.world.get(Clock, self.party)

    @cached_property
    def roster(self) -> dict[Duty, list[str]]:
        return on_duty(self.turn, self.party)

    @cached_property
    def aboard(self) -> Kind:
        """What the watch is to the members. On a vessel worked in shifts, travel leaves them free."""
        if self.kind == "travel" and sails_in_shifts(self.turn, self.party):
            return "rest" if self.clock.watch >= FIRST_NIGHT_WATCH else "active"
        return self.kind

    @property
    def terrain(self) -> Terrain:
        return terrain_under(self.turn, position(self.turn, self.party).hex)

    @property
    def weathered(self) -> bool:
        """Whether conditions count in this watch."""
        return self.turn.options(Choices).conditions and not self.turn.waives(CONDITIONS)

    @property
    def poor_visibility(self) -> bool:
        return self.weathered and "poor-visibility" in conditions_for(self.turn, self.party)

    def doing(self, duty: Duty) -> list[str]:
        return self.roster.get(duty, [])

    def groups(self, actors: list[str]) -> list[list[str]]:
        """Those without a named group each go alone."""
        groups: dict[tuple[bool, str], list[str]] = {}
        for actor in actors:
            group = self.turn.world.get(Orders, actor).group
            groups.setdefault((group is None, fold(group or actor)), []).append(actor)
        return list(groups.values())


@rules.event("watch-began", "Day {day}, watch {watch}: {expedition} {doing}.")
class WatchBegan(Event):
    expedition: Party
    day: int
    watch: int
    kind: Kind
    doing: str


@rules.event("clock-moved", quiet=True)
class ClockMoved(Event):
    expedition: Party
    day: int
    watch: int
    marched: Fraction


class Legs(Component):
    """How many travel watches a party has begun today, however short they were."""

    watches: int = 0


def begin(watch: Watch, doing: str) -> None:
    watch.turn.emit(WatchBegan(watch.party, watch.clock.day, watch.clock.watch, watch.kind, doing), WATCH)
    if len(watch.turn.stack.games) > 1:
        watch.turn.emit(HoursPassed(tuple(watch.turn.members_of(watch.party)), WATCH_HOURS), WATCH)


def this_watch(look: Look, party: str) -> str:
    clock = look.world.get(Clock, party)
    return f"watch {clock.watch} of day {clock.day}"


def move_the_clock(watch: Watch, hours_marched: Fraction) -> None:
    clock = watch.clock
    if clock.watch == WATCHES_A_DAY:
        watch.turn.emit(ClockMoved(watch.party, clock.day + 1, 1, Fraction(0)), WATCH)
    else:
        watch.turn.emit(ClockMoved(watch.party, clock.day, clock.watch + 1, clock.marched + hours_marched), WATCH)


@rules.evolve
def clock_moved(world: World, event: ClockMoved) -> None:
    world.put(Clock(event.day, event.watch, event.marched), event.expedition)
    if event.watch == 1:
        world.drop(Legs, event.expedition)


@rules.evolve
def watch_began(world: World, event: WatchBegan) -> None:
    if event.kind == "travel":
        world.put(Legs(world.get(Legs, event.expedition).watches + 1), event.expedition)


@rules.evolve
def hours_corrected(world: World, event: Corrected) -> None:
    if "marched" in event.values:
        world.drop(Legs, event.name)


@rules.action("moment", rolls={"half-hour": 8}, anytime=True)
class RollMoment(GmAction):
    """Roll a moment within a watch."""


@rules.event(
    "timed",
    "It happens {hours?{hours:hour/hours}{minutes? and }}{minutes?{minutes:minute/minutes}} into the watch.",
    working="{half-hours:half hour/half hours} gone by, then the d30: minute {minute} of 240",
)
class Timed(Event):
    minute: int
    half_hours: int
    hours: int
    minutes: int


@rules.decide
def roll_moment(turn: Turn, action: RollMoment) -> None:
    (half_hour,), (minutes,) = turn.roll("half-hour", 1, 8), turn.roll("minute", 1, 30)
    minute = (half_hour - 1) * 30 + minutes
    turn.emit(Timed(minute, half_hour - 1, *divmod(minute, 60)), TIME)

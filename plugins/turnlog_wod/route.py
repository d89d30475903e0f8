"""The path that one actor's declared moves make in a turn."""

from fractions import Fraction
from typing import NamedTuple

import attrs

from turnlog import Event, Name, Turn
from turnlog.toolkit import plane
from turnlog.toolkit.plane import Point
from turnlog_wod.book import rules
from turnlog_wod.movement import Moved
from turnlog_wod.plans import Leg
from turnlog_wod.rate import RATE


@rules.event("gave-chase", "{quarry} is already making for {to}, and {actor} follows.")
class GaveChase(Event):
    """Told when the quarry's own move cannot be told yet, because a shot may still cut it short."""

    actor: Name
    quarry: Name
    to: Point


class Stretch(NamedTuple):
    """One declared move, as far as the rate lets it go."""

    leg: Leg
    start: Point
    goal: Point
    before: Fraction
    """The yards of the stretches before it."""
    yards: Fraction
    working: str
    quarry: "Route | None" = None
    """The route of whoever went first, if this move follows them to its end."""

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

    @property
    def is_untold(self) -> bool:
        return self.announced < len(self.stretches)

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
                if (quarry := stretch.quarry) and quarry.is_untold and turn.in_play(quarry.actor):
                    turn.emit(GaveChase(self.actor, quarry.actor, stretch.goal), RATE)
                turn.emit(Moved(self.actor, to, yards, stretch.start, place, goal, short, last, stretch.working), RATE)
            self.announced += 1
            if last:
                break
        if fell:
            del self.stretches[self.announced :]

"""The maneuvers that move: a plain move, engaging, disengaging and hovering."""

from typing import Annotated

from turnlog import Action, Event, Fields, Look, Name, Rule, Turn
from turnlog_wish.bands import step_at
from turnlog_wish.book import Choices, Mode, rules, wish
from turnlog_wish.check import ROLLS, Situation, check
from turnlog_wish.positions import between, space
from turnlog_wish.spots import Landmark, Trip
from turnlog_wish.travel import (
    TRAVEL,
    Footing,
    Stalled,
    chosen_mode,
    make_trip,
    one_direction,
    trip_away,
    trip_toward,
    uses_skill,
)
from turnlog_wish.turns import MANEUVER, order, take_maneuver
from turnlog_wish.velocity import brake, require_velocity

ENGAGE = rules.rule(
    "engage",
    """Those who share a spot are Engaged, and only they can fight hand to hand or touch. Engaging takes one maneuver
    from Close range. Leaving takes one too: a character must disengage, to Close range, before moving in any other
    way. (reading) Only an opponent holds them so, unless engaged-with=anyone.""",
    source=wish("Close and Engaged"),
    options=["engaged-with"],
)

ModeField = Annotated[Mode | None, "if not given, air for a flier and otherwise ground"]


@rules.action("move", rolls=ROLLS)
class Move(Action):
    """Take one maneuver toward or away from an actor or a place."""

    toward: Landmark | None = None
    away: Landmark | None = None
    mode: ModeField = None


@rules.action("engage", rolls=ROLLS)
class Engage(Action):
    """Take the one maneuver from Close range to Engaged."""

    target: Name
    mode: ModeField = None


@rules.action("disengage", rolls=ROLLS)
class Disengage(Action):
    """Take one maneuver out of an engagement, to Close range."""

    toward: Annotated[Landmark | None, "if not given, back the way you came"] = None
    mode: ModeField = None


@rules.action("hover", rolls=ROLLS)
class Hover(Action):
    """Fly one maneuver straight up, and stay there."""


class Care(Fields):
    check: Annotated[bool, "the GM calls for a Travel check; Athletics, without the skill"] = False
    decelerate: Annotated[bool, "brake as part of it; with check=yes, one check serves both"] = False


for verb in ("move", "engage", "disengage", "hover"):
    for fields in (Care, Situation) if verb == "hover" else (Care, Situation, Footing):
        rules.extend(verb)(fields)


@rules.event("engaged", quiet=True)
class Engaged(Event):
    actor: Name
    target: Name


@rules.event("disengaged", quiet=True)
class Disengaged(Event):
    actor: Name
    from_: Name


def engaged_with(look: Look, actor: str) -> list[str]:
    table = space(look)
    return [other for other in table.company(table.spot_of(actor)) if other != actor]


def held_by(look: Look, actor: str) -> str | None:
    """Someone whom the actor must disengage from."""
    anyone, side = look.options(Choices).engaged_with == "anyone", look.side(actor)
    return next((other for other in engaged_with(look, actor) if anyone or look.side(other) != side), None)


@rules.decide
def move(turn: Turn, action: Move) -> None:
    actor, landmark = action.actor, one_direction("move", action.toward, action.away)
    _require_free(turn, actor)
    mode = chosen_mode(turn, actor, action.mode)
    trip = (trip_toward if action.toward else trip_away)(turn, actor, landmark, 1, mode)
    _maneuver(turn, actor, trip, mode, MANEUVER, action.toward, action.away)


@rules.decide
def engage(turn: Turn, action: Engage) -> None:
    actor, target = action.actor, action.target
    gap = between(turn, actor, target, "length")
    if gap == 0:
        template = "{alone?{actor} needs someone else to engage|{actor} is already engaged with {target}}"
        turn.refuse(ENGAGE, template, actor=actor, target=target, alone=actor == target)
    _require_free(turn, actor)
    mode = chosen_mode(turn, actor, action.mode)
    route = between(turn, actor, target, mode)
    if route is None and gap is not None:
        turn.require(False, TRAVEL, "only a flier can reach {goal}, and {actor} is on foot", actor=actor, goal=target)
        mode, route = "air", between(turn, actor, target, "air")
    turn.require(
        route == 1,
        ENGAGE,
        "{actor} is at {range} range of {target}, {route?and the way there takes {route} maneuvers, not 1; "
        "move nearer first|and no way leads there}",
        actor=actor,
        target=target,
        range=str(step_at(gap)),
        route=route,
    )
    if _maneuver(turn, actor, trip_toward(turn, actor, target, route or 1, mode), mode, ENGAGE, target, None):
        turn.emit(Engaged(actor, target), ENGAGE)


@rules.decide
def disengage(turn: Turn, action: Disengage) -> None:
    actor = action.actor
    order.require_turn(turn, actor)
    other = held_by(turn, actor) or next(iter(engaged_with(turn, actor)), None)
    if other is None:
        turn.refuse(ENGAGE, "{actor} is not engaged with anyone, and can simply move", actor=actor)
    mode = chosen_mode(turn, actor, action.mode)
    trip = (trip_toward if action.toward else trip_away)(turn, actor, action.toward or other, 1, mode)
    if _maneuver(turn, actor, trip, mode, ENGAGE, None, other, "disengages"):
        turn.emit(Disengaged(actor, other), ENGAGE)


@rules.decide
def hover(turn: Turn, action: Hover) -> None:
    mode, table = chosen_mode(turn, action.actor, "air"), space(turn)
    _require_free(turn, action.actor)
    _maneuver(turn, action.actor, table.up(table.spot_of(action.actor), 1), mode, TRAVEL, None, None, "rises")


def _require_free(turn: Turn, actor: str) -> None:
    order.require_turn(turn, actor)
    other = held_by(turn, actor)
    template = "{actor} is engaged with {other}, and must first disengage, or reposition"
    turn.require(other is None, ENGAGE, template, actor=actor, other=other)


def _maneuver(
    turn: Turn, actor: str, trip: Trip, mode: Mode, rule: Rule, toward: str | None, away: str | None, how: str = ""
) -> bool:
    care, successes = turn.fields(Care), 1
    if care.decelerate:
        require_velocity(turn)
    if care.check or care.decelerate:
        successes = check(turn, actor, "Travel" if uses_skill(turn, actor, mode) else "Athletics")
    if care.decelerate:
        brake(turn, actor, successes)
    if care.check and successes < 1:
        turn.emit(Stalled(actor, ""), TRAVEL)
        moved = False
    else:
        moved = make_trip(turn, actor, trip, mode, rule, toward=toward, away=away, how=how)
    take_maneuver(turn, actor)
    return moved

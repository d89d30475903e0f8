"""The Reposition action, and leaving the scene by it."""

from typing import Annotated

from turnlog import Action, ActorOut, Event, Look, Name, Turn, Unlisted
from turnlog_wish.bands import PLOT
from turnlog_wish.book import rules
from turnlog_wish.check import ROLLS, Situation, check
from turnlog_wish.maneuvers import ModeField, held_by
from turnlog_wish.positions import between
from turnlog_wish.spots import Landmark
from turnlog_wish.travel import Footing, chosen_mode, make_trip, one_direction, trip_away, trip_toward, uses_skill
from turnlog_wish.turns import REPOSITION, take_action
from turnlog_wish.velocity import brake, require_velocity


@rules.action("reposition", rolls=ROLLS)
class Reposition(Action):
    """Spend the turn's action on moving: one maneuver, or one for each success on a Travel check."""

    toward: Landmark | None = None
    away: Landmark | None = None
    mode: ModeField = None
    check: Annotated[bool, "no: take the one maneuver without rolling"] = True
    decelerate: Annotated[bool, "brake as part of it; its Travel check serves for both"] = False


rules.extend("reposition")(Situation)
rules.extend("reposition")(Footing)


@rules.event(
    "repositioned",
    "{actor}'s Reposition allows {allowed:maneuver/maneuvers}"
    "{successes=none?, as {skilled?no check is made|more would take a Travel skill}|"
    "{failed?, although the check fails}}.",
    working=[
        "{successes=none?|1 maneuver for each success, and never fewer than 1}",
        "{challenge?being engaged adds {challenge} challenge {challenge=1?die|dice} (stand-in)}",
    ],
    private="",
)
class Repositioned(Event):
    actor: Name
    allowed: int
    successes: int | None
    engaged: bool
    challenge: int
    skilled: Unlisted[bool]
    failed: Unlisted[bool]


@rules.event("left-scene", "{actor} is beyond Extreme range: {maneuvers} or more maneuvers from everyone else.")
class LeftScene(Event):
    actor: Name
    maneuvers: int


@rules.calculation("reposition", REPOSITION)
def allowance(look: Look, actor: str, successes: int | None) -> int:
    """The maneuvers that a Reposition allows. Without a check, there are no successes."""
    return max(successes or 0, 1)


@rules.calculation("engaged-challenge", REPOSITION)
def engaged_challenge(look: Look, actor: str) -> int:
    """The challenge dice for repositioning out of an engagement (stand-in)."""
    return 1


@rules.calculation("scene-edge", REPOSITION)
def scene_edge(look: Look, actor: str) -> int:
    """The maneuvers from everyone else at which a Reposition leaves the scene."""
    return PLOT


@rules.decide
def reposition(turn: Turn, action: Reposition) -> None:
    actor, landmark = action.actor, one_direction("reposition", action.toward, action.away)
    take_action(turn, actor, "reposition")
    if action.decelerate:
        require_velocity(turn)
    mode, engaged = chosen_mode(turn, actor, action.mode), held_by(turn, actor) is not None
    successes, challenge, skilled = None, 0, uses_skill(turn, actor, mode)
    if action.check and skilled:
        challenge = max(engaged_challenge(turn, actor), 0) if engaged else 0
        successes = check(turn, actor, "Travel", harder=challenge)
    if action.decelerate:
        skill = "Travel" if skilled else "Athletics"
        brake(turn, actor, check(turn, actor, skill) if successes is None else successes)
    allowed = max(allowance(turn, actor, successes), 1)
    failed = successes is not None and successes < 1
    turn.emit(Repositioned(actor, allowed, successes, engaged, challenge, skilled, failed), REPOSITION)
    trip = (trip_toward if action.toward else trip_away)(turn, actor, landmark, allowed, mode)
    make_trip(turn, actor, trip, mode, REPOSITION, toward=action.toward, away=action.away)
    edge = scene_edge(turn, actor)
    if _is_beyond_everyone(turn, actor, landmark, edge) and not turn.waives(REPOSITION):
        turn.emit(LeftScene(actor, edge), REPOSITION)
        turn.emit(ActorOut(actor, "leaves the scene"), REPOSITION)


def _is_beyond_everyone(look: Look, actor: str, landmark: str, edge: int) -> bool:
    def is_beyond(other: str) -> bool:
        gap = between(look, actor, other, "length")
        return gap is None or gap >= edge

    # Whoever the move was about is usually still in range, which saves looking at the rest.
    if look.in_play(landmark) and not is_beyond(landmark):
        return False
    others = [other for other in look.actors() if other != actor]
    return bool(others) and all(map(is_beyond, others))

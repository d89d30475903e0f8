"""The optional Velocity rule: stopping short is tiring, unless one brakes."""

from typing import Annotated, Literal

from turnlog import Action, Component, Count, Event, Look, Name, Turn, TurnEnded, Unlisted, World
from turnlog_wish.book import Choices, Traits, rules, wish
from turnlog_wish.check import ROLLS, Situation, check
from turnlog_wish.travel import TRAVEL
from turnlog_wish.turns import Exertion, order, take_maneuver

VELOCITY = rules.rule(
    "velocity",
    """With velocity=yes, a turn ends with a Velocity equal to the maneuvers moved in it by Travel skill. If that is
    below the Velocity it began with, the drop minus Toughness is suffered as fatigue. A Travel or Athletics check to
    decelerate, as a maneuver or during one that moves, first takes 1 off the starting Velocity for each success.
    (reading) That goes for a Reposition too, and where the move has a check of its own, one check serves for both.""",
    source=wish("Velocity"),
    options=["velocity"],
)


@rules.state(lasts=False)
class Momentum(Component):
    velocity: Annotated[Count, "as their last turn ended, less any braking since"] = 0


@rules.action("decelerate", rolls=ROLLS)
class Decelerate(Action):
    """Spend a maneuver on braking: each success takes 1 off your Velocity."""

    skill: Annotated[Literal["travel", "athletics"] | None, "if not given, Travel for those who have it"] = None


rules.extend("decelerate")(Situation)


@rules.event(
    "decelerated",
    "{actor} {slowed?brakes from Velocity {before} to|stays at Velocity} {velocity}.",
    private="{actor} {slowed?brakes to|stays at} Velocity {velocity}.",
)
class Decelerated(Event):
    actor: Name
    successes: int
    before: int
    velocity: int
    slowed: Unlisted[bool]


@rules.event(
    "velocity-changed",
    "{moving?{actor} ends the turn at Velocity {velocity}{slowed?, down from {before}: "
    "with Toughness {toughness}, that drop costs {fatigue?{fatigue} fatigue, {total} in all|no fatigue}}.}",
    working="{slowed?starting Velocity {before} - ending Velocity {velocity} - Toughness {toughness} = {excess}}",
    private="{moving?{actor} ends the turn at Velocity {velocity}.}",
)
class VelocityChanged(Event):
    actor: Name
    velocity: int
    fatigue: int
    before: int
    toughness: int
    excess: Unlisted[int]
    moving: Unlisted[bool]
    slowed: Unlisted[bool]
    total: int


@rules.calculation("stop-fatigue", VELOCITY)
def stop_fatigue(look: Look, actor: str, before: int, after: int) -> int:
    """The fatigue for ending a turn slower than it began."""
    return max(before - after - look.world.get(Traits, actor).toughness, 0)


@rules.calculation("braking", VELOCITY)
def braking(look: Look, actor: str, successes: int) -> int:
    """The Velocity that a check to decelerate takes off."""
    return max(successes, 0)


@rules.decide
def decelerate(turn: Turn, action: Decelerate) -> None:
    actor = action.actor
    order.require_turn(turn, actor)
    require_velocity(turn)
    has_skill = turn.world.get(Traits, actor).travel != "none"
    skill = action.skill or ("travel" if has_skill else "athletics")
    turn.require(has_skill or skill != "travel", TRAVEL, "{actor} has no Travel skill; use Athletics", actor=actor)
    brake(turn, actor, check(turn, actor, skill.capitalize()))
    take_maneuver(turn, actor)


def require_velocity(turn: Turn) -> None:
    template = 'Velocity is not in use, so there is nothing to brake; it takes "use wish velocity=yes"'
    turn.require(turn.options(Choices).velocity, VELOCITY, template)


def brake(turn: Turn, actor: str, successes: int) -> None:
    before = turn.world.get(Momentum, actor).velocity
    after = max(before - max(braking(turn, actor, successes), 0), 0)
    turn.emit(Decelerated(actor, successes, before, after, after < before), VELOCITY)


@rules.listen
def end_of_turn(turn: Turn, event: TurnEnded) -> None:
    actor = event.actor
    if turn.options(Choices).velocity and turn.in_play(actor):
        before, so_far = turn.world.get(Momentum, actor).velocity, turn.world.get(Exertion, actor)
        after, toughness = so_far.travelled, turn.world.get(Traits, actor).toughness
        fatigue = 0 if turn.waives(VELOCITY) else max(stop_fatigue(turn, actor, before, after), 0)
        excess, moving, total = before - after - toughness, bool(before or after), so_far.fatigue + fatigue
        turn.emit(
            VelocityChanged(actor, after, fatigue, before, toughness, excess, moving, after < before, total), VELOCITY
        )


@rules.evolve
def decelerated(world: World, event: Decelerated) -> None:
    world.put(Momentum(event.velocity), event.actor)


@rules.evolve
def velocity_changed(world: World, event: VelocityChanged) -> None:
    world.put(Momentum(event.velocity), event.actor)
    world.update(Exertion, event.actor, fatigue=event.total, travelled=0)

"""Rising, sinking and falling."""

from math import ceil
from typing import cast

from turnlog import Effect, EffectEnded, EffectStarted, Event, Look, Name, Turn, World
from turnlog.abilities import Task, modifiers
from turnlog.toolkit import squares
from turnlog.toolkit.grid import Leaving, Move
from turnlog_srd5.book import FEET_A_SQUARE, Aloft, Speeds, rules
from turnlog_srd5.conditions import HELD, conditions, inflict
from turnlog_srd5.damage import Harm, Wound, take_damage
from turnlog_srd5.movement import MAP, OPPORTUNITY, squares_a_turn, threatens
from turnlog_srd5.space import feet_above, feet_between, height_of
from turnlog_srd5.speed import MOVE, Going, speed_in
from turnlog_srd5.topics import MOVEMENT, Moving

MOST_FALLING_DICE = 20


@rules.event("height-changed", "{actor} {fell?falls {fell} feet|{height?is now {height} feet up|lands}}.")
class HeightChanged(Event):
    actor: Name
    height: int
    fell: int = 0


class Rise(Task):
    actor: str
    height: int
    has_provoked: bool = False


class StayUp(Task):
    """Someone in the air falls if nothing keeps them there."""

    actor: str


@rules.before
def change_height(turn: Turn, action: Move) -> None:
    """They sink before they go along, and rise after."""
    actor, height = action.actor, turn.fields(Going).height
    if height is None or height == (now := height_of(turn, actor)):
        return
    turn.require(speed_in(turn, actor, "fly"), MOVE, "{actor} cannot fly", actor=actor)
    flat = squares.gap(MAP.at(turn, actor) or action.to, action.to)
    if more := max(ceil(abs(height - now) / FEET_A_SQUARE) - flat, 0):
        MAP.spend_movement(turn, actor, more, "changing height")
    if height < now:
        turn.emit(HeightChanged(actor, height), MOVE)
    else:
        turn.then(Rise(actor, height))


@rules.task("rise")
def rise(turn: Turn, task: Rise) -> None:
    actor = task.actor
    if not (turn.in_play(actor) and squares_a_turn(turn, actor)):
        return
    reactors = [] if task.has_provoked else [each for each in turn.opponents(actor) if _is_left_below(turn, each, task)]
    if reactors:
        turn.then(task.but(has_provoked=True))
        turn.open_window(Leaving(actor, (), tuple(reactors)), OPPORTUNITY, reactors)
    else:
        turn.emit(HeightChanged(actor, task.height), MOVE)


def _is_left_below(look: Look, other: str, rising: Rise) -> bool:
    now = feet_between(look, other, rising.actor)
    then = feet_above(look, rising.actor, other) + rising.height - height_of(look, rising.actor)
    reaches = threatens(look, other, rising.actor) or set()
    return now is not None and any(now <= each * FEET_A_SQUARE < then for each in cast(set[int], reaches))


@rules.listen
def may_fall(turn: Turn, event: EffectStarted | EffectEnded) -> None:
    if height_of(turn, event.on):
        turn.then(StayUp(event.on))


@rules.task("stay-up")
def stay_up(turn: Turn, task: StayUp) -> None:
    actor, height = task.actor, height_of(turn, task.actor)
    hovers = turn.world.get(Speeds, actor).hover or modifiers(turn, MOVEMENT, Moving(actor, "fly")).giving("hover")
    if not height or hovers or (speed_in(turn, actor, "fly") and conditions(turn, actor).isdisjoint(HELD | {"prone"})):
        return
    turn.emit(HeightChanged(actor, 0, height), MOVE)
    if dice := min(height // 10, MOST_FALLING_DICE):
        total, working = turn.roll_expression("damage", f"{dice}d6", by=actor)
        take_damage(
            turn, Wound(None, actor, magical=True, name="falling"), [Harm("bludgeoning", total, f"{dice}d6 {working}")]
        )
        if not turn.effect(actor, "prone"):
            inflict(turn, actor, Effect("prone"), MOVE)


@rules.evolve
def height_changed(world: World, event: HeightChanged) -> None:
    world.put(Aloft(event.height), event.actor)

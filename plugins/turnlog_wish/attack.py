"""A small attack with wounds, which stands in for WISH's combat so that a fight can end."""

from typing import Annotated

from turnlog import (
    Action,
    Component,
    Count,
    Dictated,
    Event,
    Look,
    Name,
    Turn,
    Unlisted,
    World,
    about_to_hit,
    about_to_hurt,
    was_hurt,
)
from turnlog.toolkit import Downfall, pools, require_target
from turnlog_wish.bands import FARTHEST, RANGE, step_at
from turnlog_wish.book import Traits, rules
from turnlog_wish.check import ROLLS, Situation, check
from turnlog_wish.maneuvers import ENGAGE
from turnlog_wish.positions import between
from turnlog_wish.spots import Marker, Position
from turnlog_wish.turns import take_action

ATTACK = rules.rule(
    "attack",
    """(stand-in) The source has no combat; a table that plays WISH's own reports the wounds dealt as damage=N. Here an
    attack is the turn's action, and a check against a target within the attacker's reach. With a success or more, it
    deals the successes plus the weapon minus the target's Toughness in wounds, and at least 1. Whoever reaches their
    wound threshold is out.""",
    source="not WISH: a stand-in of turnlog's own",
)


@rules.state(lasts=True)
class Body(Component):
    wounds: Annotated[Count, "stand-in"] = 0


@rules.action("attack", rolls=ROLLS)
class Attack(Action):
    """Attack someone within reach (stand-in)."""

    target: Name
    damage: Annotated[Dictated[Count | None], "the wounds dealt, if the table worked them out"] = None


rules.extend("attack")(Situation)


@rules.event(
    "attacked", "{actor} {hit?hits|misses} {target} at {range} range (stand-in combat).", shows=[Position, Marker]
)
class Attacked(Event):
    actor: Name
    target: Name
    hit: bool
    successes: int | None
    maneuvers: int | None
    range: Unlisted[str]


@rules.event(
    "wounded",
    "{target} takes {damage:wound/wounds}, and now has {wounds}; they are out at {threshold}.",
    working="{working}",
    private="{target} takes {damage:wound/wounds}.",
)
class Wounded(Event):
    target: Name
    damage: int
    wounds: int
    threshold: int
    working: Unlisted[str]


@rules.calculation("reach", RANGE)
def reach(look: Look, actor: str) -> int:
    """The most maneuvers of range at which an actor can attack."""
    return FARTHEST[look.world.get(Traits, actor).reach]


@rules.calculation("damage", ATTACK)
def damage(look: Look, actor: str, target: str, successes: int) -> int:
    """The wounds that a hit deals (stand-in)."""
    return max(successes + look.world.get(Traits, actor).weapon - look.world.get(Traits, target).toughness, 1)


@rules.decide
def attack(turn: Turn, action: Attack) -> None:
    actor, target = action.actor, action.target
    take_action(turn, actor)
    require_target(turn, ATTACK, actor, target)
    gap = between(turn, actor, target, "range")
    _require_reach(turn, actor, target, gap)
    successes = pools.reported(turn, "pool")
    if successes is not None or action.damage is None:
        successes = check(turn, actor, "attack", reported=successes)
    hit = (bool(action.damage) or successes is None or successes > 0) and about_to_hit(turn, actor, target)
    turn.emit(Attacked(actor, target, hit, successes, gap, str(step_at(gap))), ATTACK)
    if hit:
        _wound(turn, action, successes or 0)


def _require_reach(turn: Turn, actor: str, target: str, gap: int | None) -> None:
    most, band = reach(turn, actor), turn.world.get(Traits, actor).reach
    melee = band == "engaged"
    turn.require(
        gap is not None and gap <= most,
        ENGAGE if melee else RANGE,
        "{target} is at {range} range{gap?, {gap:maneuver/maneuvers} off}, and {actor} "
        "{melee?must be Engaged to attack|reaches only {band} range, which ends at {most}}",
        actor=actor,
        target=target,
        range=str(step_at(gap)),
        gap=gap,
        melee=melee,
        band=band.capitalize(),
        most=most,
    )


def _wound(turn: Turn, action: Attack, successes: int) -> None:
    target, traits = action.target, turn.world.get(Traits, action.target)
    if action.damage is None:
        dealt = max(damage(turn, action.actor, target, successes), 0)
        weapon = turn.world.get(Traits, action.actor).weapon
        plain = successes + weapon - traits.toughness
        working = f"stand-in damage: successes {successes} + weapon {weapon} - Toughness {traits.toughness} = {plain}"
        working += "; a hit deals at least 1" * (plain < 1)
    else:
        dealt, working = action.damage, "damage as reported"
    dealt = about_to_hurt(turn, action.actor, target, dealt)
    wounds = turn.world.get(Body, target).wounds + dealt
    turn.emit(Wounded(target, dealt, wounds, traits.wound_threshold, working), ATTACK)
    downfall.check(turn, target)
    was_hurt(turn, action.actor, target, dealt)


@rules.evolve
def wounded(world: World, event: Wounded) -> None:
    world.update(Body, event.target, wounds=event.wounds)


def _is_spent(look: Look, actor: str) -> bool:
    return look.world.get(Body, actor).wounds >= look.world.get(Traits, actor).wound_threshold


downfall = Downfall(
    rules,
    ATTACK,
    ("wounds", "wound-threshold"),
    _is_spent,
    "falls, and is out of the fight",
    is_dead=lambda look, actor: False,
)


rules.health("wounds", lambda look, actor: look.world.get(Traits, actor).wound_threshold, wounds=True)

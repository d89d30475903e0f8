"""What an `arm` holds: an attack, a spell, a breath or a gaze."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

import attrs

from turnlog import (
    Between,
    Component,
    Count,
    DiceExpression,
    Event,
    Fields,
    InputError,
    Look,
    Name,
    Turn,
    TurnStarted,
    World,
    fold,
    spend_counter,
)
from turnlog.toolkit import d20
from turnlog.toolkit.d20 import Ability
from turnlog_srd5.book import FEET_A_SQUARE, DamageType, creature, rules, srd

ARM = rules.rule(
    "arm",
    """Attacks and spells are the arms on a creature's sheet. Anyone can also strike unarmed, with proficiency, for 1 +
    their Strength modifier in bludgeoning damage. An arm with a recharge is spent by one use, and comes back after a
    rest, or when a d6 at the start of its owner's turn shows that number or more.""",
    source=srd("Melee Attacks", "Limited Usage"),
    refusal="{actor}'s {arm} has not recharged",
)
rules.roll("recharge", 6)

UNARMED = "Unarmed"
Shape = Literal["sphere", "cone", "line", "cube"]


@rules.arms
class Armament(Fields):
    to_hit: int | None = None
    damage: Annotated[DiceExpression | None, "of a hit; with no to-hit, what the save is against"] = None
    type: DamageType | None = None
    plus: Annotated[Mapping[DamageType, DiceExpression], "more on each hit, as fire:1d6"] = attrs.field(factory=dict)
    reach: Annotated[Count | None, "feet; 5 if there is no range"] = None
    range: Annotated[Count | None, "feet"] = None
    long_range: Count | None = None
    critical: Annotated[int, Between(2, 20), "the lowest face that is a critical hit"] = 20
    magical: Annotated[bool | None, "by default, if it is cast"] = None
    save: Ability | None = None
    dc: int | None = None
    half: Annotated[bool, "a save halves the damage"] = False
    save_damage: Annotated[DiceExpression | None, "what the save that follows a hit is against"] = None
    save_type: DamageType | None = None
    area: Annotated[Mapping[Shape, Count], "feet, as sphere:20"] = attrs.field(factory=dict)
    width: Annotated[Count, "of a line"] = FEET_A_SQUARE
    targets: Annotated[int | None, Between(1), "the most that it can be cast on; for a player, 1 if not given"] = None
    effect: Annotated[str | None, "a condition or other effect, on whoever does not save"] = None
    shift: Annotated[Mapping[str, int], "what that effect does, as ac:2"] = attrs.field(factory=dict)
    rounds: Annotated[int | None, Between(1), "that the effect lasts"] = None
    repeat_save: Annotated[bool, "the bearer saves again as each of their turns ends"] = False
    escape: Annotated[int | None, "the DC to break free of its effect"] = None
    concentration: bool = False
    heals: DiceExpression | None = None
    temp_hp: DiceExpression | None = None
    ac: Annotated[Count, "as a reaction to a hit, added to Armor Class until the owner's next turn"] = 0
    extra_action: Annotated[bool, "gives one more action in this turn"] = False
    takes: Annotated[Literal["action", "bonus", "reaction", "nothing"] | None, "by default, an action"] = None
    recharge: Annotated[int | None, Between(1, 6), "the lowest face of a d6 that brings it back"] = None
    recharges_with: Annotated[str | None, "another arm, with which it is spent"] = None
    ignores_cover: Annotated[bool, "cover adds nothing to the save"] = False

    @property
    def melee_reach(self) -> int:
        """0 for an arm that is only ranged."""
        return (FEET_A_SQUARE if self.range is None else 0) if self.reach is None else max(self.reach, FEET_A_SQUARE)

    @property
    def farthest(self) -> int:
        return max(self.melee_reach, self.range or 0, self.long_range or 0)

    @property
    def cost(self) -> Literal["action", "bonus", "reaction", "nothing"]:
        return self.takes or ("reaction" if self.ac else "nothing" if self.extra_action else "action")


class Weapon(NamedTuple):
    name: str
    does: Armament
    costs: Mapping[str, int]

    @property
    def charge(self) -> str:
        return fold(self.does.recharges_with or self.name)


@rules.carry
class Discharged(Component):
    arms: tuple[tuple[str, int], ...] = ()
    """Each with the face that recharges it."""


@rules.event("discharged", quiet=True)
class ArmDischarged(Event):
    actor: Name
    arms: tuple[tuple[str, int], ...]


@rules.event(
    "recharge-rolled", "{actor}'s {arm} {ready?recharges|does not recharge}: {die}, and it needs {needs}.", private=""
)
class RechargeRolled(Event):
    actor: Name
    arm: str
    die: int
    needs: int
    ready: bool


def unarmed(look: Look, actor: str) -> Weapon:
    strength = d20.ability_modifier(look, actor, "str")
    return Weapon(
        UNARMED, Armament(strength + creature(look, actor).proficiency, str(max(1 + strength, 0)), "bludgeoning"), {}
    )


def _is_charged(look: Look, actor: str, weapon: Weapon) -> bool:
    return not weapon.does.recharge or all(
        fold(name) != weapon.charge for name, _ in look.world.get(Discharged, actor).arms
    )


def at_hand(look: Look, actor: str) -> list[Weapon]:
    """The arms that the actor can pay for, and that are charged."""
    weapons = (Weapon(arm.name, look.armament(arm), arm.costs) for arm in look.arms(actor))
    return [weapon for weapon in weapons if _is_charged(look, actor, weapon)]


def attacks_at_hand(look: Look, actor: str) -> list[Weapon]:
    return attacks_among(look, actor, at_hand(look, actor))


def attacks_among(look: Look, actor: str, arms: list[Weapon]) -> list[Weapon]:
    """With an unarmed strike for someone who has no other way to hit in melee."""
    weapons = [weapon for weapon in arms if weapon.does.to_hit is not None]
    return weapons if any(weapon.does.melee_reach for weapon in weapons) else [*weapons, unarmed(look, actor)]


def named(turn: Turn, actor: str, typed: str) -> Weapon:
    if fold(typed) == fold(UNARMED) and all(fold(arm.name) != fold(typed) for arm in turn.arms(actor)):
        return unarmed(turn, actor)
    arm = turn.arm(actor, typed)
    return Weapon(arm.name, turn.armament(arm), arm.costs)


def use_up(turn: Turn, actor: str, weapon: Weapon) -> None:
    for counter, amount in weapon.costs.items():
        spend_counter(turn, actor, counter, amount)
    if needs := weapon.does.recharge:
        turn.require(_is_charged(turn, actor, weapon), ARM, actor=actor, arm=weapon.name)
        spent = {**dict(turn.world.get(Discharged, actor).arms), weapon.does.recharges_with or weapon.name: needs}
        turn.emit(ArmDischarged(actor, tuple(spent.items())), ARM)


def recharge_all(turn: Turn, actor: str) -> None:
    if turn.world.get(Discharged, actor).arms:
        turn.emit(ArmDischarged(actor, ()), ARM)


@rules.listen
def roll_to_recharge(turn: Turn, event: TurnStarted) -> None:
    actor = event.actor
    for name, needs in turn.world.get(Discharged, actor).arms:
        (die,) = turn.roll("recharge", 1, 6, by=actor)
        turn.emit(RechargeRolled(actor, name, die, needs, die >= needs), ARM)


@rules.evolve
def discharged(world: World, event: ArmDischarged) -> None:
    world.put(Discharged(event.arms), event.actor)


@rules.evolve
def recharged(world: World, event: RechargeRolled) -> None:
    if event.ready:
        world.put(
            Discharged(tuple(each for each in world.get(Discharged, event.actor).arms if each[0] != event.arm)),
            event.actor,
        )


def require_whole(weapon: Weapon) -> None:
    """Refuses to guess what a half-written arm means."""
    does = weapon.does
    if (does.save is None) != (does.dc is None):
        raise InputError(f"{weapon.name} needs both save= and dc=; give the arm again")
    if does.long_range is not None and does.range is None:
        raise InputError(f"{weapon.name} has long-range= and no range=; give the arm again")
    if does.escape is not None and not does.effect:
        raise InputError(f"{weapon.name} has escape= and no effect= to escape from; give the arm again")
    if len(does.area) > 1:
        raise InputError(f"{weapon.name} has more than one area; give the arm again")

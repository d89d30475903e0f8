"""An `arm`: an attack, a spell, a breath or a gaze on one line. It is read as an ability."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import attrs

from turnlog import Arm, Between, Count, DiceExpression, Fields, InputError, Look, World, keyword
from turnlog.abilities import Stack
from turnlog.toolkit.d20 import Ability
from turnlog_srd5.book import FEET_A_SQUARE, DamageType, rules, srd

ARM = rules.rule(
    "arm",
    """Attacks and spells are the arms and abilities on a creature's sheet. Anyone can also strike unarmed, with
    proficiency, for 1 + their Strength modifier in bludgeoning damage. One with a recharge is spent by one use, and
    comes back after a rest, or when a d6 at the start of its owner's turn shows that number or more.""",
    source=srd("Melee Attacks", "Limited Usage"),
    refusal="{actor}'s {arm} has not recharged",
)
Shape = Literal["sphere", "cylinder", "cone", "line", "cube"]
Table = dict[str, Any]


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
    silvered: bool = False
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


def as_ability(game: Stack, arm: Arm) -> tuple[str, str]:
    """Its name and its definition."""
    return arm.name, source_for(arm.name, armament(game, arm), arm.costs)


def source_for(name: str, does: Armament, costs: Mapping[str, int]) -> str:
    return json.dumps({**_table(name, does, costs), "name": name, "game": rules.name}, separators=(",", ":"))


def armament(game: Stack, arm: Arm) -> Armament:
    does: Armament = Look(game, World()).armament(arm)
    return does


def _table(name: str, does: Armament, costs: Mapping[str, int]) -> Table:
    is_attack = does.to_hit is not None
    area: dict[Any, int] = dict(does.area)
    area |= {"width": does.width} if "line" in area else {}
    table: Table = {
        "kind": "arm",
        "takes": does.takes or ("reaction" if does.ac else "nothing" if does.extra_action else "action"),
        "costs": dict(costs),
        "range": FEET_A_SQUARE if does.heals and does.range is None and does.reach is None else does.range,
        "reach": does.reach,
        "long-range": does.long_range if does.range is not None else None,
        "anywhere": does.range is None and does.reach is None and not is_attack and not does.heals,
        "area": dict(list(area.items())[:1]) if len(does.area) > 1 else area,
        "targets": does.targets,
        "repeats": not does.area and bool(is_attack or (does.damage and not does.save)),
        "concentration": does.concentration,
        "recharge": does.recharge,
        "recharges-with": does.recharges_with,
        "magical": does.magical,
        "material": "silvered" if does.silvered else None,
        "do": [_attack(name, does)] if is_attack else _steps(name, does) or [{"let": {}}],
    }
    if does.ac:
        turns_it = f"not critical and total - ac < {does.ac} and not has(self, {name!r})"
        table["on"] = {"event": "about-to-hit", "as": "target", "when": turns_it, "target": "self"}
    return {key: value for key, value in table.items() if value is not None}


def _dice(text: str) -> str:
    return f"dice({text!r})"


def _damage(type_: str | None, dice: str | None, plus: Mapping[Any, str]) -> Table:
    parts = {type_ or "untyped": dice} if dice else {}
    for kind, more in plus.items():
        parts[kind] = f"{parts[kind]}+{more}" if kind in parts else more
    return {kind: _dice(each) for kind, each in parts.items()}


def _attack(name: str, does: Armament) -> Table:
    rider = _damage(does.save_type, does.save_damage, {})
    after = (
        _saved_against(name, does, rider)
        if does.save
        else [*([{"damage": rider}] if rider else []), *_effect(name, does)]
    )
    damage = _damage(does.type, does.damage, does.plus)
    return {"attack": does.to_hit, "damage": damage, "critical-on": does.critical, "hit": after}


def _steps(name: str, does: Armament) -> list[Table]:
    steps: list[Table] = []
    if does.ac:
        steps.append({"effect": name, "to": "self", "until": "start", "shifts": {"srd5.ac": does.ac}})
    if does.extra_action:
        steps.append({"extra-action": True})
    steps += [{key: _dice(dice)} for key, dice in (("heal", does.heals), ("temp-hp", does.temp_hp)) if dice]
    damage = _damage(does.type, does.damage, does.plus) if does.damage else {}
    if does.save:
        steps += _saved_against(name, does, damage)
    else:
        steps += [*([{"damage": damage}] if damage else []), *_effect(name, does)]
    if does.concentration and not (does.effect or does.shift):
        steps.append({"effect": name, "to": "self", **({"rounds": does.rounds} if does.rounds else {})})
    return steps


def _saved_against(name: str, does: Armament, damage: Table) -> list[Table]:
    save = {"save": does.save, "dc": does.dc or 0, "half": does.half, "ignores-cover": does.ignores_cover}
    return [save | {"damage": damage, "fail": _effect(name, does)}]


def _effect(name: str, does: Armament) -> list[Table]:
    """An arm that only shifts calculations leaves an effect of its own name."""
    if not (does.effect or does.shift):
        return []
    step = {
        "effect": does.effect or name,
        "rounds": does.rounds,
        "shifts": {keyword(calculation): change for calculation, change in does.shift.items()},
        "repeat-save": does.save if does.repeat_save else None,
        "dc": does.dc if does.repeat_save else does.escape,
    }
    return [{key: value for key, value in step.items() if value is not None}]


def require_whole(look: Look, actor: str, name: str) -> None:
    """Refuses to guess what a half-written arm means."""
    does = look.arm(actor, name).read_by(look.stack.game_of("srd5") or look.stack, armament)
    if (does.save is None) != (does.dc is None):
        raise InputError(f"{name} needs both save= and dc=; give the arm again")
    if does.long_range is not None and does.range is None:
        raise InputError(f"{name} has long-range= and no range=; give the arm again")
    if does.escape is not None and not does.effect:
        raise InputError(f"{name} has escape= and no effect= to escape from; give the arm again")
    if len(does.area) > 1:
        raise InputError(f"{name} has more than one area; give the arm again")

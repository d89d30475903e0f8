"""Rolling damage, taking it, and regeneration."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from turnlog import (
    Component,
    Event,
    InputError,
    Look,
    Name,
    Turn,
    TurnStarted,
    Unlisted,
    World,
    about_to_hurt,
    restore_health,
    was_hurt,
    with_dice_doubled,
)
from turnlog_srd5.book import DAMAGE_TYPES, Vitals, creature, hp_of, rules, srd
from turnlog_srd5.concentration import shake
from turnlog_srd5.conditions import conditions
from turnlog_srd5.dying import drop, max_hp

DAMAGE = rules.rule(
    "damage",
    """A critical hit rolls all its damage dice twice. Each type is then taken apart, after any halving for a save and
    any other change: immunity leaves none, resistance halves it, rounding down, and vulnerability doubles it.
    Temporary hit points go first. They never add up: the larger amount stands (reading: the bearer may choose). Healing
    stops at the maximum.""",
    source=srd(
        "Damage Rolls", "Critical Hits", "Damage Resistance and Vulnerability", "Healing", "Temporary Hit Points"
    ),
    waivable=False,
)
REGENERATION = rules.rule(
    "regeneration",
    """A creature that regenerates regains hit points as its turn starts, if it has any left and has not taken a type of
    damage that stops it since its last turn.""",
    source=srd("Monsters"),
    waivable=False,
)


_TAG = re.compile(rf"\[\s*({'|'.join(DAMAGE_TYPES)})\s*\]", re.IGNORECASE)


class Harm(NamedTuple):
    type: str | None
    amount: int
    working: str = ""


class Scorched(Component):
    """Their regeneration is stopped for one turn."""


@rules.event(
    "damaged",
    "{target} takes {damage?{damage}|no} damage{types? ({types:list})}"
    "{damage?, and has {hp:hit point/hit points}{temp-hp? and {temp-hp} temporary}}.",
    working=["{steps}", "{damage?Hit points: {before} - {damage}{absorbed? + {absorbed} temporary} leaves {hp}}"],
    public="{target} takes {damage} damage, and has {hp:hit point/hit points}.",
    private="{target} takes {damage?{damage}|no} damage{types? ({types:list})}{damage?{hp=none?|, and has {hp:hit"
    " point/hit points}}}.",
    whose={"target": ("hp", "temp-hp", "before", "absorbed", "types")},
)
class Damaged(Event):
    target: Name
    damage: int
    hp: int
    temp_hp: int
    types: tuple[str, ...]
    before: Unlisted[int]
    absorbed: Unlisted[int]
    steps: Unlisted[str]
    scorched: Unlisted[bool]


@rules.event("regeneration-stopped", "{actor} does not regenerate in this turn.")
class RegenerationStopped(Event):
    actor: Name


@rules.calculation("damage-taken", DAMAGE)
def damage_taken(look: Look, target: str, amount: int) -> int:
    """What a creature takes from one blow, before its resistances."""
    return amount


def _by_tag(type_: str | None, dice: str) -> list[tuple[str | None, str]]:
    """A tag such as [fire] is for the terms since the last one, as in Avrae."""
    *tagged, rest = _TAG.split(dice)
    pieces: list[tuple[str | None, str]] = [
        (tag.lower(), piece) for piece, tag in zip(tagged[::2], tagged[1::2], strict=True)
    ]
    pieces += [(type_, rest)] if rest.strip() else []
    if all(piece.count("(") == piece.count(")") for _, piece in pieces) and all(
        piece.lstrip()[:1] in ("+", "-") for _, piece in pieces[1:]
    ):
        return [(each, piece.strip().removeprefix("+")) for each, piece in pieces]
    if len({tag.lower() for tag in tagged[1::2]}) > 1:
        raise InputError(f"{dice} has several types of damage inside brackets or a product; add them up outside")
    return [(tagged[1].lower(), dice)]


def roll_harm(turn: Turn, parts: Sequence[tuple[str | None, str]], critical: bool = False) -> list[Harm]:
    """Each part is a type and its dice, and they are rolled in order."""
    tagged = (each for type_, dice in parts for each in _by_tag(type_, dice))
    parts = [(type_, with_dice_doubled(dice) if critical else dice) for type_, dice in tagged]
    if parts[1:] and (reported := turn.reported_total("damage")) is not None:
        is_mixed = len({type_ for type_, _ in parts}) > 1
        return [Harm(parts[0][0], reported, f"{reported}, as reported" + " and all taken as this type" * is_mixed)]
    harms = []
    for type_, dice in parts:
        total, working = turn.roll_expression("damage", dice)
        harms.append(Harm(type_, total, working if "d" not in dice else f"{dice} {working}"))
    return harms


def guard_against(look: Look, target: str, type_: str | None, magical: bool) -> tuple[bool, bool, bool]:
    """Whether they are immune, resistant and vulnerable."""
    sheet, stone = creature(look, target), "petrified" in conditions(look, target)
    names = {type_} if magical else {type_, f"nonmagical-{type_}"}
    immune, resists, vulnerable = (
        not names.isdisjoint(each) for each in (sheet.immune, sheet.resist, sheet.vulnerable)
    )
    return immune or (stone and type_ == "poison"), resists or stone, vulnerable


def _by_type(harms: Sequence[Harm]) -> Mapping[str | None, Harm]:
    merged: dict[str | None, Harm] = {}
    for harm in harms:
        old = merged.get(harm.type)
        merged[harm.type] = (
            Harm(harm.type, old.amount + harm.amount, f"{old.working} + {harm.working}") if old else harm
        )
    return merged


def _after_any_save(harm: Harm, halved: bool) -> Harm:
    amount = max(harm.amount, 0)
    rolled = f"{harm.working} = {amount}" if harm.working else str(amount)
    working = f"{(harm.type or 'damage').capitalize()}: {rolled}"
    if halved:
        return Harm(harm.type, amount // 2, f"{working}, halved by the save to {amount // 2}")
    return Harm(harm.type, amount, working)


def _changed(look: Look, target: str, parts: list[Harm], magical: bool) -> Iterator[Harm]:
    """A change to the whole blow falls on its first type that can hurt, and any rest of a reduction on the next."""
    total = sum(part.amount for part in parts)
    change = int(damage_taken(look, target, total)) - total
    for part in parts:
        if change and not guard_against(look, target, part.type, magical)[0]:
            amount = max(part.amount + change, 0)
            change -= amount - part.amount
            yield Harm(part.type, amount, f"{part.working}, changed to {amount}")
        else:
            yield part


def _suffered(look: Look, target: str, harm: Harm, magical: bool) -> Harm:
    immune, resists, vulnerable = guard_against(look, target, harm.type, magical)
    amount, steps = harm.amount, [harm.working]
    if immune:
        return Harm(harm.type, 0, f"{harm.working}, to which {target} is immune")
    if resists:
        steps.append(f"halved by resistance to {(amount := amount // 2)}")
    if vulnerable:
        steps.append(f"doubled by vulnerability to {(amount := amount * 2)}")
    return Harm(harm.type, amount, ", ".join(steps))


def take_damage(
    turn: Turn,
    source: str | None,
    target: str,
    harms: Sequence[Harm],
    *,
    halved: bool = False,
    magical: bool = True,
    critical: bool = False,
    knock_out: bool = False,
) -> None:
    parts = [_after_any_save(harm, halved) for harm in _by_type(harms).values()]
    parts = [_suffered(turn, target, part, magical) for part in _changed(turn, target, parts, magical)]
    parts = [part._replace(amount=about_to_hurt(turn, source, target, part.amount, part.type)) for part in parts]
    damage = sum(part.amount for part in parts)
    vitals = turn.world.get(Vitals, target)
    absorbed = min(vitals.temp_hp, damage)
    left = vitals.hp - (damage - absorbed)
    scorched = any(part.amount and part.type in creature(turn, target).regeneration_stopped_by for part in parts)
    types, steps = tuple(part.type for part in parts if part.type), "; ".join(part.working for part in parts)
    after = (max(left, 0), vitals.temp_hp - absorbed)
    turn.emit(Damaged(target, damage, *after, types, vitals.hp, absorbed, steps, scorched), DAMAGE)
    if left > 0:
        shake(turn, target, damage)
    elif damage and (turn.in_play(target) or turn.is_down(target)):
        drop(turn, target, -left, was_up=vitals.hp > 0, critical=critical, knock_out=knock_out)
    was_hurt(turn, source, target, damage, next(iter(types), None))


def _hurt(turn: Turn, target: str, amount: int, type_: str | None) -> None:
    take_damage(turn, None, target, [Harm(type_, amount)])


rules.health("hp", max_hp, hurts=_hurt, types=DAMAGE_TYPES, mortal=True, exact=True)


@rules.listen
def regenerate(turn: Turn, event: TurnStarted) -> None:
    actor = event.actor
    if (amount := creature(turn, actor).regeneration) and turn.world.find(Scorched, actor):
        turn.emit(RegenerationStopped(actor), REGENERATION)
    elif amount and 0 < hp_of(turn, actor) < max_hp(turn, actor):
        restore_health(turn, actor, amount, REGENERATION)


@rules.evolve
def damaged(world: World, event: Damaged) -> None:
    world.update(Vitals, event.target, hp=event.hp, temp_hp=event.temp_hp)
    if event.scorched:
        world.put(Scorched(), event.target)


@rules.evolve
def cooled(world: World, event: RegenerationStopped) -> None:
    world.drop(Scorched, event.actor)

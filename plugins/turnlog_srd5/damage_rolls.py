"""Rolling damage, with all that abilities add to it."""

import re
from collections.abc import Mapping
from typing import Literal

from turnlog import InputError, Look, Turn, fold, most_of, with_dice_doubled
from turnlog.abilities import Ability, Dice, Expression, Frame, Modifiers, modifiers, roll_for
from turnlog_srd5.book import DAMAGE_TYPES, DamageType, rules
from turnlog_srd5.damage import DAMAGE, Harm
from turnlog_srd5.topics import DAMAGE_ROLL, Dealing

_TAG = re.compile(rf"\[\s*({'|'.join(DAMAGE_TYPES)})\s*\]", re.IGNORECASE)
_PLAIN_POOL = re.compile(r"(\d*)d(\d+)(?![\w!])")
Kind = DamageType | Literal["untyped", "choice", "weapon"]
Damage = Mapping[Kind, Expression]
"""Dice by type. "choice" is the type that was chosen, and "weapon" that of the attack that it adds to."""


@rules.calculation("damage", DAMAGE)
def damage_dealt(look: Look, attacker: str, target: str, rolled: int) -> int:
    """The damage of a hit's own type, before resistance."""
    return rolled


def parts_of(look: Look, frame: Frame, damage: Damage, own_type: str | None = None) -> list[tuple[str | None, str]]:
    """Each type, with its dice as text."""
    values, parts = frame.variables(look), list[tuple[str | None, str]]()
    for kind, expression in damage.items():
        amount = expression.amount(look, values)
        type_ = own_type if kind == "weapon" else None if kind == "untyped" else fold(frame.chosen(kind))
        if amount or not parts:
            parts.append((type_, amount.text if isinstance(amount, Dice) else str(amount)))
    return parts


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


def roll_damage(turn: Turn, frame: Frame, damage: Damage, dealing: Dealing, extra: str | None = None) -> list[Harm]:
    """Its parts are rolled in order, and `extra` last."""
    parts = parts_of(turn, frame, damage)
    if not parts and not extra:
        return []
    first = parts[0][0] if parts else None
    found = modifiers(turn, DAMAGE_ROLL, dealing.but(type=first or ""))
    parts = [each for type_, dice in (*parts, *([(first, extra)] if extra else [])) for each in _by_tag(type_, dice)]
    parts = [(type_, with_dice_doubled(dice) if dealing.critical else dice) for type_, dice in parts]
    if found:
        parts[0] = parts[0][0], _with_better_dice(parts[0][1], found)
    if (parts[1:] or found) and (reported := turn.reported_total("damage")) is not None:
        is_mixed = len({type_ for type_, _ in parts}) > 1
        harms = [Harm(parts[0][0], reported, f"{reported}, as reported" + " and all taken as this type" * is_mixed)]
    else:
        harms = [_rolled(turn, type_, dice, next(iter(found.giving("maximize")), "")) for type_, dice in parts]
        terms = found.terms(harms[0].amount)
        turn.came_to("damage", int(sum(change for _, change in terms)))
        harms += [Harm(first, int(change), f"{label} {change}") for label, change in terms]
        harms += [roll_more(turn, held.ability, dealing, first, dice.text) for held, _, dice in found.dice()]
    found.use_up(turn)
    if dealing.attack:
        _, (_, *changes) = damage_dealt.worked(turn, dealing.attacker, dealing.target, harms[0].amount)
        harms += [Harm(harms[0].type, int(change), f"{label} {change}") for label, change in changes]
    return harms


def _with_better_dice(dice: str, found: Modifiers) -> str:
    more, reroll = sum(found.giving("extra-dice").values()), max(found.giving("reroll").values(), default=0)
    dice = _PLAIN_POOL.sub(lambda pool: f"{int(pool[1] or 1) + more}d{pool[2]}", dice, count=1) if more else dice
    return _PLAIN_POOL.sub(rf"\g<0>ro<={reroll}", dice) if reroll else dice


def _rolled(turn: Turn, type_: str | None, dice: str, maximized_by: str) -> Harm:
    if maximized_by:
        return Harm(type_, most_of(dice), f"{dice} at its most, by {maximized_by}")
    total, working = turn.roll_expression("damage", dice)
    return Harm(type_, total, working if "d" not in dice else f"{dice} {working}")


def roll_more(turn: Turn, ability: Ability, dealing: Dealing, type_: str | None, dice: str) -> Harm:
    """Dice that an ability adds, under its own name."""
    dice = with_dice_doubled(dice) if dealing.critical else dice
    with turn.part_of("damage", adds_up=True):
        total, working = roll_for(turn, ability, Dice(dice), dealing.attacker)
    return Harm(type_, total, f"{ability.name} {working if 'd' not in dice else f'{dice} {working}'}")


def dealing_for(look: Look, frame: Frame, target: str) -> Dealing:
    level = frame.values.get("spell-level")
    spell = {"spell": level is not None, "spell_level": level or 0, "school": frame.values.get("spell-school", "")}
    return Dealing(frame.caster, target, frame.ability(look).name, "").but(**spell)

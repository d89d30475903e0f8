"""The chance of a hit or a failed save, and the damage to be expected, with all that abilities do to those."""

from collections.abc import Mapping

from turnlog import Look, typical_roll
from turnlog.abilities import Dice, Frame, Held, Modifiers, abilities_of, modifiers
from turnlog_srd5.book import FEET_A_SQUARE, creature
from turnlog_srd5.damage import guard_against
from turnlog_srd5.damage_rolls import Damage, dealing_for, parts_of
from turnlog_srd5.deeds import deed_of
from turnlog_srd5.harming import SaveStep, is_magic
from turnlog_srd5.saves import save_bonus
from turnlog_srd5.sight import can_see
from turnlog_srd5.spellcasting import spell_dc
from turnlog_srd5.striking import AttackStep, ability_behind, armor_against, attack_bonus
from turnlog_srd5.topics import ATTACK_ROLL, DAMAGE_ROLL, SAVING_THROW, SaveFacts, Suffering, Swing

PAST_A_WARD = 0.6
"""The share of blows that are taken to get by an effect that can turn one aside."""
GAIN_BY_REROLL = 0.7


def mean_of(amount: object) -> float:
    return typical_roll(amount.text) if isinstance(amount, Dice) else float(amount)  # type: ignore[arg-type]


def _added(found: Modifiers, base: float) -> float:
    return float(sum(by for _, by in found.terms(int(base)))) + sum(mean_of(dice) for _, _, dice in found.dice())


def _to_reach(needed: float, helped: object, hindered: object) -> float:
    """The chance that a d20 shows so much."""
    chance = min(max((21 - needed) / 20, 0), 1)
    return chance if bool(helped) == bool(hindered) else 1 - (1 - chance) ** 2 if helped else chance**2


def swing_of(look: Look, frame: Frame, target: str, melee: bool) -> Swing:
    deed = deed_of(look, frame)
    is_spell = not deed.is_attack or "spell" in deed.details.properties
    swing = Swing(frame.actor, target, deed.name, not is_spell, is_spell, melee, not melee, FEET_A_SQUARE, melee)
    return swing.but(
        feet=FEET_A_SQUARE if melee else 6 * FEET_A_SQUARE,
        ability=frame.values.get("strikes-with") or ability_behind(look, frame, melee),
        properties=deed.details.properties,
        two_handed="two-handed" in deed.details.properties,
    )


def chance_to_hit(look: Look, step: AttackStep, frame: Frame, swing: Swing) -> tuple[float, float, int]:
    """That of any hit, that of a critical one, and 1 for advantage or -1 for disadvantage."""
    attacker, target, found = swing.attacker, swing.target, modifiers(look, ATTACK_ROLL, swing)
    if found.giving("forbid"):
        return 0, 0, 0
    bonus = attack_bonus(look, attacker, swing.name, step.attack.whole(look, frame.variables(look)))
    needed = armor_against(look, swing) - bonus - _added(found, bonus)
    helped = (found.giving("advantage") or not can_see(look, target, attacker)) and not found.giving("no-advantage")
    hindered = found.giving("disadvantage") or not (can_see(look, attacker, target) or found.giving("senses"))
    lowest = min((step.critical_on, *found.giving("critical-on").values()))
    hit = _to_reach(min(max(needed, 2), lowest), helped, hindered)
    hit *= PAST_A_WARD if any(map(_wards, abilities_of(look, target))) else 1
    return hit, hit if found.giving("critical") else _to_reach(lowest, helped, hindered), bool(helped) - bool(hindered)


def _wards(held: Held) -> bool:
    steps = (step for each in held.ability.triggers if each.role == "target" for step in each.do.steps())
    return held.effect is not None and any(step.needs_a_moment for step in steps)


def chance_to_fail(look: Look, step: SaveStep, frame: Frame, target: str) -> tuple[float, float]:
    """With the share of the damage that they can expect."""
    variables, level = frame.variables(look, target), frame.values.get("spell-level")
    dc = step.dc.whole(look, variables) if step.dc else variables.get("dc") or spell_dc(look, frame.actor)
    facts = SaveFacts(target, frame.caster, step.save, dc, frame.ability(look).name, step.at_stake(frame)).but(
        magical=is_magic(look, frame),
        spell=level is not None,
        spell_level=level or 0,
        school=frame.values.get("spell-school", ""),
        half=step.half,
    )
    found, bonus = modifiers(look, SAVING_THROW, facts), save_bonus(look, target, step.save)
    if found.giving("spare"):
        return 0, 0
    fails = 1 - _to_reach(dc - bonus - _added(found, bonus), found.giving("advantage"), found.giving("disadvantage"))
    fails = 0 if found.giving("succeed") else 1 if found.giving("fail") else fails
    if step.half and found.giving("evasion"):
        return fails, fails / 2
    return fails, (1 + fails) / 2 if step.half or found.giving("half") else fails


def damage_to(look: Look, frame: Frame, damage: Damage, target: str, swing: Swing | None = None) -> float:
    """Keeping someone from regenerating counts as so much more."""
    parts = parts_of(look, frame, damage)
    if not parts:
        return 0
    dealing = dealing_for(look, frame, target).but(type=parts[0][0] or "", **_of_the_attack(swing))
    found, sheet, total = modifiers(look, DAMAGE_ROLL, dealing), creature(look, target), 0.0
    is_magical = bool(frame.values.get("is-magical")) or is_magic(look, frame)
    material = getattr(frame.ability(look).details, "material", "")
    for place, (kind, dice) in enumerate(parts):
        amount = typical_roll(dice)
        amount += 0 if place else _added(found, amount) + GAIN_BY_REROLL * bool(found.giving("reroll"))
        facts = Suffering(target, frame.caster, kind or "", is_magical, swing is not None, dealing.spell, material)
        guards, immune, resists, vulnerable = guard_against(look, facts)
        amount = max(amount + _added(guards, amount), 0) * (0.5 if resists else 1) * (2 if vulnerable else 1)
        if not (immune or guards.giving("absorb")):
            total += amount + sheet.regeneration * (kind in sheet.regeneration_stopped_by) / 2
    return total


def _of_the_attack(swing: Swing | None) -> Mapping[str, object]:
    shared = ("weapon", "spell", "melee", "ranged", "ability", "properties", "two_handed")
    return {"attack": True, **{name: vars(swing)[name] for name in shared}} if swing else {}

"""The steps that call for a save, deal damage, heal and regenerate."""

from typing import Any, ClassVar, cast

import attrs

from turnlog import Event, Look, Name, Rule, Turn, Unlisted, change_sheet, fold, most_of, restore_health
from turnlog.abilities import (
    NO_STEPS,
    AbilityStep,
    Block,
    Dice,
    EffectStep,
    Expression,
    Frame,
    HealStep,
    Task,
    modifiers,
)
from turnlog.toolkit import d20
from turnlog_srd5.aim import COVER_BONUS, Cover, cover_of
from turnlog_srd5.book import Vitals, creature, hp_of, rules, srd
from turnlog_srd5.checks import Luck
from turnlog_srd5.damage import DAMAGE, Harm, Taken, Wound, take_damage
from turnlog_srd5.damage_rolls import Damage, dealing_for, roll_damage
from turnlog_srd5.deeds import deed_of
from turnlog_srd5.dying import downfall, max_hp
from turnlog_srd5.movement import MAP
from turnlog_srd5.saves import AfterSaves, RollSave, Saving
from turnlog_srd5.spellcasting import spell_dc
from turnlog_srd5.targets import spreads_from_its_user
from turnlog_srd5.topics import HEALING, Healing

REGENERATION = rules.rule(
    "regeneration",
    """A creature that regenerates regains hit points as its turn starts, unless it has taken a type of damage that
    stops it since its last turn. One that lingers at 0 hit points dies then, if it is stopped.""",
    source=srd("Monsters"),
    waivable=False,
)


@rules.event("amount-rolled", "{actor} rolls {total} for {what}.", working="{working}")
class AmountRolled(Event):
    actor: Name
    what: str
    total: int
    working: Unlisted[str]


@rules.event("temp-hp-gained", "{actor} {gained?has|keeps their} {temp-hp} temporary hit points.", private="")
class TempHpGained(Event):
    actor: Name
    temp_hp: int
    gained: bool


@rules.event("regeneration-stopped", "{actor} does not regenerate in this turn.")
class RegenerationStopped(Event):
    actor: Name


class SaveStep(AbilityStep):
    """Each target saves, and any damage is rolled once for all."""

    save: d20.Ability
    dc: Expression | None = None
    damage: Damage = attrs.field(factory=dict)
    half: bool = False
    ignores_cover: bool = False
    against: tuple[str, ...] = ()
    fail: Block = NO_STEPS
    pass_: Block = NO_STEPS

    @property
    def main_roll(self) -> str:
        return "save"

    def at_stake(self, frame: Frame) -> tuple[str, ...]:
        """The types of damage and the effects that a failure brings."""
        named = [*self.against, *self.damage]
        for step in self.fail.steps():
            named += [step.effect, *step.conditions] if isinstance(step, EffectStep) else getattr(step, "damage", ())
        return tuple(dict.fromkeys(fold(frame.chosen(each)) for each in named))


@rules.step("save")
def call_for_saves(turn: Turn, step: SaveStep, frame: Frame) -> None:
    targets = [each for each in dict.fromkeys(frame.targets) if turn.in_play(each) or turn.is_down(each)]
    values, line, caster = frame.values, frame.facts.get("line", {}), frame.caster
    level, friends = values.get("spell-level"), 0
    for target in targets:
        variables = frame.variables(turn, target)
        dc = step.dc.whole(turn, variables) if step.dc else variables.get("dc") or spell_dc(turn, frame.actor)
        saving = Saving(
            target,
            caster,
            step.save,
            dc,
            frame.ability(turn).name,
            step.at_stake(frame),
            magical=is_magic(turn, frame),
            spell=level is not None,
            spell_level=level or 0,
            school=values.get("spell-school", ""),
            half=step.half and bool(step.damage),
            allies_before=friends,
            luck=Luck(target in line.get("advantage", ()), target in line.get("disadvantage", ())),
            cover=0 if step.ignores_cover or step.save != "dex" else COVER_BONUS[_cover_against(turn, frame, target)],
            is_for_a_step=True,
        )
        friends += target != caster and turn.side(target) == turn.side(caster)
        turn.then(RollSave(saving))
    turn.then(AfterSaves(frame))


def is_magic(look: Look, frame: Frame) -> bool:
    """Whether a save against it is against magic."""
    return bool(frame.values.get("is-magic", getattr(frame.ability(look).details, "magical", False)))


def _cover_against(look: Look, frame: Frame, target: str) -> Cover:
    """It is from an area's origin, and where the GM names whom one catches, no one has said where that is."""
    zone = frame.zone
    if "line" not in frame.facts or not frame.facts["line"] or target == frame.actor:
        return "none"
    if zone and zone.at:
        return cover_of(MAP.sight_from(look, [zone.origin or zone.at], target)._replace(behind=None))
    if zone and (zone.holds is None or not spreads_from_its_user(deed_of(look, frame))):
        return "none"
    return cover_of(MAP.sight(look, frame.actor, target))


@rules.task("after-saves")
def after_saves(turn: Turn, task: AfterSaves) -> None:
    frame, step = task.frame, task.frame.step(turn)
    _deal(
        turn, frame, step.damage, [(target, share == "half") for target, _, share, _ in task.results if share != "none"]
    )
    badly = tuple(target for target, success, _, margin in task.results if not success and margin >= 5)
    for steps, wanted in ((step.fail, False), (step.pass_, True)):
        if steps and (those := [target for target, success, _, _ in task.results if success is wanted]):
            # The DC is remembered, for an effect that is saved against again.
            dc = {"dc": step.dc.whole(turn, frame.variables(turn))} if step.dc else {}
            turn.then(frame.but(values={**frame.values, **dc}).going_on(steps, those, line={}, failed_badly=badly))


class DamageStep(AbilityStep):
    """Damage with no roll to hit and no save, rolled once for all. Steps under `then` know what was `dealt`."""

    damage: Damage
    then: Block = NO_STEPS

    @property
    def main_roll(self) -> str:
        return "damage"


class Wounding(Task):
    """It is skipped for someone whom an earlier dart has killed."""

    wound: Wound
    harms: tuple[tuple[str | None, int, str], ...]
    halved: bool


@rules.step("damage")
def damage_each(turn: Turn, step: DamageStep, frame: Frame) -> None:
    _deal(turn, frame, step.damage, [(target, False) for target in frame.targets], step.then)


def _deal(turn: Turn, frame: Frame, damage: Damage, struck: list[tuple[str, bool]], then: Block = NO_STEPS) -> None:
    struck = [each for each in struck if turn.in_play(each[0]) or turn.is_down(each[0])]
    if not (damage and struck):
        return
    dealing = dealing_for(turn, frame, struck[0][0])
    harms = tuple(map(tuple, roll_damage(turn, frame, damage, dealing, frame.facts.get("line", {}).get("extra"))))
    magical = bool(frame.values.get("is-magical")) or is_magic(turn, frame)
    for target, halved in struck:
        after = frame.going_on(then, [target], line={}) if then else None
        wound = Wound(frame.caster, target, name=dealing.name, magical=magical, spell=dealing.spell, then=after)
        turn.then(Wounding(wound, cast(Any, harms), halved))


@rules.task("wounding")
def wound_one(turn: Turn, task: Wounding) -> None:
    if turn.in_play(task.wound.target) or turn.is_down(task.wound.target):
        take_damage(turn, task.wound, [Harm(*each) for each in task.harms], task.halved)


def _roll_amount(
    turn: Turn, frame: Frame, what: str, expression: Expression, extra: str | None = None
) -> tuple[int, int]:
    """What it comes to, and the most that it could."""
    amount = expression.amount(turn, frame.variables(turn))
    if not (isinstance(amount, Dice) or extra):
        return max(amount, 0), max(amount, 0)
    dice = "+".join(filter(None, (amount.text if isinstance(amount, Dice) else str(amount), extra)))
    total, working = turn.roll_expression("healing", dice)
    turn.emit(AmountRolled(frame.actor, what, max(total, 0), f"{dice}: {working}"), DAMAGE)
    return max(total, 0), most_of(dice)


def heal(turn: Turn, healing: Healing, amount: int, most: int, rule: Rule = DAMAGE) -> None:
    found = modifiers(turn, HEALING, healing)
    amount = most if found.giving("maximize") else amount
    changes = dict.fromkeys(found.giving("forbid"), 0) or {label: int(by) for label, by in found.terms(amount)}
    amount = 0 if found.giving("forbid") else max(amount + sum(changes.values()), 0)
    if causes := (*found.giving("maximize"), *changes):
        turn.emit(HealingChanged(healing.target, causes, amount), rule)
    if amount or not causes:
        restore_health(turn, healing.target, amount, rule)


@rules.event("healing-changed", "With {causes:list}, the healing of {target} is {amount}.", private="")
class HealingChanged(Event):
    target: Name
    causes: tuple[str, ...]
    amount: int


@rules.step("heal")
def heal_each(turn: Turn, step: HealStep, frame: Frame) -> None:
    if frame.targets:
        amount, most = _roll_amount(turn, frame, "healing", step.heal, frame.facts.get("line", {}).get("extra"))
        is_spell, name = "spell-level" in frame.values, frame.ability(turn).name
        for target in frame.targets:
            if frame.facts.get("line") or turn.in_play(target) or turn.is_down(target):
                heal(turn, Healing(frame.caster, target, name, is_spell, frame.values.get("slot", 0)), amount, most)


class TempHpStep(AbilityStep):
    """Temporary hit points, rolled once for all."""

    temp_hp: Expression

    @property
    def main_roll(self) -> str:
        return "healing"


@rules.step("temp-hp")
def give_temp_hp(turn: Turn, step: TempHpStep, frame: Frame) -> None:
    amount, _ = _roll_amount(turn, frame, "temporary hit points", step.temp_hp) if frame.targets else (0, 0)
    for target in frame.targets:
        had = turn.world.get(Vitals, target).temp_hp
        turn.emit(TempHpGained(target, max(had, amount), amount > had), DAMAGE)
        change_sheet(turn, target, DAMAGE, temp_hp=max(had, amount))


class RegenerateStep(AbilityStep):
    """As a turn starts: heals, unless one of these types of damage was taken since the last."""

    is_bookkeeping: ClassVar[bool] = True
    regenerate: Expression
    stopped_by: Expression | None = None


@rules.step("regenerate")
def regenerate(turn: Turn, step: RegenerateStep, frame: Frame) -> None:
    actor, values = frame.actor, frame.variables(turn)
    stoppers = step.stopped_by(turn, values) if step.stopped_by else ()
    if any(each in stoppers for each in turn.world.get(Taken, actor).before):
        turn.emit(RegenerationStopped(actor), REGENERATION)
    elif hp_of(turn, actor) < max_hp(turn, actor):
        amount = step.regenerate.whole(turn, values)
        heal(turn, Healing(actor, actor, frame.ability(turn).name, False, 0), amount, amount, REGENERATION)
    if not hp_of(turn, actor) and not creature(turn, actor).hero:
        downfall.fall(turn, actor)

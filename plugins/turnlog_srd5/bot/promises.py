"""What one use of an ability can be expected to do, read from its steps."""

from collections.abc import Callable
from typing import Any

import attrs

from turnlog import Look, fold
from turnlog.abilities import (
    AbilityStep,
    Block,
    ChangeStep,
    CheckStep,
    Dice,
    EachStep,
    Frame,
    HealStep,
    HurtStep,
    IfStep,
    LetStep,
    RequireStep,
    UseStep,
    Zone,
    actors_in,
    frame_for,
    set_off_by,
)
from turnlog_srd5.bot.chances import chance_to_fail, chance_to_hit, damage_to, mean_of, swing_of
from turnlog_srd5.bot.ways import Way
from turnlog_srd5.casting import numbers_of
from turnlog_srd5.deeds import Deed, attacks_of, deeds_of
from turnlog_srd5.harming import DamageStep, RegenerateStep, SaveStep, TempHpStep
from turnlog_srd5.spellcasting import lowest_slot
from turnlog_srd5.steps import MoveAreaStep
from turnlog_srd5.striking import AttackStep, ExtraStep

SHARE_IN_DICE = 0.65
"""Of a blow's damage, roughly what a critical hit doubles."""
DEEPEST = 4


@attrs.define
class Promise:
    """In hit points, for one target."""

    harm: float = 0
    healing: float = 0
    shelter: float = 0
    """Temporary hit points and the like, which need no wound to be of use."""
    own: float = 0
    """What its user gains, if they are not the target."""
    changes: dict[str, float] = attrs.Factory(dict)
    """What it makes of the moment that it answers."""
    others: list[tuple[float, AbilityStep, Frame]] = attrs.Factory(list)
    """The steps that are no matter of arithmetic, each after the chance that it is reached."""


def frame_of(look: Look, deed: Deed, way: Way, target: str, /, **facts: Any) -> Frame:
    line = {"cast": not deed.is_attack}
    frame, values = (
        frame_for(deed.held, deed.ability.basics.do, (target,), facts),
        numbers_of(look, deed, way.slot, line),
    )
    values = {**values, **frame.values} if deed.held.effect and "dc" in frame.values else {**frame.values, **values}
    zone = Zone(deed.area, holds=(target,)) if deed.area else frame.zone
    return frame.but(values={**values, "choice": way.choice, "amount": 1}, zone=zone, facts={**facts, "line": line})


def promise_of(look: Look, frame: Frame, melee: bool = True) -> Promise:
    """Of the frame's list of steps, for its first target."""
    reader = _Reader(look, frame.actor, frame.targets[0], melee)
    only = frame.ability(look).basics.only if frame.block == "do" else None
    if only is None or only(look, frame.variables(look)):
        reader.read(frame, 1)
    return reader.promise


class _Reader:
    def __init__(self, look: Look, user: str, target: str, melee: bool) -> None:
        self.look, self.user, self.target, self.melee = look, user, target, melee
        self.promise, self._depth = Promise(), 0

    def read(self, frame: Frame, chance: float) -> None:
        look = self.look
        for place, line in enumerate(frame.ability(look).blocks[frame.block].lines if frame.block and chance else ()):
            frame = frame.but(next=place)
            named = actors_in(look, line.to(look, frame.variables(look))) if line.to else frame.targets
            for target in (each for each in dict.fromkeys(named) if each in (self.user, self.target)):
                step, aimed = line.step, frame.but(targets=(target,))
                if line.when and not line.when(look, aimed.variables(look)):
                    continue
                if isinstance(step, RequireStep) and not step.require(look, aimed.variables(look)):
                    return
                if isinstance(step, LetStep):
                    frame = frame.but(values={**frame.values, **self._typical(step.let, aimed)})
                elif reading := _READINGS.get(type(step)):
                    reading(self, step, aimed, chance)
                else:
                    self.promise.others.append((chance, step, aimed))

    def _typical(self, named: Any, frame: Frame) -> dict[str, Any]:
        values = {name: each(self.look, frame.variables(self.look)) for name, each in named.items()}
        return {name: round(mean_of(each)) if isinstance(each, Dice) else each for name, each in values.items()}

    def _then(self, frame: Frame, block: Block, chance: float, **facts: Any) -> None:
        if block:
            self.read(frame.going_on(block, **facts), chance)

    def _hurts(self, frame: Frame, amount: float) -> None:
        if frame.targets[0] == self.target:
            self.promise.harm += amount
        else:
            self.promise.own -= amount

    def _mean(self, expression: Any, frame: Frame) -> float:
        return max(mean_of(expression.amount(self.look, frame.variables(self.look))), 0)

    def attack(self, step: AttackStep, frame: Frame, chance: float) -> None:
        look, (target,) = self.look, frame.targets
        swing = swing_of(look, frame, target, self.melee)
        hit, critical, luck = chance_to_hit(look, step, frame, swing)
        harmful, damage = hit + SHARE_IN_DICE * critical, damage_to(look, frame, step.damage, target, swing)
        self._hurts(frame, chance * harmful * damage)
        for each in set_off_by(look, "hit", **vars(swing), advantage=luck > 0, disadvantage=luck < 0):
            if each.held.bearer == self.user:
                self.read(frame_for(each.held, each.trigger.do, each.targets(look), each.facts), chance * harmful)
        self._then(frame, step.hit, chance * hit, dealt=round(damage), last_dealt=round(damage))
        self._then(frame, step.miss, chance * (1 - hit))

    def save(self, step: SaveStep, frame: Frame, chance: float) -> None:
        fails, share = chance_to_fail(self.look, step, frame, frame.targets[0])
        self._hurts(frame, chance * share * damage_to(self.look, frame, step.damage, frame.targets[0]))
        self._then(frame, step.fail, chance * fails, failed_badly=(), fails=fails)
        self._then(frame, step.pass_, chance * (1 - fails))

    def damage(self, step: DamageStep, frame: Frame, chance: float) -> None:
        damage = damage_to(self.look, frame, step.damage, frame.targets[0])
        self._hurts(frame, chance * damage)
        self._then(frame, step.then, chance, dealt=round(damage), last_dealt=round(damage))

    def extra(self, step: ExtraStep, frame: Frame, chance: float) -> None:
        self.promise.harm += chance * damage_to(self.look, frame, step.extra, self.target)

    def hurt(self, step: HurtStep, frame: Frame, chance: float) -> None:
        self._hurts(frame, chance * self._mean(step.hurt, frame))

    def heal(self, step: HealStep | RegenerateStep, frame: Frame, chance: float) -> None:
        amount = chance * self._mean(step.heal if isinstance(step, HealStep) else step.regenerate, frame)
        if frame.targets[0] == self.target:
            self.promise.healing += amount
        else:
            self.promise.own += amount / 2

    def temp_hp(self, step: TempHpStep, frame: Frame, chance: float) -> None:
        if frame.targets[0] == self.target:
            self.promise.shelter += chance * self._mean(step.temp_hp, frame)

    def branch(self, step: IfStep, frame: Frame, chance: float) -> None:
        self._then(frame, step.then if step.if_(self.look, frame.variables(self.look)) else step.else_, chance)

    def each(self, step: EachStep, frame: Frame, chance: float) -> None:
        self._then(frame, step.each, chance)

    def check(self, step: CheckStep, frame: Frame, chance: float) -> None:
        self._then(frame, step.pass_, chance / 2)
        self._then(frame, step.fail, chance / 2)

    def change(self, step: ChangeStep, frame: Frame, chance: float) -> None:
        self.promise.changes |= self._typical(step.change, frame)

    def move_area(self, step: MoveAreaStep, frame: Frame, chance: float) -> None:
        self.promise.others.append((chance, step.but(then=Block()), frame))
        self._then(frame, step.then, chance)

    def use(self, step: UseStep, frame: Frame, chance: float) -> None:
        if self._depth < DEEPEST and (deed := deed_used(self.look, self.user, step, frame.values.get("choice"))):
            way = Way(deed.ability, lowest_slot(deed), next(iter(deed.ability.basics.choices), None), bool(deed.reach))
            self._depth, self.melee = self._depth + 1, way.melee
            self.read(frame_of(self.look, deed, way, frame.targets[0]), chance)


def deed_used(look: Look, actor: str, step: UseStep, choice: str | None) -> Deed | None:
    name = choice if step.use in ("choice", "weapon") else step.use
    named = (each for each in deeds_of(look, actor) if fold(each.name) == fold(name or ""))
    return next(named if name else iter(attacks_of(look, actor)), None)


_READINGS: dict[type, Callable[[_Reader, Any, Frame, float], None]] = {
    AttackStep: _Reader.attack,
    SaveStep: _Reader.save,
    DamageStep: _Reader.damage,
    ExtraStep: _Reader.extra,
    HurtStep: _Reader.hurt,
    HealStep: _Reader.heal,
    RegenerateStep: _Reader.heal,
    TempHpStep: _Reader.temp_hp,
    IfStep: _Reader.branch,
    EachStep: _Reader.each,
    CheckStep: _Reader.check,
    ChangeStep: _Reader.change,
    MoveAreaStep: _Reader.move_area,
    UseStep: _Reader.use,
}

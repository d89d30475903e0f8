"""The steps that an ability can take in any game."""

import json
from collections.abc import Mapping
from fractions import Fraction
from itertools import count, product
from typing import Any, ClassVar

import attrs

from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ABILITY, rules
from turnlog.registry.abilities import Topic
from turnlog.registry.namespace import qualified
from turnlog.rules import sheets
from turnlog.rules.abilities.expressions import Dice, Expression, Values
from turnlog.rules.abilities.frames import Frame, actors_in
from turnlog.rules.abilities.game import Usage
from turnlog.rules.abilities.model import NO_STEPS, Block
from turnlog.rules.abilities.triggers import Happened
from turnlog.rules.abilities.using import ability_named, choose_main_roll, use
from turnlog.rules.arms import with_sheet_defaults
from turnlog.rules.corrections import alter
from turnlog.rules.counters import CounterRefreshed, spend_counter
from turnlog.rules.effects import end_effect, retime_effect
from turnlog.rules.health import Hurt, restore_health
from turnlog.schema.data import AbilityStep, Event, Moment, Task
from turnlog.schema.literals import write
from turnlog.schema.markers import FreeText, Name
from turnlog.schema.names import fold, unknown
from turnlog.schema.sentences import render
from turnlog.state.characters import Effect, Inventory, Until, Zone, in_force

Amounts = Mapping[str, Expression]


@rules.event("moment-changed", "With {ability}, {told}.", private="")
class MomentChanged(Event):
    actor: Name
    ability: str
    field: str
    before: Any
    after: Any
    told: FreeText


@rules.event("ability-said", "{name}: {text}")
class AbilitySaid(Event):
    actor: Name
    name: str
    text: FreeText


class EffectStep(AbilityStep):
    """Puts an effect on each target. With `modify`, `on` or `gives`, they have those while it lasts."""

    effect: str
    rounds: Expression | None = None
    until: Until | None = None
    of: Expression | None = None
    repeat_save: str | None = None
    escape: Expression | None = None
    dc: Expression | None = None
    parent: str = ""
    conditions: tuple[str, ...] = ()
    changes: Amounts = attrs.field(factory=dict)
    shifts: Amounts = attrs.field(factory=dict)
    stacks: bool = False
    remember: Amounts = attrs.field(factory=dict)
    area: Amounts = attrs.field(factory=dict)
    stays: bool = False
    outlasts: bool = False
    mundane: bool = False
    does: str = ""


def stat_changes(look: Look, changes: Amounts, values: Values) -> dict[str, Fraction]:
    lines = look.stack.sheet("actor")
    numbers = [name for name, line in lines.items() if line.is_numeric]
    for name in changes:
        if lines.spelling(name) not in numbers:
            raise InputError(f"changes has an {unknown('numeric stat', name, numbers)}")
    return {
        qualified(lines[lines.spelling(name) or ""]): Fraction(by.whole(look, values)) for name, by in changes.items()
    }


@rules.step("effect")
def start(turn: Turn, step: EffectStep, frame: Frame) -> None:
    game = frame.ability(turn).game.ability_rules
    if step.outlasts:
        frame = frame.but(values={**frame.values, "concentration": ""})
    if step.mundane:
        frame = frame.but(
            values={key: each for key, each in frame.values.items() if key not in game.kept_by_any_effect}
        )
    for target in (each for each in dict.fromkeys(frame.targets) if turn.in_play(each) or turn.is_down(each)):
        effect = _effect_for(turn, step, frame, target)
        if step.stacks:
            effect = _stacked(turn, target, effect)
        elif step.stays and not frame.values.get("concentration"):
            effect = _beside_its_like(turn, target, effect)
        if game.affect(turn, frame, target, effect):
            for name in step.conditions:
                game.affect(turn, frame, target, Effect(name, effect.by, parent=(target, effect.name)))


def _stacked(look: Look, target: str, effect: Effect) -> Effect:
    """Of several that have one name only the strongest counts, so this one takes in what that one changes."""
    same = (each.changes for each in in_force(look.effects(target)) if each.name == effect.name)
    old = next(same, dict[str, Fraction]())
    return effect.but(changes={stat: by + old.get(stat, 0) for stat, by in effect.changes.items()})


def _beside_its_like(look: Look, bearer: str, effect: Effect) -> Effect:
    """A second area is numbered, so that it does not replace the first."""
    names = (f"{effect.name} {number}" for number in count(2))
    if not look.effect(bearer, effect.name):
        return effect
    name = next(each for each in names if not look.effect(bearer, each))
    return effect.but(name=name, does=effect.does and json.dumps(json.loads(effect.does) | {"name": name}))


def _effect_for(turn: Turn, step: EffectStep, frame: Frame, target: str) -> Effect:
    values, name = frame.variables(turn, target), frame.chosen(step.effect)
    changes = stat_changes(turn, step.changes, values)
    zone = frame.zone if step.stays else None
    if step.area:
        holds = frame.zone.holds if frame.zone else None
        zone = Zone({shape: size.whole(turn, values) for shape, size in step.area.items()}, holds=holds)
    bearers = (target, frame.actor, frame.caster) if step.parent else ()
    parents = [(each, old) for each in bearers for old in turn.effects(each) if fold(old.name) == fold(step.parent)]
    parent = next(((each, old.name) for each, old in sorted(parents, key=lambda p: p[1].by != frame.caster)), None)
    dc, game_keeps = step.escape or step.dc, frame.ability(turn).game.ability_rules.kept_by_any_effect
    remembered = {key: frame.number(turn, each, target) for key, each in step.remember.items()}
    return Effect(
        name,
        frame.caster,
        step.until,
        next(iter(actors_in(turn, step.of(turn, values))), None) if step.of else None,
        max(frame.number(turn, step.rounds, target), 1) if step.rounds else None,
        {calculation: Fraction(by.whole(turn, values)) for calculation, by in step.shifts.items()},
        changes,
        parent,
        step.repeat_save,
        dc.whole(turn, values) if dc else values.get("dc") if step.repeat_save else None,
        does=step.does,
        values=frame.kept(turn) | remembered if step.does or frame.values.keys() & game_keeps else {},
        zone=zone,
    )


class EndStep(AbilityStep):
    """Ends these effects on each target. An effect that names itself ends only its own casting."""

    is_bookkeeping: ClassVar[bool] = True
    end: tuple[str, ...]


@rules.step("end")
def end(turn: Turn, step: EndStep, frame: Frame) -> None:
    for target, name in product(frame.targets, map(frame.chosen, step.end)):
        own = Effect(name, frame.values.get("caster")) if name == frame.effect else None
        end_effect(turn, target, name, "" if own else frame.ability(turn).name, ABILITY, only=own)


class HurtStep(AbilityStep):
    """Deals damage in the game's own units, rolled once for all."""

    hurt: Expression
    type: str | None = None

    @property
    def main_roll(self) -> str:
        return "damage"


@rules.step("hurt")
def hurt(turn: Turn, step: HurtStep, frame: Frame) -> None:
    amount = max(frame.number(turn, step.hurt, roll="damage"), 0) if frame.targets else 0
    turn.then(*(Hurting(target, amount, step.type) for target in frame.targets))


class Hurting(Task):
    target: str
    amount: int
    type: str | None


@rules.task("hurting")
def hurt_one(turn: Turn, task: Hurting) -> None:
    turn.carry_out(Hurt(task.target, task.amount, task.type))


class HealStep(AbilityStep):
    """Restores health, rolled once for all."""

    heal: Expression

    @property
    def main_roll(self) -> str:
        return "healing"


@rules.step("heal")
def heal(turn: Turn, step: HealStep, frame: Frame) -> None:
    if not turn.stack.health:
        # A refusal in a trigger would stop the turn from ever ending.
        told = f"{turn.stack.name} does not say what health is, so the healing is left to the GM"
        turn.emit(AbilitySaid(frame.actor, frame.ability(turn).name, told), ABILITY)
        return
    amount = max(frame.number(turn, step.heal, roll="healing"), 0) if frame.targets else 0
    for target in frame.targets:
        restore_health(turn, target, amount, ABILITY)


class CheckStep(AbilityStep):
    """Each target makes the game's usual check."""

    check: str
    dc: Expression | None = None
    pass_: Block = NO_STEPS
    fail: Block = NO_STEPS

    @property
    def main_roll(self) -> str:
        return "check"


@rules.step("check")
def check(turn: Turn, step: CheckStep, frame: Frame) -> None:
    for target in frame.targets:
        dc = step.dc.whole(turn, frame.variables(turn, target)) if step.dc else None
        made = turn.make_check(target, frame.chosen(step.check), dc, "check")
        turn.then(frame.going_on(step.pass_ if made.success else step.fail, [target]))


class IfStep(AbilityStep):
    """Takes one list of steps for the targets of whom it is true, and another for the rest."""

    is_bookkeeping: ClassVar[bool] = True
    if_: Expression
    then: Block = NO_STEPS
    else_: Block = NO_STEPS


@rules.step("if")
def branch(turn: Turn, step: IfStep, frame: Frame) -> None:
    if not frame.targets:
        turn.then(frame.going_on(step.then if step.if_(turn, frame.variables(turn)) else step.else_))
    holds = [each for each in frame.targets if step.if_(turn, frame.variables(turn, each))]
    rest = [each for each in frame.targets if each not in holds]
    turn.then(*(frame.going_on(block, those) for block, those in ((step.then, holds), (step.else_, rest)) if those))


class RequireStep(AbilityStep):
    """Refuses the whole line unless this is true of each target. `needs` says it in words."""

    is_bookkeeping: ClassVar[bool] = True
    require: Expression
    needs: str = ""


@rules.step("require")
def require(turn: Turn, step: RequireStep, frame: Frame) -> None:
    holds = all(step.require(turn, frame.variables(turn, each)) for each in frame.targets or (frame.actor,))
    needs = step.needs or step.require.written
    turn.require(holds, ABILITY, "{name} needs {needs}", name=frame.ability(turn).name, needs=needs)


class EachStep(AbilityStep):
    """Takes steps for one target at a time, so that each has its own dice."""

    is_bookkeeping: ClassVar[bool] = True
    each: Block


@rules.step("each")
def one_by_one(turn: Turn, step: EachStep, frame: Frame) -> None:
    turn.then(*(frame.going_on(step.each, [target]) for target in frame.targets))


class LetStep(AbilityStep):
    """Names values for the steps that follow. Dice are rolled."""

    is_bookkeeping: ClassVar[bool] = True
    let: Amounts


@rules.step("let")
def let(turn: Turn, step: LetStep, frame: Frame) -> Values:
    return _worked_out(turn, step.let, frame)


def _worked_out(turn: Turn, named: Amounts, frame: Frame) -> dict[str, Any]:
    values = {name: each(turn, frame.variables(turn)) for name, each in named.items()}
    return {
        name: frame.number(turn, named[name]) if isinstance(value, Dice) else value for name, value in values.items()
    }


class RememberStep(AbilityStep):
    """Changes values that this effect remembers."""

    is_bookkeeping: ClassVar[bool] = True
    remember: Amounts


@rules.step("remember")
def remember(turn: Turn, step: RememberStep, frame: Frame) -> Values:
    values = _worked_out(turn, step.remember, frame)
    for effect in turn.effects(frame.actor):
        if (effect.name, effect.by) == (frame.effect, frame.values.get("caster")):
            retime_effect(turn, frame.actor, effect.but(values={**effect.values, **values}))
    return values


class ChangeStep(AbilityStep):
    """Changes the moment that set the ability off."""

    needs_a_moment: ClassVar[bool] = True
    change: Amounts


@rules.step("change")
def change(turn: Turn, step: ChangeStep, frame: Frame) -> None:
    if (moment := turn.next_task(Moment)) is None or isinstance(moment, Happened):
        return
    topic = turn.stack.book.moments[type(moment)]
    for key, after in _worked_out(
        turn, step.change, frame.but(facts={**frame.facts, **topic_facts(topic, moment)})
    ).items():
        if key not in topic.options:
            continue
        before = vars(moment)[attribute := key.replace("-", "_")]
        if not isinstance(after, int | Fraction):
            raise step.change[key].fault("should come to a number, or to true or false")
        if (after := bool(after) if isinstance(before, bool) else int(after)) != before:
            told = render(topic.options[key], {"before": before, "after": after})
            turn.change_task(Moment, **{attribute: after})
            turn.emit(MomentChanged(frame.actor, frame.ability(turn).name, key, before, after, told), ABILITY)


def topic_facts(topic: Topic, moment: Moment) -> Values:
    return {name: vars(moment)[name] for name in topic.facts}


class SpendStep(AbilityStep):
    """Spends each target's counters, as far as they go. A negative amount gives some back."""

    spend: Amounts


@rules.step("spend")
def spend(turn: Turn, step: SpendStep, frame: Frame) -> None:
    for target, (name, expression) in product(frame.targets, step.spend.items()):
        counter, amount = (
            turn.world.get(Inventory, target).counter(frame.chosen(name)),
            frame.number(turn, expression, target),
        )
        if counter and amount > 0 and counter.left:
            spend_counter(turn, target, counter.name, min(amount, counter.left))
        elif counter and amount < 0 and counter.left < counter.most:
            turn.emit(CounterRefreshed(target, counter.name, min(counter.left - amount, counter.most)), ABILITY)


class SetStep(AbilityStep):
    """Sets fields of each target's sheet, for good."""

    set: Amounts


@rules.step("set")
def set_fields(turn: Turn, step: SetStep, frame: Frame) -> None:
    for target in frame.targets:
        values = sheets.checked(turn, "actor", _worked_out(turn, step.set, frame.but(targets=(target,))))
        told = ", ".join(f"{line.name} is now {write(value)}" for line, value in values.items())
        turn.emit(SheetChanged(target, frame.ability(turn).name, told), ABILITY)
        alter(turn, target, values, ABILITY)


@rules.event("sheet-changed", "With {ability}, {actor}'s {told}.", private="")
class SheetChanged(Event):
    actor: Name
    ability: str
    told: FreeText


class UseStep(AbilityStep):
    """Uses another of the actor's abilities on each target. It takes no action, and costs all else that it would."""

    use: str


@rules.step("use")
def use_step(turn: Turn, step: UseStep, frame: Frame) -> None:
    held = ability_named(turn, frame.actor, frame.chosen(step.use))
    others = frame.targets if frame.targets != (frame.actor,) or frame.facts else ()
    apart = len(others) > 1 and not (held.ability.basics.area or held.ability.basics.targets)
    if not turn.decision.rolls:
        choose_main_roll(turn, held.ability)
    for on in [(each,) for each in others] if apart else [others]:
        turn.then(UseAgain(frame.but(targets=() if frame.at else on), held.ability.name))


class UseAgain(Task):
    frame: Frame
    name: str


@rules.task("use")
def use_now(turn: Turn, task: UseAgain) -> None:
    frame = task.frame
    if turn.in_play(frame.actor) and all(turn.in_play(each) or turn.is_down(each) for each in frame.targets):
        use(turn, Usage(ability_named(turn, frame.actor, task.name), frame.targets, frame.at, is_free=True))


class VerbStep(AbilityStep):
    """Declares one of the game's verbs for the actor, once for each target. `with` has its fields."""

    verb: str
    with_: Amounts = attrs.field(factory=dict)


@rules.step("verb")
def declare(turn: Turn, step: VerbStep, frame: Frame) -> None:
    verbs = {name: spec for name, spec in turn.stack.verbs.items() if spec.by == "actor" and spec.owner != "core"}
    if (spec := verbs.get(step.verb)) is None:
        raise InputError(f"{frame.ability(turn).name} has an {unknown('verb', step.verb, verbs)}")
    for target in frame.targets:
        values = {name: each(turn, frame.variables(turn, target)) for name, each in step.with_.items()}
        for name in values.keys() - spec.shape.by_name.keys():
            raise InputError(f"{step.verb} has an {unknown('field', name, spec.shape.names)}")
        action = spec.shape.coerce(spec.shape.build({**values, "actor": frame.actor}))
        turn.carry_out(with_sheet_defaults(turn, spec.shape.rename(action, turn.resolve)))


class SayStep(AbilityStep):
    """Tells the table something."""

    say: str


@rules.step("say")
def say(turn: Turn, step: SayStep, frame: Frame) -> None:
    turn.emit(AbilitySaid(frame.actor, frame.ability(turn).name, step.say), ABILITY)

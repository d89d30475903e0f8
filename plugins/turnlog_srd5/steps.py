"""The steps that move creatures and areas, give actions, and end lives and spells."""

from collections.abc import Iterator
from itertools import product
from math import dist
from typing import ClassVar, Literal, cast

from turnlog import ActorReturned, Effect, Event, Look, Name, Turn, World, change_sheet, end_effect, fold, retime_effect
from turnlog.abilities import NO_STEPS, AbilityStep, Block, Expression, Frame, UseStep, Zone, modifiers, use_step
from turnlog.toolkit import squares
from turnlog.toolkit.grid import Placed
from turnlog.toolkit.squares import Square
from turnlog_srd5.actions import take_dodge
from turnlog_srd5.book import FEET_A_SQUARE, Vitals, hp_of, rules
from turnlog_srd5.checks import make_check
from turnlog_srd5.concentration import let_go
from turnlog_srd5.conditions import HELD, Unaffected, conditions
from turnlog_srd5.deeds import attacks_of, deed_of
from turnlog_srd5.dying import DYING, Dying, Stabilized, downfall, is_dying
from turnlog_srd5.grappling import push, slip_holds
from turnlog_srd5.hiding import take_hide
from turnlog_srd5.lasting_areas import arrive
from turnlog_srd5.movement import MAP, take_dash, take_disengage
from turnlog_srd5.shapes import shed_shape
from turnlog_srd5.space import caught_in, feet_between, is_in, squares_in
from turnlog_srd5.speed import MOVE
from turnlog_srd5.targets import CAST, why_not_at
from turnlog_srd5.topics import CONDITION_TAKEN, Afflicting
from turnlog_srd5.turns import BUDGET, used


@rules.event("teleported", "{actor} teleports{to? to {to}|, and with no map the GM says where to}.", shows=[Placed])
class Teleported(Event):
    actor: Name
    to: Square | None


@rules.event("area-moved", "{actor}'s {name} moves to {at}.")
class AreaMoved(Event):
    actor: Name
    name: str
    at: Square


class PushStep(AbilityStep):
    """Pushes each target so many feet from the user or the area's centre. A negative number pulls."""

    push: Expression


@rules.step("push")
def push_each(turn: Turn, step: PushStep, frame: Frame) -> None:
    zone = frame.zone
    source = [zone.at] if zone and zone.at and not zone.origin else MAP.squares_of(turn, frame.actor)
    feet = {target: frame.number(turn, step.push, target) for target in filter(turn.in_play, frame.targets)}

    def lead(target: str) -> float:
        """Whoever is in front goes first, so as not to block those behind."""
        gap = min((dist(*pair) for pair in product(source, MAP.squares_of(turn, target))), default=0)
        return -gap * feet[target]

    for target in sorted(filter(feet.get, feet), key=lead):
        push(turn, source, target, feet[target])


class TeleportStep(AbilityStep):
    """Puts the targets at at=, which has to be within so many feet of the user."""

    teleport: Expression


@rules.step("teleport")
def teleport(turn: Turn, step: TeleportStep, frame: Frame) -> None:
    deed = deed_of(turn, frame)
    if not MAP.at(turn, frame.actor):
        for target in frame.targets:
            turn.emit(Teleported(target, None), MOVE)
        return
    if frame.at is None:
        turn.refuse(CAST, "{name} needs at=X,Y", name=deed.name)
    why = why_not_at(turn, deed, frame.at, frame.number(turn, step.teleport))
    turn.require(not why, CAST, "{why}", why=why)
    for number, target in enumerate(frame.targets):
        start, to = MAP.at(turn, target), next(MAP.free_spaces(turn, frame.at, target), None) if number else frame.at
        other = MAP.in_the_way(turn, target, to) if to else None
        turn.require(other is None, MOVE, "{other} is in the way at {to}", other=other, to=to)
        turn.require(to and MAP.fits(turn, target, to), MOVE, "there is no room for {actor} there", actor=target)
        turn.emit(Teleported(target, to), MOVE)
        slip_holds(turn)
        if start and to:
            arrive(turn, target, (start, to), teleported=True)


class MoveStep(AbilityStep):
    """The user may move up to so many feet to at=, beside their turn's movement."""

    move: Expression


@rules.step("move")
def move(turn: Turn, step: MoveStep, frame: Frame) -> None:
    actor = frame.actor
    if frame.at and MAP.at(turn, actor) and turn.in_play(actor) and conditions(turn, actor).isdisjoint(HELD):
        MAP.move_freely(turn, actor, frame.at, frame.number(turn, step.move) // FEET_A_SQUARE)


class MoveAreaStep(AbilityStep):
    """Moves an area up to so many feet: to at=, or else just far enough to take in the target. It is that of the effect
    that `of` names, or that gives this ability. Steps under `then` are for whoever is then in it."""

    move_area: Expression
    of: str = ""
    then: Block = NO_STEPS


@rules.step("move-area")
def move_area(turn: Turn, step: MoveAreaStep, frame: Frame) -> None:
    actor, effect = frame.actor, turn.effect(frame.actor, step.of or frame.effect)
    if effect is None or effect.zone is None or not (frame.targets or frame.at):
        return
    zone, others = effect.zone, tuple(each for each in frame.targets if each != actor)
    start = zone.at or (MAP.at(turn, actor) if zone.holds is None else None)
    if start is None:
        zone = zone.but(holds=others)
    else:
        zone = _moved(turn, frame, zone.but(at=start), frame.number(turn, step.move_area), others)
        if zone.at and zone != effect.zone:
            turn.emit(AreaMoved(actor, effect.name, zone.at), CAST)
    retime_effect(turn, actor, effect.but(zone=zone))
    inside = caught_in(turn, actor, zone) if zone.holds is None else zone.holds
    turn.then(frame.but(zone=zone).going_on(step.then, inside, line={}))


def _moved(turn: Turn, frame: Frame, zone: Zone, most: int, targets: tuple[str, ...]) -> Zone:
    start, name, far = cast(Square, zone.at), frame.ability(turn).name, most // FEET_A_SQUARE

    def shifted(to: Square) -> Zone:
        return zone.but(
            at=to, origin=zone.origin and (zone.origin[0] + to[0] - start[0], zone.origin[1] + to[1] - start[1])
        )

    def takes_them_in(to: Square) -> bool:
        return all(is_in(turn, frame.actor, shifted(to), each) for each in targets)

    if frame.at:
        feet = squares.gap(start, frame.at) * FEET_A_SQUARE
        turn.require(feet <= most, CAST, "that is {feet} feet, and it moves {most}", feet=feet, most=most)
        turn.require(not MAP.obstruction(turn, start, frame.at), CAST, "a wall is in the way")
        turn.require(
            takes_them_in(frame.at),
            CAST,
            "from there, {name} does not reach {targets:list}",
            name=name,
            targets=targets,
        )
        return shifted(frame.at)
    if not targets:
        turn.refuse(CAST, "{name} needs at=X,Y", name=name)
    within = product(range(start[0] - far, start[0] + far + 1), range(start[1] - far, start[1] + far + 1))
    nearest_first = sorted(within, key=lambda square: dist(square, start))
    to = next((each for each in nearest_first if takes_them_in(each) and not MAP.obstruction(turn, start, each)), None)
    if to is None:
        template = "{name} moves {most} feet, which does not bring it to {targets:list}"
        turn.refuse(CAST, template, name=name, most=most, targets=targets)
    return shifted(to)


class ActStep(AbilityStep):
    """Each target takes one of these actions, at no cost."""

    act: Literal["dash", "disengage", "dodge", "hide", "choice"]


@rules.step("act")
def act(turn: Turn, step: ActStep, frame: Frame) -> None:
    actions = {"dash": take_dash, "disengage": take_disengage, "dodge": take_dodge, "hide": take_hide}
    for target in frame.targets:
        actions[fold(frame.chosen(step.act))](turn, target)


class ExtraActionStep(AbilityStep):
    """The user has one more action in this turn."""

    extra_action: bool


@rules.step("extra-action")
def extra_action(turn: Turn, step: ExtraActionStep, frame: Frame) -> None:
    BUDGET.use(turn, frame.actor, extra_actions=used(turn, frame.actor).extra_actions + 1)


class FateStep(AbilityStep):
    """Each target dies, drops to 0 hit points, is made stable, or comes back to life with 1 hit point."""

    fate: Literal["dies", "drops", "stable", "revived"]


@rules.step("fate")
def seal_fate(turn: Turn, step: FateStep, frame: Frame) -> None:
    for target in frame.targets:
        is_alive = turn.in_play(target) or turn.is_down(target)
        if step.fate == "stable" and is_dying(turn, target):
            turn.emit(Stabilized(target), DYING)
        elif step.fate == "revived" and not is_alive:
            change_sheet(turn, target, DYING, hp=1)
            if not turn.in_play(target):
                turn.emit(ActorReturned(target), DYING)
        elif step.fate == "drops" and hp_of(turn, target):
            change_sheet(turn, target, DYING, hp=0, temp_hp=0)
        elif step.fate == "dies" and is_alive and not _is_warded(turn, frame, target):
            shed_shape(turn, target)
            turn.emit(Slain(target), DYING)
            downfall.fall(turn, target)


def _is_warded(turn: Turn, frame: Frame, target: str) -> bool:
    wards = modifiers(turn, CONDITION_TAKEN, Afflicting(target, frame.caster, "slain", frame.ability(turn).name))
    if wards.giving("immune"):
        turn.emit(Unaffected(target, "slain"), DYING)
        wards.use_up(turn)
    return bool(wards.giving("immune"))


@rules.event("slain", quiet=True)
class Slain(Event):
    actor: Name


class DispelStep(AbilityStep):
    """Ends each spell on each target, or each area that holds at=: at once up to this level, and past it on a check
    of the casting ability."""

    dispel: Expression


@rules.step("dispel")
def dispel(turn: Turn, step: DispelStep, frame: Frame) -> None:
    sure, name = frame.number(turn, step.dispel), frame.ability(turn).name
    for bearer, effect in list(_spells_aimed_at(turn, frame)):
        level, skill = effect.values.get("slot", 0), frame.values.get("casts-with", "int")
        if level <= sure or make_check(turn, "check", frame.actor, skill, 10 + level).success:
            end_effect(turn, bearer, effect.name, name, CAST, only=effect)


def _spells_aimed_at(look: Look, frame: Frame) -> Iterator[tuple[str, Effect]]:
    """An area that stays where it was put is kept with its caster, but it is not on them."""
    for bearer in look.world.names("actor") if frame.at else frame.targets:
        for effect in look.effects(bearer):
            zone = effect.zone if effect.is_placed else None
            if frame.at:
                is_aimed_at = zone is not None and frame.at in squares_in(look, bearer, zone)
            else:
                is_aimed_at = zone is None or zone.at is None
            if is_aimed_at and "spell-level" in effect.values and not effect.parent and effect.name != "prone":
                yield bearer, effect


class BreakConcentrationStep(AbilityStep):
    """Each target loses the spell that they are keeping up."""

    is_bookkeeping: ClassVar[bool] = True
    break_concentration: bool


@rules.step("break-concentration")
def break_concentration(turn: Turn, step: BreakConcentrationStep, frame: Frame) -> None:
    for target in frame.targets:
        let_go(turn, target, frame.ability(turn).name)


@rules.step("use")
def use_another(turn: Turn, step: UseStep, frame: Frame) -> None:
    """The name "weapon" is the one that was chosen, or else the first that reaches."""
    if step.use == "weapon":
        feet = max((feet_between(turn, frame.actor, each) or 0 for each in frame.targets), default=0)
        nearest = min(attacks_of(turn, frame.actor), key=lambda each: (feet > each.farthest, not each.is_melee(feet)))
        step = step.but(use=frame.values.get("choice") or nearest.name)
    use_step(turn, step, frame)


@rules.evolve
def teleported(world: World, event: Teleported) -> None:
    if event.to:
        world.put(Placed(event.to), event.actor)


@rules.evolve
def slain(world: World, event: Slain) -> None:
    world.update(Vitals, event.actor, hp=0, temp_hp=0)
    world.drop(Dying, event.actor)

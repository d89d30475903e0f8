"""Effects: what lasts on an actor for a while, shifting calculations and changing stats."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from operator import gt
from typing import Annotated, Any

import attrs

from turnlog.errors import InputError
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.play import who_is_next
from turnlog.kernel.turn import Turn
from turnlog.kernel.vitals import health_line, health_of
from turnlog.kernel.vocabulary import EFFECT, ActorOut, EncounterEnded, TurnEnded, TurnStarted, rules
from turnlog.registry.hooks import evolves_sheet
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import Rule, SheetField
from turnlog.registry.stack import Stack, checked_shift
from turnlog.rules import sheets
from turnlog.rules.corrections import ModifiersChanged
from turnlog.rules.counters import refresh_counters
from turnlog.rules.health import hold_to_full
from turnlog.rules.modifiers import recompute
from turnlog.rules.roster import ActorRemoved
from turnlog.schema.data import Event, GmAction
from turnlog.schema.literals import write
from turnlog.schema.markers import STAT_NAMES, Between, Name, NewName, OtherFields, Unlisted
from turnlog.schema.names import fold, keyword, unknown
from turnlog.schema.shape import shape_of
from turnlog.state.characters import HANGING_ON, TIMED_BY, Effect, Effects, Inventory, Until, in_force
from turnlog.state.rows import Clock
from turnlog.state.world import World

rules.carry(Effects)
rules.roll("save")
RENEWED = "it is renewed"


@rules.action("effect", positional=("name",), anytime=True)
class StartEffect(GmAction):
    """Put a lasting effect on actors. shift.CALCULATION=+2 shifts a calculation about them, and STAT+=2 a stat."""

    name: NewName
    on: tuple[Name, ...]
    by: Annotated[Name | None, "who causes it"] = None
    until: Annotated[
        Until | None, "the start or the end of the next turn of `of`, or the end of this turn or of the scene"
    ] = None
    of: Annotated[Name | None, "whose turns time it; by default, the bearer's"] = None
    rounds: Annotated[int | None, Between(1)] = None
    parent: Annotated[str | None, "an effect on `by` or on the bearer, with which it ends"] = None
    save: Annotated[str | None, "a check that the bearer makes as each of their turns ends, to be rid of it"] = None
    dc: Annotated[int | None, "of that check"] = None
    magical: Annotated[bool, "that check is against magic"] = False
    changes: Annotated[Mapping[str, Fraction], OtherFields(), STAT_NAMES] = attrs.field(factory=dict)


@rules.action("end-effect", positional=("name",), anytime=True)
class EndEffect(GmAction):
    """End an effect, and those that hang on it."""

    name: str
    on: Annotated[tuple[Name, ...] | None, "by default, all who have it"] = None


@rules.event(
    "effect-started",
    "{placed?{on}'s {name} stays where it is|{on} is {adjective?now|under} {name}{own?|{by?, from {by}}}}"
    "{does? ({does:list})}{lasts?, {lasts}}.",
    private="{placed?{on}'s {name} stays where it is|{on} is {adjective?now|under} {name}}.",
)
class EffectStarted(Event):
    name: str
    on: Name
    by: str | None
    does: tuple[str, ...]
    lasts: str
    effect: Unlisted[Effect]
    adjective: Unlisted[bool]
    """A name in lower case, such as prone, reads as one."""
    own: Unlisted[bool] = False
    placed: Unlisted[bool] = False
    """It is an area, which is only kept with its bearer."""


@rules.event(
    "effect-ended",
    "{remains?{name} from {by?{by}|elsewhere} ends on {on}, who still has it from another source"
    "|{adjective?{on} is no longer {name}|{name} ends on {on}}}{why?: {why}}.",
)
class EffectEnded(Event):
    name: str
    on: Name
    why: str
    by: str | None
    adjective: Unlisted[bool]
    remains: Unlisted[bool]


@rules.event("stronger-kept", "{on} keeps the stronger {name} that they have. To replace it, end it first.", private="")
class StrongerKept(Event):
    name: str
    on: Name


@rules.event("save-left-to-gm", "This game has no check of {save}, so the GM judges whether {name} ends on {on}.")
class SaveLeftToGm(Event):
    on: Name
    name: str
    save: str


@rules.event("effect-timed", quiet=True, gm_only=True)
class EffectTimed(Event):
    on: str
    effect: Effect


@rules.decide
def declare_effect(turn: Turn, action: StartEffect) -> None:
    if action.until and action.rounds:
        raise InputError("an effect lasts until= something or for rounds=, and not both")
    if action.dc is not None and action.save is None:
        raise InputError("dc= is for the check that ends an effect, so it needs save=")
    if action.save and not (turn.stack.makes_save):
        raise InputError("save= needs a game that has checks")
    shifts, changes = _read_changes(turn.stack, action.changes)
    for bearer in dict.fromkeys(action.on):
        parent = _parent(turn, action.parent, (action.by, bearer)) if action.parent else None
        timing = (action.until, action.of, action.rounds)
        effect = Effect(action.name, action.by, *timing, shifts, changes, parent, action.save, action.dc)
        start_effect(turn, bearer, effect.but(magical=action.magical))


@rules.decide
def declare_end(turn: Turn, action: EndEffect) -> None:
    bearers = [each for each in action.on or turn.world.all(Effects) if turn.effect(each, action.name)]
    for bearer in set(action.on or ()) - set(bearers):
        template = '{bearer} is not under "{name}"{others?, but under {others:list}}'
        turn.refuse(EFFECT, template, bearer=bearer, name=action.name, others=[e.name for e in turn.effects(bearer)])
    if not bearers:
        turn.refuse(EFFECT, 'no one here is under "{name}"', name=action.name)
    for bearer in bearers:
        end_effect(turn, bearer, action.name)


def start_effect(turn: Turn, bearer: str, effect: Effect, rule: Rule = EFFECT) -> None:
    """Puts an effect on an actor, in place of one from the same source that is no more potent."""
    for old in _named(turn, bearer, effect.name):
        if old.by == effect.by:
            if 0 < effect.potency < old.potency:
                turn.emit(StrongerKept(old.name, bearer), rule)
                return
            end_effect(turn, bearer, old.name, RENEWED, only=old)
    if effect.of is None and effect.until in ("start", "end"):
        effect = effect.but(of=bearer)
    elif effect.of is None and effect.rounds:
        upcoming = None if turn.open_window_row() else who_is_next(turn)
        timekeeper = next(iter(upcoming.actors), None) if upcoming else None
        effect = effect.but(of=timekeeper, counted=turn.world.get(Clock).round or None)
    for name, change in effect.shifts.items():
        checked_shift(turn.stack, name, Fraction(change), "shift")
    changes = sheets.by_line(turn.stack, "actor", effect.changes)
    for line, value in sheets.read(turn.world, bearer, changes).items():
        _require_changeable(turn, bearer, line, value, changes[line])
    effect = effect.but(changes={qualified(line): Fraction(change) for line, change in changes.items()})
    does = [
        f"{name.rpartition('.')[2]} {_signed(change)}" for name, change in {**effect.shifts, **effect.changes}.items()
    ]
    wording = effect.name.islower(), effect.by == bearer, effect.is_placed
    turn.emit(EffectStarted(effect.name, bearer, effect.by, tuple(does), _lasting(effect), effect, *wording), rule)
    health = turn.stack.health
    if changes and health and health.exact and gt(*health_of(turn, bearer, health)):
        if any(change > 0 for change in changes.values()):
            turn.refuse(EFFECT, "that would put {bearer} past full health; raise their maximum with it", bearer=bearer)
        hold_to_full(turn, bearer, [qualified(health_line(turn.stack, health))], rule)
    _tell_the_game(turn, bearer, effect, rule)


def end_effect(
    turn: Turn, bearer: str, name: str, why: str = "", rule: Rule = EFFECT, *, only: Effect | None = None
) -> None:
    """Ends an actor's effect, if they have it, and all that hang on it. `only` spares the same from other sources."""
    while effect := next((each for each in _named(turn, bearer, name) if not only or each.by == only.by), None):
        remains = len(_named(turn, bearer, name)) > 1
        turn.emit(EffectEnded(effect.name, bearer, why, effect.by, effect.name.islower(), remains), rule)
        _tell_the_game(turn, bearer, effect, rule)
        if any(change < 0 for change in effect.changes.values()):
            hold_to_full(turn, bearer, effect.changes, rule)
        if not remains:
            _end_children(turn, bearer, effect.name)
        if effect.does and why != RENEWED:
            turn.stack.ability_rules.after(turn, bearer, effect)
        if only or not remains:
            return


def _named(look: Look, bearer: str, name: str) -> list[Effect]:
    return [each for each in look.effects(bearer) if fold(each.name) == fold(name)]


def _tell_the_game(turn: Turn, bearer: str, effect: Effect, rule: Rule) -> None:
    """A stat that rises or falls may have consequences, as when it is someone's health."""
    if standing := sheets.read(turn.world, bearer, sheets.by_line(turn.stack, "actor", effect.changes)):
        turn.emit(ModifiersChanged(bearer, sheets.by_name(turn.stack, standing), "", ""), rule)


def retime_effect(turn: Turn, bearer: str, effect: Effect) -> None:
    """Replaces the effect of its name and source with one that lasts for another time."""
    turn.emit(EffectTimed(bearer, effect), EFFECT)


def end_with_the_scene(turn: Turn, actor: str) -> None:
    """Turns stop with their scene, so what waits for one ends. What lasts for rounds goes on in the next."""
    for effect in turn.effects(actor):
        if effect.until or (effect.zone and effect.zone.at):
            end_effect(turn, actor, effect.name, "the scene is over", only=effect)
            continue
        lines = sheets.by_line(turn.stack, "actor", effect.changes)
        lasting = {qualified(line): change for line, change in lines.items() if line.lasts}
        if (carried := effect.but(of=None, counted=None, changes=lasting)) != effect:
            retime_effect(turn, actor, carried)


@rules.listen
def turn_started(turn: Turn, event: TurnStarted) -> None:
    if not turn.world.tables.get(Effects):
        return
    for bearer, effect in _timed_by(turn, event.actor):
        if effect.until == "start":
            end_effect(turn, bearer, effect.name, only=effect)
        elif effect.until == "end":
            retime_effect(turn, bearer, effect.but(begun=True))
        else:
            _count_round(turn, bearer, effect, event)
    for bearer, effect in _timed_by(turn, None):
        if effect.rounds:
            _count_round(turn, bearer, effect, event)


def _count_round(turn: Turn, bearer: str, effect: Effect, event: TurnStarted) -> None:
    """Once a round, as its timekeeper's first turn starts. One that has no timekeeper takes whoever is next."""
    gone_by = (effect.of is not None) if effect.counted is None else event.round > effect.counted
    if gone_by and effect.rounds == 1:
        end_effect(turn, bearer, effect.name, only=effect)
    elif gone_by or effect.counted is None:
        counted = effect.but(of=event.actor, rounds=(effect.rounds or 0) - gone_by, counted=event.round)
        retime_effect(turn, bearer, counted)


@rules.listen
def turn_ended(turn: Turn, event: TurnEnded) -> None:
    if not turn.world.tables.get(Effects):
        return
    for bearer, effect in _timed_by(turn, event.actor):
        if effect.until == "end" and effect.begun:
            end_effect(turn, bearer, effect.name, only=effect)
    for bearer, effect in _timed_by(turn, None):
        if effect.until == "turn":
            end_effect(turn, bearer, effect.name, only=effect)
    for effect in turn.effects(event.actor):
        if effect.save and turn.in_play(event.actor):
            turn.stack.ability_rules.repeat_save(turn, event.actor, effect)


def repeat_save(turn: Turn, bearer: str, effect: Effect) -> None:
    if not turn.attempt(turn.actor, _shake_off, bearer, effect):
        turn.emit(SaveLeftToGm(bearer, effect.name, effect.save or ""), EFFECT)


def _shake_off(turn: Turn, bearer: str, effect: Effect) -> None:
    """It is refused if the effect was brought from another game, whose checks this one does not have."""
    if turn.stack.makes_save is None:
        turn.refuse(EFFECT, "this game has no checks")
    try:
        saved = turn.stack.makes_save(turn, bearer, effect.save, effect.dc, "save")
    except InputError as error:
        turn.refuse(EFFECT, "{error}", error=str(error))
    if saved.success:
        end_effect(turn, bearer, effect.name, "they shake it off", only=effect)


@rules.listen
def timekeeper_gone(turn: Turn, event: ActorOut | ActorRemoved) -> None:
    """They have no next turn to wait for, and their rounds are counted by whoever is next."""
    if not turn.world.tables.get(Effects):
        return
    for bearer, effect in _timed_by(turn, event.actor):
        if effect.rounds:
            retime_effect(turn, bearer, effect.but(of=None))
        elif effect.until != "scene":
            end_effect(turn, bearer, effect.name, "whoever timed it has no more turns", only=effect)
    if isinstance(event, ActorRemoved):
        for bearer, row in turn.world.all(Effects).items():
            for effect in (each for each in row.active if each.parent and each.parent[0] == event.actor):
                end_effect(turn, bearer, effect.name, "its source is gone", only=effect)


@rules.listen
def fight_over(turn: Turn, event: EncounterEnded) -> None:
    """A log without scenes is one scene, which ends with its fight."""
    if not turn.scene and turn.stack.contest:
        for actor in dict.fromkeys((*turn.world.all(Effects), *turn.world.all(Inventory))):
            if turn.world.kind_of(actor) == "actor" and not turn.scene_of(actor):
                refresh_counters(turn, actor, ("scene",))
                for effect in (each for each in turn.effects(actor) if each.until == "scene"):
                    end_effect(turn, actor, effect.name, "the fight is over", only=effect)


def leave_scene(turn: Turn, actor: str) -> None:
    end_with_the_scene(turn, actor)
    refresh_counters(turn, actor, ("turn", "scene"))


def _timed_by(look: Look, actor: str | None) -> list[tuple[str, Effect]]:
    effects = ((bearer, each) for bearer in look.world.lookup(TIMED_BY, actor or "") for each in look.effects(bearer))
    return [
        (bearer, each)
        for bearer, each in effects
        if each.of == actor and (each.rounds or each.until in ("start", "end", "turn"))
    ]


def _end_children(turn: Turn, bearer: str, name: str) -> None:
    for world in turn.world.everywhere():
        with turn.within(world.scene):
            for other in world.lookup(HANGING_ON, (bearer, fold(name))):
                if turn.scene_of(other) != turn.scene:
                    continue
                for child in turn.effects(other):
                    if child.parent and (child.parent[0], fold(child.parent[1])) == (bearer, fold(name)):
                        turn.nested([partial(end_effect, only=child)], other, child.name, f"{name} has ended")


def _parent(look: Look, name: str, bearers: tuple[str | None, ...]) -> tuple[str, str]:
    for bearer in filter(None, bearers):
        if parent := look.effect(bearer, name):
            return bearer, parent.name
    raise Refused(
        EFFECT,
        'there is no effect "{name}" on {who:list} to hang on',
        {"name": name, "who": tuple(filter(None, bearers))},
    )


def _read_changes(stack: Stack, typed: Mapping[str, Fraction]) -> tuple[dict[str, Fraction], dict[str, Fraction]]:
    shifts, changes = {}, {}
    for name, amount in ((keyword(name), Fraction(amount)) for name, amount in typed.items()):
        if name.startswith("shift."):
            shifts[checked_shift(stack, name.removeprefix("shift."), amount, "shift")] = amount
        elif name[-1] in "+-":
            line = stack.sheet("actor").find(name[:-1])
            numbers = [key for key, each in stack.sheet("actor").items() if each.is_numeric]
            if line is None or not line.is_numeric:
                raise InputError(f"effect has an {unknown('numeric stat', name[:-1], numbers)}")
            sheets.require_one_meaning(stack, "actor", name[:-1])
            changes[qualified(line)] = -amount if name[-1] == "-" else amount
        else:
            known = [field.name for field in shape_of(StartEffect).fields if field.name != "changes"]
            raise InputError(f"effect has an {unknown('field', name, known)} (it also takes shift.NAME=+2 and STAT+=2)")
    return shifts, changes


def _require_changeable(look: Look, bearer: str, line: SheetField, value: Any, change: Fraction) -> None:
    if value is None:
        look.refuse(
            EFFECT, "{bearer} has no {stat} of their own to change; set one first", bearer=bearer, stat=line.name
        )
    if change.denominator != 1:
        line.field.coerce(line.field.kind.moved(value, change))


def _signed(change: Fraction) -> str:
    return ("+" if change >= 0 else "") + write(change)


def _lasting(effect: Effect) -> str:
    ways = [
        f"until the {effect.until} ends"
        if effect.until in ("scene", "turn")
        else effect.until and f"until the {effect.until} of {effect.of}'s {'next ' * (not effect.begun)}turn",
        effect.rounds and f"for {effect.rounds} round{'s' * (effect.rounds != 1)}",
        effect.parent and f"while {effect.parent[1]} lasts",
        effect.save
        and f"until they make a check of {effect.save}" + (f" against {effect.dc}" if effect.dc is not None else ""),
    ]
    return ", or ".join(way for way in ways if isinstance(way, str))


@evolves_sheet(rules)
def started(world: World, event: EffectStarted, stack: Stack) -> None:
    _replace(stack, world, event.on, (*world.get(Effects, event.on).active, event.effect))


@evolves_sheet(rules)
def ended(world: World, event: EffectEnded, stack: Stack) -> None:
    active = world.get(Effects, event.on).active
    _replace(stack, world, event.on, tuple(each for each in active if (each.name, each.by) != (event.name, event.by)))


@evolves_sheet(rules)
def timed(world: World, event: EffectTimed, stack: Stack) -> None:
    new, active = event.effect, world.get(Effects, event.on).active
    _replace(stack, world, event.on, tuple(new if (e.name, e.by) == (new.name, new.by) else e for e in active))


def _replace(stack: Stack, world: World, bearer: str, active: tuple[Effect, ...]) -> None:
    before = world.get(Effects, bearer).active
    if active:
        world.put(Effects(active), bearer)
    else:
        world.drop(Effects, bearer)
    was, now = (
        {(e.name, *change) for e in in_force(effects) for change in e.changes.items()} for effects in (before, active)
    )
    if was != now:
        recompute(stack, world, bearer, sorted({stat for _, stat, _ in was ^ now}))

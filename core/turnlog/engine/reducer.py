"""The one way through: an action is decided into events or a refusal, and events are folded into the world."""

from collections.abc import Iterable
from typing import Any

from turnlog.engine.audience import GM_ONLY, Audience, audience_of, veil
from turnlog.engine.core import vocabulary as core
from turnlog.engine.core.roster import Add
from turnlog.engine.core.rulings import Rewind
from turnlog.engine.declared import Declared, impossible_face
from turnlog.engine.dice import Dice, KeyedDice
from turnlog.engine.errors import InputError, PluginError, TurnlogError
from turnlog.engine.extras import NO_EXTRAS, Extras
from turnlog.engine.fields.data import AnyAction, Event
from turnlog.engine.look import OpenWindow, Refused, name_is_taken
from turnlog.engine.specs import ActionSpec
from turnlog.engine.stack import Stack
from turnlog.engine.turn import Turn, veiled_for
from turnlog.engine.windows import admit, settle_windows
from turnlog.engine.world import NameTaken, World, Write

_THROWAWAY_DICE = KeyedDice(bytes(32))


def decide(
    stack: Stack, world: World, action: AnyAction, extras: Extras, dice: Dice, number: int, action_id: int
) -> Turn:
    """Decides one action and applies it to the world. A refused or failed one leaves the world as it was."""
    spec = stack.action_of.get(type(action))
    if spec is None:
        raise InputError(f"{type(action).__name__} is not an action of the rulesets in use")
    turn = Turn(stack, world, action, dice, number, action_id)
    outer, world.journal = world.journal, turn.journal
    try:
        _judge(turn, spec, extras)
    except (Refused, NameTaken) as refused:
        world.roll_back(0)
        turn.refusal = refused if isinstance(refused, Refused) else name_is_taken(*refused.args)
        turn.events, turn.rolls = [], []
    except BaseException as error:
        world.roll_back(0)
        if isinstance(error, TurnlogError) or not isinstance(error, Exception):
            raise
        raise stack.blame(error, f"deciding {spec.name}") from error
    finally:
        world.journal = outer
    if world.secretive or type(action) is Add:
        _fix_audience(turn)
    return turn


def fold(stack: Stack, world: World, events: Iterable[tuple[Event, Audience]]) -> None:
    """Applies recorded events. It judges nothing and rolls nothing."""
    for event, audience in events:
        gm_only = stack.event_of[type(event)].gm_only
        only = veiled_for(audience, gm_only)
        world.secretive = world.secretive or only is not None
        writes: list[Write] = []
        world.journal = writes
        try:
            for evolve in stack.evolvers.get(type(event), ()):
                evolve(world, event)
        finally:
            world.journal = None
        if world.secretive:
            veil(world, writes, only)


def would_accept(stack: Stack, world: World, action: AnyAction) -> bool:
    turn = decide(stack, world, action, NO_EXTRAS, _THROWAWAY_DICE, 0, 0)
    turn.undo()
    return turn.refusal is None


def _judge(turn: Turn, spec: ActionSpec, extras: Extras) -> None:
    stack, world = turn.stack, turn.world
    turn.extras = extras
    if spec.secret or extras.secret:
        turn.only, world.secretive = turn.actor or "", True
    for rule_id in extras.waive:
        if not stack.rules[rule_id].waivable:
            template = "{waived} cannot be waived: without it the action makes no sense"
            raise Refused(core.WAIVE, template, {"waived": rule_id})
    action = turn.action = _with_known_names(turn, spec)
    if extras is not NO_EXTRAS:
        _take_extras(turn, spec, extras)
    if spec.by == "actor" and not spec.when_out and world.get(core.Standing, action.actor).out:
        turn.require(False, core.OUT, actor=action.actor)
    if world.tables.get(OpenWindow) and (row := turn.open_window_row()):
        admit(turn, row, spec)
    cls = type(action)
    for guard in stack.guards.get(cls, ()):
        guard(turn, action)
    if stack.deciders[cls](turn, action) is not None:
        raise PluginError(f"the ruleset {spec.owner} returned a value for {spec.name}; events go through turn.emit")
    if (stack.settlers or turn.sides_changed or world.tables.get(OpenWindow)) and cls is not Rewind:
        _settle(turn)
    if turn.own is not None or turn.resumed is not None:
        _account_for_reports(turn)
    if turn.evolved != len(turn.journal):
        suspects = " or ".join(each.name for each in stack.games)
        raise PluginError(f"the ruleset {suspects} changed the world while deciding {spec.name}; only evolve may")


def _with_known_names(turn: Turn, spec: ActionSpec) -> Any:
    action = turn.action
    for field in spec.shape.referring:
        typed = action.__dict__[field.attribute]
        if spec.by and field.attribute == "actor":
            known = turn.actor = turn.resolve(typed, (spec.by,))
            if turn.only is not None:
                turn.only = known
        else:
            known = field.kind.rename(typed, turn.resolve)
        if known != typed:
            action = turn.action = action.but(**{field.attribute: known})
    return action


def _take_extras(turn: Turn, spec: ActionSpec, extras: Extras) -> None:
    stack = turn.stack
    for name, _, faces in extras.dice:
        roll = name or spec.main_roll
        sides = spec.rolls.get(roll) or stack.rolls.get(roll)
        for face in faces:
            if sides and not 1 <= face <= sides:
                raise impossible_face(roll, face, sides)
    if extras.added or any(roller for _, roller, _ in extras.dice):
        fields = stack.added_fields.get(spec.name, {})
        added = {name: fields[name].kind.rename(value, turn.resolve) for name, value in extras.added.items()}
        dice = tuple((name, roller and turn.resolve(roller, ()), faces) for name, roller, faces in extras.dice)
        extras = turn.extras = extras.but(added=added, dice=dice)
    turn.declared = turn.own = Declared(extras, spec.main_roll, lenient=False)
    turn.revises = turn.revises or bool(extras.adjust)
    for rule_id in extras.waive:
        rule = stack.rules[rule_id]
        turn.emit(core.Waived(rule_id, extras.reason), rule)


def _settle(turn: Turn) -> None:
    settle_windows(turn)
    # Whose turn comes next, and who has won, are no part of a secret action.
    only, turn.only = turn.only, None
    _end_if_one_side_is_left(turn)
    for settle in turn.stack.settlers:
        if turn.world.count(OpenWindow):
            break
        settle(turn)
        _end_if_one_side_is_left(turn)
    turn.only = only


def _end_if_one_side_is_left(turn: Turn) -> None:
    if not turn.sides_changed:
        return
    turn.sides_changed = False
    contest = turn.world.get(core.Contest)
    if turn.stack.contest and contest.several and not contest.ended and turn.world.buckets(core.IN_PLAY) <= 1:
        left = turn.actors()
        turn.emit(core.EncounterEnded(turn.side(left[0]) if left else None), core.ENDING)


def _account_for_reports(turn: Turn) -> None:
    """Holds what later records will need, and says what nothing used."""
    resumed = dict(turn.resumed or {})
    if resumed:
        turn.emit(core.Resumed(tuple(resumed)), core.DICE)
    for ticket, declared in (resumed | {turn.id: turn.own}).items():
        if declared is None:
            continue
        declared.refuse_surplus()
        if ticket in turn.holding:
            if remainder := declared.remainder().stored():
                turn.emit(core.Held(ticket, declared.main_roll, remainder, tuple(sorted(declared.used))), core.DICE)
            continue
        if declared is turn.own:
            _refuse_idle_waivers(turn, declared)
        for event, rule in declared.unused():
            roll = (event.roll if event.faces else declared.main_roll) if isinstance(event, core.DiceUnused) else None
            if roll in turn.stack.secret_rolls or (declared is not turn.own and turn.world.secretive):
                turn.emit_for_gm(event, rule)
            else:
                turn.emit(event, rule)


def _refuse_idle_waivers(turn: Turn, declared: Declared) -> None:
    """A waiver must not stand on the record beside a ruling that applied the rule all the same."""
    applied = {rule.id for event, rule, _ in turn.events if not isinstance(event, core.Waived)}
    for rule_id in declared.extras.waive:
        if rule_id in applied and rule_id not in declared.used:
            template = "{waived} cannot be waived here: it works out the result and forbids nothing; use adjust or set"
            raise Refused(core.WAIVE, template, {"waived": rule_id})


def _fix_audience(turn: Turn) -> None:
    world, spec = turn.world, turn.stack.action_of[type(turn.action)]
    only = (turn.action.actor or "") if spec.secret or turn.extras.secret else None
    turn.audience = GM_ONLY if turn.concealed else audience_of(world, (turn.action, turn.extras), only)
    if isinstance(turn.action, Add) and turn.action.hidden and turn.refusal:
        turn.audience = GM_ONLY  # No one was hidden, so the name alone would not keep the line from players.
    if turn.refusal:
        turn.refusal_audience = audience_of(world, turn.refusal.details, None)

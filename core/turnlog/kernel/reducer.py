"""The one way through: an action is decided into events or a refusal."""

from contextlib import nullcontext
from fractions import Fraction

from turnlog.dice.sources import Dice, KeyedDice
from turnlog.errors import PluginError, TurnlogError
from turnlog.kernel import vocabulary as core
from turnlog.kernel.arms import filled_in, read_arm
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look, Refused, name_is_taken
from turnlog.kernel.reports import Reports, impossible_face
from turnlog.kernel.rolls import Rolls
from turnlog.kernel.routing import candidates, require_in_place, route, spec_of
from turnlog.kernel.turn import Turn
from turnlog.registry.ruleset import fills
from turnlog.registry.specs import ActionSpec
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.state.characters import Arm, Private, private_sides
from turnlog.state.rows import IN_PLAY, Away, FightState, Helpless, OpenWindow, Standing, stack_for
from turnlog.state.world import Entity, NameTaken, World
from turnlog.visibility.audience import (
    GM_ONLY,
    Audience,
    audience_of,
    concealment,
    entities_in,
    hidden_in,
    only,
    texts_in,
)
from turnlog.visibility.last_seen import is_veiled
from turnlog.visibility.redaction import redact

_THROWAWAY_DICE = KeyedDice(bytes(32))
_AS_IT_IS = nullcontext()


def decide(
    stack: Stack, world: World, action: AnyAction, extras: Extras, dice: Dice, number: int, action_id: int
) -> Decision:
    """Decides one action in the scene that it is for. A refused or failed one leaves the world as it was."""
    shared = world.shared
    if shared.scenes or len(stack.games) > 1:
        stack, world = route(stack, world, action, extras)
        extras = _qualified(stack, world, action, extras)
    spec = (not extras.ruleset and stack.action_of.get(type(action))) or spec_of(stack, action, extras.ruleset)
    if stack.verbs.get(spec.name) is not spec and not extras.ruleset:
        extras = extras.but(ruleset=spec.owner)
    decision = Decision(world, spec, action, extras, number, action_id)
    outer, shared.journal = shared.journal, decision.journal
    shared.spoken = _own_words(world, decision) if extras.by_player and shared.secretive else ()
    try:
        _judge(Turn(stack, world, decision, Rolls(decision, dice)))
    except (Refused, NameTaken) as refused:
        decision.undo()
        decision.refusal = refused if isinstance(refused, Refused) else name_is_taken(*refused.args)
    except BaseException as error:
        decision.undo()
        shared.spoken = ()
        if isinstance(error, TurnlogError) or not isinstance(error, Exception):
            raise
        raise stack.book.blame(error, f"deciding {spec.name}") from error
    finally:
        shared.journal = outer
    if world.scene and not decision.events:
        decision.enter(world.scene)
    if shared.secretive or decision.refusal or Private in world.tables:
        _fix_audience(decision)
    shared.spoken = ()
    return decision


@fills(core.rules, "tries")
def would_accept(look: Look, action: AnyAction, extras: Extras = NO_EXTRAS) -> bool:
    return decide(look.stack, look.world.temporary_copy(), action, extras, _THROWAWAY_DICE, 0, 0).refusal is None


def settle(turn: Turn) -> None:
    """Closes the windows that are answered, ends a fight that is over, and passes the turn on."""
    decision, world = turn.decision, turn.world
    if world.tables.get(OpenWindow):
        turn.stack.roles["settles_windows"][0](turn)
    # Whose turn comes next, and who has won, are no part of a secret action.
    with turn.told_to(None) if turn.is_secret else _AS_IT_IS:
        if decision.needs_victory_check:
            _end_if_one_side_is_left(turn)
        for settler in turn.stack.settlers:
            if world.tables.get(OpenWindow):
                break
            settler(turn)
            if decision.needs_victory_check:
                _end_if_one_side_is_left(turn)


def _qualified(stack: Stack, world: World, action: AnyAction, extras: Extras) -> Extras:
    """Notes whose verb it is, if the bare word would be read as another's, so that the line prints as it was meant."""
    spec = spec_of(stack, action, extras.ruleset)
    bare = stack_for(stack, candidates(world, action.actor, extras.scene)[0]).verbs.get(spec.name)
    return extras if bare is spec or extras.ruleset else extras.but(ruleset=spec.owner)


def _judge(turn: Turn) -> None:
    decision, stack = turn.decision, turn.stack
    spec, extras = decision.spec, decision.extras
    if extras is not NO_EXTRAS or spec.owner not in stack.owners:
        require_in_place(stack, turn.world, spec, extras)
        for rule_id in extras.waive:
            if not stack.book.rules[rule_id].waivable:
                template = "{waived} cannot be waived: without it the action makes no sense"
                raise Refused(core.WAIVE, template, {"waived": rule_id})
    if extras.by_player and turn.world.shared.secretive:
        _require_names_in_sight(turn, spec)
    _resolve_names(turn, spec)
    if spec.secret or extras.secret or turn.world.shared.secretive:
        with turn.told_to(only(turn.actor) if spec.secret or extras.secret else None, turn.actor):
            _rule_on(turn)
    else:
        _rule_on(turn)
    if decision.evolved != len(decision.journal):
        suspects = " or ".join(each.name for each in stack.rulesets[1:])
        raise PluginError(f"the ruleset {suspects} changed the world while deciding {spec.name}; only evolve may")


def _rule_on(turn: Turn) -> None:
    decision, world, rolls = turn.decision, turn.world, turn.rolls
    spec, action = decision.spec, decision.action
    if decision.extras is not NO_EXTRAS:
        _take_extras(turn, spec, decision.extras)
    if decision.extras.queued:
        turn.stack.roles["advances_queue"][0](turn, turn.actor)
    if spec.by == "actor":
        if not spec.when_out and world.get(Standing, turn.actor or "").out:
            turn.require(False, core.OUT, actor=turn.actor)
        elif Helpless in world.tables and not spec.when_down and turn.is_down(turn.actor or ""):
            turn.require(False, core.DOWN, actor=turn.actor)
    elif spec.by and world.shared.scenes:
        _require_members_here(turn, turn.actor or "")
    if world.tables.get(OpenWindow):
        turn.stack.roles["admits"][0](turn, spec)
    if "using" in decision.extras.added and turn.stack.lends_using:
        _carry_out_armed(turn, decision.extras.added["using"])
    else:
        turn.carry_out(_with_sheet_defaults(turn, action) if spec.from_sheet else action)
    if Private in world.tables:
        turn.stack.roles["reviews"][0](turn)
    if (turn.stack.settlers or decision.needs_victory_check or world.tables.get(OpenWindow)) and not isinstance(
        action, core.Outside | core.Aside
    ):
        settle(turn)
    if rolls.own is not None or rolls.resumed is not None:
        for event, rule, for_gm in rolls.accounts(turn.stack.book.secret_rolls):
            (turn.emit_for_gm if for_gm else turn.emit)(event, rule)


def _carry_out_armed(turn: Turn, typed: str) -> None:
    decision, actor, reports = turn.decision, turn.actor or "", turn.rolls.own
    arm: Arm = turn.stack.roles["wields"][0](turn, actor, typed)
    wielding = read_arm(turn.stack, arm)
    turn.emit(core.Wielded(actor, arm.name, wielding.unread, turn.stack.name), core.ARM)
    assert reports is not None
    reports.extras = reports.extras.but(added=wielding.added | dict(reports.extras.added))
    with turn.standing_in(actor, wielding.stats):
        turn.carry_out(
            _with_sheet_defaults(turn, filled_in(decision.spec, decision.action, decision.extras, wielding.fields))
        )


def _with_sheet_defaults(turn: Turn, action: AnyAction) -> AnyAction:
    spec, stats = turn.decision.spec, {}
    for field in spec.from_sheet:
        component = turn.stack.sheets["actor"][field.name].component
        if component and (value := getattr(turn.world.get(component, turn.actor or ""), field.attribute)) is not None:
            stats[field.attribute] = value
    return filled_in(spec, action, turn.extras, stats) if stats else action


def _side_of_actor(world: World, action: AnyAction) -> str | None:
    """For an expedition that is hidden, the side that it is hidden with."""
    name = world.named(action.actor or "") or ""
    hidden = concealment(world, name)
    return hidden.side if hidden else world.get(Standing, name).side or None


def _own_words(world: World, decision: Decision) -> tuple[str, ...]:
    """What a player typed. Were it withheld for holding a hidden name, they could find that name by guessing."""
    side, typed = _side_of_actor(world, decision.action), texts_in((decision.action, decision.extras))
    return tuple(text for text in typed if all(hidden.side != side for hidden in hidden_in(world, text)))


def _require_names_in_sight(turn: Turn, spec: ActionSpec) -> None:
    """A player who names someone hidden from them is answered as if there were no one of that name."""
    world, action = turn.world, turn.action
    seen = Look(turn.stack, redact(world, world.named(action.actor or "") or "", _side_of_actor(world, action)))
    for field, _ in spec.naming:
        if field.attribute != "actor":
            field.kind.rename(getattr(action, field.attribute), seen.resolve)
    for name, value in turn.extras.added.items():
        turn.stack.book.added_fields(spec)[name].kind.rename(value, seen.resolve)
    for _, roller, _ in (*turn.extras.dice, *turn.extras.totals, *turn.extras.pastes):
        if roller:
            seen.resolve(roller, ())


def _resolve_names(turn: Turn, spec: ActionSpec) -> None:
    decision = turn.decision
    entities = None if turn.world.shared.scenes else turn.world.tables.get(Entity)
    for field, kind in spec.naming:
        typed = decision.action.__dict__[field.attribute]
        if kind and entities and typed in entities and entities[typed].kind == kind:
            continue
        if spec.by and field.attribute == "actor":
            known = turn.actor = turn.resolve(typed, (spec.by,))
        else:
            known = field.kind.rename(typed, turn.resolve)
        if known != typed:
            decision.action = decision.action.but(**{field.attribute: known})


def _require_members_here(turn: Turn, party: str) -> None:
    for member in turn.members_of(party):
        if (scene := turn.scene_of(member)) != turn.scene:
            template = "{member} is in the scene {scene}, so {party} waits for it to end"
            turn.refuse(core.SCENE, template, member=member, scene=scene, party=party)


def _take_extras(turn: Turn, spec: ActionSpec, extras: Extras) -> None:
    stack = turn.stack
    for name, _, faces in extras.dice:
        roll = name or spec.main_roll
        sides = spec.rolls.get(roll) or stack.rolls.get(roll)
        for face in faces:
            if sides and not 1 <= face <= sides:
                raise impossible_face(roll, face, sides)
    if extras.added or extras.reports_dice:
        fields = stack.book.added_fields(spec)
        added = {name: fields[name].kind.rename(value, turn.resolve) for name, value in extras.added.items()}
        by_roller = {
            kind: tuple(
                (name, roller and turn.resolve(roller, ()), what) for name, roller, what in getattr(extras, kind)
            )
            for kind in ("dice", "totals", "pastes")
        }
        extras = turn.decision.extras = extras.but(added=added, **by_roller)
    reports = turn.rolls.current = turn.rolls.own = Reports(extras, spec.main_roll, lenient=False)
    for paste in () if extras.lenient else reports.pastes.values():
        paste.require_sides(spec.rolls.get(paste.roll))
    for rule_id in extras.waive:
        turn.emit(core.Waived(rule_id, extras.reason), stack.book.rules[rule_id])


def _end_if_one_side_is_left(turn: Turn) -> None:
    if turn.world.scene not in turn.decision.needs_victory_check:
        return
    turn.decision.needs_victory_check -= {turn.world.scene}
    contest = turn.world.get(FightState)
    if turn.stack.contest and contest.several and not contest.ended and _may_be_over(turn.world):
        away = [
            name
            for name, row in turn.world.all(Away).items()
            if not row.was_out and turn.world.kind_of(name) == "actor"
        ]
        left = list(dict.fromkeys(turn.side(actor) for actor in (*turn.actors(), *away) if not turn.is_down(actor)))
        if len(left) <= 1:
            turn.emit(core.EncounterEnded(next(iter(left), None)), core.ENDING)


def _may_be_over(world: World) -> bool:
    return world.buckets(IN_PLAY) <= 1 or any(not world.get(Standing, actor).out for actor in world.all(Helpless))


def _fix_audience(decision: Decision) -> None:
    world, action, refusal = decision.world, decision.action, decision.refusal
    # A name that no one has may be a slip for one that is hidden, so such a line is not for others to read.
    slip = refusal is not None and refusal.rule is core.NAME and "nearest" in refusal.details
    actor = world.named(action.actor or "") or action.actor
    privy = only(actor) if decision.spec.secret or decision.extras.secret or slip else None
    # A refused line hid no one, so the name alone would not keep it from players.
    would_hide = refusal and decision.spec.owner == "core" and getattr(action, "hidden", False)
    audience = GM_ONLY if decision.for_gm or would_hide else audience_of(world, (action, decision.extras), privy)
    decision.audience = audience or decision.confined or _private_audience(decision)
    if decision.confined:
        decision.events = [(event, rule, seen_by or decision.confined) for event, rule, seen_by in decision.events]
    if refusal:
        measures = any(type(value) in (int, Fraction) for value in refusal.details.values())
        gives_away = measures and any(is_veiled(world, name, None) for name in entities_in(world, refusal.details))
        decision.refusal_audience = _without_veils(decision) if gives_away else audience_of(world, refusal.details)
        if measures and decision.refusal_audience is None and (sides := private_sides(world, [action.actor])):
            decision.refusal_audience = None, sides[0]


def _private_audience(decision: Decision) -> Audience:
    """A GM's line that puts numbers on a private actor's sheet is for their side alone."""
    action = decision.action
    if decision.spec.owner != "core" or decision.spec.name not in ("add", "set", "counter", "arm", "effect", "heal"):
        return None
    added = (event.actor for event, _, _ in decision.events if decision.spec.name == "add" and hasattr(event, "actor"))
    sides = private_sides(decision.world, (*entities_in(decision.world, action), *added))
    if not sides:
        return GM_ONLY if getattr(action, "private", False) else None
    return (None, sides[0]) if len(sides) == 1 else GM_ONLY


def _without_veils(decision: Decision) -> Audience:
    """Who may read a refusal whose figures rest on a secret action: its actor, if the secret is theirs."""
    world, actor, details = decision.world, decision.action.actor, decision.refusal.details if decision.refusal else {}
    unknown_to_them = any(is_veiled(world, name, actor) for name in entities_in(world, details))
    return GM_ONLY if unknown_to_them else audience_of(world, details, only(actor))

"""What is settled about any action before its game looks at it: whom it names, what it reports, and who may act."""

from turnlog.kernel import vocabulary as core
from turnlog.kernel.decision import origin_of
from turnlog.kernel.look import Refused
from turnlog.kernel.play import may_while_down, who_is_next
from turnlog.kernel.reports import Reports, impossible_face
from turnlog.kernel.routing import require_in_place
from turnlog.kernel.turn import Turn
from turnlog.registry.specs import ActionSpec
from turnlog.rules.queues import QUEUE, QueueAdvanced
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.state.rows import Clock, Helpless, Standing
from turnlog.state.world import Entity


def resolve_names(turn: Turn) -> None:
    """Spells each name as it was added, or refuses. The action must be for a scene in which its verb is known."""
    decision, world = turn.decision, turn.world
    spec = decision.spec
    if decision.extras is not NO_EXTRAS or spec.owner not in turn.stack.owners:
        require_in_place(turn.stack, world, spec, decision.extras)
        _require_waivable(turn)
    entities = None if world.shared.scenes else world.tables.get(Entity)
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


def take_extras(turn: Turn) -> None:
    """Takes up the fields that any action has: its secrecy, reported dice, waivers, and its place in a queue."""
    decision = turn.decision
    spec, extras = decision.spec, decision.extras
    decision.has_secrets = spec.secret or extras.secret
    turn.origin = origin_of(turn.actor, decision.has_secrets)
    if extras is NO_EXTRAS:
        return
    _take_reports(turn, spec, extras)
    for rule_id in extras.waive:
        turn.emit(core.Waived(rule_id, extras.reason), turn.stack.book.rules[rule_id])
    if spec.armed:
        require_fight(turn)
    if extras.queued:
        turn.emit(QueueAdvanced(turn.actor or ""), QUEUE)


def require_fight(turn: Turn) -> None:
    """Before `start` nothing limits how often anyone acts, so only the GM may declare a blow."""
    if turn.extras.by_player and (upcoming := who_is_next(turn)) and upcoming.then and not upcoming.actors:
        has_begun = turn.world.get(Clock).round or turn.open_window_row()
        turn.require_of_players(has_begun, core.WAITING, "the fight has not started")


def require_able(turn: Turn) -> None:
    spec, world, actor = turn.decision.spec, turn.world, turn.actor or ""
    if spec.by == "actor":
        if not spec.when_out and world.get(Standing, actor).out:
            turn.require(False, core.OUT, actor=actor)
        elif Helpless in world.tables and turn.is_down(actor):
            turn.require(may_while_down(turn, turn.action), core.DOWN, actor=actor)
    elif spec.by and world.shared.scenes:
        _require_members_here(turn, actor)


def _require_waivable(turn: Turn) -> None:
    for rule_id in turn.extras.waive:
        if not turn.stack.book.rules[rule_id].waivable:
            template = "{waived} cannot be waived: without it the action makes no sense"
            raise Refused(core.WAIVE, template, {"waived": rule_id})


def _require_members_here(turn: Turn, party: str) -> None:
    for member in turn.members_of(party):
        if (scene := turn.scene_of(member)) != turn.scene:
            template = "{member} is in the scene {scene}, so {party} waits for it to end"
            turn.refuse(core.SCENE, template, member=member, scene=scene, party=party)


def _take_reports(turn: Turn, spec: ActionSpec, extras: Extras) -> None:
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
    reports = turn.rolls.current = turn.rolls.own = Reports(extras, spec.main_roll, non_strict=False)
    if not extras.non_strict:
        for paste in reports.pastes.values():
            paste.require_sides(spec.rolls.get(paste.roll))

"""Deciding a line that will be on the record."""

from turnlog.dice.sources import Dice
from turnlog.errors import TurnlogError
from turnlog.kernel import vocabulary as core
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.reducer import decide
from turnlog.kernel.routing import address, require_in_place
from turnlog.kernel.trying import THROWAWAY_DICE
from turnlog.registry.specs import ActionSpec
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import Extras
from turnlog.state.rows import stack_for
from turnlog.state.secrets import concealment, names_in_fields
from turnlog.state.world import World
from turnlog.visibility.audience import Viewer
from turnlog.visibility.in_the_open import is_in_the_open, labelled_in_the_open
from turnlog.visibility.knowing import knowing
from turnlog.visibility.labels import Labelled, label
from turnlog.visibility.redaction import redact_for_player


def decide_for_the_record(
    stack: Stack, world: World, action: AnyAction, extras: Extras, dice: Dice, number: int, action_id: int
) -> Labelled:
    """A player who names someone hidden from them is answered as if there were no one of that name."""
    if extras.by_player:
        game, place, spec, addressed = address(stack, world, action, extras)
        try:
            _require_names_in_sight(Look(game, place), spec, action, extras)
        except Refused as refused:
            decision = Decision(place, spec, action, addressed, number, action_id)
            decision.refuse(refused)
            return label(stack, decision)
    was_open = is_in_the_open(stack, world, action)
    decision = decide(stack, world, action, extras, dice, number, action_id)
    if was_open and (labelled := labelled_in_the_open(stack, decision)):
        return labelled
    if decision.refusal and action.actor and not decision.rolls:
        decision.refusal = _as_its_actor_would_find(stack, decision) or decision.refusal
    return label(stack, decision)


def _as_its_actor_would_find(stack: Stack, decision: Decision) -> Refused | None:
    """A line that fails for someone unseen may fail without them too, and then that is the reason to give."""
    assert decision.refusal is not None
    look = Look(stack_for(stack, decision.world), decision.world)
    if all(knowing(look, name) is None for name in names_in_fields(decision.refusal.details)):
        return None
    try:
        seen = _seen_by_the_actor(look, decision.action)
        refusal = decide(stack, seen.world, decision.action, decision.extras, THROWAWAY_DICE, 0, 0).refusal
    except TurnlogError:
        return None
    is_sound = refusal and refusal.rule not in (core.NAME, core.DICE) and "" not in refusal.details.values()
    return refusal if is_sound else None


def _seen_by_the_actor(look: Look, action: AnyAction) -> Look:
    actor = look.world.named(action.actor or "") or ""
    # A hidden expedition is on no side, and sees what the side that it is hidden with does.
    hidden = concealment(look.world, actor)
    viewer = Viewer(actor, hidden.side if hidden else look.side(actor) or None)
    return Look(look.stack, redact_for_player(look.stack, look.world, viewer))


def _require_names_in_sight(look: Look, spec: ActionSpec, action: AnyAction, extras: Extras) -> None:
    stack, world = look.stack, look.world
    require_in_place(stack, world, spec, extras)
    seen = _seen_by_the_actor(look, action)
    for field, _ in spec.naming:
        if field.attribute != "actor":
            field.kind.rename(getattr(action, field.attribute), seen.resolve)
    for name, value in extras.added.items():
        stack.book.added_fields(spec)[name].kind.rename(value, seen.resolve)
    for _, roller, _ in (*extras.dice, *extras.totals, *extras.pastes):
        if roller:
            seen.resolve(roller, ())

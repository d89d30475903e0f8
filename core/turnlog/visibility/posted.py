"""Deciding a line that will be on the record."""

from turnlog.dice.sources import Dice
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.reducer import decide
from turnlog.kernel.routing import address, require_in_place
from turnlog.registry.specs import ActionSpec
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import Extras
from turnlog.state.secrets import concealment
from turnlog.state.world import World
from turnlog.visibility.labels import Labelled, label
from turnlog.visibility.redaction import redact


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
    return label(stack, decide(stack, world, action, extras, dice, number, action_id))


def _require_names_in_sight(look: Look, spec: ActionSpec, action: AnyAction, extras: Extras) -> None:
    stack, world = look.stack, look.world
    require_in_place(stack, world, spec, extras)
    actor = world.named(action.actor or "") or ""
    # A hidden expedition is on no side, and sees what the side that it is hidden with does.
    hidden = concealment(world, actor)
    seen = Look(stack, redact(world, actor, hidden.side if hidden else look.side(actor) or None))
    for field, _ in spec.naming:
        if field.attribute != "actor":
            field.kind.rename(getattr(action, field.attribute), seen.resolve)
    for name, value in extras.added.items():
        stack.book.added_fields(spec)[name].kind.rename(value, seen.resolve)
    for _, roller, _ in (*extras.dice, *extras.totals, *extras.pastes):
        if roller:
            seen.resolve(roller, ())

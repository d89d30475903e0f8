"""Trying an action on a copy of the world."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from turnlog.dice.sources import Dice, KeyedDice, seed_key
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look
from turnlog.kernel.reducer import decide
from turnlog.kernel.refusal import Refusal
from turnlog.schema.data import AnyAction, Event
from turnlog.schema.extras import NO_EXTRAS, Extras

Reported = Sequence[int] | Mapping[str, Sequence[int]]

THROWAWAY_DICE = KeyedDice(bytes(32))

FIRST_TRIAL_ID = 10**12
"""Past the id of any real action, so that a tried one that waits for a reaction is taken for no other."""


class After(NamedTuple):
    """What `look.after` gives. If the action was refused, `look` is as things were."""

    look: Look
    events: tuple[Event, ...]
    refused: Refusal | None


def tried(look: Look, action: AnyAction, extras: Extras, dice: Dice) -> tuple[Look, Decision]:
    """The look that follows an action, and its ruling. The look that is given stays as it is."""
    world, number = look.world.temporary_copy(), FIRST_TRIAL_ID + look.trials
    decision = decide(look.stack, world, action, extras, dice, number, number)
    following = Look(look.stack, world, look.viewer)
    if world.scene and world.scene not in world.shared.scenes:
        following = following.at(None)
    following.trials = look.trials + 1
    return following, decision


def would_accept(look: Look, action: AnyAction, extras: Extras = NO_EXTRAS) -> bool:
    return decide(look.stack, look.world.temporary_copy(), action, extras, THROWAWAY_DICE, 0, 0).refusal is None


def after(look: Look, action: AnyAction, dice: Reported | None, seed: int) -> After:
    by_roll = dice if isinstance(dice, Mapping) else {"": dice} if dice else {}
    reported = tuple((name, "", tuple(faces)) for name, faces in by_roll.items())
    following, decision = tried(
        look, action, Extras(dice=reported) if reported else NO_EXTRAS, KeyedDice(seed_key(seed))
    )
    return After(following, told_events(look, decision), Refusal.of(decision.refusal) if decision.refusal else None)


def told_events(look: Look, decision: Decision) -> tuple[Event, ...]:
    """Its events, without the engine's bookkeeping."""
    specs = look.stack.event_of
    return tuple(event for event, _, _ in decision.events if not specs[type(event)].quiet)

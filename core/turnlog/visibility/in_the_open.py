"""A short cut to a record's audiences, for the usual fight in which everyone knows of everyone.

There, only sheets are private, and an event's audience follows from its kind and from whom it names. So it is worked
out once, in the full way, and remembered for as long as the cast and the sides stay as they are.
"""

from collections.abc import Hashable
from typing import Any

from turnlog.kernel import vocabulary as core
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look
from turnlog.registry.specs import Rule
from turnlog.registry.stack import Stack
from turnlog.rules.windows import Passed, WindowOpened
from turnlog.schema.data import AnyAction, Event
from turnlog.state.characters import OpenSheet
from turnlog.state.rows import Standing
from turnlog.state.secrets import Concealed, LastSeen, entities_in
from turnlog.state.world import NO_ROWS, Entity, World
from turnlog.visibility.audience import GM_ONLY, Audience
from turnlog.visibility.knowing import party_kinds, reading_sheet
from turnlog.visibility.labels import Labelled, Labeller, only

_CAST = frozenset({Entity, Standing, OpenSheet, None})
_EACH_ITS_OWN = frozenset({core.Amended, core.Waived, WindowOpened})
"""Their audiences rest on more of their fields than the names."""
_MOST_REMEMBERED = 20_000


def is_in_the_open(stack: Stack, world: World, action: AnyAction) -> bool:
    tables = world.tables
    if world.shared.scenes or tables.get(Concealed) or tables.get(LastSeen) or party_kinds(stack):
        return False
    if action.actor is None or action.actor not in tables.get(Entity, NO_ROWS) or len(stack.games) > 1:
        return False
    return stack.in_sight is None or stack.in_sight(Look(stack, world), action.actor) is None


def labelled_in_the_open(stack: Stack, decision: Decision) -> Labelled | None:
    """For an action that was in the open as it began. None unless it has stayed so."""
    world, spec = decision.world, decision.spec
    if decision.has_secrets or decision.refusal or spec.owner == "core" or spec.shape.reads_a_file:
        return None
    if not _CAST.isdisjoint([write[1] for write in decision.journal]) or not is_in_the_open(
        stack, world, decision.action
    ):
        return None
    known, events = _audiences(world), list[tuple[Event, Rule, Audience]]()
    for event, rule, origin in decision.events:
        told = stack.event_of[kind := type(event)]
        if kind is Passed:
            return None
        if told.gm_only:
            events.append((event, rule, GM_ONLY))
            continue
        names = entities_in(world, event)
        owners = [getattr(event, told.shape.by_name[role].attribute) for role in told.whose] if told.whose else ()
        key = (told, origin, len(names), *names, *owners)
        if key not in known or kind in _EACH_ITS_OWN:
            known[key] = Labeller(stack, decision).of_event(told, event, origin, dict.fromkeys(names)).stored()
        events.append((event, rule, known[key]))
    rolls = []
    for roll in decision.rolls:
        if roll.roller not in known:
            known[roll.roller] = only(reading_sheet(Look(stack, world), roll.roller))
        rolls.append((*roll[:-1], known[roll.roller]))
    return Labelled(decision, events, rolls)


def _audiences(world: World) -> dict[Hashable, Audience]:
    by_cast, cast = world.derived(Standing, _by_cast), (world.derived(Entity, _mark), world.derived(OpenSheet, _mark))
    if cast not in by_cast or len(by_cast[cast]) > _MOST_REMEMBERED:
        by_cast.clear()
        by_cast[cast] = {}
    return by_cast[cast]


def _by_cast(standings: dict[str, Standing]) -> dict[object, dict[Hashable, Audience]]:
    return {}


def _mark(rows: dict[str, Any]) -> object:
    """It is a new one whenever the table has changed."""
    return object()

"""Working out who may read each part of a record, once it has been decided.

Two things count: who acted, and whom each field names. No sentence is ever searched for a name.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from turnlog.kernel import vocabulary as core
from turnlog.kernel.decision import Decision, Origin
from turnlog.registry.specs import EventSpec, Rule
from turnlog.registry.stack import Stack
from turnlog.rules.arms import GiveArm
from turnlog.rules.corrections import Set
from turnlog.rules.counters import SetCounter
from turnlog.rules.effects import StartEffect
from turnlog.rules.health import Heal
from turnlog.rules.roster import ActorAdded, Add
from turnlog.rules.templates import MakeTemplate
from turnlog.schema import sentences
from turnlog.schema.data import Component, Event, marked_fields
from turnlog.schema.markers import FREE_TEXT, GM_REMARK
from turnlog.state.characters import Private, private_sides
from turnlog.state.rows import stack_for, whereabouts
from turnlog.state.secrets import (
    Concealed,
    LastSeen,
    concealment,
    entities_in,
    has_unseen_changes,
    hidden_in,
    names_in_fields,
)
from turnlog.visibility.audience import AMONG, DECOY, GM_ONLY, OUTLINE, PRIVATE, Audience, only_sides, special
from turnlog.visibility.last_seen import remember, writes_of


class Labelled(NamedTuple):
    """A decision with the audiences that its record stores."""

    decision: Decision
    events: list[tuple[Event, Rule, Audience]]
    rolls: Sequence[tuple[Any, ...]]
    """Each `Throw`, with its audience in the last place."""
    line: Audience = None
    refusal: Audience = None
    remarks: Audience = None
    """Of what the GM wrote in `reason=` and `note=`."""


_PUTS_NUMBERS_ON_A_SHEET = (Add, Set, SetCounter, GiveArm, StartEffect, Heal)


def label(stack: Stack, decision: Decision) -> Labelled:
    """Also brings up to date how things were last seen. `decision.undo()` takes that back too."""
    if decision.has_secrets or decision.refusal or _world_has_secrets(decision):
        return _Labeller(stack, decision).run()
    specs = stack.event_of
    events = [(event, rule, GM_ONLY if specs[type(event)].gm_only else None) for event, rule, _ in decision.events]
    return Labelled(decision, events, decision.rolls)


def keep_last_seen(stack: Stack, decision: Decision) -> None:
    """For a game that no one reads, in which bots must still not see what was done in secret."""
    is_secret = decision.has_secrets and any(origin.secret_of is not None for _, _, origin in decision.events)
    if is_secret or (decision.world.home.tables.get(LastSeen) and _touches_a_secret(stack, decision)):
        label(stack, decision)


def _world_has_secrets(decision: Decision) -> bool:
    world = decision.world
    tables = world.home.tables
    if Concealed in tables or LastSeen in tables or Private in tables:
        return True
    return any(Private in each.tables for each in (world, *world.shared.scenes.values()))


def _touches_a_secret(stack: Stack, decision: Decision) -> bool:
    unseen = decision.world.home.derived(LastSeen, _rows_unseen)
    written = {(component, key) for _, component, key, _ in decision.journal}
    if not unseen.isdisjoint(written) or any(component is None for component, _ in written):
        return True
    shown = {component for event, _, _ in decision.events for component in stack.event_of[type(event)].shows}
    return any(component in shown for component, _ in unseen)


def _rows_unseen(rows: dict[str, LastSeen]) -> set[tuple[type[Component], str]]:
    return {(row.component, row.key) for row in rows.values()}


class _Labeller:
    """It applies the events again one by one, because someone may be hidden or revealed in the middle of a record."""

    def __init__(self, stack: Stack, decision: Decision) -> None:
        self.stack, self.decision, self.world = stack, decision, decision.world.home
        self.events: list[tuple[Event, Rule, Audience]] = []
        self.rolls: list[tuple[Any, ...]] = []
        self.typed = vars(decision.action) if decision.extras.by_player else {}

    def run(self) -> Labelled:
        decision, shared = self.decision, self.world.shared
        self.world.roll_back(decision.journal)
        was_hidden = self._sides_with_someone_hidden()
        outer, shared.journal = shared.journal, decision.journal
        try:
            for place, (event, rule, origin) in enumerate(decision.events):
                self._label_rolls_before(place)
                self._label_event(event, rule, origin)
            self._label_rolls_before(len(decision.events))
        finally:
            shared.journal = outer
        self.world = decision.world
        confined = None if decision.confined_to is None else special(AMONG, decision.confined_to)
        events = [(event, rule, audience or confined) for event, rule, audience in self.events]
        line = self._of_line() or confined or self._of_private_line()
        # What the GM writes may be about anyone, so it is for no side that someone is hidden from.
        remarks = only_sides(was_hidden | self._sides_with_someone_hidden()) if self._has_remarks() else None
        return Labelled(decision, events, self.rolls, line, self._of_refusal(), remarks)

    def _label_event(self, event: Event, rule: Rule, origin: Origin) -> None:
        if isinstance(event, core.InScene):
            self.world = self.world.at(event.scene)
        stack = stack_for(self.stack, self.world)
        writes = writes_of(stack, self.world, event)
        audience = self._of_event(event, origin)
        remember(stack, self.world, event, audience, writes)
        self.events.append((event, rule, audience))
        if isinstance(event, core.DecoyShown):
            self.events += [(decoy, rule, special(DECOY, [event.side])) for decoy in origin.decoys]

    def _label_rolls_before(self, place: int) -> None:
        for roll in self.decision.rolls[len(self.rolls) :]:
            if roll.events_before > place:
                return
            audience = only_sides(self._hidden_sides(roll.roller), roll.secret_of)
            audience = audience or only_sides(private_sides(whereabouts(self.world, roll.roller), [roll.roller]))
            self.rolls.append((*roll._replace(events_before=len(self.events))[:-1], audience))

    def _of_event(self, event: Event, origin: Origin) -> Audience:
        spec = self.stack.event_of[type(event)]
        if spec.gm_only:
            return GM_ONLY
        fields = {
            name: value for name, value in vars(event).items() if name not in marked_fields(type(event), FREE_TEXT)
        }
        audience = only_sides(self._hidden_sides(self._not_echoed(fields)), origin.secret_of)
        if audience is None and origin.seen_by is not None:
            return special(AMONG, origin.seen_by)
        if audience is None and origin.side is not None:
            return only_sides([origin.side]) if origin.side else GM_ONLY
        audience = audience or self._by_someone_hidden(spec, event, origin)
        if audience and spec.always_told:
            printed = sentences.fields_in(sentences.parse(spec.public))
            named = self._hidden_sides(tuple(getattr(event, spec.shape.by_name[name].attribute) for name in printed))
            return only_sides(named) or special(OUTLINE, [audience[1]] if audience[0] is None and audience[1] else [])
        return audience or self._about_someone_private(spec, event, origin)

    def _by_someone_hidden(self, spec: EventSpec, event: Event, origin: Origin) -> Audience:
        """What they do to someone is told without its arithmetic. Nothing else that they do is told."""
        hidden = concealment(self.world, origin.actor) if origin.actor else None
        if hidden is None or isinstance(event, core.EncounterEnded):
            return None
        if spec.private != "" and not spec.always_told and entities_in(self.world, event):
            return special(OUTLINE, [hidden.side])
        return only_sides([hidden.side])

    def _about_someone_private(self, spec: EventSpec, event: Event, origin: Origin) -> Audience:
        """Whoever acts counts as named, because their numbers are in what they do to others."""
        if Private not in self.world.tables or spec.quiet or isinstance(event, core.TurnStarted | core.TurnEnded):
            return None
        names = entities_in(self.world, event)
        sides = private_sides(self.world, (*names, origin.actor if names and spec.owner != "core" else None))
        if not sides or spec.private == "":
            return only_sides(sides)
        return special(PRIVATE, sides if len(sides) == 1 else [])

    def _of_line(self) -> Audience:
        decision = self.decision
        action, extras, refusal = decision.action, decision.extras, decision.refusal
        # A refused line hid no one, so the name alone would not keep it from players.
        if decision.line_is_for_gm or (refusal and isinstance(action, Add | MakeTemplate) and action.hidden):
            return GM_ONLY
        # A name that no one has may be a slip for one that is hidden, so such a line is not for others to read.
        slip = refusal is not None and refusal.rule is core.NAME and "nearest" in refusal.details
        actor = self.world.named(action.actor or "") or action.actor or ""
        secret_of = actor if decision.spec.secret or extras.secret or slip else None
        named: Any = (action, extras)
        if extras.by_player:
            # Were a player's line withheld for a word that they typed, they could find a hidden name by guessing.
            named = () if slip else tuple(getattr(action, field.attribute) for field in decision.spec.shape.referring)
        return only_sides(self._hidden_sides(named), secret_of)

    def _of_private_line(self) -> Audience:
        action = self.decision.action
        if not isinstance(action, _PUTS_NUMBERS_ON_A_SHEET):
            return None
        added = (event.actor for event, _, _ in self.events if isinstance(event, ActorAdded))
        sides = private_sides(self.world, (*entities_in(self.world, action), *added))
        return only_sides(sides) or (GM_ONLY if isinstance(action, Add) and action.private else None)

    def _of_refusal(self) -> Audience:
        if self.decision.refusal is None:
            return None
        world, actor, details = self.world, self.decision.action.actor, self.decision.refusal.details
        hidden = self._hidden_sides(self._not_echoed(details))
        if not any(type(value) in (int, Fraction) for value in details.values()):
            return only_sides(hidden)
        # Its figures may rest on a secret action. If the secret is its own actor's, they may read it.
        named = entities_in(world, details)
        if any(has_unseen_changes(world, name, actor) for name in named):
            return GM_ONLY
        if any(has_unseen_changes(world, name, None) for name in named):
            return only_sides(hidden, actor or "")
        return only_sides(hidden) or only_sides(private_sides(world, [actor]))

    def _not_echoed(self, fields: Mapping[str, Any]) -> tuple[Any, ...]:
        """A field that only repeats what a player typed in it tells them nothing, so its being withheld would."""
        if not self.typed:
            return tuple(fields.values())
        typed, referring = self.typed, {field.attribute for field in self.decision.spec.shape.referring}
        if self.decision.refusal is None or self.decision.refusal.rule is not core.NAME:
            typed = {name: value for name, value in typed.items() if name not in referring}
        was_typed = fields.get("name") in [*names_in_fields((typed, self.decision.extras))]
        if was_typed and self.decision.refusal:
            typed = {**typed, "name": fields["name"]}
        return tuple(value for name, value in fields.items() if name not in typed or typed[name] != value)

    def _has_remarks(self) -> bool:
        extras = self.decision.extras
        in_events = (
            getattr(event, name) for event, _, _ in self.events for name in marked_fields(type(event), GM_REMARK)
        )
        return bool((extras.reason or extras.note) and not extras.by_player) or any(in_events)

    def _hidden_sides(self, value: Any) -> set[str]:
        return {hidden.side for hidden in hidden_in(self.world, value)}

    def _sides_with_someone_hidden(self) -> set[str]:
        return set(self.world.home.derived(Concealed, _sides_of))


def _sides_of(hidden: dict[str, Concealed]) -> set[str]:
    return {each.side for each in hidden.values()}

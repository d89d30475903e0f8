"""Working out who may read each part of a record, once it has been decided.

Two things count: who acted, and whom each field names. No sentence is ever searched for a name.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from turnlog.kernel import vocabulary as core
from turnlog.kernel.decision import Decision, Origin
from turnlog.kernel.look import Look
from turnlog.registry.specs import EventSpec, Rule
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.verbs import Auto, Give, Take
from turnlog.rules.arms import GiveArm
from turnlog.rules.corrections import Set
from turnlog.rules.counters import SetCounter
from turnlog.rules.effects import StartEffect
from turnlog.rules.health import Heal
from turnlog.rules.roster import ActorAdded, Add
from turnlog.rules.templates import MakeTemplate
from turnlog.rules.windows import Passed, WindowOpened
from turnlog.schema import sentences
from turnlog.schema.data import Component, Event, marked_fields
from turnlog.schema.markers import FREE_TEXT, GM_REMARK, UNLISTED
from turnlog.schema.names import fold
from turnlog.state.secrets import Concealed, LastSeen, entities_in, has_unseen_changes, names_in_fields
from turnlog.visibility.audience import DECOY, GM_ONLY, Audience, Names, Parts
from turnlog.visibility.knowing import Sides, both, either, knowing, reading_sheet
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


_PUTS_NUMBERS_ON_A_SHEET = (Add, Set, SetCounter, GiveArm, StartEffect, Heal, Give, Take, Auto)


def label(stack: Stack, decision: Decision) -> Labelled:
    """Also brings up to date how things were last seen. `decision.undo()` takes that back too."""
    return Labeller(stack, decision).run()


def keep_last_seen(stack: Stack, decision: Decision) -> None:
    """For a game that no one reads, in which bots must still not see what was done in secret."""
    is_secret = decision.has_secrets and any(origin.secret_of is not None for _, _, origin in decision.events)
    if is_secret or (decision.world.home.tables.get(LastSeen) and _touches_a_secret(stack, decision)):
        label(stack, decision)


def _touches_a_secret(stack: Stack, decision: Decision) -> bool:
    unseen = decision.world.home.derived(LastSeen, _rows_unseen)
    written = {(component, key) for _, component, key, _ in decision.journal}
    if not unseen.isdisjoint(written) or any(component is None for component, _ in written):
        return True
    shown = {component for event, _, _ in decision.events for component in stack.event_of[type(event)].shows}
    return any(component in shown for component, _ in unseen)


def _rows_unseen(rows: dict[str, LastSeen]) -> set[tuple[type[Component], str]]:
    return {(row.component, row.key) for row in rows.values()}


def _listed(sides: Sides) -> Names:
    return None if sides is None else tuple(sorted(sides))


def only(sides: Sides, secret_of: str | None = None) -> Audience:
    return Parts(secret_of, told=_listed(sides)).stored()


class Labeller:
    """It applies the events again one by one, because who is hidden or in sight can change within a record."""

    def __init__(self, stack: Stack, decision: Decision) -> None:
        self.decision, self.look = decision, Look(stack, decision.world).at(None)
        self.events: list[tuple[Event, Rule, Audience]] = []
        self.rolls: list[tuple[Any, ...]] = []
        self.typed = vars(decision.action) if decision.extras.by_player else {}
        self._known: dict[str, Sides] = {}
        self._changed: set[str] = set()

    def run(self) -> Labelled:
        decision, shared = self.decision, self.look.world.shared
        self.look.world.roll_back(decision.journal)
        named = [*names_in_fields(self._named_by_the_line())]
        at_first = self.look.at(decision.world.scene)
        knew = {name: knowing(at_first, name) for name in named if at_first.world.kind_of(name)}
        remarks = self._knowing_everyone(at_first) if decision.extras.reason or decision.extras.note else None
        outer, shared.journal = shared.journal, decision.journal
        try:
            for place, (event, rule, origin) in enumerate(decision.events):
                self._label_rolls_before(place)
                self._label_event(event, rule, origin)
            self._label_rolls_before(len(decision.events))
        finally:
            shared.journal = outer
        self.look, self._known = Look(at_first.stack, decision.world), {}
        # What the GM writes may be about anyone, so it is only for sides that know of everyone.
        remarks = both(remarks, self._knowing_everyone(self.look)) if self._has_remarks() else None
        line = self._of_line(named, knew)
        return Labelled(decision, self.events, self.rolls, line, self._of_refusal(), only(remarks))

    def _label_event(self, event: Event, rule: Rule, origin: Origin) -> None:
        if isinstance(event, core.InScene):
            self.look, self._known = self.look.at(event.scene), {}
        stack, world = self.look.stack, self.look.world
        spec = stack.event_of[type(event)]
        before = {} if spec.gm_only else {name: self._knowing(name) for name in entities_in(world, event)}
        if writes := writes_of(stack, world, event):
            self._known = {}
        changed = {fold(key) for _, _, key, _ in writes}
        self._changed |= changed
        # Whoever shuts a door is seen to do it, although they are then out of sight.
        stayed = {name: knew for name, knew in before.items() if writes and fold(name) not in changed}
        self._known |= {name: either(knew, self._knowing(name)) for name, knew in stayed.items() if world.kind_of(name)}
        audience = GM_ONLY if spec.gm_only else self.of_event(spec, event, origin, before).stored()
        for name in stayed:
            self._known.pop(name, None)
        remember(stack, world, event, audience, writes)
        self.events.append((event, rule, audience))
        if isinstance(event, core.DecoyShown):
            for decoy in origin.decoys:
                unaware = self._knowing_all(decoy)
                untold = set() if unaware is None else set(map(self.look.side, world.names("actor"))) - unaware
                self.events.append((decoy, rule, (None, None, DECOY, (event.side, *sorted(untold)))))

    def _label_rolls_before(self, place: int) -> None:
        for roll in self.decision.rolls[len(self.rolls) :]:
            if roll.events_before > place:
                return
            audience = only(both(self._knowing(roll.roller), reading_sheet(self.look, roll.roller)), roll.secret_of)
            self.rolls.append((*roll._replace(events_before=len(self.events))[:-1], audience))

    def of_event(self, spec: EventSpec, event: Event, origin: Origin, before: Mapping[str, Sides]) -> Parts:
        if isinstance(event, core.Adjusted | core.AdjustUnused) or self._tells_of_a_secret_rule(event):
            return Parts("")
        world = self.look.world
        free, unlisted = marked_fields(type(event), FREE_TEXT), marked_fields(type(event), UNLISTED)
        fields = {name: value for name, value in vars(event).items() if name not in free}
        names = entities_in(world, event)
        # Someone unknown is left out of a list, so long as the event is about someone besides.
        is_about = any(isinstance(value, str) and value in names for value in fields.values())
        lists = {k: v for k, v in fields.items() if is_about and k not in unlisted and _is_list_of(v, names)}
        told = self._knowing_all(self._not_echoed({k: v for k, v in fields.items() if k not in lists}))
        listed = [(name, _listed(self._knowing(name))) for each in lists.values() for name in each]
        arithmetic: Sides = None
        for name, knew in before.items():
            if world.kind_of(name):
                arithmetic = both(arithmetic, knew)  # Whoever comes into sight does not show where from.
            else:
                told = both(told, knew)
        if origin.actor and not isinstance(event, core.EncounterEnded):
            # What someone unseen does to others is told without its arithmetic, and nothing else that they do is.
            if names and spec.private != "" and not spec.always_told:
                arithmetic = both(arithmetic, self._knowing(origin.actor))
            else:
                told = both(told, self._knowing(origin.actor))
        if origin.side is not None:
            told = both(told, frozenset([origin.side]))
        if isinstance(event, WindowOpened | Passed) and event.discreet:
            readers = (reading_sheet(self.look, each) for each in getattr(event, "awaiting", names))
            return Parts(origin.secret_of, told=_listed(reduce(both, readers, told)))
        if spec.always_told and (told is not None or origin.secret_of is not None):
            printed = sentences.fields_in(sentences.parse(spec.public))
            plain_to = self._knowing_all(tuple(fields[spec.shape.by_name[name].attribute] for name in printed))
            return Parts(told=_listed(plain_to), arithmetic=_listed(told if origin.secret_of is None else frozenset()))
        numbers = self._reading_numbers(spec, names, origin)
        if spec.private == "":
            told, numbers = both(told, numbers), None
        own = tuple(
            (role, _listed(reading_sheet(self.look, fields[spec.shape.by_name[role].attribute]))) for role in spec.whose
        )
        viewers = origin.seen_by if self.decision.confined_to is None else self.decision.confined_to
        return Parts(
            origin.secret_of,
            origin.seen_by or viewers,
            _listed(told),
            _listed(arithmetic),
            _listed(numbers),
            () if numbers is None else own,
            tuple(pair for pair in listed if pair[1] is not None),
        )

    def _tells_of_a_secret_rule(self, event: Event) -> bool:
        if isinstance(event, core.Amended):
            return len(entities_in(self.look.world, event.about)) < len(event.about)
        return isinstance(event, core.Waived) and self.look.stack.book.rules[event.waived].secret

    def _reading_numbers(self, spec: EventSpec, names: list[str], origin: Origin) -> Sides:
        """Whoever acts counts as named, because their numbers are in what they do to others.

        An event that has no other sentence is always told to those whom it is about.
        """
        if spec.quiet or (spec.owner == "core" and spec.private is None):
            return None
        if origin.actor and (not names if spec.private == "" else spec.owner != "core" and names):
            names = [*names, origin.actor]
        return reduce(both, (reading_sheet(self.look, name) for name in names), None)

    def _named_by_the_line(self) -> Any:
        action, extras = self.decision.action, self.decision.extras
        if not extras.by_player:
            return action, extras
        # Were a player's line withheld for a word that they typed, they could find a hidden name by guessing.
        referring = () if self._is_a_slip() else self.decision.spec.shape.referring
        return tuple(getattr(action, field.attribute) for field in referring)

    def _is_a_slip(self) -> bool:
        """A name that no one has may be a slip for one that is hidden, so such a line is not for others to read."""
        refusal = self.decision.refusal
        return refusal is not None and refusal.rule is core.NAME and "nearest" in refusal.details

    def _of_line(self, named: list[str], knew: Mapping[str, Sides]) -> Audience:
        decision, world = self.decision, self.look.world
        action = decision.action
        # A refused line hid no one, so the name alone would not keep it from players.
        if decision.line_is_for_gm or (decision.refusal and isinstance(action, Add | MakeTemplate) and action.hidden):
            return GM_ONLY
        # A file's name may be a spoiler, and its folder is no player's business.
        if decision.spec.shape.reads_a_file:
            return GM_ONLY
        actor = world.named(action.actor or "") or action.actor or ""
        told: Sides = None
        for name in named:
            now = self._knowing(name) if world.kind_of(name) or name not in knew else knew[name]
            # An actor still reads their own line if it sends someone out of sight.
            has_stayed = action.actor is not None and (action.actor != name or fold(name) not in self._changed)
            told = both(told, either(now, knew.get(name, now)) if has_stayed else now)
        is_discreet = any(isinstance(event, Passed) and event.discreet for event, _, _ in self.events)
        if is_discreet or isinstance(action, _PUTS_NUMBERS_ON_A_SHEET):
            added = [event.actor for event, _, _ in self.events if isinstance(event, ActorAdded)]
            for name in (*entities_in(world, action), *added):
                told = both(told, both(reading_sheet(self.look, name), self._knowing(name)))
            if decision.refusal and isinstance(action, Add) and action.private is not False:
                return GM_ONLY
        is_secret = decision.spec.secret or decision.extras.secret or self._is_a_slip()
        return Parts(actor if is_secret else None, decision.confined_to, _listed(told)).stored()

    def _of_refusal(self) -> Audience:
        if self.decision.refusal is None:
            return None
        world, actor, details = self.look.world, self.decision.action.actor, self.decision.refusal.details
        told = self._knowing_all(self._not_echoed(details))
        if not any(type(value) in (int, Fraction, tuple) for value in details.values()):
            return only(told)
        # Its figures may rest on a secret action. If the secret is its own actor's, they may read it.
        named = entities_in(world, details)
        if any(has_unseen_changes(world, name, actor) for name in named):
            return GM_ONLY
        is_secret = any(has_unseen_changes(world, name, None) for name in named)
        sheet = reading_sheet(self.look, actor or next(iter(named), ""))
        return only(both(told, sheet), (actor or "") if is_secret else None)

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

    def _knowing(self, name: str) -> Sides:
        if name not in self._known:
            self._known[name] = knowing(self.look, name)
        return self._known[name]

    def _knowing_all(self, value: Any) -> Sides:
        return reduce(both, map(self._knowing, names_in_fields(value)), None)

    def _knowing_everyone(self, look: Look) -> Sides:
        names = (*look.world.names("actor"), *(each.name for each in look.world.home.all(Concealed).values()))
        return reduce(both, (knowing(look, name) for name in names), None)


def _is_list_of(value: Any, names: list[str]) -> bool:
    return type(value) is tuple and all(type(item) is str and item in names for item in value)

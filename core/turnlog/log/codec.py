"""Between a ruleset's own classes and a record's payload."""

from collections.abc import Callable
from typing import Any

from turnlog.errors import InputError, PluginError, RulesetError
from turnlog.kernel.decision import Decision
from turnlog.log.record import Record
from turnlog.log.schema import EventEntry, Schema
from turnlog.log.wire import packer
from turnlog.registry.specs import Rule
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction, Event
from turnlog.schema.extras import NO_EXTRAS
from turnlog.schema.kinds import Kind

Builder = Callable[..., Event]


class Encoder:
    def __init__(self, stack: Stack) -> None:
        self.stack, self.schema = stack, Schema.of(stack.book)
        self._verbs = {spec: (index, spec.shape.store) for index, spec in enumerate(stack.book.verbs)}
        shapes = [spec.shape for spec in stack.event_of.values()]
        self._events = {shape.cls: (index, shape.valid, shape.store) for index, shape in enumerate(shapes)}
        self._rules = {rule: index for index, rule in enumerate(stack.book.rules.values())}
        self._pack = packer().pack

    def encode(self, decision: Decision) -> bytes:
        events, rules = [], self._rules
        for event, rule, audience in decision.events:
            index, valid, store = self._events[type(event)]
            if not valid(event) or rule not in rules:
                raise self._unstorable(event, rule)
            events.append((index, rules[rule], audience, store(event)))
        verb, store = self._verbs[decision.spec]
        extras = None if decision.extras is NO_EXTRAS else decision.extras.stored() or None
        refusal = self._refusal(decision) if decision.refusal else None
        action_id = None if decision.id == decision.number else decision.id
        return self._pack(
            (verb, store(decision.action), extras, decision.rolls, events, refusal, decision.audience, action_id)
        )

    def _refusal(self, decision: Decision) -> tuple[Any, ...]:
        refused = decision.refusal
        assert refused is not None
        owner = decision.spec.owner
        if not isinstance(refused.rule, Rule) or refused.rule not in self._rules:
            raise PluginError(f"the ruleset {owner} refused an action without citing a rule of a ruleset in use")
        if not Kind().valid(refused.details):
            raise PluginError(f"a refusal under {refused.rule.id} has details that cannot be stored: {refused.details}")
        return self._rules[refused.rule], refused.template, refused.details, decision.refusal_audience

    def _unstorable(self, event: Event, rule: Rule) -> PluginError:
        spec = self.stack.event_of[type(event)]
        if rule not in self._rules:
            return PluginError(
                f"the ruleset {spec.owner} emitted {spec.name} without citing a rule of a ruleset in use"
            )
        field = spec.shape.invalid_field(event)
        value = getattr(event, field.attribute)
        return PluginError(
            f"the ruleset {spec.owner} emitted {spec.name} with {field.name}={value!r} (a {type(value).__name__}), "
            "which is not of the field's declared type and cannot be stored"
        )


def restore_action(stack: Stack, record: Record) -> AnyAction:
    """The action that a record declared, in the shape that the rulesets have now."""
    spec = stack.book.verb(record.verb.name, record.verb.ruleset)
    if spec is None:
        raise InputError(f'the rulesets no longer have the verb "{record.verb.name}"')
    with record.decoding():
        try:
            action: AnyAction = spec.shape.coerce(spec.shape.build(record.fields))
        except InputError as error:
            raise RulesetError(f"record {record.n} no longer reads as {record.verb.name}: {error}") from None
    return action


def event_builder(stack: Stack, schema: Schema, entry: EventEntry) -> Builder | None:
    """Builds today's class from a stored event's values, through any upgrades. None if no ruleset has the event."""
    spec = stack.book.event(entry.name, entry.ruleset)
    if spec is None:
        return None
    written = {each.name: each.version for each in schema.rulesets}
    upgrades = [
        (since, upgrade)
        for ruleset in (stack.game_of(spec.owner) or stack).rulesets
        for event, since, upgrade in ruleset.upgrades
        if event == entry.name and written.get(ruleset.name, since) < since
    ]
    if not upgrades and entry.fields == spec.shape.names:
        return spec.shape.restore

    def upgraded(*values: Any) -> Event:
        fields = dict(zip(entry.fields, values, strict=True))
        for _, upgrade in sorted(upgrades, key=lambda step: step[0]):
            try:
                fields = {name.replace("_", "-"): value for name, value in upgrade(fields).items()}
            except Exception as error:
                raise stack.book.blame(error, f"upgrading {entry.name}") from error
        try:
            event: Event = spec.shape.build(fields)
        except InputError as error:
            version = written.get(spec.owner)
            now = next(each.version for each in stack.book.rulesets if each.name == spec.owner)
            advice = f"the ruleset {spec.owner} needs {'a higher version and ' * (now == version)}a rules.upgrade"
            raise RulesetError(
                f"the event {entry.name} was stored by version {version}, and {error}; {advice}"
            ) from None
        return event

    return upgraded

"""From a ruleset's own classes to a record's payload."""

from typing import Any

from turnlog.errors import PluginError
from turnlog.kernel.decision import Decision
from turnlog.log.schema import Schema
from turnlog.log.wire import packer
from turnlog.registry.specs import Rule
from turnlog.registry.stack import Stack
from turnlog.schema.data import Event
from turnlog.schema.extras import NO_EXTRAS
from turnlog.schema.kinds import Kind
from turnlog.visibility.labels import Labelled


class Encoder:
    def __init__(self, stack: Stack) -> None:
        self.stack, self.schema = stack, Schema.of(stack.book)
        self._verbs = {spec: (index, spec.shape.store) for index, spec in enumerate(stack.book.verbs)}
        shapes = [spec.shape for spec in stack.event_of.values()]
        self._events = {shape.cls: (index, shape.valid, shape.store) for index, shape in enumerate(shapes)}
        self._rules = {rule: index for index, rule in enumerate(stack.book.rules.values())}
        self._pack = packer().pack

    def encode(self, labelled: Labelled) -> bytes:
        decision, events, rules = labelled.decision, [], self._rules
        for event, rule, audience in labelled.events:
            index, valid, store = self._events[type(event)]
            if not valid(event) or rule not in rules:
                raise self._unstorable(event, rule)
            events.append((index, rules[rule], audience, store(event)))
        verb, store = self._verbs[decision.spec]
        extras = None if decision.extras is NO_EXTRAS else decision.extras.stored() or None
        refusal = (*self._refusal(decision), labelled.refusal) if decision.refusal else None
        action_id = None if decision.id == decision.number else decision.id
        places = (verb, store(decision.action), extras, labelled.rolls, events, refusal, labelled.line, action_id)
        return self._pack((*places, labelled.remarks) if labelled.remarks else places)

    def _refusal(self, decision: Decision) -> tuple[Any, ...]:
        refused = decision.refusal
        assert refused is not None
        owner = decision.spec.owner
        if not isinstance(refused.rule, Rule) or refused.rule not in self._rules:
            raise PluginError(f"the ruleset {owner} refused an action without citing a rule of a ruleset in use")
        if not Kind().valid(refused.details):
            raise PluginError(f"a refusal under {refused.rule.id} has details that cannot be stored: {refused.details}")
        return self._rules[refused.rule], refused.template, refused.details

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

"""All that one game's abilities can name."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from turnlog.kernel.look import Look
from turnlog.registry.abilities import Topic
from turnlog.registry.specs import SheetField
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.library import Library

COMMON_VARIABLES = ("self", "target", "targets", "caster", "choice", "amount")


class Vocabulary:
    def __init__(self, stack: Stack) -> None:
        hooks = [each.for_abilities for each in stack.rulesets]
        self.steps = {name: step for each in hooks for name, step in each.steps.items()}
        self.handlers = dict(self.steps.values())
        self.words = {name: word for each in hooks for name, word in each.words.items()}
        self.calculations = {
            each: Topic(each.name, tuple(each.parameters), ("", *each.parameters), each.help)
            for ruleset in stack.rulesets
            for each in ruleset.calculations
            if each.adjustable and not any(each.name in own.modifiable for own in hooks)
        }
        self.modifiable = {topic.name: topic for topic in self.calculations.values()}
        self.modifiable |= {name: topic for each in hooks for name, topic in each.modifiable.items()}
        told = (spec for spec in stack.events.values() if spec.owner in stack.owners and not spec.quiet)
        self.events = {spec.shape.cls: Topic.of(spec.name, spec.shape.cls) for spec in told}
        self.moments = {topic.name: topic for topic in self.events.values()}
        self.moments |= {topic.name: topic for each in hooks for topic in each.moments.values()}
        own = (line for line in stack.sheet("actor").values() if line.owner in stack.owners)
        self.of_actors = {line.name.replace("-", "_"): _reader(line) for line in own}
        self.of_actors |= {name: word for name, word in self.words.items() if _is_of_one_actor(word)}
        self.variables = (*COMMON_VARIABLES, *stack.ability_rules.variables)
        self.library = Library([path for each in hooks for path in each.library])


@lru_cache(maxsize=32)
def vocabulary(stack: Stack) -> Vocabulary:
    return Vocabulary(stack)


def _reader(line: SheetField) -> Callable[[Look, str], Any]:
    component, attribute = line.component, line.field.attribute
    if component is None:
        assert line.readout is not None
        return line.readout
    return lambda look, actor: getattr(look.world.get(component, actor), attribute)


def _is_of_one_actor(word: Callable[..., Any]) -> bool:
    return list(inspect.signature(word).parameters)[1:] == ["actor"]

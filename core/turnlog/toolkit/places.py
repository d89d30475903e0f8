"""Named places."""

from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

from turnlog.kernel.turn import Turn
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.schema.data import Component, Event, GmAction
from turnlog.schema.shape import shape_of
from turnlog.state.world import World

A = TypeVar("A", bound=GmAction)


def named_places(
    rules: Ruleset,
    rule: Rule,
    row: type[Component],
    text: str,
    *,
    settled: Callable[[Turn, Any], Any] | None = None,
    anytime: bool = False,
) -> Callable[[type[A]], type[A]]:
    """Makes a GmAction the verb `place`. Its `name` becomes an entity of the kind "place", and the rest its `row`.

    `text` is the sentence of the event `placed`, which has the action's fields. `settled(turn, action)` may refuse the
    action, and returns it as it is to be kept.
    """

    def register(action: type[A]) -> type[A]:
        hints = get_type_hints(action)
        fields = {
            "__annotations__": {each.attribute: hints[each.attribute] for each in shape_of(action).fields},
            "__module__": action.__module__,
        }
        placed: Any = rules.event("placed", text)(type("Placed", (Event,), fields))

        def decide(turn: Turn, line: Any) -> None:
            turn.claim(line.name)
            turn.emit(placed(**vars(settled(turn, line) if settled else line)), rule)

        def evolve(world: World, event: Any) -> None:
            world.create(event.name, "place")
            world.put(row(**{field: value for field, value in vars(event).items() if field != "name"}), event.name)

        rules.hooks.decide.append((action, decide))
        rules.hooks.evolve.append((placed, evolve))
        return rules.action("place", positional=("name",), anytime=anytime)(action)

    return register

"""What an actor has used of their turn."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Generic, TypeVar

import attrs

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import TurnEnded, TurnStarted
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.schema.data import Component, Event
from turnlog.schema.markers import Name, StatValues
from turnlog.schema.shape import shape_of
from turnlog.state.world import World

C = TypeVar("C", bound=Component)


class ActionSpent(Event):
    actor: Name
    cost: int = 0
    """So many of the actions that `TurnOrder(actions=)` counts."""
    sets: StatValues = attrs.field(factory=dict)


class ActionsUsed(Component):
    fleeting = True
    actions_spent: Annotated[int, "in this turn"] = 0


class TurnBudget(Generic[C]):
    """Keeps a row of the game's own, whose fields say what an actor has used, and gives it back turn by turn.

    `at_start` and `at_end` name the fields that return to their defaults as the actor's turn starts and ends: by
    default, all of them.
    """

    def __init__(
        self,
        rules: Ruleset,
        rule: Rule,
        row: type[C],
        *,
        at_start: Sequence[str] | None = None,
        at_end: Sequence[str] | None = None,
    ) -> None:
        self._rule, self._row, self._fields = rule, row, shape_of(row).by_name
        self._names = {field.attribute: name for name, field in self._fields.items()}
        if all(spec.shape.cls is not ActionSpent for spec in rules.events):
            rules.event("action-spent", quiet=True)(ActionSpent)
        rules.evolve(self._spent)
        for moment, names in ((TurnStarted, at_start), (TurnEnded, at_end)):
            renewed = {f.attribute: f.default for f in self._fields.values() if names is None or f.attribute in names}
            if renewed:
                rules.hooks.evolve.append((moment, partial(self._renew, renewed)))

    def of(self, look: Look, actor: str) -> C:
        return look.world.get(self._row, actor)

    def use(self, turn: Turn, actor: str, **fields: Any) -> None:
        """Sets some of the row's fields."""
        turn.emit(ActionSpent(actor, 0, {self._names[name]: value for name, value in fields.items()}), self._rule)

    def _spent(self, world: World, event: ActionSpent) -> None:
        changes = {self._fields[name].attribute: value for name, value in event.sets.items() if name in self._fields}
        if event.cost and self._row is ActionsUsed:
            changes["actions_spent"] = world.get(ActionsUsed, event.actor).actions_spent + event.cost
        if changes:
            world.update(self._row, event.actor, **changes)

    def _renew(self, renewed: Mapping[str, Any], world: World, event: TurnStarted | TurnEnded) -> None:
        row = world.find(self._row, event.actor)
        if row is not None and not renewed.items() <= vars(row).items():
            world.put(row.but(**renewed), event.actor)

"""Doing an ability's steps one at a time, so that any of them can wait for a reaction."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ABILITY, rules
from turnlog.rules.abilities.expressions import Dice, Expression, Values
from turnlog.rules.abilities.holding import Held
from turnlog.rules.abilities.model import Ability, Block
from turnlog.rules.abilities.modifying import roll_for
from turnlog.rules.abilities.reading import ability_from
from turnlog.rules.abilities.vocabulary import vocabulary
from turnlog.schema.data import Event, Task
from turnlog.schema.markers import Name, Unlisted
from turnlog.state.characters import Zone


@rules.event("ability-rolled", "{actor} rolls {total} for {ability}.", working="{working}", private="")
class AbilityRolled(Event):
    actor: Name
    ability: str
    total: int
    working: Unlisted[str]


class Frame(Task):
    """A list of an ability's steps, from the one that is next, with all that they are about."""

    source: str
    block: str
    actor: str
    targets: tuple[str, ...]
    values: Mapping[str, Any]
    """What the ability knows, which its effects remember."""
    facts: Mapping[str, Any] = attrs.field(factory=dict)
    """Those of the moment that set it off."""
    at: tuple[int, int] | None = None
    zone: Zone | None = None
    """The area that it was aimed at."""
    effect: str = ""
    """The one that has the ability, if any."""
    next: int = 0

    def ability(self, look: Look) -> Ability:
        return ability_from(look.stack, self.source)

    def step(self, look: Look) -> Any:
        """The one that is being done."""
        return self.ability(look).blocks[self.block].lines[self.next].step

    def variables(self, look: Look, target: str | None = None) -> dict[str, Any]:
        values = {**self.facts, **self.values, "self": self.actor}
        for name, expression in self.ability(look).basics.values.items():
            values[name] = expression(look, values)
        first = target or next(iter(self.targets), None)
        return values | {"target": first, "targets": self.facts.get("targets", self.targets)}

    def kept(self, look: Look) -> dict[str, Any]:
        """What an effect remembers of it."""
        variables = self.variables(look)
        kept = {**self.values, **{name: variables[name] for name in self.ability(look).basics.values}}
        return {name: storable(value) for name, value in kept.items() if name not in ("self", "caster")}

    @property
    def caster(self) -> str:
        """Who began it all: for an effect, whoever gave it."""
        caster: str = self.values.get("caster") or self.actor
        return caster

    def going_on(self, block: Block, targets: Iterable[str] | None = None, **values: Any) -> "Frame":
        """One for a list of steps within this step."""
        those = self.targets if targets is None else tuple(targets)
        return self.but(block=block.path, next=0, targets=those, facts={**self.facts, **values})

    def chosen(self, name: str) -> str:
        """Where a step takes a name, the word "choice" stands for the one that was chosen."""
        return str(self.values.get("choice") or "") if name == "choice" else name

    def number(self, turn: Turn, expression: Expression, target: str | None = None, roll: str = "") -> int:
        """Any dice in it are rolled, on the record."""
        amount = expression.amount(turn, self.variables(turn, target))
        if not isinstance(amount, Dice):
            return amount
        ability = self.ability(turn)
        total, working = roll_for(turn, ability, amount, self.actor, roll)
        turn.emit(AbilityRolled(self.actor, ability.name, total, f"{amount.text}: {working}"), ABILITY)
        return total


def storable(value: Any) -> Any:
    return {"dice": value.text} if isinstance(value, Dice) else value


def frame_for(held: Held, block: Block, targets: Iterable[str], facts: Values) -> Frame:
    effect = held.effect
    values = {**effect.values, "caster": effect.by} if effect else {"caster": held.bearer}
    zone, name = (effect.zone, effect.name) if effect else (None, "")
    return Frame(held.ability.source, block.path, held.bearer, tuple(targets), values, dict(facts), None, zone, name)


def actors_in(look: Look, value: Any) -> tuple[str, ...]:
    """Those whom an expression gave, as one or as a list."""
    listed = value if isinstance(value, tuple) else (value,)
    return tuple(each for each in listed if type(each) is str and look.world.kind_of(each) == "actor")


@rules.task("steps")
def do_the_next_step(turn: Turn, frame: Frame) -> None:
    ability = frame.ability(turn)
    lines = ability.blocks[frame.block].lines if frame.block else ()
    if frame.next >= len(lines) or not turn.world.kind_of(frame.actor):
        return
    line = lines[frame.next]
    targets = actors_in(turn, line.to(turn, frame.variables(turn)) if line.to else frame.targets)
    # A step with no one to do it to may still fill an area, or move its user.
    is_for_no_one = not targets and not line.to
    if when := line.when:
        targets = tuple(each for each in targets if when(turn, frame.variables(turn, each)))
        is_for_no_one = is_for_no_one and when(turn, frame.variables(turn))
    learnt = None
    if targets or is_for_no_one:
        learnt = vocabulary(ability.game).handlers[type(line.step)](turn, line.step, frame.but(targets=targets))
    if frame.next + 1 < len(lines):
        turn.then(frame.but(next=frame.next + 1, values={**frame.values, **(learnt or {})}))

"""An ability, as it is once its definition has been read and checked."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

import attrs

from turnlog.caching import cached
from turnlog.registry.abilities import Topic
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.expressions import Expression
from turnlog.schema.data import AbilityStep, Data
from turnlog.schema.names import fold
from turnlog.state.characters import Refresh

ANYONE = "anyone"
INSIDE = "inside"
"""What `as` says for something that concerns others than the bearer."""


class Instruction(Data):
    """A step, with the keys that any step has."""

    step: AbilityStep
    when: Expression | None
    to: Expression | None


class Block(NamedTuple):
    """A list of steps. `path` finds it again in its ability, after a wait."""

    path: str = ""
    lines: tuple[Instruction, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.lines)

    def steps(self) -> Iterator[AbilityStep]:
        """All of them, those within others included."""
        for line in self.lines:
            yield line.step
            for inner in vars(line.step).values():
                yield from inner.steps() if isinstance(inner, Block) else ()


NO_STEPS = Block()


class Arithmetic(Data):
    """What a modifier can do to a number, in the order that it is done."""

    set: Expression | None = None
    add: Expression | None = None
    multiply: Expression | None = None
    divide: Expression | None = None
    at_least: Expression | None = None
    at_most: Expression | None = None


class Modifier(Data):
    topic: Topic
    role: str
    when: Expression | None
    label: str
    arithmetic: tuple[tuple[str, Expression], ...]
    options: Mapping[str, Expression]
    ends: bool
    """The effect that has it ends once it has been used."""


class Trigger(Data):
    topic: Topic
    role: str
    when: Expression | None = None
    target: Expression | None = None
    once_a_turn: bool = False
    ask: bool | None = None
    do: Block = NO_STEPS
    """With none, it sets off the ability itself."""


class Basics(Data):
    """The keys that an ability has in any game, beside `modify`, `on` and `gives`."""

    kind: str = "ability"
    about: str = ""
    left: str = ""
    note: bool = False
    takes: int | str | None = None
    costs: Mapping[str, Expression] = attrs.field(factory=dict)
    uses: Expression | None = None
    refresh: Refresh | None = None
    once_a_turn: bool | str = False
    when: Expression | None = None
    needs: str = ""
    range: Expression | None = None
    area: Mapping[str, Expression] = attrs.field(factory=dict)
    targets: Expression | None = None
    only: Expression | None = None
    choices: tuple[str, ...] = ()
    first_by_default: bool = False
    values: Mapping[str, Expression] = attrs.field(factory=dict)
    changes: Mapping[str, Expression] = attrs.field(factory=dict)
    do: Block = NO_STEPS
    after: Block = NO_STEPS
    """Of an effect: what is done to its bearer when it has ended."""
    leaves_only: tuple[str, ...] = ()
    """Of an effect: the only kinds of their own abilities that its bearer has while it lasts."""
    shared: bool = False
    """Others may use it too, on whoever has it."""


@attrs.frozen(eq=False, slots=False)
class Ability:
    name: str
    source: str
    """Its definition as JSON, which is how a log holds it."""
    game: Stack
    basics: Basics
    details: Any
    """The keys that its game adds."""
    modifiers: tuple[Modifier, ...]
    triggers: tuple[Trigger, ...]
    gives: tuple["Ability", ...]
    blocks: Mapping[str, Block]
    roll: str
    """The name of the dice that it adds to other rolls."""

    @property
    def automated(self) -> Literal["yes", "partly", "no"]:
        basics = self.basics
        does_something = basics.do or self.modifiers or self.triggers or self.gives or basics.changes
        return "yes" if not basics.left else "partly" if does_something else "no"

    @cached
    def reads(self) -> frozenset[str]:
        """The names that its own expressions mention. Those of the effects that it gives are not among them."""
        return frozenset(_names_in((self.basics, self.modifiers, self.triggers)))

    @cached
    def is_a_reaction(self) -> bool:
        """Whether it is used in answer to a moment."""
        return any(not trigger.do for trigger in self.triggers)


def _names_in(part: Any) -> Iterator[str]:
    if isinstance(part, Expression):
        yield from part.reads
    elif isinstance(part, Data | dict | tuple):
        for each in part if isinstance(part, tuple) else (part if isinstance(part, dict) else vars(part)).values():
            yield from _names_in(each)


def roll_name(ability: str) -> str:
    return re.sub(r"[\W_]+", "-", fold(ability).replace("'", "")).strip("-")

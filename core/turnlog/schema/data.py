"""The base classes that a ruleset declares its data with. Subclasses are frozen attrs classes."""

from collections.abc import Callable
from functools import cache
from typing import (
    Annotated,
    Any,
    ClassVar,
    Self,
    TypeVar,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

import attrs

from turnlog.schema.markers import Name
from turnlog.schema.names import script_name

F = TypeVar("F", bound=Callable[..., Any])


@dataclass_transform(frozen_default=True, field_specifiers=(attrs.field,))
class Data:
    """A frozen value with typed fields. Subclass it directly for a value nested in another."""

    def __init_subclass__(cls) -> None:
        # Without slots, a value's __dict__ is its fields in order, which makes encoding and updating cheap.
        # Comparison and repr are shared, because generating them for every class slows start-up.
        attrs.frozen(slots=False, eq=False, repr=False)(cls)

    def __eq__(self, other: object) -> bool:
        return self.__dict__ == other.__dict__ if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self).__name__, *self.__dict__.values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.__dict__.items())})"

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        twin = object.__new__(type(self))
        fields = self.__dict__ | changes
        object.__setattr__(twin, "__dict__", fields)
        if len(fields) != len(self.__dict__):
            raise TypeError(f"{type(self).__name__} has no field {', '.join(changes.keys() - self.__dict__.keys())}")
        return twin


class Action(Data):
    """What an actor declares."""

    actor: Name


class GmAction(Data):
    """What the GM declares: a line without an actor."""

    actor: ClassVar[None] = None


class Event(Data):
    """Something that happened, with the numbers that produced it."""


class Component(Data):
    """One row of the world's state."""

    gm_only: ClassVar[bool] = False
    """Left out of every player's view."""

    overt: ClassVar[bool] = False
    """Players see it change even when a secret action changes it."""

    personal: ClassVar[bool] = False
    """Other sides do not see a private actor's row."""

    fleeting: ClassVar[bool] = False
    """It changes from moment to moment, as a position does, and nothing that is `remembered` reads it."""

    piecewise: ClassVar[bool] = False
    """Its fields are texts with a letter for each of many things, and an open change shows only its own letters."""


class Question(Data):
    """What `ask` is given."""


class Answer(Data):
    """What `ask` gives back."""


class Fields(Data):
    """Fields that one ruleset adds to another's verb."""


class Options(Data):
    """The choices on a ruleset's `use` line."""


class Window(Data):
    """What a reaction window remembers until it is answered."""

    is_discreet: ClassVar[bool] = False
    """That someone is asked gives away what they have, so other sides only find that the GM is awaited."""


class Task(Data):
    """A part of an action that may have to wait for someone's reaction. `turn.then` asks for one."""


class Moment(Task):
    """A point that play passes through, at which an ability or an add-on may change what comes next."""

    def is_over(self, look: Any) -> bool:
        """Whether what has been done at it leaves nothing to react to."""
        return False

    def is_for(self, bearer: str, ability: str) -> bool:
        """False of the others, for a moment that concerns only one ability."""
        return True


class AbilityStep(Data):
    """One thing that an ability does. Its fields are the keys of its table in the file."""

    is_bookkeeping: ClassVar[bool] = False
    """A trigger that does nothing else is not told of."""
    needs_a_moment: ClassVar[bool] = False

    @property
    def main_roll(self) -> str:
        """The roll that a bare `dice=` is for, if this is the first step that has one."""
        return ""


AnyAction = Action | GmAction


def per_class(function: F) -> F:
    """`functools.cache`, for a function of classes, which type checkers do not know to be hashable."""
    return cast(F, cache(function))


def plain(value: Any) -> Any:
    """The value with nested Data turned into mappings, as a log stores it."""
    if isinstance(value, Data):
        return {script_name(name): plain(item) for name, item in value.__dict__.items()}
    if isinstance(value, tuple | list):
        return tuple(map(plain, value))
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value


@per_class
def marked_fields(cls: Any, marker: object) -> tuple[str, ...]:
    """The attributes whose annotation bears a marker, at any depth."""

    def bears(hint: Any) -> bool:
        return (get_origin(hint) is Annotated and marker in hint.__metadata__) or any(map(bears, get_args(hint)))

    hints = get_type_hints(cls, include_extras=True)
    return tuple(field.name for field in attrs.fields(cls) if bears(hints[field.name]))

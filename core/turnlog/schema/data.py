"""The base classes that a ruleset declares its data with. Subclasses are frozen attrs classes."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from inspect import get_annotations
from threading import RLock
from types import NoneType
from typing import Any, ClassVar, Self, TypeVar, cast, dataclass_transform, get_origin

import attrs

from turnlog.schema.markers import Name
from turnlog.schema.names import script_name

F = TypeVar("F", bound=Callable[..., Any])


_SIMPLE = (int, str, tuple, Fraction, NoneType, type(attrs.NOTHING))
_generating = RLock()


def _generate(cls: type, **options: Any) -> None:
    # Without slots, a value's __dict__ is its fields in order, which makes encoding and updating cheap.
    # Comparison and repr are shared, because generating them for every class slows start-up.
    attrs.frozen(slots=False, eq=False, repr=False, **options)(cls)


class _OnFirstUse:
    """Stands in for something that attrs adds to a class, and has attrs add it."""

    def __init__(self, cls: type, name: str) -> None:
        self._cls, self._name = cls, name

    def __get__(self, instance: object, owner: type) -> Any:
        with _generating:
            if vars(self._cls)[self._name] is self:
                _generate(self._cls, init=True)
        found = vars(self._cls)[self._name]
        return found.__get__(instance, owner) if callable(found) else found


def _is_class_var(hint: object) -> bool:
    return "ClassVar" in hint.partition("[")[0] if isinstance(hint, str) else ClassVar in (hint, get_origin(hint))


def _all_annotated(cls: type) -> bool:
    return not any(type(value).__module__.startswith("attr") for value in vars(cls).values())


@dataclass_transform(frozen_default=True, field_specifiers=(attrs.field,))
class Data:
    """A frozen value with typed fields. Subclass it directly for a value nested in another."""

    __defaults__: ClassVar[dict[str, Any]] = {}
    """Each field's default, or attrs.NOTHING."""

    def __init_subclass__(cls) -> None:
        own = {
            name: vars(cls).get(name, attrs.NOTHING)
            for name, hint in get_annotations(cls).items()
            if not _is_class_var(hint)
        }
        inherited = {name: default for name, default in cls.__defaults__.items() if name not in own}
        cls.__defaults__ = inherited | own
        required = [default is attrs.NOTHING for default in cls.__defaults__.values()]
        is_plain = (
            len(cls.__bases__) == 1 and required == sorted(required, reverse=True) and "__init__" not in vars(cls)
        )
        if is_plain and all(isinstance(value, _SIMPLE) for value in own.values()) and _all_annotated(cls):
            # Generating every class of every ruleset would take a third of start-up, and a game uses few of them.
            for name in ("__init__", "__attrs_attrs__"):
                setattr(cls, name, _OnFirstUse(cls, name))
        else:
            _generate(cls)
            cls.__defaults__ = {each.name: each.default for each in attrs.fields(cast(Any, cls))}

    def __eq__(self, other: object) -> bool:
        return self.__dict__ == other.__dict__ if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self).__name__, *self.__dict__.values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.__dict__.items())})"

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        twin = object.__new__(type(self))
        fields = twin.__dict__
        fields.update(self.__dict__)
        fields.update(changes)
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

"""A Data class's fields, read once from its annotations."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import attrs

from turnlog import limits
from turnlog.errors import InputError, RulesetError
from turnlog.schema import compound, kinds, markers
from turnlog.schema.data import Answer, Data, Event, Window, per_class, plain
from turnlog.schema.kinds import Kind, Rename
from turnlog.schema.literals import write
from turnlog.schema.markers import Loaded
from turnlog.schema.names import script_name

M = TypeVar("M")


@attrs.frozen
class Field:
    attribute: str
    name: str
    kind: Kind
    required: bool
    default: Any
    markers: tuple[object, ...] = ()

    @property
    def secret(self) -> bool:
        return markers.SECRET in self.markers

    @property
    def dictates(self) -> bool:
        return markers.DICTATED in self.markers

    @property
    def help(self) -> str:
        return self.marker(str) or ""

    def marker(self, cls: type[M]) -> M | None:
        return _find(self.markers, cls)

    def read(self, raw: str) -> Any:
        try:
            return self.kind.read(raw)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None

    def coerce(self, value: Any) -> Any:
        """A value from Python, held to the same standard as one that was typed."""
        if self.kind.valid(value):
            return value
        try:
            raw = value if isinstance(value, str) else write(value)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        return self.read(raw)


class Shape:
    def __init__(self, cls: type[Data], typed: bool) -> None:
        self.cls: Any = cls
        try:
            hints = get_type_hints(cls, include_extras=True)
        except NameError as error:
            raise RulesetError(f"{cls.__name__}: an annotation cannot be resolved: {error}") from None
        declared = attrs.fields(cast(Any, cls))
        self.fields = tuple(_field(cls, each.name, each.default, hints[each.name], typed) for each in declared)
        self.by_name = {field.name: field for field in self.fields}
        self.names = tuple(self.by_name)
        self.referring = tuple(field for field in self.fields if field.kind.refers)
        self.secrets = tuple(field for field in self.fields if field.secret)
        self.reads_a_file = any(field.marker(Loaded) for field in self.fields)
        self._checks = tuple((field.attribute, field.kind.always_valid, field.kind.valid) for field in self.fields)
        self._nests = any(field.kind.nests for field in self.fields)
        self._restorers = [(n, field.kind.restore) for n, field in enumerate(self.fields) if field.kind.restores]
        self.restore: Callable[..., Any] = self._restore if self._restorers else cls
        """Builds an instance from stored values, given as positional arguments."""

    def valid(self, value: Data) -> bool:
        values = value.__dict__
        for attribute, always_valid, valid in self._checks:
            if type(values[attribute]) not in always_valid and not valid(values[attribute]):
                return False
        return True

    def invalid_field(self, value: Data) -> Field:
        return next(field for field in self.fields if not field.kind.valid(getattr(value, field.attribute)))

    def coerce(self, value: Data) -> Any:
        if self.valid(value):
            return value
        return self.cls(*(field.coerce(getattr(value, field.attribute)) for field in self.fields))

    def store(self, value: Data) -> tuple[Any, ...]:
        values = tuple(value.__dict__.values())
        return tuple(map(plain, values)) if self._nests else values

    def build(self, stored: Mapping[str, Any]) -> Any:
        """An instance from stored values by name. Unknown names are left out, and missing ones take defaults."""
        if tuple(stored) == self.names:
            return self.restore(*stored.values())
        if missing := [field.name for field in self.fields if field.required and field.name not in stored]:
            raise InputError(f"{', '.join(missing)} is missing")
        present = (field for field in self.fields if field.name in stored)
        return self.cls(**{field.attribute: field.kind.restore(stored[field.name]) for field in present})

    def rename(self, value: Any, resolve: Rename) -> Any:
        for field in self.referring:
            typed = value.__dict__[field.attribute]
            known = field.kind.rename(typed, resolve)
            if known != typed:
                value = value.but(**{field.attribute: known})
        return value

    def _restore(self, *stored: Any) -> Any:
        values = list(stored)
        for place, restore in self._restorers:
            values[place] = restore(values[place])
        return self.cls(*values)


class Nested(Kind):
    restores = nests = True

    def __init__(self, cls: type[Data]) -> None:
        self.shape = shape_of(cls, False)

    def read(self, raw: str) -> Any:
        raise InputError("this cannot be typed in a script")

    def valid(self, value: Any) -> bool:
        return type(value) is self.shape.cls and self.shape.valid(value)

    def restore(self, stored: Any) -> Any:
        return stored if isinstance(stored, Data) else self.shape.build(stored)


@per_class
def shape_of(cls: type[Data], typed: bool | None = None) -> Shape:
    """What users type is bounded; what a ruleset works out is not."""
    return Shape(cls, not issubclass(cls, Event | Answer | Window) if typed is None else typed)


def _field(cls: type, attribute: str, default: Any, hint: Any, typed: bool) -> Field:
    try:
        kind = kind_of(hint, typed)
    except TypeError as error:
        raise RulesetError(
            f"{cls.__name__}.{attribute}: the type {error} cannot be stored in a log; "
            "use int, Fraction, bool, str, Literal, tuple, Mapping, None or a Data class"
        ) from None
    required = default is attrs.NOTHING
    if hasattr(default, "factory"):
        default = default.factory()
    name = script_name(attribute)
    return Field(attribute, name, kind, required, None if required else default, _markers(hint))


def _markers(hint: Any) -> tuple[object, ...]:
    if get_origin(hint) is Annotated:
        return (*hint.__metadata__, *_markers(hint.__origin__))
    if get_origin(hint) in (Union, UnionType):
        return tuple(marker for member in get_args(hint) for marker in _markers(member))
    return ()


def _find(marks: Sequence[object], cls: type[M]) -> M | None:
    return next((mark for mark in reversed(marks) if isinstance(mark, cls)), None)


def kind_of(hint: Any, typed: bool, marks: tuple[object, ...] = ()) -> Kind:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return kind_of(arguments[0], typed, (*marks, *arguments[1:]))
    if reads := _find(marks, markers.Reads):
        return kinds.Custom(kind_of(hint, typed, tuple(mark for mark in marks if mark is not reads)), reads)
    if origin in (Union, UnionType):
        return compound.Either([kind_of(member, typed, marks) for member in arguments])
    if origin is Literal:
        return kinds.Choice(arguments)
    if origin is tuple and arguments[-1:] == (...,):
        return compound.Several(kind_of(arguments[0], typed, marks))
    if origin is tuple:
        return compound.Fixed([kind_of(member, typed, marks) for member in arguments])
    if origin in (Mapping, dict):
        return compound.Pairs(kind_of(arguments[0], typed), kind_of(arguments[1], typed, marks))
    return _single_kind(hint, typed, marks)


def _single_kind(hint: Any, typed: bool, marks: tuple[object, ...]) -> Kind:
    if hint in (int, Fraction):
        bounds = _find(marks, markers.Between) or markers.Between()
        low = -limits.NUMBER if bounds.low is None else bounds.low
        high = limits.NUMBER if bounds.high is None else bounds.high
        number = kinds.Whole if hint is int else kinds.Exact
        return number(low, high) if typed else number(None, None)
    if hint is str:
        if refers := _find(marks, markers.Refers):
            return kinds.Reference(refers.kinds)
        if markers.NEW_NAME in marks:
            return kinds.GivenName()
        return kinds.Text() if typed else kinds.Prose()
    if hint is bool:
        return kinds.YesNo()
    if hint in (None, NoneType):
        return kinds.Nothing()
    if hint is Any:
        return Kind()
    if isinstance(hint, type) and issubclass(hint, Data):
        return Nested(hint)
    raise TypeError(getattr(hint, "__name__", hint))

"""Checks on what a ruleset declares, made while it is imported."""

import inspect
import re
from collections.abc import Iterable, Sequence
from types import UnionType
from typing import Any, get_args

from turnlog.errors import RulesetError
from turnlog.registry.specs import Handler
from turnlog.schema import sentences
from turnlog.schema.markers import Loaded, OtherFields
from turnlog.schema.names import script_name, unknown
from turnlog.schema.shape import Shape, shape_of

PARAMETERS = {
    "decide": ("turn", "action"),
    "before": ("turn", "action"),
    "listen": ("turn", "event"),
    "standing_order": ("look", "window", "actor"),
    "at": ("turn", "moment"),
    "closes": ("turn", "window", "answers"),
    "answer": ("look", "question"),
    "readout": ("look", "name"),
    "settle": ("turn",),
    "spends_action": ("turn", "actor", "cost"),
    "makes_check": ("turn", "actor", "skill", "difficulty", "roll"),
    "legal": ("look", "actor"),
    "routine": ("look",),
    "bot": ("view", "legal", "random"),
    "wishes": ("view", "legal", "random"),
    "makes_save": ("turn", "actor", "skill", "difficulty", "roll"),
    "spreads": ("look", "at", "actor"),
    "in_sight": ("look", "actor"),
    "deploys": ("look", "meeting"),
    "rates": ("look",),
    "figures": ("look", "events"),
    "chapter": ("look", "event"),
    "scene": ("look", "events"),
    "describes": ("look", "name"),
    "builds": ("look",),
    "upgrade": ("fields",),
    "task": ("turn", "task"),
    "step": ("turn", "step", "frame"),
    "stands": ("look", "actor"),
}


def checked_name(name: object, what: str) -> str:
    if callable(name):
        raise RulesetError(f"{getattr(name, '__name__', name)}: its decorator needs the name of {what}, in parentheses")
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise RulesetError(f"{name!r} cannot name {what}: use lower-case letters, digits and hyphens")
    return name


def checked_shape(cls: Any, base: Any, reserved: Iterable[str] = ()) -> Shape:
    if not (isinstance(cls, type) and issubclass(cls, base)):
        raise RulesetError(f"{getattr(cls, '__name__', cls)} must be a subclass of {_class_names(base)}")
    for name, value in vars(cls).items():
        is_constant = not (name.startswith("_") or callable(value) or hasattr(value, "__get__"))
        if is_constant and not hasattr(cls.__base__, name) and name not in inspect.get_annotations(cls):
            raise RulesetError(f"{cls.__name__}.{name} needs a type to be a field: {name}: {type(value).__name__}")
    shape = shape_of(cls)
    if taken := set(reserved) & set(shape.names):
        raise RulesetError(f"{cls.__name__}: the field name {', '.join(sorted(taken))} is turnlog's own")
    return shape


def with_defaults(shape: Shape) -> Shape:
    if bare := [field.name for field in shape.fields if field.required]:
        raise RulesetError(f"{shape.cls.__name__}: {', '.join(bare)} needs a default")
    return shape


def check_templates(where: str, texts: Iterable[str], fields: Sequence[str] | None) -> None:
    for text in texts:
        try:
            used = list(sentences.fields_in(sentences.parse(text)))
        except ValueError as error:
            raise RulesetError(f'{where}: in the template "{text}", {error}') from None
        for name in used:
            if fields is not None and name not in fields:
                raise RulesetError(f"{where}: its template has an {unknown('field', name, fields)}")


def positional_fields(shape: Shape, chosen: Sequence[str] | None, skip: str = "") -> tuple[str, ...]:
    """The fields that can be typed without their names: the required ones, unless the author chooses."""
    if chosen is None:
        typed = (field for field in shape.fields if not field.marker(Loaded) and not field.marker(OtherFields))
        return tuple(field.name for field in typed if field.required and field.name != skip)
    names = tuple(map(script_name, several(chosen)))
    for name in names:
        if name not in shape.by_name:
            raise RulesetError(f"{shape.cls.__name__}: positional has an {unknown('field', name, shape.names)}")
    return names


def lasting_fields(shape: Shape, lasts: bool | Sequence[str]) -> tuple[str, ...]:
    if isinstance(lasts, bool):
        return shape.names if lasts else ()
    names = tuple(map(script_name, several(lasts)))
    for name in set(names) - set(shape.names):
        raise RulesetError(f"{shape.cls.__name__}: lasts has an {unknown('field', name, shape.names)}")
    return names


def annotations(handler: Handler) -> dict[str, Any]:
    try:
        return inspect.get_annotations(handler, eval_str=True)
    except NameError as error:
        raise RulesetError(f"{handler.__name__}: an annotation cannot be resolved: {error}") from None


def subjects(handler: Handler, base: Any) -> tuple[type, ...]:
    """The classes that a handler is for, from the annotation of its second parameter."""
    parameters = handler.__code__.co_varnames[inspect.ismethod(handler) : handler.__code__.co_argcount]
    hint = annotations(handler).get(parameters[1]) if len(parameters) > 1 else None
    classes: tuple[Any, ...] = get_args(hint) if isinstance(hint, UnionType) else (hint,)
    if not all(isinstance(each, type) and issubclass(each, base) for each in classes):
        raise RulesetError(
            f"{handler.__name__}: annotate its second parameter with the {_class_names(base)} class it handles"
        )
    return classes


def _class_names(base: Any) -> str:
    return " or ".join(each.__name__ for each in get_args(base) or [base])


def takes(handler: Handler, parameters: Sequence[str]) -> bool:
    try:
        inspect.signature(handler).bind(*parameters)
    except TypeError:
        return False
    return True


def check_handler(decorator: str, handler: Handler) -> None:
    if decorator not in PARAMETERS:
        return
    if not takes(handler, PARAMETERS[decorator]):
        raise RulesetError(f"{handler.__name__}: a {decorator} handler takes ({', '.join(PARAMETERS[decorator])})")
    if decorator not in ("legal", "wishes", "scene", "spreads", "describes", "builds") and inspect.isgeneratorfunction(
        handler
    ):
        raise RulesetError(f"{handler.__name__}: a {decorator} handler cannot yield; events go through turn.emit")


def checked_kind(of: object, decorator: str) -> None:
    if not isinstance(of, str):
        raise RulesetError(f"{getattr(of, '__name__', of)}: its decorator needs parentheses, @rules.{decorator}()")


def several(names: str | Iterable[str]) -> tuple[str, ...]:
    """One name may stand for a list of one."""
    return (names,) if isinstance(names, str) else tuple(names)


def lines(working: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(working.splitlines() if isinstance(working, str) else working)


def summary(documented: Any) -> str:
    return " ".join((documented.__doc__ or "").split())

"""Reading the words of a line as an action or a question."""

from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from turnlog import limits
from turnlog.errors import InputError, TurnlogError
from turnlog.kernel.look import exact
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import ActionSpec, QuestionSpec
from turnlog.registry.stack import DIRECTIVES, Stack
from turnlog.rules.corrections import Set
from turnlog.rules.sheets import require_one_meaning
from turnlog.schema.compound import Pairs, Several
from turnlog.schema.data import AnyAction, Question
from turnlog.schema.extras import NO_EXTRAS, RESERVED, Extras
from turnlog.schema.literals import is_quoted, read_number, split, unquote
from turnlog.schema.markers import REST_OF_LINE, Loaded, OtherFields
from turnlog.schema.names import fold, keyword, shorten, unknown
from turnlog.schema.shape import Field
from turnlog.script.directives import DIRECTIVE_SPECS, directive_in
from turnlog.script.extras import is_extra, read_extras
from turnlog.script.locating import locate
from turnlog.script.words import Words


def read_action(stack: Stack, words: Words, folder: Path, counted: Container[str] = ()) -> tuple[AnyAction, Extras]:
    """The line as one game reads it. `counted` holds the names of counters, notes and abilities in play."""
    spec = _verb(stack, words)
    if spec.owner not in stack.owners:
        stack = stack.game_of(spec.owner) or stack
    added = stack.added_fields.get(spec.name, {}) if stack.verbs.get(spec.name) is spec else {}
    words, address = _addressing(stack, spec, words, added)
    own = [(name, raw) for name, raw in words.fields if not is_extra(stack, spec, name) and keyword(name) not in added]
    values = read_fields(stack, spec, words.values, own, (*added, *RESERVED, "paste"), counted)
    explicit = tuple(name for name, value in values.items() if _is_default(spec.shape.by_name[name], value))
    explicit += tuple(
        keyword(name) for name, _ in own if keyword(name).removeprefix(f"{spec.owner}.") in values and "." in name
    )
    explicit += tuple(f"+{keyword(name)}" for name, raw in own if raw.startswith("+") and spec.shape.cls is Set)
    if words.actor is not None:
        values["actor"] = words.actor
    for field in spec.shape.fields:
        if (loaded := field.marker(Loaded)) and values.get(loaded.file) is not None:
            values[field.name] = _load(stack, spec, loaded, values, folder)
    extras = read_extras(stack, spec, [pair for pair in words.fields if pair not in own], explicit, counted)
    return build(spec, values), _with_address(extras, address, words.verb)


def read_question(stack: Stack, words: Words) -> tuple[Question, Extras]:
    """`words` are those of the whole `ask` line."""
    if not words.values:
        raise InputError(f"ask needs a question: {', '.join(sorted(stack.questions))}")
    spec = stack.questions.find(words.values[0])
    if spec is None:
        raise InputError(unknown("question", words.values[0], stack.questions))
    words, address = _addressing(stack, spec, words, ())
    question = build(spec, read_fields(stack, spec, words.values[1:], list(words.fields), ()))
    return question, _with_address(NO_EXTRAS, address, words.values[0])


def _addressing(
    stack: Stack, spec: ActionSpec | QuestionSpec, words: Words, added: Container[str]
) -> tuple[Words, tuple[str, str] | None]:
    """Takes `scene=` out of the words. Where a ruleset has a field of that name, it is `core.scene=`."""
    named = [pair for pair in words.fields if keyword(pair[0]) in ("scene", "core.scene")]
    if not named:
        return words, None
    on_sheet = any(each.marker(OtherFields) for each in spec.shape.fields) and "scene" in sheet_fields(stack, "*")
    if "scene" in spec.shape.by_name or "scene" in added or on_sheet:
        named = [pair for pair in named if keyword(pair[0]) != "scene"]
    if len(named) > 1:
        raise InputError("scene= is given twice")
    rest = tuple(pair for pair in words.fields if pair not in named)
    return Words(words.actor, words.verb, words.values, rest), next(iter(named), None)


def _with_address(extras: Extras, address: tuple[str, str] | None, verb: str) -> Extras:
    if "." in verb:
        extras = extras.but(ruleset=keyword(verb).partition(".")[0])
    if address:
        scene = "" if fold(address[1]) == "none" else " ".join(unquote(address[1]).split())
        extras = extras.but(scene=scene, explicit=extras.explicit + ("core.scene",) * ("." in address[0]))
    return extras


def usage(spec: ActionSpec | QuestionSpec, spelling: str = "") -> str:
    """How the line is typed."""
    by = spec.by if isinstance(spec, ActionSpec) else None
    verb = spelling or spec.name
    words = [f"ask {verb}" if isinstance(spec, QuestionSpec) else f"{by.upper()}: {verb}" if by else verb]
    for field in sorted(typed_fields(spec), key=lambda field: (*spec.positional, field.name).index(field.name)):
        form = field.kind.form
        if field.marker(OtherFields):
            word = "FIELD=VALUE ..."
        elif field.name not in spec.positional:
            word = f"{field.name}={form}"
        elif isinstance(field.kind, Several) and field.name == spec.positional[-1]:
            word = f"{field.kind.item.form} ..."
        else:
            word = field.name.upper() if form == "TEXT" else form
        words.append(word if field.required else f"[{word}]")
    return " ".join(words)


def typed_fields(spec: ActionSpec | QuestionSpec) -> list[Field]:
    implied = "actor" if isinstance(spec, ActionSpec) and spec.by else None
    return [field for field in spec.shape.fields if field.name != implied and not field.marker(Loaded)]


def sheet_fields(stack: Stack, of: str) -> dict[str, list[Field]]:
    """The fields that can be set on a kind of entity, or on any kind for "*"."""
    fields: dict[str, list[Field]] = {}
    lines = [pair for kind, lines in stack.sheets.items() if kind and of in ("*", kind) for pair in lines.items()]
    for name, line in sorted(lines, key=lambda pair: pair[1].owner not in stack.owners):
        if line.component and (of, name) != ("actor", "out"):
            fields.setdefault(name, []).append(line.field)
    return fields


def _verb(stack: Stack, words: Words) -> ActionSpec:
    is_directive = words.actor is None and keyword(words.verb) in DIRECTIVES
    spec = None if is_directive else stack.verbs.find(words.verb)
    if spec is None:
        if keyword(words.verb) in DIRECTIVES or directive_in(stack, words):
            raise InputError(f'"{keyword(words.verb)}" is a directive of scripts, not an action')
        if is_quoted(words.verb):
            raise InputError("the line starts with quoted text; leave out the quotes round the whole line")
        if words.actor is None and words.values and keyword(words.values[0]) in stack.verbs:
            verb = f"{shorten(words.verb)}: {words.values[0]}"
            raise InputError(f'{unknown("verb", words.verb, ())}; an actor needs a colon: "{verb}"')
        hint = "" if stack.book.used else '; a script picks its ruleset first, as in "use wod"'
        raise InputError(unknown("verb", words.verb, [*stack.verbs, *DIRECTIVES, *DIRECTIVE_SPECS]) + hint)
    if spec.by and words.actor is None:
        raise InputError(f'"{spec.name}" needs someone to do it: {usage(spec)}')
    if not spec.by and words.actor is not None:
        raise InputError(f'"{spec.name}" is the GM\'s, so the line has no "{shorten(words.actor)}:" before it')
    return spec


def read_fields(
    stack: Stack,
    spec: ActionSpec | QuestionSpec,
    bare: tuple[str, ...],
    named: list[tuple[str, str]],
    also_known: tuple[str, ...],
    counted: Container[str] = (),
) -> dict[str, Any]:
    fields = {field.name: field for field in typed_fields(spec)}
    catch_all = next((fields.pop(name) for name in list(fields) if fields[name].marker(OtherFields)), None)
    values: dict[str, Any] = {}
    others: dict[str, Any] = {}
    for typed, raw in named:
        name = keyword(typed)
        is_own = name in fields and not (isinstance(spec, ActionSpec) and stack.is_shadowed(spec, name))
        if name.removeprefix(f"{spec.owner}.") in fields and "." in name:
            name, is_own = name.removeprefix(f"{spec.owner}."), True
        if name in (values if is_own else others):
            raise InputError(f"{shorten(name)}= is given twice")
        if catch_all and spec.shape.cls is Set and (name[-1] in "+-" or name in counted):
            others |= _change(stack, catch_all, name, raw, counted)
        elif is_own:
            values[name] = fields[name].read(raw)
        elif catch_all:
            others |= _other_field(stack, catch_all, typed, raw, (*fields, *also_known))
        else:
            raise InputError(f"{spec.name} has an {unknown('field', typed, [*fields, *also_known])}")
    if catch_all and catch_all.required and not others:
        raise InputError(f"{spec.name} needs at least one FIELD=VALUE: {usage(spec)}")
    if catch_all and others:
        values[catch_all.name] = others
    _read_positional(spec, bare, values)
    if missing := [name for name, field in fields.items() if field.required and name not in values]:
        raise InputError(f"{spec.name} needs {' and '.join(missing)}: {usage(spec)}")
    return values


def _read_positional(spec: ActionSpec | QuestionSpec, bare: tuple[str, ...], values: dict[str, Any]) -> None:
    rest = list(bare)
    # A required field is understood without its name too, as in "move wall".
    required = [field.name for field in typed_fields(spec) if field.required and not field.marker(OtherFields)]
    for name in (*spec.positional, *required):
        if name in values or not rest:
            continue
        field, last = spec.shape.by_name[name], (name,) == spec.positional[-1:]
        if last and REST_OF_LINE in field.markers:
            raw, rest = " ".join(", ".join(split(word, ",")) for word in rest), []
        elif last and isinstance(field.kind, Several):
            raw, rest = field.kind.separator.join(rest), []
        else:
            raw = rest.pop(0)
        values[name] = field.read(raw)
    if rest:
        extra = shorten(unquote(rest[0]))
        raise InputError(f'"{extra}" is one value too many (a name with spaces needs quotes): {usage(spec)}')


def _change(stack: Stack, catch_all: Field, name: str, raw: str, counted: Container[str]) -> dict[str, Any]:
    """A `set` of a counter or a note, or FIELD+=N."""
    field = name.rstrip("+-")
    lines = [lines.find(field) for kind, lines in stack.sheets.items() if kind]
    if field not in counted and not any(lines):
        raise InputError(unknown("field", field, sheet_fields(stack, "*")))
    if field == name:
        return _other_field(stack, catch_all, name, raw, ()) if any(lines) else {name: unquote(raw)}
    return {name: exact(read_number(raw))}


def _other_field(stack: Stack, catch_all: Field, typed: str, raw: str, known: tuple[str, ...]) -> dict[str, Any]:
    marker = catch_all.marker(OtherFields)
    if not marker or not marker.of:
        pairs = catch_all.kind
        assert isinstance(pairs, Pairs)
        return {pairs.key.read(typed): attrs.evolve(catch_all, name=typed, kind=pairs.item).read(raw)}
    name, fields = keyword(typed), sheet_fields(stack, marker.of)
    spellings = (lines.spelling(name) for kind, lines in stack.sheets.items() if kind and marker.of in ("*", kind))
    kinds = [field for spelling in dict.fromkeys(spellings) for field in fields.get(spelling or "", ())]
    if not kinds and "." in name:
        lines = [line for lines in stack.sheets.values() for line in lines.values() if line.component]
        alike = [line for line in lines if line.name == name.partition(".")[2]]
        raise InputError(unknown("field", typed, map(qualified, alike or lines)))
    if not kinds:
        raise InputError(unknown("field", typed, {*fields, *known}))
    if marker.of != "*" or all(name not in lines for kind, lines in stack.sheets.items() if kind != "actor"):
        require_one_meaning(stack, "actor" if marker.of == "*" else marker.of, name)
    readings = []
    for field in kinds:
        with suppress(InputError):
            readings.append(field.read(raw))
    if not readings:
        kinds[-1].read(raw)
    # 50,50 is a square and also the hex 5050, and which is meant depends on whose sheet it is.
    return {name: readings[0] if all(each == readings[0] for each in readings) else unquote(raw)}


def _is_default(field: Field, value: Any) -> bool:
    return not field.required and bool(value == field.default)


def build(spec: ActionSpec | QuestionSpec, values: Mapping[str, Any]) -> Any:
    return spec.shape.cls(**{spec.shape.by_name[name].attribute: value for name, value in values.items()})


def _load(stack: Stack, spec: ActionSpec, loaded: Loaded, values: Mapping[str, Any], folder: Path) -> Any:
    name = shorten(values[loaded.file])
    path = locate(folder, values[loaded.file])
    try:
        if not path.is_file():
            raise InputError("there is no such file")
        if path.stat().st_size > limits.MAP_BYTES:
            raise InputError(f"it is past the limit of {limits.MAP_BYTES // 10**6} MB")
        return loaded.read(path, {field.name: field.default for field in spec.shape.fields} | dict(values))
    except UnicodeDecodeError:
        raise InputError(f"{name}: it is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
    except TurnlogError:
        raise
    except Exception as error:
        raise stack.book.blame(error, f"reading {name}") from error

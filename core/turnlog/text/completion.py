"""What can come next on a half-typed line."""

import re
from collections.abc import Iterable

from turnlog.kernel.look import Look
from turnlog.kernel.routing import candidates
from turnlog.registry.specs import ActionSpec, QuestionSpec
from turnlog.schema.extras import RESERVED
from turnlog.schema.literals import write
from turnlog.schema.markers import OtherFields
from turnlog.schema.names import fold, keyword
from turnlog.schema.shape import Field
from turnlog.script.actions import sheet_fields, typed_fields
from turnlog.script.directives import DIRECTIVE_SPECS
from turnlog.state.world import Entity
from turnlog.text.prose import printable

_WORD = re.compile(r'(?:"[^"]*"?|[^\s"])+')


def completions(look: Look, line: str, commands: Iterable[str] = ()) -> tuple[str, list[str]]:
    """The text that is being completed, and each thing that it could be the start of."""
    typed, offered = _candidates(look, line, commands)
    start = fold(typed.lstrip('"'))
    return typed, [each for each in offered if fold(each.lstrip('"')).startswith(start) and printable(each) == each]


def _candidates(look: Look, line: str, commands: Iterable[str]) -> tuple[str, list[str]]:
    """The text that is being completed, and what could stand in its place."""
    prefix = re.match(r"[^=:]*:\s*", line)
    actor = prefix[0].strip().strip(':"') if prefix else None
    look = look.at(candidates(look.world, actor, None)[0].scene)
    stack = look.stack
    rest = line[prefix.end() :] if prefix else line.lstrip()
    words = _WORD.findall(rest)
    typed = words.pop() if words and rest.endswith(words[-1]) else ""
    spec: ActionSpec | QuestionSpec | None = stack.verbs.find(words[0]) if words else None
    if not prefix and words and keyword(words[0]) == "ask":
        if len(words) == 1:
            return typed, [f"{name} " for name in stack.questions]
        words = words[1:]
        spec = stack.questions.find(words[0])
    if spec:
        return _within(look, spec, words[1:], typed)
    if prefix:
        kind = look.world.kind_of(look.world.named(actor or "") or "")
        return typed, [] if words else [
            f"{name} "
            for name, verb in stack.verbs.items()
            if verb.by and kind in (None, verb.by) and verb.owner in stack.owners
        ]
    places = [look.at(scene) for scene in (look.scene, *look.scenes(), None)]
    acting = (name for each in places for kind in each.stack.acting_kinds for name in each.world.names(kind))
    actors = [f"{name}: " for name in dict.fromkeys(acting)]
    gm = [f"{name} " for name, verb in stack.verbs.items() if not verb.by]
    return rest, [*actors, *gm, *(f"{name} " for name in DIRECTIVE_SPECS), "ask ", *commands]


def _within(look: Look, spec: ActionSpec | QuestionSpec, words: list[str], typed: str) -> tuple[str, list[str]]:
    fields = _fields(look, spec)
    name, equals, value = typed.partition("=")
    if equals:
        field = fields.get(keyword(name))
        shared = {
            "waive": list(look.stack.book.rules),
            "secret": ["yes", "no"],
            "scene": [*map(write, look.scenes())],
        }.get(keyword(name), [])
        return value.rpartition(",")[2], _values(look, field) if field else shared
    given = {keyword(word.partition("=")[0]) for word in words if "=" in word}
    bare = sum("=" not in word for word in words)
    open_places = [each for each in spec.positional if each not in given][bare:]
    names = [f"{each}=" for each in fields if each not in given and each not in spec.positional]
    if isinstance(spec, ActionSpec):
        names += [f"{each}=" for each in (*RESERVED, "paste") if each not in given and each != "adjust"]
        names += ["scene="] * bool(look.scenes() and not spec.by and "scene" not in given)
        names += [
            f"{way}.{roll}=" for way in ("dice", "total", "paste") if typed.startswith(way) for roll in spec.rolls
        ]
        calculations = dict.fromkeys(each.name for each in look.stack.book.calculations.values() if each.adjustable)
        names += [f"adjust.{each}=" for each in calculations] if typed.startswith("adjust") else ["adjust."]
    return typed, [*(f"{value} " for each in open_places[:1] for value in _values(look, fields[each])), *names]


def _fields(look: Look, spec: ActionSpec | QuestionSpec) -> dict[str, Field]:
    fields = dict(look.stack.added_fields.get(spec.name, {})) if isinstance(spec, ActionSpec) else {}
    for field in typed_fields(spec):
        if others := field.marker(OtherFields):
            fields |= {
                name: found[0] for name, found in sheet_fields(look.stack, others.of).items() if name not in fields
            }
        else:
            fields[field.name] = field
    return fields


def _values(look: Look, field: Field) -> list[str]:
    kinds = field.kind.form.lower().replace(",...", "").split("|")
    entities = look.world.all(Entity) if field.kind.refers else {}
    return [
        *field.kind.choices,
        *(write(name) for name, entity in entities.items() if entity.kind in kinds or "name" in kinds),
    ]

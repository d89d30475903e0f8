"""What the page needs in order to build a line: each verb's fields, and ready-made actions. None is a ruleset's own."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from turnlog.bots.choices import Legal
from turnlog.errors import TurnlogError
from turnlog.kernel.look import Look
from turnlog.kernel.play import who_is_next
from turnlog.kernel.vocabulary import Aside
from turnlog.log.lines import write_line
from turnlog.log.schema import Schema
from turnlog.registry.specs import ActionSpec
from turnlog.rules.abilities.holding import abilities_of
from turnlog.rules.abilities.using import is_usable
from turnlog.schema.compound import Several
from turnlog.schema.data import AnyAction, plain
from turnlog.schema.extras import NO_EXTRAS
from turnlog.schema.literals import write
from turnlog.schema.markers import OWN_ABILITY, OtherFields
from turnlog.schema.shape import Field
from turnlog.script.actions import typed_fields
from turnlog.session.seats import is_players_field, is_players_verb
from turnlog.state.world import Entity
from turnlog.text.completion import completions
from turnlog.text.prose import printable

_OFFERS_READ, _MOST_OFFERS_OF_A_VERB, _MOST_CHOICES = 400, 8, 200


def forms(look: Look, by: str | None, for_gm: bool, actor: str = "") -> Iterator[dict[str, Any]]:
    """The verbs of one kind of entity, or with None the GM's. The game's own come before those that all games have."""
    stack = look.stack
    for verb, spec in sorted(stack.verbs.items(), key=lambda pair: pair[1].owner == "core"):
        if spec.by != by or spec.shape.cls not in stack.action_of or issubclass(spec.shape.cls, Aside):
            continue
        fields = [*typed_fields(spec), *stack.added_fields.get(spec.name, {}).values()]
        allowed = [field for field in fields if for_gm or is_players_field(stack, spec, field)]
        if for_gm or (is_players_verb(spec) and all(field in allowed for field in fields if field.required)):
            yield {
                "verb": verb,
                "help": spec.help,
                "isCore": spec.owner == "core",
                "rolls": bool(spec.rolls),
                "fields": [_field(look, spec, field, actor) for field in allowed],
            }


def _field(look: Look, spec: ActionSpec, field: Field, actor: str) -> dict[str, Any]:
    takes = field.kind.form.replace(",...", "").replace(";...", "").split("|")
    entities = look.world.all(Entity).items() if field.kind.refers else ()
    names = [name for name, entity in entities if entity.kind.upper() in takes or "NAME" in takes]
    if actor and OWN_ABILITY in field.markers:
        names = list(dict.fromkeys(each.ability.name for each in abilities_of(look, actor) if is_usable(each.ability)))
    is_list = isinstance(field.kind, Several)
    return {
        "name": field.name,
        "help": field.help,
        "form": field.kind.form,
        "takes": takes,
        "required": field.required,
        "positional": field.name in spec.positional,
        "default": "" if field.default in (None, (), {}) else write(plain(field.default)),
        "choices": [*field.kind.choices, *names][:_MOST_CHOICES],
        "closed": not is_list
        and bool(field.kind.choices or field.kind.refers)
        and not {"X,Y", "N", "TEMPLATE"} & {*takes},
        "text": takes in (["TEXT"], ["NAME"]) and not is_list,
        "pairs": field.marker(OtherFields) is not None,
    }


def offers(look: Look, schema: Schema, actor: str) -> list[dict[str, str]]:
    """Lines that the ruleset says are legal, as far as the look shows. A verb with many is left to its form."""
    by_verb: dict[type, list[AnyAction]] = {}
    try:
        for action in islice(Legal(look, actor), _OFFERS_READ):
            by_verb.setdefault(type(action), []).append(action)
    except (TurnlogError, LookupError, TypeError, AttributeError):
        if look.viewer is None:
            raise
        # A ruleset may need a secret to list them, such as where a lost party really is.
    upcoming = who_is_next(look)
    if upcoming and upcoming.then and upcoming.then.actor == actor:
        by_verb.setdefault(type(upcoming.then), [upcoming.then])
    few = (action for each in by_verb.values() if len(each) <= _MOST_OFFERS_OF_A_VERB for action in each)
    return [_offer(line_of(look, schema, action)) for action in few]


def _offer(line: str) -> dict[str, str]:
    """A name in quotes may have a colon of its own."""
    words = re.sub(r'^("(\\.|[^"\\])*"|[^:]*): ', "", line)
    return {"line": line, "words": words, "verb": words.partition(" ")[0]}


def next_step(look: Look, schema: Schema) -> str | None:
    """The GM's line that the game is waiting for, such as `start` or `resolve`."""
    upcoming = who_is_next(look)
    return line_of(look, schema, upcoming.then) if upcoming and upcoming.then and not upcoming.then.actor else None


def line_of(look: Look, schema: Schema, action: AnyAction) -> str:
    spec = look.stack.action_of[type(action)]
    entry = schema.verbs[look.stack.book.verbs.index(spec)]
    extras = NO_EXTRAS if look.stack.verbs.get(spec.name) is spec else NO_EXTRAS.but(ruleset=spec.owner)
    return printable(write_line(entry, plain(action), extras))


def completed(look: Look, line: str, own: list[str] | None) -> dict[str, Any]:
    """`own` holds those whom a player speaks for. They are offered only what they may use."""
    typed, offered = completions(look, line)
    _, colon, rest = line.partition(":")
    if own is not None and not line.lstrip().startswith("ask "):
        usable = {each["verb"]: each for kind in look.stack.acting_kinds for each in forms(look, kind, for_gm=False)}
        words = rest.split()
        if not colon:
            allowed = {*(f"{name}: " for name in own), "ask ", "roll "}
        elif len(words) + rest.endswith(" ") <= 1:
            allowed = {f"{verb} " for verb in (*usable, "queue", "request", "withdraw")}
        else:
            fields = {f"{field['name']}=" for field in usable.get(words[0], {"fields": []})["fields"]} | {"note="}
            allowed = {each for each in offered if each in fields or not each.endswith(("=", "."))}
        offered = [each for each in offered if each in allowed and "waive=" not in line]
    return {"replaces": len(typed), "offered": offered[:30]}

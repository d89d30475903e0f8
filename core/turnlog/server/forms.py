"""What the page needs in order to build a line: each verb's fields. None is a ruleset's own."""

from collections.abc import Iterator
from typing import Any

from turnlog.kernel.look import Look
from turnlog.kernel.vocabulary import Aside
from turnlog.rules.abilities.holding import abilities_of
from turnlog.rules.abilities.using import is_usable
from turnlog.schema.compound import Several
from turnlog.schema.data import plain
from turnlog.schema.literals import write
from turnlog.schema.markers import OWN_ABILITY, OtherFields
from turnlog.schema.shape import Field
from turnlog.script.actions import typed_fields
from turnlog.session.seats import is_players_field, is_players_verb
from turnlog.state.world import Entity
from turnlog.text.completion import completions

_MOST_CHOICES = 200
_PLACES = {"X,Y", "HEX", "DIRECTION"}


def forms(look: Look, by: str | None, for_gm: bool, actor: str = "") -> Iterator[dict[str, Any]]:
    """The verbs of one kind of entity, or with None the GM's. The game's own come before those that all games have."""
    stack = look.stack
    for verb, spec in sorted(stack.verbs.items(), key=lambda pair: pair[1].owner == "core"):
        if spec.by != by or spec.shape.cls not in stack.action_of or issubclass(spec.shape.cls, Aside):
            continue
        fields = [*typed_fields(spec), *stack.added_fields.get(spec.name, {}).values()]
        allowed = [field for field in fields if for_gm or is_players_field(stack, spec, field)]
        # A player is shown the simple fields that are the GM's too, so that they can ask for them.
        asked = [field for field in fields if actor and field not in allowed and field.kind.choices]
        if for_gm or (is_players_verb(spec) and all(field in allowed for field in fields if field.required)):
            yield {
                "verb": verb,
                "help": spec.help,
                "isCore": spec.owner == "core",
                "rolls": bool(spec.rolls),
                "anytime": spec.anytime,
                "fields": [control(look, field, field.name in spec.positional, actor) for field in (*allowed, *asked)],
            }


def control(look: Look, field: Field, positional: bool = False, actor: str = "") -> dict[str, Any]:
    takes = field.kind.form.replace(",...", "").replace(";...", "").split("|")
    entities = look.world.all(Entity).items() if field.kind.refers else ()
    names = [name for name, entity in entities if entity.kind.upper() in takes or "NAME" in takes]
    if actor and OWN_ABILITY in field.markers:
        names = list(dict.fromkeys(each.ability.name for each in abilities_of(look, actor) if is_usable(each.ability)))
    is_list, is_someone = isinstance(field.kind, Several), "ACTOR" in takes
    return {
        "name": field.name,
        "help": field.help,
        "form": field.kind.form,
        "takes": takes,
        "required": field.required,
        "positional": positional,
        "isPlace": not is_list
        and bool(_PLACES.intersection(takes) or (names and not is_someone and field.kind.refers)),
        "isName": is_someone,
        "isList": is_list,
        "default": "" if field.default in (None, (), {}) else write(plain(field.default)),
        "choices": [*field.kind.choices, *names][:_MOST_CHOICES],
        "closed": not is_list
        and bool(field.kind.choices or field.kind.refers)
        and not {"X,Y", "N", "TEMPLATE"} & {*takes},
        "text": takes in (["TEXT"], ["NAME"]) and not is_list,
        "pairs": field.marker(OtherFields) is not None,
    }


def placing(look: Look, name: str) -> dict[str, Any] | None:
    """The field of someone's sheet that says where they are, which the GM sets by dragging them."""
    lines = look.stack.sheet(look.world.kind_of(name) or "actor").values()
    controls = (control(look, line.field) for line in lines if line.component and line.owner in look.stack.owners)
    return min((each for each in controls if each["isPlace"]), key=lambda each: each["name"] != "at", default=None)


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

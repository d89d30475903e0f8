"""How an arm's values stand in for an attack's fields and its owner's stats, in a game that knows nothing of arms."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from turnlog.errors import InputError
from turnlog.registry.specs import ActionSpec, SheetField
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import Extras
from turnlog.schema.names import unknown
from turnlog.schema.shape import Field, Shape
from turnlog.state.characters import Arm
from turnlog.state.world import World


class Wielding(NamedTuple):
    """An arm as one game reads it."""

    fields: dict[str, Any]
    """The attack's own, by attribute."""
    added: dict[str, Any]
    """Those that an add-on gives the attack."""
    stats: dict[SheetField, Any]
    unread: tuple[str, ...]


def _readers(stack: Stack, typed: str) -> tuple[Field | None, Field | None, SheetField | None]:
    """The attack's field, the added field and the stat that a name means in this game."""
    owner, _, name = typed.rpartition(".")
    attack, line = stack.verbs.get("attack"), stack.sheet("actor").get(name)
    if attack is None or attack.owner not in stack.owners or (owner and owner not in stack.owners):
        return None, None, None
    own = attack.shape.by_name.get(name)
    return (
        own if own and not own.required else None,
        stack.added_fields.get("attack", {}).get(name) if name != "using" else None,
        line if line and line.is_stat and line.owner in stack.owners else None,
    )


def check_arm_value(stack: Stack, name: str, value: Any) -> None:
    """Some game in the log must be able to read it."""
    fields, known = list[Field](), set[str]()
    for game in stack.games.values():
        if shape := game.arm_shape:
            fields += filter(None, [shape.by_name.get(name.removeprefix(f"{game.name}."))])
            known |= set(shape.names)
        elif (attack := game.verbs.get("attack")) and attack.owner in game.owners:
            own, added, line = _readers(game, name)
            fields += filter(None, [own, added, line.field if line else None])
            stats = (each for each, line in game.sheet("actor").items() if line.is_stat and line.owner in game.owners)
            known |= {*stats, *(field.name for field in attack.shape.fields if not field.required)}
    if not fields:
        raise InputError(
            f"arm has an {unknown('field', name, known)}" if known else "no game in use has an attack to arm"
        )
    for field in fields[:-1]:
        with suppress(InputError):
            field.coerce(value)
            return
    fields[-1].coerce(value)


def read_arm(stack: Stack, arm: Arm) -> Wielding:
    fields, added = dict[str, Any](), dict[str, Any]()
    stats, unread = dict[SheetField, Any](), list[str]()
    for name, value in arm.values.items():
        own, extra, line = _readers(stack, name)
        try:
            fields |= {own.attribute: own.coerce(value)} if own else {}
            added |= {extra.name: extra.coerce(value)} if extra else {}
            stats |= {line: line.field.coerce(value)} if line else {}
        except InputError:
            own = extra = line = None
        unread += [name] * (not (own or extra or line))
    return Wielding(fields, added, stats, tuple(unread))


def read_as(shape: Shape, game: str, arm: Arm) -> Any:
    """Values that only another game can read are left out. Bots ask at every step, so the answer is kept."""
    known = _READ.get((id(arm), shape))
    if known is None:
        values = {}
        for name, value in arm.values.items():
            with suppress(InputError, KeyError):
                field = shape.by_name[name.removeprefix(f"{game}.")]
                values[field.attribute] = field.coerce(value)
        if len(_READ) > _ARMS_REMEMBERED:
            _READ.clear()
        known = _READ[id(arm), shape] = (arm, shape.cls(**values))
    return known[1]


_ARMS_REMEMBERED = 5_000
_READ: dict[tuple[int, Shape], tuple[Arm, Any]] = {}
"""Each entry holds its arm, so that no other can take its id."""


def swap_stats(world: World, actor: str, stats: Mapping[SheetField, Any]) -> dict[SheetField, Any]:
    """Puts these values on the sheet, and returns those that they replace."""
    replaced = {}
    for line, value in stats.items() if world.kind_of(actor) else ():
        assert line.component is not None
        replaced[line] = getattr(world.get(line.component, actor), line.field.attribute)
        world.update(line.component, actor, **{line.field.attribute: value})
    return replaced


def filled_in(spec: ActionSpec, action: AnyAction, extras: Extras, values: Mapping[str, Any]) -> AnyAction:
    """The action with these values, by attribute, in the fields that its line left unsaid."""
    unsaid = (
        field.attribute
        for field in spec.shape.fields
        if field.attribute in values and field.name not in extras.spelt_out
        if getattr(action, field.attribute) == field.default
    )
    return action.but(**{attribute: values[attribute] for attribute in unsaid})

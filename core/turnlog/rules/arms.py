"""Arms: named attacks, whose values stand in for a verb's fields and the owner's stats in a game that knows of none."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Annotated, Any, NamedTuple

import attrs

from turnlog.errors import InputError
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ARM, rules
from turnlog.registry.games import USING
from turnlog.registry.hooks import evolves_sheet
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import ActionSpec, SheetField
from turnlog.registry.stack import Stack
from turnlog.rules.counters import Holder, inventory_of, inventory_row, known_counter, replacing, spend_counter
from turnlog.rules.modifiers import InHand, explain_stats, recompute
from turnlog.schema.data import AnyAction, Event, GmAction
from turnlog.schema.extras import Extras
from turnlog.schema.markers import Count, Name, NewName, OtherFields, StatValues, Unlisted
from turnlog.schema.names import keyword, unknown
from turnlog.schema.shape import Field
from turnlog.state.characters import Arm, Inventory
from turnlog.state.world import World


@rules.action("arm", positional=("holder", "name"), anytime=True)
class GiveArm(GmAction):
    """Name an attack. With using=NAME, its values stand in for the attack's fields and the owner's stats."""

    holder: Holder
    name: NewName
    costs: Annotated[Mapping[str, Count], "what each use spends, as COUNTER:N"] = attrs.field(factory=dict)
    values: Annotated[StatValues, OtherFields()] = attrs.field(factory=dict)


@rules.event("armed", "{actor} has {name}{values? ({values})}{costs?, which costs {costs}}.", private="")
class Armed(Event):
    actor: str
    name: str
    values: StatValues
    costs: Mapping[str, int]
    template: Unlisted[bool] = False


@rules.decide
def give_arm(turn: Turn, action: GiveArm) -> None:
    kit, template = inventory_of(turn, action.holder)
    values = {keyword(name): value for name, value in action.values.items()}
    for name, value in values.items():
        _check_value(turn.stack, name, value)
    costs = {known_counter(turn, action.holder, kit, name).name: amount for name, amount in action.costs.items()}
    if template:
        turn.conceal()
    turn.emit(Armed(action.holder, action.name, values, costs, template), ARM)


@rules.event("wielded", "{actor} uses {arm}{unread?, but {rules} makes nothing of its {unread:list}}.")
class Wielded(Event):
    actor: Name
    arm: str
    unread: tuple[str, ...]
    rules: Unlisted[str]


@rules.event("arm-held", quiet=True, gm_only=True)
class ArmHeld(Event):
    """From here until the next of these, the actor's stats are the arm's. With no stats, they hold none."""

    actor: str
    arm: str
    stats: StatValues


class Reading(NamedTuple):
    """An arm as one game reads it."""

    fields: dict[str, Any]
    """The verb's own, by attribute."""
    added: dict[str, Any]
    """Those that an add-on gives the verb."""
    stats: dict[SheetField, Any]
    unread: tuple[str, ...]


@contextmanager
def wielding(turn: Turn) -> Iterator[AnyAction]:
    """Pays for the arm that the line names, and holds it for the block. Gives the action with the arm's values."""
    decision, actor, reports = turn.decision, turn.actor or "", turn.rolls.own
    arm = turn.arm(actor, decision.extras.added[USING.name])
    for counter, amount in arm.costs.items():
        spend_counter(turn, actor, counter, amount)
    reading = read_arm(turn.stack, arm)
    turn.emit(Wielded(actor, arm.name, reading.unread, turn.stack.name), ARM)
    assert reports is not None
    reports.extras = reports.extras.but(added=reading.added | dict(reports.extras.added))
    with _holding(turn, actor, arm):
        yield filled_in(decision.spec, decision.action, decision.extras, reading.fields)


_EMPTY_HANDED = nullcontext()


def while_resumed(turn: Turn) -> AbstractContextManager[None]:
    """An attack that waited for a later record is played out with the arm that it named."""
    actor, reports = turn.actor or "", turn.rolls.current
    using = reports.extras.added.get(USING.name) if reports and turn.stack.armed_verb else None
    arm = turn.world.get(Inventory, actor).arm(using) if using else None
    return _holding(turn, actor, arm) if arm else _EMPTY_HANDED


@contextmanager
def _holding(turn: Turn, actor: str, arm: Arm) -> Iterator[None]:
    held, earlier = holding(turn.stack, actor, arm), turn.world.get(InHand, actor)
    if held.stats:
        turn.emit(held, ARM)
        explain_stats(turn, actor, held.stats)
    yield
    if held.stats and turn.world.kind_of(actor):
        turn.emit(ArmHeld(actor, earlier.arm, earlier.stats), ARM)


def holding(stack: Stack, actor: str, arm: Arm) -> ArmHeld:
    return ArmHeld(actor, arm.name, {qualified(line): value for line, value in read_arm(stack, arm).stats.items()})


def with_sheet_defaults(turn: Turn, action: AnyAction) -> AnyAction:
    spec, stats = turn.stack.action_of[type(action)], {}
    for field in spec.from_sheet:
        component = turn.stack.sheets["actor"][field.name].component
        if component and (value := getattr(turn.world.get(component, turn.actor or ""), field.attribute)) is not None:
            stats[field.attribute] = value
    return filled_in(spec, action, turn.extras, stats) if stats else action


def filled_in(spec: ActionSpec, action: AnyAction, extras: Extras, values: Mapping[str, Any]) -> AnyAction:
    """The action with these values, by attribute, in the fields that its line left unsaid."""
    unsaid = (
        field.attribute
        for field in spec.shape.fields
        if field.attribute in values and field.name not in extras.explicit
        if getattr(action, field.attribute) == field.default
    )
    return action.but(**{attribute: values[attribute] for attribute in unsaid})


def read_arm(stack: Stack, arm: Arm) -> Reading:
    return arm.read_by(stack, _read)


def _read(stack: Stack, arm: Arm) -> Reading:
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
        if not (own or extra or line):
            unread.append(name)
    return Reading(fields, added, stats, tuple(unread))


def _readers(stack: Stack, typed: str) -> tuple[Field | None, Field | None, SheetField | None]:
    """The attack's field, the added field and the stat that a name means in this game."""
    owner, _, name = typed.rpartition(".")
    attack, line = stack.armed_verb, stack.sheet("actor").get(name)
    if attack is None or (owner and owner not in stack.owners):
        return None, None, None
    own = attack.shape.by_name.get(name)
    return (
        own if own and not own.required else None,
        stack.added_fields.get(attack.name, {}).get(name) if name != USING.name else None,
        line if line and line.is_stat and line.owner in stack.owners else None,
    )


def _check_value(stack: Stack, name: str, value: Any) -> None:
    """Some game in the log must be able to read it."""
    fields, known = list[Field](), set[str]()
    for game in stack.games.values():
        if shape := game.arm_shape:
            fields += filter(None, [shape.by_name.get(name.removeprefix(f"{game.name}."))])
            known |= set(shape.names)
        elif attack := game.armed_verb:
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


@rules.evolve
def armed(world: World, event: Armed) -> None:
    world, row, key = inventory_row(world, event.actor, event.template)
    world.update(row, key, arms=replacing(world.get(row, key).arms, Arm(event.name, event.values, event.costs)))


@evolves_sheet(rules)
def arm_held(world: World, event: ArmHeld, stack: Stack) -> None:
    affected = {**world.get(InHand, event.actor).stats, **event.stats}
    if event.stats:
        world.put(InHand(event.arm, event.stats), event.actor)
    else:
        world.drop(InHand, event.actor)
    recompute(stack, world, event.actor, affected)

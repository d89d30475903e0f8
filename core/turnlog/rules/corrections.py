"""Changing a sheet: the GM's `set`, and what the core itself changes on one."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

import attrs

from turnlog.errors import InputError
from turnlog.kernel.look import Look, exact
from turnlog.kernel.turn import Turn
from turnlog.kernel.vitals import health_line, health_of
from turnlog.kernel.vocabulary import CORRECTION, ActorOut, ActorReturned, rules
from turnlog.registry.hooks import evolves_sheet
from turnlog.registry.namespace import qualified
from turnlog.registry.ruleset import special_case
from turnlog.registry.specs import Rule
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.rules.counters import set_left
from turnlog.rules.modifiers import Bases, base_values, explain_stats, recompute
from turnlog.schema.data import Event, GmAction
from turnlog.schema.literals import write
from turnlog.schema.markers import Count, OtherFields, Reason, Refers, StatValues, Unlisted
from turnlog.schema.names import script_name
from turnlog.schema.shape import Field, kind_of
from turnlog.state.characters import Inventory
from turnlog.state.rows import Helpless, Standing, register_side
from turnlog.state.secrets import concealment, hide
from turnlog.state.world import World


@rules.action("set", anytime=True)
class Set(GmAction):
    """Correct anyone's stats, state or counters. FIELD+=N and FIELD-=N change one by so much. Say why with reason=."""

    name: Annotated[str, Refers()]
    values: Annotated[StatValues, OtherFields("*")] = attrs.field(factory=dict)
    hidden: Annotated[bool | None, "hide them from other sides, or reveal them"] = None
    private: Annotated[bool | None, "with no, other sides may read their sheet"] = None


@rules.event("corrected", "The GM sets {name}'s {changes}{reason?: {reason}}.", private="")
class Corrected(Event):
    name: str
    values: StatValues
    changes: str
    reason: Reason
    of_base: Unlisted[bool] = True
    """The values are bases, which modifiers then act on. Otherwise they are what the stats come to stand at."""


@rules.event("openly-corrected", quiet=True, gm_only=True)
class OpenlyCorrected(Event):
    """The part of a concealed `set` that players still see the result of."""

    name: str
    values: StatValues


@special_case(rules, "altered", roams=True)
class Altered(Corrected):
    """To a game, a change by a wound or a cure is a correction, and has the same consequences."""

    of_base: Unlisted[bool] = False


@special_case(rules, "modifiers-changed", roams=True)
class ModifiersChanged(Corrected):
    """Tells a game where some stats stand, now that a modifier has come or gone. It writes nothing itself."""

    of_base: Unlisted[bool] = False


def alter(turn: Turn, name: str, values: sheets.Values, rule: Rule) -> None:
    if values:
        turn.emit(Altered(name, sheets.by_name(turn.stack, values), "", ""), rule)


def change_sheet(turn: Turn, actor: str, rule: Rule, /, *, given: bool = False, **fields: Any) -> None:
    """Quietly sets fields that the rule's own ruleset has on the sheet, whichever game rules here.

    With `given` they count as stated, so that `like=` copies them, and no listener hears of it.
    """
    owner = rule.id.partition(".")[0]
    values = sheets.by_line(turn.stack, "actor", {f"{owner}.{script_name(k)}": v for k, v in fields.items()})
    if given:
        turn.emit(OpenlyCorrected(actor, sheets.by_name(turn.stack, values)), rule)
    else:
        alter(turn, actor, values, rule)


@rules.decide
def correct(turn: Turn, action: Set) -> None:
    name, stack, kind = action.name, turn.stack, turn.world.kind_of(action.name) or ""
    if not action.values:
        if action.hidden is None and action.private is None:
            raise InputError("set needs at least one FIELD=VALUE")
        return
    modified = sheets.read(turn.world, name, sheets.by_line(stack, kind, turn.world.get(Bases, name).stats))
    # To change a stat by so much is to change its base by as much, and reads better as it stands.
    of_base = not all(field[-1] in "+-" for field in action.values)
    before = turn.sheet(name, as_stored=True) | (
        sheets.by_name(stack, base_values(turn.world, name, modified)) if of_base else {}
    )
    _require_plain_meaning(turn, action, before)
    typed = _with_changes_made(turn, name, action.values, before)
    on_kit = _kit_values(turn, name, typed)
    values = sheets.checked(turn, kind, {field: value for field, value in typed.items() if field not in on_kit})
    standing = {line.name: line for line in values if line.component is Standing}
    if "side" in standing:
        values[standing["side"]] = turn.side_named(values[standing["side"]])
    spelt = {stack.sheet(kind).spelling(qualified(line)) or line.name: line for line in values}
    changes = ", ".join(
        f"{field} from {write(before.get(field, spelt[field].field.default if field in spelt else None))} "
        f"to {write(value)}"
        for field, value in ({field: values[line] for field, line in spelt.items()} | on_kit).items()
    )
    out = values.pop(standing["out"]) if "out" in standing else None
    if (shown := sheets.public(values)) != values:
        if shown and turn.origin.secret_of is None:
            turn.emit(OpenlyCorrected(name, sheets.by_name(stack, shown)), CORRECTION)
        turn.conceal()
    turn.emit(Corrected(name, sheets.by_name(stack, values) | on_kit, changes, turn.extras.reason, of_base), CORRECTION)
    explain_stats(turn, name, set(map(qualified, values)), told=True)
    if out is not None and out == turn.in_play(name):
        alive = any(line.component is Helpless and value for line, value in values.items())
        turn.emit(ActorOut(name, alive=alive) if out else ActorReturned(name), CORRECTION)


def _require_plain_meaning(turn: Turn, action: Set, sheet: Mapping[str, Any]) -> None:
    """A stat is often written with its sign, as a bonus is. On health or a counter, a plus may have meant "add"."""
    for field, value in action.values.items():
        line = turn.stack.sheet("actor").find(field)
        if f"+{field}" in turn.extras.explicit and sheet.get(field) and not (line and line.is_stat):
            template = "{field} is {before}; write {field}+={value} to add to that, or {field}={value} to replace it"
            turn.refuse(CORRECTION, template, field=field, value=value, before=sheet[field])


def _with_changes_made(look: Look, name: str, typed: Mapping[str, Any], sheet: Mapping[str, Any]) -> dict[str, Any]:
    """Each FIELD+ and FIELD- worked out to the value that it leads to."""
    lines, values = look.stack.sheet(look.world.kind_of(name) or ""), {}
    for key, value in typed.items():
        field = key.rstrip("+-")
        if field in values:
            raise InputError(f"{field}= is given twice")
        if field != key:
            old = sheet.get(lines.spelling(field) or field)
            if isinstance(old, bool) or not isinstance(old, int | Fraction):
                template = "{name}'s {field} is {old?{old}|not set}, so there is no number to change; set it with ="
                look.refuse(CORRECTION, template, name=name, field=field, old=old)
            line, change = lines.find(field), value if key.endswith("+") else -value
            value = exact(line.field.kind.moved(old, change) if line else old + change)
            if key.endswith("+") and (most := _most(look, name, field)) is not None:
                value = min(value, max(most, old))
        values[field] = value
    return values


def _most(look: Look, name: str, field: str) -> int | None:
    """What adding to a counter, or to health, stops at."""
    if counter := look.world.get(Inventory, name).counter(field):
        return counter.most
    health, line = look.stack.health, look.stack.sheet("actor").find(field)
    if health and not health.wounds and line is health_line(look.stack, health) and not line.is_stat:
        return health_of(look, name, health)[1]
    return None


def _kit_values(look: Look, name: str, typed: Mapping[str, Any]) -> dict[str, Any]:
    """The values that are for an actor's counters and notes."""
    kit, values = look.world.get(Inventory, name), {}
    for field, value in typed.items():
        if kit.counter(field):
            values[field] = Field(field, field, kind_of(Count, typed=True), False, 0).coerce(value)
        elif field in kit.notes:
            values[field] = value if isinstance(value, str) else write(value)
    return values


@evolves_sheet(rules)
def corrected(world: World, event: Corrected | OpenlyCorrected | Altered, stack: Stack) -> None:
    kind = world.kind_of(event.name) or ""
    kit, lines = world.get(Inventory, event.name), stack.sheet(kind)
    on_kit = {field for field in event.values if not lines.find(field) and (kit.counter(field) or field in kit.notes)}
    values = sheets.all_by_line(stack, kind, {name: each for name, each in event.values.items() if name not in on_kit})
    sheets.fill(world, event.name, values)
    if kind != "actor":
        return
    if isinstance(event, Corrected) and event.of_base and (bases := world.find(Bases, event.name)):
        recompute(stack, world, event.name, bases.stats.keys() & map(qualified, values), corrected=True)
    sheets.note_stated(
        world, event.name, [line for line in values if not (line.is_stat and isinstance(event, Altered))]
    )
    for field, value in event.values.items():
        set_left(world, event.name, field, value)
        if field in (notes := world.get(Inventory, event.name).notes):
            world.update(Inventory, event.name, notes={**notes, field: value})
    if "side" in event.values:
        register_side(world, event.values["side"])
        if concealment(world, event.name):
            hide(world, event.name, event.values["side"])

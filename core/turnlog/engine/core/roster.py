"""Adding, removing, hiding and correcting actors."""

import string
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Annotated, Any

import attrs

from turnlog.engine import limits
from turnlog.engine.audience import Concealed, concealed_key, hide
from turnlog.engine.core.vocabulary import CORRECTION, ROSTER, ActorOut, Contest, SideSpelling, Standing, rules
from turnlog.engine.errors import InputError
from turnlog.engine.fields.data import Answer, Component, Event, GmAction, Question, plain
from turnlog.engine.fields.markers import Between, Derived, Name, NewName, OtherFields, Refers
from turnlog.engine.fields.text import write
from turnlog.engine.look import Look
from turnlog.engine.names import fold, unknown
from turnlog.engine.specs import SheetField
from turnlog.engine.stack import Stack
from turnlog.engine.turn import Turn
from turnlog.engine.world import World


class Given(Component):
    """The stats that were stated rather than defaulted, which are the ones that `like=` copies."""

    overt = True
    stats: tuple[str, ...] = ()


@rules.action("add", anytime=True)
class Add(GmAction):
    """Add an actor. Every stat has a default."""

    name: NewName
    side: Annotated[NewName | None, "who they fight for; by default, themselves"] = None
    like: Annotated[Name | None, "copy this actor's side, stats and hiddenness"] = None
    count: Annotated[int | None, Between(1, limits.ADDED_AT_ONCE), "add NAME1 to NAMEn"] = None
    hidden: Annotated[bool | None, "hide them from other sides until unhide"] = None
    stats: Annotated[Mapping[str, Any], OtherFields("actor")] = attrs.field(factory=dict)


@rules.action("remove", anytime=True)
class Remove(GmAction):
    """Take an actor out of the game."""

    name: Name


@rules.action("unhide", anytime=True)
class Unhide(GmAction):
    """Show a hidden actor to everyone."""

    name: Name


@rules.action("set", anytime=True)
class Set(GmAction):
    """Correct anyone's stats or state, on the record. Say why with reason=."""

    name: Annotated[str, Refers()]
    values: Annotated[Mapping[str, Any], OtherFields("*")]


@rules.event("actor-added", "{actor} joins{alone?| {side}}{hidden?, hidden}{given? ({given})}.")
class ActorAdded(Event):
    actor: Name
    side: str
    alone: bool
    hidden: bool
    given: Mapping[str, Any]


@rules.event("sheet-filled", quiet=True, gm_only=True)
class SheetFilled(Event):
    """Every stat, defaults included, so that a later change of default cannot alter an old game."""

    actor: str
    group: str
    side: str
    hidden: bool
    given: tuple[str, ...]
    values: Mapping[str, Any]


@rules.event("actor-removed", "{actor} leaves the game.")
class ActorRemoved(Event):
    actor: str


@rules.event("actor-returned", "{actor} is back in the fight.")
class ActorReturned(Event):
    actor: Name


@rules.event("unhidden", "{actor} is revealed.")
class Unhidden(Event):
    actor: Name


@rules.event("corrected", "The GM sets {name}'s {changes}{reason?: {reason}}.")
class Corrected(Event):
    name: str
    values: Mapping[str, Any]
    changes: str
    reason: str


@rules.event("openly-corrected", quiet=True, gm_only=True)
class OpenlyCorrected(Event):
    """The part of a concealed `set` that players still see the result of."""

    name: str
    values: Mapping[str, Any]


@rules.question("actor")
class AskActor(Question):
    """An actor's stats and state."""

    name: Name


class Sheet(Answer):
    """The answer to a question that lists an entity's whole sheet."""

    values: Annotated[Mapping[str, Any], OtherFields("*")]


@rules.answer(ROSTER, "{name}: {values}.")
def actor_sheet(look: Look, question: AskActor) -> Sheet:
    return Sheet(look.sheet(question.name))


@rules.decide
def add(turn: Turn, action: Add) -> None:
    lines = turn.stack.sheets["actor"]
    given = _copied(turn, action.like) | _checked(turn, lines, action.stats)
    values = _with_defaults(lines, given)
    side = turn.side_named(action.side or (turn.side(action.like) if action.like else action.name))
    shown = {name: value for name, value in given.items() if not _is_secret(lines[name])}
    if any(_is_secret(lines[name]) for name in action.stats):
        turn.concealed = turn.world.secretive = True
    like_hidden = action.like is not None and turn.world.find(Concealed, concealed_key(action.like)) is not None
    hidden = turn.extras.secret or (like_hidden if action.hidden is None else action.hidden)
    for number in range(1, (action.count or 1) + 1):
        name = f"{action.name}{number}" if action.count else action.name
        turn.claim(name)
        turn.emit(SheetFilled(name, action.name, side, hidden, tuple(given), values), ROSTER)
        turn.emit(ActorAdded(name, side, side == name, hidden, shown), ROSTER)


@rules.decide
def remove(turn: Turn, action: Remove) -> None:
    turn.emit(ActorRemoved(action.name), ROSTER)


@rules.decide
def unhide(turn: Turn, action: Unhide) -> None:
    if not turn.world.find(Concealed, concealed_key(action.name)):
        turn.refuse(ROSTER, "{name} is not hidden", name=action.name)
    turn.emit(Unhidden(action.name), ROSTER)


@rules.decide
def correct(turn: Turn, action: Set) -> None:
    name, lines = action.name, turn.stack.sheets.get(turn.world.kind_of(action.name) or "", {})
    if not action.values:
        raise InputError("set needs at least one FIELD=VALUE")
    values, before = _checked(turn, lines, action.values), turn.sheet(name)
    if "side" in values:
        values["side"] = turn.side_named(values["side"])
    changes = ", ".join(f"{field} from {write(before.get(field))} to {write(value)}" for field, value in values.items())
    out = values.pop("out") if lines.get("out") and lines["out"].component is Standing and "out" in values else None
    if any(_is_secret(lines[field]) for field in values):
        if turn.only is None and (shown := {key: value for key, value in values.items() if not _is_secret(lines[key])}):
            turn.emit(OpenlyCorrected(name, shown), CORRECTION)
        turn.conceal()
    turn.emit(Corrected(name, values, changes, turn.extras.reason), CORRECTION)
    if out is not None and out == turn.in_play(name):
        turn.emit(ActorOut(name) if out else ActorReturned(name), CORRECTION)


@rules.listen
def sides_may_have_changed(turn: Turn, event: ActorOut | ActorRemoved | Corrected) -> None:
    if not isinstance(event, Corrected) or "side" in event.values:
        turn.sides_changed = True


@rules.evolve
def filled(world: World, event: SheetFilled, stack: Stack) -> None:
    world.create(event.actor, "actor")
    world.put(Given(event.given), event.actor)
    _fill(world, stack.sheets["actor"], event.actor, {"side": event.side, **event.values})
    for line in stack.sheets["actor"].values():
        if line.component and not world.find(line.component, event.actor):
            world.put(line.component(), event.actor)
    _enlist(world, event.side)
    if event.hidden:
        hide(world, event.actor, event.side)
        if not world.named(event.group):
            hide(world, event.group, event.side)
    else:
        _show(world, event.actor)


@rules.evolve
def removed(world: World, event: ActorRemoved) -> None:
    world.delete(event.actor)


@rules.evolve
def returned(world: World, event: ActorReturned) -> None:
    world.update(Standing, event.actor, out=False)
    _enlist(world, world.get(Standing, event.actor).side)


@rules.evolve
def unhidden(world: World, event: Unhidden) -> None:
    _show(world, event.actor)


@rules.evolve
def corrected(world: World, event: Corrected | OpenlyCorrected, stack: Stack) -> None:
    kind = world.kind_of(event.name) or ""
    _fill(world, stack.sheets[kind], event.name, event.values)
    if kind != "actor":
        return
    world.put(Given(tuple(dict.fromkeys((*world.get(Given, event.name).stats, *event.values)))), event.name)
    if "side" in event.values:
        _enlist(world, event.values["side"])
        if world.find(Concealed, concealed_key(event.name)):
            world.update(Concealed, concealed_key(event.name), side=event.values["side"])


def _show(world: World, name: str) -> None:
    """Seeing Mook3 gives away the name of the group, Mook."""
    world.drop(Concealed, concealed_key(name))
    if not world.named(group := name.rstrip(string.digits)):
        world.drop(Concealed, concealed_key(group))


def _enlist(world: World, side: str) -> None:
    contest = world.get(Contest)
    several = contest.several or contest.first_side not in ("", side)
    ended = contest.ended and contest.winner == side
    world.put(Contest(contest.first_side or side, several, ended, contest.winner if ended else None))
    world.put(SideSpelling(side), f"\n{fold(side)}")


def _fill(world: World, lines: Mapping[str, SheetField], name: str, values: Mapping[str, Any]) -> None:
    changes: dict[type[Component], dict[str, Any]] = {}
    for field, value in values.items():
        if (line := lines.get(field)) and line.component:
            changes.setdefault(line.component, {})[line.field.attribute] = line.field.kind.restore(value)
    for component, fields in changes.items():
        world.update(component, name, **fields)


def _checked(turn: Turn, lines: Mapping[str, SheetField], values: Mapping[str, Any]) -> dict[str, Any]:
    settable = {name: line.field for name, line in lines.items() if line.component}
    for name in values.keys() - settable.keys():
        turn.refuse(CORRECTION, "{problem}", problem=unknown("field", name, settable))
    return {
        name: settable[name].kind.rename(settable[name].coerce(value), turn.resolve) for name, value in values.items()
    }


def _copied(turn: Turn, model: str | None) -> dict[str, Any]:
    if model is None:
        return {}
    lines, sheet = turn.stack.sheets["actor"], turn.sheet(model)
    return {name: sheet[name] for name in turn.world.get(Given, model).stats if name in lines and lines[name].is_stat}


def _with_defaults(lines: Mapping[str, SheetField], given: Mapping[str, Any]) -> dict[str, Any]:
    fields = {name: line.field for name, line in lines.items() if line.component not in (None, Standing)}
    stats = SimpleNamespace(**{field.attribute: given.get(name, field.default) for name, field in fields.items()})
    for name, field in fields.items():
        if name not in given and (derived := field.marker(Derived)):
            setattr(stats, field.attribute, derived.compute(stats))
    return {name: plain(getattr(stats, field.attribute)) for name, field in fields.items()} | dict(given)


def _is_secret(line: SheetField) -> bool:
    return line.field.secret or bool(line.component and line.component.gm_only)

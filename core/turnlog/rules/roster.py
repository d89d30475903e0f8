"""Adding, removing, hiding and correcting actors."""

import string
from collections.abc import Mapping, Sequence
from typing import Annotated

import attrs

from turnlog import limits
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look
from turnlog.kernel.questions import Sheet
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ROSTER, ActorDown, ActorOut, ActorReturned, DecoyTurn, rules
from turnlog.registry.hooks import evolves_sheet
from turnlog.registry.ruleset import special_case
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.rules.corrections import Corrected, OpenlyCorrected, Set
from turnlog.rules.counters import InventoryGiven, require_free_on_the_sheet
from turnlog.rules.modifiers import workings
from turnlog.rules.templates import Model, model_of
from turnlog.schema.data import Event, GmAction, Question
from turnlog.schema.markers import (
    STAT_NAMES,
    Between,
    Count,
    Name,
    NewName,
    OtherFields,
    Refers,
    StatValues,
    TemplateName,
)
from turnlog.state.characters import Grouped, Inventory, OpenSheet, Private
from turnlog.state.rows import SCENE_ONLY, Away, Helpless, Standing, register_side
from turnlog.state.secrets import concealment, hide, show
from turnlog.state.world import World

rules.carry(Grouped)
rules.carry(Private)
rules.carry(OpenSheet)


@rules.action("add", anytime=True)
class Add(GmAction):
    """Add an actor. Every stat has a default."""

    name: NewName
    side: Annotated[NewName | None, "who they fight for; by default, themselves"] = None
    like: Annotated[TemplateName | None, "copy this template's or actor's side, stats, arms and counters"] = None
    count: Annotated[
        int | None, Between(1, limits.ADDED_AT_ONCE), "add NAME1 to NAMEn, a group that NAME: then speaks for"
    ] = None
    hidden: Annotated[bool | None, "hide them from other sides until unhide"] = None
    stats: Annotated[StatValues, OtherFields("actor")] = attrs.field(factory=dict)
    private: Annotated[bool | None, "with no, other sides may read their sheet; with yes, not even bots do"] = None
    counters: Annotated[Mapping[str, Count], "as NAME:N"] = attrs.field(factory=dict)
    notes: Annotated[Mapping[str, str], "text to keep on the sheet, as NAME:TEXT"] = attrs.field(factory=dict)


@rules.action("remove", anytime=True)
class Remove(GmAction):
    """Take an actor or an expedition out of the game."""

    name: Annotated[str, Refers()]


@rules.action("unhide", anytime=True)
class Unhide(GmAction):
    """Show a hidden actor, or a hidden expedition, to everyone. Showing a member shows their expedition."""

    name: Annotated[str, Refers()]


@rules.event(
    "actor-added",
    "{actor} joins{alone?| {side}}{hidden?, hidden}{given? ({given})}.",
    private="{actor} joins{alone?| {side}}.",
)
class ActorAdded(Event):
    actor: Name
    side: str
    alone: bool
    hidden: bool
    given: StatValues


@rules.event("sheet-filled", quiet=True, gm_only=True)
class SheetFilled(Event):
    """Every stat, defaults included, so that a later change of default cannot alter an old game."""

    actor: str
    group: str
    side: str
    hidden: bool
    given: Annotated[tuple[str, ...], STAT_NAMES]
    values: StatValues


@rules.event("actor-removed", "{actor} leaves the game.")
class ActorRemoved(Event):
    actor: str


@special_case(rules, "actor-struck-off")
class StruckOff(ActorRemoved):
    """Tells the world outside scenes of someone who was removed in one."""


@rules.event("party-removed", "{name} is disbanded. Its members stay in the game.")
class PartyRemoved(Event):
    name: str


@rules.event("marked", quiet=True, gm_only=True)
class Marked(Event):
    actor: str
    private: bool
    together: bool
    """They share an initiative with their group."""
    open_sheet: bool = False


@rules.event(
    "secrecy-set",
    "{hidden?{actor} is hidden. }{private=none?|{actor}'s sheet is {private?private|open to every player}.}",
    private="",
)
class SecrecySet(Event):
    actor: Name
    hidden: bool | None
    private: bool | None


@rules.event("unhidden", "{actor} is revealed.")
class Unhidden(Event):
    actor: Name


@rules.question("actor")
class AskActor(Question):
    """An actor's stats and state."""

    name: Name


@rules.answer(ROSTER, "{name}: {values}.")
def actor_sheet(look: Look, question: AskActor) -> Sheet:
    if not look.is_private(question.name) and look.notes is not None:
        look.notes += [(event, core.MODIFIER) for event in workings(look, question.name)]
    return Sheet(look.sheet(question.name))


@rules.decide
def add(turn: Turn, action: Add) -> None:
    model, own = model_of(turn, action.like), sheets.checked(turn, "actor", action.stats)
    for name in (*action.counters, *action.notes):
        require_free_on_the_sheet(turn, name)
    model = model.overridden(action.side, action.hidden, action.private, own, action.counters, action.notes)
    stated = {line.name: value for line, value in model.stats.items()}
    usual = next(filter(None, (game.ability_rules.usual_side(stated) for game in turn.stack.games.values())), None)
    model = model._replace(side=model.side or usual or action.name, hidden=model.hidden or turn.extras.secret)
    names = [f"{action.name}{number}" for number in range(1, action.count + 1)] if action.count else [action.name]
    add_actors(turn, names, action.name, model)


def add_actors(turn: Turn, names: Sequence[str], group: str, model: Model, together: bool = False) -> None:
    """Adds actors. Where a game has one to a space, several who are given one position fill the nearest free ones."""
    stack, side = turn.stack, turn.side_named(model.side or group)
    values, at = sheets.with_defaults(stack, model.stats), stack.sheet("actor").get("at")
    spread = stack.spreads if len(names) > 1 and at and model.stats.get(at) else None
    stated, shown = tuple(sheets.by_name(stack, model.stats)), sheets.by_name(stack, sheets.public(model.stats))
    stored, spaces = sheets.by_name(stack, values), None
    for name in names:
        turn.claim(name)
        turn.emit(
            SheetFilled(name, group, side, model.hidden, stated, stored | ({"at": None} if spread else {})), ROSTER
        )
        if model.private is not None or spread or together:
            turn.emit(Marked(name, bool(model.private), bool(spread) or together, model.private is False), ROSTER)
        if model.kit != Inventory():
            turn.emit(InventoryGiven(name, model.kit), ROSTER)
        if spread and at:
            spaces = spaces or spread(turn, model.stats[at], name)
            if (space := next(spaces, None)) is None:
                turn.refuse(ROSTER, "there is no free space near {at} for {name}", at=model.stats[at], name=name)
            turn.emit(OpenlyCorrected(name, {"at": space}), ROSTER)
            shown = shown | {"at": space}
        turn.emit(ActorAdded(name, side, side == name, model.hidden, shown), ROSTER)


@rules.before
def set_secrecy(turn: Turn, action: Set) -> None:
    """Hiding comes before the rest of the line, so that the rest is hidden too."""
    if action.hidden is None and action.private is None:
        return
    actor = turn.resolve(action.name)
    if action.hidden:
        turn.hide(actor, turn.side(actor))
    elif action.hidden is not None and turn.is_hidden(actor):
        turn.carry_out(Unhide(actor))
    if action.private is not None:
        turn.emit(Marked(actor, action.private, False, not action.private), ROSTER)
    turn.emit(SecrecySet(actor, action.hidden, action.private), ROSTER)


@rules.decide
def remove(turn: Turn, action: Remove) -> None:
    is_party = turn.world.kind_of(action.name) in set(turn.stack.acting_kinds) - {"actor"}
    turn.emit(PartyRemoved(action.name) if is_party else ActorRemoved(turn.resolve(action.name)), ROSTER)


@rules.decide
def unhide(turn: Turn, action: Unhide) -> None:
    if not concealment(turn.world, action.name):
        turn.refuse(ROSTER, "{name} is not hidden", name=action.name)
    turn.emit(Unhidden(action.name), ROSTER)
    with turn.within(""):
        for kind in (kind for kind in turn.stack.acting_kinds if kind != "actor"):
            for party in filter(turn.is_hidden, turn.world.names(kind)):
                if action.name in turn.members_of(party):
                    turn.emit(Unhidden(party), ROSTER)


@rules.listen
def sides_may_have_changed(turn: Turn, event: ActorOut | ActorDown | ActorRemoved | Corrected) -> None:
    if not isinstance(event, Corrected) or "side" in event.values or "down" in event.values:
        turn.decision.needs_victory_check |= {turn.world.scene}


@rules.listen
def strike_off(turn: Turn, event: ActorRemoved) -> None:
    if turn.world.scene and turn.world.home.kind_of(event.actor):
        with turn.within(""):
            turn.emit(StruckOff(event.actor), ROSTER)


@evolves_sheet(rules)
def filled(world: World, event: SheetFilled, stack: Stack) -> None:
    if world.scene:
        world.home.create(event.actor, SCENE_ONLY)
        world.home.put(Away(world.scene), event.actor)
    world.create(event.actor, "actor")
    sheets.note_stated(world, event.actor, sheets.by_line(stack, "actor", dict.fromkeys(event.given)))
    world.put(Standing(event.side), event.actor)
    sheets.fill(world, event.actor, sheets.all_by_line(stack, "actor", event.values))
    for line in stack.sheets["actor"].values():
        if line.component and not line.optional and not world.find(line.component, event.actor):
            world.put(line.component(), event.actor)
    register_side(world, event.side)
    if event.group != event.actor:
        world.put(Grouped(event.group), event.actor)
    if event.hidden:
        hide(world, event.actor, event.side)
        if not world.home.named(event.group):
            hide(world, event.group, event.side)
    else:
        _show(world, event.actor)


@rules.evolve
def removed(world: World, event: ActorRemoved | StruckOff) -> None:
    world.delete(event.actor)
    if world.home.kind_of(event.actor) == SCENE_ONLY:
        world.home.delete(event.actor)


@rules.evolve
def party_removed(world: World, event: PartyRemoved) -> None:
    world.delete(event.name)


@rules.evolve
def marked(world: World, event: Marked) -> None:
    if event.together:
        world.update(Grouped, event.actor, together=True)
    if event.private:
        world.update(Private, event.actor)
        world.drop(OpenSheet, event.actor)
    elif event.open_sheet:
        world.put(OpenSheet(), event.actor)
        world.drop(Private, event.actor)


@rules.evolve
def returned(world: World, event: ActorReturned) -> None:
    world.update(Standing, event.actor, out=False)
    world.drop(Helpless, event.actor)
    register_side(world, world.get(Standing, event.actor).side)


@rules.evolve
def unhidden(world: World, event: Unhidden) -> None:
    _show(world, event.actor)
    world.drop(DecoyTurn)


def _show(world: World, name: str) -> None:
    """Seeing Mook3 gives away the name of the group, Mook."""
    show(world, name)
    if not world.home.named(group := name.rstrip(string.digits)):
        show(world, group)

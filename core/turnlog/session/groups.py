"""A line that takes several records: one for each of a group, and any that fetch a template for it."""

from collections.abc import Callable

from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look
from turnlog.kernel.naming import group_named
from turnlog.kernel.play import who_is_next
from turnlog.kernel.routing import candidates, spec_of
from turnlog.log.record import Record
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.verbs import Give, Take, packs_needed
from turnlog.rules.arms import GiveArm
from turnlog.rules.counters import SetCounter
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.markers import Refers
from turnlog.session.game import Game
from turnlog.state.rows import Standing, template_named, whereabouts
from turnlog.state.world import World


def members_meant(world: World, action: AnyAction, extras: Extras) -> list[str]:
    """Those of a group who are still in play, if the line's actor is a group's name."""
    if (
        action.actor is None
        or world.kind_of(action.actor)
        or any(each.named(action.actor) for each in world.everywhere())
    ):
        return []
    for place in candidates(world, None, extras.scene):
        if members := group_named(place, action.actor):
            return [each for each in members if not place.get(Standing, each).out] or members[:1]
    return []


def supplied(stack: Stack, world: World, action: AnyAction) -> list[AnyAction]:
    """What is to be declared first, for a template or an ability that the action names and the game does not have."""
    if isinstance(action, Give):
        return packs_needed(Look(stack, world.home), action)
    if not (suppliers := [handler for game in stack.games.values() for handler in game.suppliers]):
        return []
    for field in spec_of(stack, action).shape.referring:
        name, refers = getattr(action, field.attribute), field.marker(Refers)
        if not (refers and "template" in refers.kinds and isinstance(name, str)) or template_named(world, name):
            continue
        if not any(each.named(name) or group_named(each, name) for each in world.everywhere()):
            return next(filter(None, (supply(Look(stack, world.home), name) for supply in suppliers)), [])
    return []


def _members(world: World, name: str) -> list[str]:
    places = world.everywhere()
    if template_named(world, name) or any(each.named(name) for each in places):
        return [name]
    return next(filter(None, (group_named(each, name) for each in places)), [name])


def _with_groups_listed(stack: Stack, world: World, action: AnyAction) -> AnyAction:
    """`on=Wolf` is on each of them."""
    if isinstance(listed := getattr(action, "on", None), tuple) and "on" in {
        f.name for f in spec_of(stack, action).shape.referring
    }:
        return action.but(on=tuple(member for name in listed for member in _members(world, name)))
    return action


def _about_each(world: World, action: AnyAction) -> list[AnyAction]:
    """A group can be given an arm, a counter or an ability."""
    if isinstance(action, GiveArm | SetCounter | Give | Take):
        return [action.but(holder=member) for member in _members(world, action.holder)]
    return [action]


def for_each(stack: Stack, world: World, action: AnyAction, extras: Extras) -> list[AnyAction]:
    """The actions that a line stands for, once any group that it names is spelt out."""
    action = _with_groups_listed(stack, world, action)
    return [action.but(actor=member) for member in members_meant(world, action, extras)] or _about_each(world, action)


def declarations(
    stack: Stack, world: World, action: AnyAction, extras: Extras, rule_on: Callable[[AnyAction, Extras], Decision]
) -> list[Decision]:
    """Has each action that a line stands for decided. The first of a group rolls initiative, and the rest take it."""
    decisions = [rule_on(each, NO_EXTRAS) for each in supplied(stack, world, action)]
    waiting = for_each(stack, world, action, extras)
    while waiting:
        decisions.append(rule_on(waiting.pop(_whose_turn(stack, world, waiting)), extras))
        if waiting and (rolled := decisions[-1].spec.group_total):
            for event in (each for each, _, _ in decisions[-1].events if stack.event_of[type(each)].name == rolled):
                extras = extras.without_dice().but(total=vars(event)["total"], added={}, adjust=())
    return decisions


def declare_for_each(game: Game, action: AnyAction, extras: Extras) -> list[Record]:
    records = []

    def rule_on(each: AnyAction, its_extras: Extras) -> Decision:
        record, decision = game.rule_on(each, its_extras)
        records.append(record)
        return decision

    declarations(game.stack, game.world, action, extras, rule_on)
    return records


def _whose_turn(stack: Stack, world: World, waiting: list[AnyAction]) -> int:
    """The place of the member who is up, or else of the first."""
    actors = [each.actor for each in waiting]
    if len(actors) == 1 or actors[0] is None:
        return 0
    upcoming = who_is_next(Look(stack, world).at(whereabouts(world, actors[0]).scene))
    return next((actors.index(each) for each in (upcoming.actors if upcoming else ()) if each in actors), 0)

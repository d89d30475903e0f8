"""Which abilities an actor has now, and which of anyone's bear on a topic."""

import json
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from turnlog.kernel.look import Look
from turnlog.registry.abilities import Topic
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.expressions import Values
from turnlog.rules.abilities.model import ANYONE, INSIDE, Ability, Modifier, Trigger
from turnlog.rules.abilities.reading import ability_from
from turnlog.schema.names import keyword
from turnlog.state.characters import Effect, Effects, Inventory, Zone
from turnlog.state.memos import remembered
from turnlog.state.world import ANY_ROWS, Index


class Held(NamedTuple):
    """An ability, with who has it and the effect that gives it to them, if one does."""

    ability: Ability
    bearer: str
    effect: Effect | None = None

    def values(self, look: Look) -> dict[str, Any]:
        """The variables of its expressions, before those of a moment."""
        effect, constants = self.effect, self.ability.basics.values
        values: dict[str, Any] = {"self": self.bearer, "caster": self.bearer}
        if effect:
            values |= {**effect.values, "caster": effect.by}
        for name, expression in constants.items():
            values[name] = expression(look, values)
        return values


class Kit:
    """Some abilities, with their modifiers and triggers."""

    def __init__(self, abilities: Iterable[Ability]) -> None:
        self.abilities = [inner for each in abilities for inner in (each, *each.gives)]
        self.leaves_only = {kind for each in self.abilities for kind in each.basics.leaves_only}


Filed = dict[Topic, dict[str, list[tuple[Held, Any]]]]
"""Modifiers and triggers, by topic and then by role."""


class Holdings(NamedTuple):
    """All that one actor has."""

    held: list[Held]
    filed: Filed


@lru_cache(maxsize=4096)
def kit_of_effect(stack: Stack, name: str, does: str) -> Kit:
    """An effect that bears the name of one of a game's conditions has its rules too."""
    known = (game.ability_rules.condition(game, name) for game in stack.games.values())
    return Kit(ability_from(stack, source) for source in (does, *known) if source)


@remembered
def holdings(look: Look, actor: str) -> Holdings:
    if look.world.kind_of(actor) != "actor":
        return Holdings([], {})
    stack, own, given = look.stack, look.world.get(Inventory, actor).abilities, list[Held]()
    for effect in look.effects(actor):
        kit = kit_of_effect(stack, effect.name, effect.does)
        given += [Held(ability, actor, effect) for ability in kit.abilities]
        if kit.leaves_only:
            own = tuple(each for each in own if ability_from(stack, each[1]).basics.kind in kit.leaves_only)
    for game in stack.games.values():
        own += game.ability_rules.built_in(look, game, actor)
    usual = _own_holdings(stack, actor, own)
    return Holdings([*usual.held, *given], _with_parts_of(given, usual.filed)) if given else usual


@lru_cache(maxsize=4096)
def _own_holdings(stack: Stack, actor: str, named: tuple[tuple[str, str], ...]) -> Holdings:
    held = [Held(ability, actor) for ability in Kit(ability_from(stack, source) for _, source in named).abilities]
    return Holdings(held, _with_parts_of(held, {}))


def _with_parts_of(abilities: list[Held], filed: Filed) -> Filed:
    filed = dict(filed)
    for held in abilities:
        parts: tuple[Modifier | Trigger, ...] = (*held.ability.modifiers, *held.ability.triggers)
        for part in parts:
            roles = filed.get(part.topic, {})
            filed[part.topic] = {**roles, part.role: [*roles.get(part.role, ()), (held, part)]}
    return filed


def abilities_of(look: Look, actor: str) -> list[Held]:
    """Their own, and those that effects give them."""
    return holdings(look, actor).held


def bearing_on(look: Look, topic: Topic, facts: Values) -> list[tuple[Held, Any]]:
    """Each modifier or trigger that is for this topic and these actors, whether or not its `when` holds."""
    found: list[tuple[Held, Any]] = []
    for role in topic.roles:
        actor = facts[role] if role else first_actor(look, facts)
        if type(actor) is str and topic in (filed := holdings(look, actor).filed):
            found += filed[topic].get(role, ())
    if topic.name in _watched_by_anyone(look, ANY_ROWS):
        for onlooker in onlookers(look, topic.name):
            roles = holdings(look, onlooker).filed.get(topic, {})
            found += roles.get(ANYONE, ())
            found += [
                each for each in roles.get(INSIDE, ()) if is_inside(look, each[0], subject_of(look, topic, facts))
            ]
    return found


def may_bear_on(look: Look, topic: Topic, actor: str) -> bool:
    """A quick test, for a topic that is about one actor, which spares working out its facts."""
    return topic in holdings(look, actor).filed or topic.name in _watched_by_anyone(look, ANY_ROWS)


@remembered
def _watched_by_anyone(look: Look, _: str) -> frozenset[Hashable]:
    return frozenset((*look.world.filed(_WATCHING), *look.world.filed(_WATCHING_FOR_A_WHILE)))


def subject_of(look: Look, topic: Topic, facts: Values) -> str:
    """Whom a topic is mainly about."""
    return (facts[topic.roles[0]] if topic.roles and topic.roles[0] else first_actor(look, facts)) or ""


def first_actor(look: Look, facts: Values) -> str | None:
    return next((each for each in facts.values() if type(each) is str and look.world.kind_of(each) == "actor"), None)


def zone_of(look: Look, held: Held) -> Zone | None:
    """That of its effect, or else an aura's."""
    if held.effect:
        return held.effect.zone
    area = held.ability.basics.area
    return Zone({name: size.whole(look, held.values(look)) for name, size in area.items()}) if area else None


def is_inside(look: Look, held: Held, actor: str) -> bool:
    zone = zone_of(look, held) if actor else None
    if zone is None or not (zone.at or look.in_play(held.bearer)):
        return False
    return (
        actor in zone.holds
        if zone.holds is not None
        else held.ability.game.ability_rules.holds(look, held.bearer, zone, actor)
    )


def onlookers(look: Look, topic: str) -> list[str]:
    """Those with an ability that is for others' part in a topic. The index spares a search of everyone."""
    world = look.world
    found = world.lookup(_WATCHING, topic) if Inventory in world.tables else []
    if world.tables.get(Effects):
        found += [each for each in world.lookup(_WATCHING_FOR_A_WHILE, topic) if each not in found]
    return [each for each in found if look.scene_of(each) == look.scene] if found and world.shared.scenes else found


@lru_cache(maxsize=4096)
def _watched(source: str) -> frozenset[str]:
    """It is read from the bare definition, because an index has no game to ask."""

    def topics(table: Any) -> Iterator[str]:
        for key, naming in (("modify", "of"), ("on", "event")):
            for part in _listed(table.get(key, [])):
                yield from map(keyword, _listed(part[naming])) if part.get("as") in (ANYONE, INSIDE) else ()
        for given in table.get("gives", {}).values():
            yield from topics(given)

    return frozenset(topics(json.loads(source))) if source else frozenset()


def _listed(written: Any) -> list[Any]:
    return written if isinstance(written, list) else [written]


_WATCHING = Index(Inventory, lambda row: frozenset().union(*(_watched(source) for _, source in row.abilities)))
_WATCHING_FOR_A_WHILE = Index(Effects, lambda row: frozenset().union(*(_watched(each.does) for each in row.active)))


def zones(look: Look, topic: Topic) -> Iterator[tuple[Held, Zone, Any]]:
    """Each area with a modifier or a trigger for those inside it, whoever is there now."""
    for bearer in onlookers(look, topic.name) if topic.name in _watched_by_anyone(look, ANY_ROWS) else ():
        for held, part in holdings(look, bearer).filed.get(topic, {}).get(INSIDE, ()):
            if (zone := zone_of(look, held)) and (zone.at or look.in_play(bearer)):
                yield held, zone, part

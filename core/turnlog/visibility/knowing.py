"""Who knows of whom, and who may read whose sheet.

Each answer is a set of sides. An expedition is on no side, and stands in such a set under its own name.
"""

from functools import lru_cache

from turnlog.kernel.look import Look
from turnlog.registry.stack import Stack
from turnlog.state.characters import OpenSheet
from turnlog.state.rows import Standing, whereabouts
from turnlog.state.secrets import concealment

Sides = frozenset[str] | None
"""None is everyone."""


def both(first: Sides, second: Sides) -> Sides:
    return second if first is None else first if second is None else first & second


def either(first: Sides, second: Sides) -> Sides:
    return None if first is None or second is None else first | second


def knowing(look: Look, name: str) -> Sides:
    """The sides that know where an entity is: it is not hidden from them, and one of them has it in sight."""
    if hidden := concealment(look.world, name):
        return frozenset([hidden.side])
    if look.stack.in_sight is None or look.world.kind_of(name) != "actor":
        return None
    watchers = look.stack.in_sight(look, name)
    if watchers is None:
        return None
    world, seeing = look.world, {look.side(name)}
    by_side = world.derived(Standing, _by_side).items()
    sides = {side for side, members in by_side if any(world.kind_of(each) == "actor" for each in members)}
    for watcher in watchers:
        seeing.add(look.side(watcher))
        if seeing == sides:
            break
    return None if seeing == sides else frozenset(seeing)


def _by_side(standings: dict[str, Standing]) -> dict[str, list[str]]:
    by_side: dict[str, list[str]] = {}
    for name, standing in standings.items():
        by_side.setdefault(standing.side, []).append(name)
    return by_side


def reading_sheet(look: Look, actor: str) -> Sides:
    """The actor's own side, and those who travel with them."""
    world = whereabouts(look.world, actor)
    if world.kind_of(actor) != "actor" or world.find(OpenSheet, actor):
        return None
    sides = {world.get(Standing, actor).side}
    if not party_kinds(look.stack):
        return frozenset(sides)
    home = look.at(None)
    for party in parties(home):
        if actor in (members := home.members_of(party)):
            sides |= {party, *(whereabouts(world, each).get(Standing, each).side for each in members)}
    return frozenset(sides)


def parties(home: Look) -> list[str]:
    """Whatever acts that is not an actor, such as expeditions."""
    return [name for kind in party_kinds(home.stack) for name in home.world.names(kind)]


@lru_cache(maxsize=32)
def party_kinds(stack: Stack) -> list[str]:
    return sorted({kind for game in stack.games.values() for kind in game.acting_kinds} - {"actor"})


def scenes_of(home: Look, viewer: str) -> set[str]:
    """Those that an actor is in, or an expedition's members."""
    return {scene for name in (viewer, *home.members_of(viewer)) if (scene := home.scene_of(name))}

"""Who is meant by the name of a side, an expedition or a group."""

from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look, Refused
from turnlog.schema.names import fold, nearest
from turnlog.state.characters import IN_GROUP
from turnlog.state.rows import SCENE_ONLY, Standing, whereabouts
from turnlog.state.secrets import may_be_suggested
from turnlog.state.world import Entity, World


def actors_named(look: Look, typed: str) -> list[str]:
    """An actor, or the members of an expedition, a group or a side, in whichever scenes they are."""
    home = look.world.home
    name = home.named(typed)
    if name and home.kind_of(name) in ("actor", SCENE_ONLY):
        return [name]
    if name and (members := look.at(None).members_of(name)):
        return members
    everyone = [each for each, entity in home.all(Entity).items() if entity.kind in ("actor", SCENE_ONLY)]
    sides = {each: whereabouts(home, each).get(Standing, each).side for each in everyone}
    if on_side := [each for each in everyone if fold(sides[each]) == fold(typed)]:
        return on_side
    if grouped := [each for world in home.everywhere() for each in group_named(world, typed)]:
        return grouped
    known = [each for each in (*everyone, *sides.values()) if may_be_suggested(home, each, None)]
    raise Refused(
        core.NAME, None, {"name": typed, "kinds": "actor, side or expedition", "nearest": nearest(typed, known)}
    )


def group_named(world: World, typed: str) -> list[str]:
    """The members of a group who are in this scene, unless something here has the group's name."""
    members = [] if world.named(typed) else world.lookup(IN_GROUP, fold(typed))
    return [each for each in members if whereabouts(world, each) is world]

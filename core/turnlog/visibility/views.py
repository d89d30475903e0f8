"""What one player may see of the world."""

from typing import Any

from turnlog.kernel.look import Look
from turnlog.kernel.play import awaited, who_is_next
from turnlog.registry.stack import Stack
from turnlog.state.rows import SCENE_ONLY, Away, Standing, latest, stack_for, whereabouts
from turnlog.state.world import Entity, World
from turnlog.visibility.audience import Viewer
from turnlog.visibility.redaction import redact_for_player


def look_as(stack: Stack, world: World, viewer: Viewer | None) -> Look:
    """A look at the scene that `world` is of, or outside scenes for a viewer who is not in it."""
    if viewer is not None:
        world = redact_for_player(stack, world, Viewer(viewer.name, side_of(world, viewer)))
    return Look(stack_for(stack, world), world, viewer.name if viewer else None)


def side_of(world: World, viewer: Viewer) -> str | None:
    standing = whereabouts(world, viewer.name).find(Standing, viewer.name)
    return standing.side if standing else viewer.side


def current(world: World, viewer: Viewer | None = None) -> World:
    """The scene that a viewer is in. For the GM, and for someone who is in none, the latest."""
    return whereabouts(world, viewer.name) if viewer and world.home.find(Away, viewer.name) else latest(world)


def state_of(stack: Stack, world: World, viewer: Viewer | None) -> dict[str, Any]:
    """Each entity's sheet under the plural of its kind, the open scenes, and how things stand in the current one."""
    home = look_as(stack, world.home, viewer)
    try:
        actors = {
            name: home.at(scene).sheet(name) | {"scene": scene} if (scene := home.scene_of(name)) else home.sheet(name)
            for name, entity in home.world.all(Entity).items()
            if entity.kind in ("actor", SCENE_ONLY)
        }
        scenes = {name: _scene_state(home.at(name)) for name in home.scenes()}
        now = standing(home.at(current(home.world, viewer).scene))
        return {"actors": actors, **_furniture(home), **({"scenes": scenes} if scenes else {}), **now}
    except Exception as error:
        raise stack.book.blame(error, "describing the state") from error


def _scene_state(look: Look) -> dict[str, Any]:
    return {"rules": look.stack.name, "actors": tuple(look.world.names("actor")), **_furniture(look), **standing(look)}


def _furniture(look: Look) -> dict[str, Any]:
    """The sheets of all that is not an actor."""
    sheets: dict[str, Any] = {}
    for name, entity in look.world.all(Entity).items():
        if entity.kind not in ("actor", SCENE_ONLY):
            sheets.setdefault(f"{entity.kind}s", {})[name] = look.sheet(name)
    return sheets | {"world": look.sheet("")}


def standing(look: Look) -> dict[str, Any]:
    """Whose turn it is, who is awaited, and whether it is over."""
    upcoming, row = who_is_next(look), look.open_window_row()
    return {
        "next": tuple(each for each in upcoming.actors if each and each not in upcoming.optional) if upcoming else (),
        "status": upcoming.status if upcoming else "waiting for the GM" if row else "",
        "awaiting": awaited(look, row) if row else (),
        "ended": look.ended,
        "winner": look.winner,
    }

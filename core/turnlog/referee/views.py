"""What one player may see of a log and of the world."""

from typing import Any

from turnlog.engine.audience import redact
from turnlog.engine.errors import InputError
from turnlog.engine.look import Look
from turnlog.engine.names import fold, nearest, shorten
from turnlog.engine.play import who_is_next
from turnlog.engine.stack import Stack
from turnlog.engine.windows import awaited
from turnlog.engine.world import Entity, World
from turnlog.log.log import Log
from turnlog.log.record import Viewer


def viewer_named(log: Log, typed: str) -> Viewer:
    """The actor or expedition that `--as` means. It is found in the records, so no plugin is needed."""
    viewer, public = None, set()
    undone = log.undone_records()
    for record in log.records():
        if record.n in undone and (viewer or record.verb.name == "set"):
            continue
        if record.stored.refusal is None and record.verb.name in ("add", "set"):
            for fact in record.events:
                if fact.name == "actor-added":
                    public |= set() if fact["hidden"] else {fact["actor"]}
                    viewer = Viewer(fact["actor"], fact["side"]) if fold(fact["actor"]) == fold(typed) else viewer
                elif fact.name == "corrected" and viewer and fact["name"] == viewer.name:
                    viewer = Viewer(viewer.name, fact["values"].get("side", viewer.side))
        elif viewer is None and record.stored.refusal is None:
            name = record.actor or (record.fields.get("name") if record.stored.audience is None else None)
            viewer = Viewer(name, None) if isinstance(name, str) and fold(name) == fold(typed) else None
    if viewer is None:
        guess = nearest(typed, public)
        raise InputError(
            f'there is no actor named "{shorten(typed)}"' + (f'; did you mean "{guess}"?' if guess else "")
        )
    return viewer


def look_as(stack: Stack, world: World, viewer: Viewer | None) -> Look:
    whole = Look(stack, world)
    if viewer is None:
        return whole
    side = whole.side(viewer.name) if world.kind_of(viewer.name) == "actor" else viewer.side
    return Look(stack, redact(world, viewer.name, side), viewer.name)


def state_of(stack: Stack, world: World, viewer: Viewer | None) -> dict[str, Any]:
    """Each entity's sheet under the plural of its kind, then whose turn it is and how things stand."""
    look = look_as(stack, world, viewer)
    state: dict[str, Any] = {"actors": {}}
    try:
        for name, entity in look.world.all(Entity).items():
            state.setdefault(f"{entity.kind}s", {})[name] = look.sheet(name)
        return state | {"world": look.sheet("")} | standing(look)
    except Exception as error:
        raise stack.blame(error, "describing the state") from error


def standing(look: Look) -> dict[str, Any]:
    """Whose turn it is, who is awaited, and whether it is over."""
    upcoming, row = who_is_next(look), look.open_window_row()
    return {
        "next": tuple(filter(None, upcoming.actors)) if upcoming else (),
        "status": upcoming.status if upcoming else "",
        "awaiting": awaited(look, row) if row else (),
        "ended": look.ended,
        "winner": look.winner,
    }

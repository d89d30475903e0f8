"""The state of a game, as text and as JSON."""

from collections.abc import Container, Iterator
from typing import Any

from turnlog.kernel.look import Look
from turnlog.kernel.refusal import to_json
from turnlog.registry.stack import Stack
from turnlog.schema.literals import write
from turnlog.text.prose import BLANK, Line
from turnlog.visibility.views import standing


def state_json(state: dict[str, Any], n: int) -> dict[str, Any]:
    return {"n": n, **to_json(state)}


def state_lines(stack: Stack, state: dict[str, Any], n: int) -> Iterator[Line]:
    """Fields are written as `set` takes them. What play changes comes first, and the stats under it."""
    yield Line(f"After record {n}" if n else "Before any record", "heading")
    if "scenes" not in state and (status := status_of(state)):
        yield Line(status)
    actors = state["actors"]
    outside = {name: sheet for name, sheet in actors.items() if "scenes" not in state or "scene" not in sheet}
    yield from _sheets(stack, {**state, "actors": outside, "scenes": None})
    for name, scene in state.get("scenes", {}).items():
        yield from (BLANK, Line(f"Scene {name}, under {scene['rules']}", "heading"), Line(status_of(scene)))
        inside = {actor: {**actors[actor], "scene": None} for actor in scene["actors"] if actor in actors}
        yield from _sheets(stack.games[scene["rules"]], {**scene, "actors": inside})


def _sheets(stack: Stack, state: dict[str, Any]) -> Iterator[Line]:
    stats = {name for name, line in stack.sheets["actor"].items() if line.is_stat}
    for kind, entities in state.items():
        if kind == "world" and (fields := _written(entities, entities)):
            yield from (BLANK, Line("World", "heading"), Line(fields, depth=1))
        elif kind != "world" and isinstance(entities, dict) and entities:
            yield from (BLANK, Line(kind.capitalize(), "heading"))
            for name, sheet in entities.items():
                fixed = stats if kind == "actors" else set()
                rows = Line(_written(sheet, sheet.keys() - fixed), depth=2), Line(_written(sheet, fixed), "detail", 2)
                yield from (Line(name, "line", 1), *(row for row in rows if row.text))


def _written(sheet: dict[str, Any], fields: Container[str]) -> str:
    filled = {field: value for field, value in sheet.items() if field in fields and value not in (None, (), {})}
    return " ".join(f"{field}={write(value)}" for field, value in filled.items())


def status_of(state: dict[str, Any]) -> str:
    if state["ended"] and not state["awaiting"]:
        return f"The encounter has ended{', won by ' + state['winner'] if state['winner'] else ''}."
    names = state["next"][:8] + (("others",) if len(state["next"]) > 8 else ())
    who = f"{', '.join(names)} to act" if names and not state["awaiting"] else ""
    text = "; ".join(filter(None, (state["status"], who)))
    return f"{text[0].upper()}{text[1:]}." if text else ""


def status_line(look: Look) -> str:
    status = status_of(standing(look))
    return f"{look.scene}: {status}" if look.scene else status

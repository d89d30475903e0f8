"""The secrets that are facts of the game, and that rules may read: who is hidden, and what was changed unseen."""

from collections.abc import Iterable
from typing import Any

from turnlog.schema.data import Component, Data, marked_fields
from turnlog.schema.markers import FREE_TEXT
from turnlog.schema.names import fold, row_key
from turnlog.state.characters import class_key
from turnlog.state.world import NO_ROWS, Entity, Index, World


class Concealed(Component):
    """An actor hidden from other sides. It outlasts the actor's removal, so that the name stays secret."""

    gm_only = True
    name: str
    side: str


class LastSeen(Component):
    """How a row looked to everyone else before a secret action changed it. `turnlog.visibility` keeps these."""

    gm_only = True
    scene: str
    component: type[Component]
    key: str
    seen_by: tuple[str, ...]
    before: Component | None
    changed: tuple[str, ...]


_HOLDS_NO_TEXT = frozenset({int, bool, type(None)})
LAST_SEEN_OF = Index(LastSeen, lambda row: ((row.scene, row.key),))


def hide(world: World, name: str, side: str) -> None:
    world.home.put(Concealed(name, side), row_key(fold(name)))


def show(world: World, name: str) -> None:
    world.home.drop(Concealed, row_key(fold(name)))


def anyone_is_hidden(world: World) -> bool:
    return bool(world.home.tables.get(Concealed))


def concealment(world: World, name: str) -> Concealed | None:
    hidden = world.home.tables.get(Concealed)
    return hidden.get(row_key(fold(name))) if hidden else None


def hidden_in(world: World, value: Any) -> list[Concealed]:
    """Those who are hidden, among the names that a value holds."""
    if not anyone_is_hidden(world):
        return []
    return [hidden for name in names_in_fields(value) if (hidden := concealment(world, name))]


def entities_in(world: World, value: Any) -> list[str]:
    entities = world.tables.get(Entity, NO_ROWS)
    return [name for name in dict.fromkeys(names_in_fields(value)) if name in entities]


def names_in_fields(value: Any) -> list[str]:
    """Each text that is the whole of a field or of an item, and so may be a name. Free text names no one."""
    found: list[str] = []
    _gather((value,), found)
    return found


def _gather(items: Iterable[Any], found: list[str]) -> None:
    for item in items:
        if (kind := type(item)) in _HOLDS_NO_TEXT:
            continue
        if kind is str or isinstance(item, str):
            found.append(item)
        elif isinstance(item, tuple):
            _gather(item, found)
        elif isinstance(item, Data):
            free, fields = marked_fields(kind, FREE_TEXT), vars(item)
            _gather([each for name, each in fields.items() if name not in free] if free else fields.values(), found)
        elif isinstance(item, dict):
            _gather(item.items(), found)


def last_seen_key(scene: str, component: type[Component], key: str) -> str:
    return row_key(scene, class_key(component), key)


def last_seen_row(world: World, component: type[Component], key: str) -> LastSeen | None:
    rows = world.home.tables.get(LastSeen)
    return rows.get(last_seen_key(world.scene, component, key)) if rows else None


def has_unseen_changes(world: World, name: str, viewer: str | None) -> bool:
    """Whether a secret action has changed something about an entity that this viewer has not seen."""
    home = world.home
    if name == viewer or not home.tables.get(LastSeen):
        return False
    return any(viewer not in home.get(LastSeen, key).seen_by for key in home.lookup(LAST_SEEN_OF, (world.scene, name)))


def may_be_suggested(world: World, name: str, side: str | None) -> bool:
    """Whether someone of this side can be told of an entity."""
    hidden = concealment(world, name)
    return (hidden is None or hidden.side == side) and last_seen_row(world, Entity, name) is None

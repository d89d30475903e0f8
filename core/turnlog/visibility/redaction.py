"""The world as one player sees it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, cast

from turnlog.schema.data import Component, marked_fields, per_class
from turnlog.schema.markers import SECRET
from turnlog.schema.names import fold, parts_of
from turnlog.state.characters import Private, class_key
from turnlog.state.rows import Standing
from turnlog.state.secrets import Concealed, LastSeen, hidden_in, last_seen_row
from turnlog.state.world import Entity, Spelling, World, Write
from turnlog.visibility.last_seen import as_last_seen

RowKey = tuple[str, type[Component], str]
"""A scene, a table and a key."""

_OPEN: set[type[Component]] = set()
"""The tables that are known to hold nothing secret of themselves, so that a game of only those costs no search."""


def is_all_open(world: World) -> bool:
    """A quick test that `redact` would leave nothing out. It may say no when it would not."""
    return _OPEN.issuperset(world.tables) and not world.shared.scenes


def redact(world: World, viewer: str, side: str | None) -> World:
    """The world without what the viewer may not know. It is good until `world` next changes."""
    guarded = [
        (each.scene, component)
        for each in world.everywhere()
        for component in _guarded_among(cast(Any, tuple(each.tables)))
        if each.tables[component]
    ]
    if not guarded:
        return world
    seen = world.temporary_copy()
    if any(component in (Concealed, LastSeen) or not component.gm_only for _, component in guarded):
        return Redaction(world, seen, viewer, side).seen
    for scene, component in guarded:
        del seen.at(scene).tables[component]
    return seen


@lru_cache(maxsize=256)
def _guarded_among(components: tuple[type[Component], ...]) -> list[type[Component]]:
    return list(filter(_guarded, components))


class Redaction:
    """`seen` starts as a copy of `world`, and is cut down to what the viewer may know. `follow` keeps it so."""

    def __init__(self, world: World, seen: World, viewer: str, side: str | None) -> None:
        self.world, self.seen, self.viewer, self.side = world, seen, viewer, side
        self._mentions: set[RowKey] = set()
        """The rows that were changed or left out because they name someone hidden."""
        self._hides = any(hidden.side != side for hidden in world.home.all(Concealed).values())
        for whole in world.everywhere():
            for component, rows in whole.tables.items():
                if component.gm_only:
                    del seen.at(whole.scene).tables[component]
                elif self._hides or _guarded(component):
                    for key in rows:
                        self._refresh(whole, component, key)
            for actor in whole.all(Private):
                for _, component, key in self._rows_of(actor):
                    if not component.gm_only:
                        self._refresh(whole, component, key)
        for unseen in world.home.all(LastSeen).values():
            self._refresh(world.at(unseen.scene), unseen.component, unseen.key)

    def follow(self, writes: Iterable[Write]) -> bool:
        """Catches up with writes, at a cost that the size of the world does not raise. False if it cannot."""
        stale: dict[RowKey, None] = {}
        for world, component, key, old in writes:
            now = world.find(component, key) if component else None
            if component is None or (component is Concealed and old and now):
                return False
            if isinstance(hidden := old or now, Concealed):
                self._hides = True
                stale |= dict.fromkeys([*self._rows_of(hidden.name), *(self._mentions if old else ())])
            elif isinstance(unseen := old or now, LastSeen):
                stale[unseen.scene, unseen.component, unseen.key] = None
            elif component in (Private, Standing) and world.find(Private, key):
                stale |= dict.fromkeys(self._rows_of(key))
            else:
                stale[world.scene, component, key] = None
        for scene, component, key in stale:
            if not component.gm_only:
                self._refresh(self.world.at(scene), component, key)
        return True

    def _rows_of(self, name: str) -> Iterator[RowKey]:
        for whole in self.world.everywhere():
            yield from ((whole.scene, component, name) for component in whole.tables)
            yield whole.scene, Spelling, fold(name)

    def _refresh(self, whole: World, component: type[Component], key: str) -> None:
        seen, row = self.seen.at(whole.scene), whole.find(component, key)
        unseen = last_seen_row(whole, component, key)
        if unseen and self.viewer not in unseen.seen_by and key != self.viewer:
            row = as_last_seen(unseen, row)
        if row is not None:
            row = without_secrets(row)
            row = self._without_numbers(whole, row, key) if key in whole.tables.get(Private, ()) else row
        if row is not None:
            row = self._without_the_hidden(whole, row, key) if self._hides else row
        if row is None:
            seen.drop(component, key)
        elif row is not seen.find(component, key):
            seen.put(row, key)

    def _without_numbers(self, whole: World, row: Component, actor: str) -> Component | None:
        if whole.get(Standing, actor).side == self.side:
            return row
        if isinstance(row, Private):
            return row.but(withheld=True)
        if row.personal:
            return None
        blanks, own = whole.get(Private, actor).blanks, class_key(type(row))
        return row.but(**{name: default for component, name, default in blanks if component == own})

    def _without_the_hidden(self, whole: World, row: Component, key: str) -> Component | None:
        def names_one(value: Any) -> bool:
            return any(hidden.side != self.side for hidden in hidden_in(whole, value))

        owner = row.name if isinstance(row, Spelling) else key
        is_entity = whole.kind_of(owner) is not None
        if names_one(owner) and is_entity:
            return None
        parts = parts_of(key)
        if isinstance(row, Entity | Spelling) or not names_one((parts, row)):
            return row
        self._mentions.add((whole.scene, type(row), key))
        if names_one(parts) or (key and not row.overt and not is_entity):
            return None
        return row.but(**{name: _scrubbed(value, names_one) for name, value in vars(row).items() if names_one(value)})


def _scrubbed(value: Any, names_one: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(item for item in value if not names_one(item))
    if isinstance(value, dict):
        kept = {key: item for key, item in value.items() if not names_one(key)}
        return {key: _scrubbed(item, names_one) if names_one(item) else item for key, item in kept.items()}
    return "" if isinstance(value, str) else None


def without_secrets(value: Any) -> Any:
    """A component or event with None in each Secret field."""
    fields = marked_fields(type(value), SECRET)
    return value.but(**dict.fromkeys(fields)) if fields else value


@per_class
def _guarded(component: type[Component]) -> bool:
    if component.gm_only or component is Private or marked_fields(component, SECRET):
        return True
    _OPEN.add(component)
    return False

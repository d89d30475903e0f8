"""The state of a game: tables of frozen components, with an undo journal and cheap forks."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

import attrs

from turnlog.schema.data import Component, Data, per_class
from turnlog.schema.names import fold

C = TypeVar("C", bound=Component)
D = TypeVar("D", bound=Data)
T = TypeVar("T")

Write = tuple["World", type[Component] | None, str, Any]
"""A world, a table, a key, and what the row held before. With no table, the key names a scene that came or went."""


class NameTaken(Exception):
    """Holds the name, and the kind of the entity that has it."""


class Entity(Component):
    """Something with a name: an actor, a place, an expedition. All share one namespace."""

    kind: str
    serial: int


class Spelling(Component):
    name: str


class Census(Component):
    overt = True
    created: int = 0


@attrs.frozen(eq=False)
class Index(Generic[C]):
    """Finds rows by something other than their key. `buckets` says where a row is filed.

    Declare one at module level. Each world builds it on first use and keeps it right through every change.
    """

    component: type[C]
    buckets: Callable[[C], Iterable[Hashable]]


class Table(dict[str, Any]):
    """The rows of one component. Forks share it until one of them writes."""

    __slots__ = ("derived", "indexes", "order", "owner")

    def __init__(self, rows: dict[str, Any], owner: object) -> None:
        super().__init__(rows)
        self.owner = owner
        self.order: list[str] | None = None
        self.indexes: dict[Index[Any], dict[Hashable, set[str]]] = {}
        self.derived: dict[Callable[..., Any], Any] = {}


NO_ROWS = Table({}, None)
ANY_ROWS = "\n"
"""The key of the memos that a change to anyone's rows makes stale."""


class Shared:
    """What the world outside scenes and its open scenes have in common."""

    __slots__ = ("journal", "meter", "scenes", "token")

    def __init__(self) -> None:
        self.journal: list[Write] | None = None
        self.scenes: dict[str, World] = {}
        self.meter: Callable[[], None] | None = None
        """Called at each search and each event, here and in copies, by a server that must stop work that runs long."""
        self.token = object()
        """Marks the tables that may be written in place."""


class World:
    """One scene's state, or with the `scene` "" all that is outside scenes. Only `evolve` handlers may change it."""

    __slots__ = ("_home", "memos", "scene", "shared", "tables")

    def __init__(self, scene: str = "", home: "World | None" = None) -> None:
        self.scene, self._home = scene, home
        self.memos = NO_ROWS
        """By entity, what `remembered` functions gave. Forks share it as they do a table."""
        self.tables: dict[type[Component], Table] = {}
        self.shared: Shared = home.shared if home else Shared()

    @property
    def home(self) -> "World":
        """The world outside scenes."""
        return self._home or self

    def at(self, scene: str) -> "World":
        """The world of an open scene of the same game; for "", the one outside scenes."""
        return self.shared.scenes[scene] if scene else self.home

    def everywhere(self) -> list["World"]:
        """The world outside scenes, and that of each open one."""
        return [self.home, *self.shared.scenes.values()]

    def get(self, component: type[C], key: str = "") -> C:
        """The row, or a row of defaults. A component that there is one of needs no key."""
        # This is the most called function of all, and `in` is quicker than dict.get.
        tables = self.tables
        row: C = tables[component][key] if component in tables and key in tables[component] else defaults_of(component)
        return row

    def find(self, component: type[C], key: str = "") -> C | None:
        tables = self.tables
        row: C | None = tables[component][key] if component in tables and key in tables[component] else None
        return row

    def all(self, component: type[C]) -> dict[str, C]:
        """Every row by key: entities in order of adding, then other keys alphabetically."""
        table = self.tables.get(component)
        if not table:
            return {}
        if table.order is None:
            table.order = self._ordered(table)
        return {key: table[key] for key in table.order}

    def count(self, component: type[Component]) -> int:
        return len(self.tables[component]) if component in self.tables else 0

    def put(self, row: Component, key: str = "") -> None:
        self._write(type(row), key, row)

    def update(self, component: type[Component], key: str = "", /, **changes: Any) -> None:
        """Replaces the row with a copy that has these fields changed."""
        self._write(component, key, self.get(component, key).but(**changes))

    def drop(self, component: type[Component], key: str = "") -> None:
        if key in self.tables.get(component, NO_ROWS):
            self._write(component, key, None)

    def lookup(self, index: Index[Any], bucket: Hashable) -> list[str]:
        """The keys of the rows filed under `bucket`, in the order of `all`."""
        if self.shared.meter:
            self.shared.meter()
        table = self.tables.get(index.component, NO_ROWS)
        keys = (table.indexes.get(index) or self.filed(index)).get(bucket) if table else None
        if not keys:
            return []
        return list(keys) if len(keys) == 1 else self._ordered(keys)

    def buckets(self, index: Index[Any]) -> int:
        """How many of the index's buckets hold a row."""
        return len(self.filed(index))

    def derived(self, component: type[C], compute: Callable[[dict[str, C]], T]) -> T:
        """`compute(all(component))`, remembered until that table changes. Pass a module-level function."""
        table = self.tables[component] if component in self.tables else _no_rows_of(component)
        if compute not in table.derived:
            table.derived[compute] = compute(self.all(component))
        result: T = table.derived[compute]
        return result

    def create(self, name: str, kind: str) -> None:
        """Adds an entity. If the name is taken, the action is refused under `core.name`."""
        if taken := self.named(name):
            raise NameTaken(taken, self.kind_of(taken))
        serial = self.get(Census).created
        self.put(Census(serial + 1))
        self.put(Entity(kind, serial), name)
        self.put(Spelling(name), fold(name))

    def delete(self, name: str) -> None:
        """Removes an entity, and every row keyed by its name."""
        self.drop(Spelling, fold(name))
        for component in list(self.tables):
            self.drop(component, name)

    def named(self, typed: str) -> str | None:
        """The entity that this spelling means."""
        spelling = self.find(Spelling, fold(typed))
        return spelling.name if spelling else None

    def kind_of(self, name: str) -> str | None:
        entities = self.tables.get(Entity, NO_ROWS)
        return entities[name].kind if name in entities else None

    def names(self, kind: str) -> list[str]:
        """The entities of a kind, in order of adding."""
        return list(self.derived(Entity, _names_by_kind).get(kind, ()))

    def open_scene(self, name: str) -> "World":
        self._attach(name, World(name, self.home))
        return self.at(name)

    def close_scene(self, name: str) -> None:
        self._attach(name, None)

    def fork(self) -> "World":
        """A copy of the whole game, scenes and all. Either can change, and the other stays as it is."""
        self.shared.token = object()
        twin = self.temporary_copy()
        twin.shared.meter = None
        return twin

    def temporary_copy(self) -> "World":
        """A copy to try things on, which costs the original nothing. It is good until the original changes."""
        home = World()
        home._share(self.home)
        home.shared.meter = self.shared.meter
        for name, scene in self.shared.scenes.items():
            twin = home.shared.scenes[name] = World(name, home)
            twin._share(scene)
        return home.at(self.scene)

    def _share(self, original: "World") -> None:
        self.tables, self.memos = dict(original.tables), original.memos
        self.memos.owner = None

    def roll_back(self, journal: list[Write], mark: int = 0) -> None:
        """Undoes a journal's writes from `mark` on."""
        kept, self.shared.journal = self.shared.journal, None
        while len(journal) > mark:
            world, component, key, old = journal.pop()
            world._attach(key, old) if component is None else world._write(component, key, old)
        self.shared.journal = kept

    def __eq__(self, other: object) -> bool:
        return isinstance(other, World) and self._all_filled() == other._all_filled()

    def _all_filled(self) -> dict[str, dict[type[Component], Table]]:
        return {world.scene: world._filled() for world in self.everywhere()}

    def _attach(self, name: str, scene: "World | None") -> None:
        shared = self.shared
        if shared.journal is not None:
            shared.journal.append((self, None, name, shared.scenes.get(name)))
        if scene is None:
            del shared.scenes[name]
        else:
            shared.scenes[name] = scene

    def _filled(self) -> dict[type[Component], Table]:
        return {component: table for component, table in self.tables.items() if table}

    def _write(self, component: type[Component], key: str, row: Component | None) -> None:
        table = self.tables.get(component)
        if table is None or table.owner is not self.shared.token:
            table = self._own(component)
        old = table.get(key)
        if (journal := self.shared.journal) is not None:
            journal.append((self, component, key, old))
        if row is None:
            del table[key]
            table.order = None
        else:
            table[key] = row
            if old is None:
                table.order = None
        if table.derived:
            table.derived = {}
        if table.indexes:
            _refile(table, key, old, row)
        if self.memos is not NO_ROWS and not component.fleeting:
            if self.memos.owner is not self.shared.token:
                self.memos = Table(self.memos, self.shared.token)
            self.memos.pop(key, None)
            self.memos.pop(ANY_ROWS, None)

    def _own(self, component: type[Component]) -> Table:
        table = self.tables[component] = Table(self.tables.get(component, NO_ROWS), self.shared.token)
        return table

    def _ordered(self, keys: Iterable[str]) -> list[str]:
        # Sorted, because the order of insertion differs between a replay and play that was rolled back.
        entities = self.tables.get(Entity, NO_ROWS)
        return sorted(keys, key=lambda key: (0, entities[key].serial) if key in entities else (1, key))

    def filed(self, index: Index[Any]) -> dict[Hashable, set[str]]:
        """The keys in each bucket that has any."""
        table = self.tables.get(index.component)
        if table is None:
            return {}
        filed = table.indexes.get(index)
        if filed is None:
            filed = {}
            for key, row in table.items():
                for bucket in index.buckets(row):
                    filed.setdefault(bucket, set()).add(key)
            table.indexes[index] = filed
        return filed


def _refile(table: Table, key: str, old: Component | None, new: Component | None) -> None:
    for index, filed in table.indexes.items():
        if old is not None:
            for bucket in index.buckets(old):
                if keys := filed.get(bucket):
                    keys.discard(key)
                    if not keys:
                        del filed[bucket]
        if new is not None:
            for bucket in index.buckets(new):
                filed.setdefault(bucket, set()).add(key)


def _names_by_kind(entities: dict[str, Entity]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name, entity in entities.items():
        names.setdefault(entity.kind, []).append(name)
    return names


@per_class
def _no_rows_of(component: type[Component]) -> Table:
    """Holds what is derived from a table that does not exist, so that reading adds none."""
    return Table({}, None)


@per_class
def defaults_of(component: type[D]) -> D:
    try:
        return component()
    except TypeError:
        raise LookupError(f"there is no such {component.__name__} row, and it has no defaults") from None

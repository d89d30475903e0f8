"""The world as one player sees it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, cast

from turnlog.kernel.look import Look
from turnlog.kernel.vitals import health_word, is_personal
from turnlog.registry.stack import Stack
from turnlog.rules.windows import is_discreet
from turnlog.schema.data import Component, marked_fields, per_class
from turnlog.schema.markers import SECRET
from turnlog.schema.names import fold, parts_of
from turnlog.schema.shape import shape_of
from turnlog.state.characters import Effect, Effects, OpenSheet, Private
from turnlog.state.rows import SCENE_ONLY, Away, OpenWindow, Scene, Standing, stack_for, whereabouts
from turnlog.state.secrets import Concealed, LastSeen, has_unseen_changes, last_seen_row, names_in_fields
from turnlog.state.world import NO_ROWS, Entity, Spelling, World, Write
from turnlog.visibility.audience import Viewer
from turnlog.visibility.knowing import Sides, knowing, reading_sheet, scenes_of
from turnlog.visibility.last_seen import as_last_seen

RowKey = tuple[str, type[Component], str]
"""A scene, a table and a key."""

_OPEN: set[type[Component]] = set()
"""The tables that are known to hold nothing secret of themselves, so that a game of only those costs no search."""


def is_all_open(world: World) -> bool:
    """A quick test that `redact_for_bot` would leave nothing out. It may say no when it would not."""
    return _OPEN.issuperset(world.tables) and not world.shared.scenes


def redact_for_bot(stack: Stack, world: World, viewer: str, side: str | None) -> World:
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
        return Redaction(stack, world, seen, viewer, side, is_player=False).seen
    for scene, component in guarded:
        del seen.at(scene).tables[component]
    return seen


@lru_cache(maxsize=256)
def _guarded_among(components: tuple[type[Component], ...]) -> list[type[Component]]:
    return list(filter(_guarded, components))


def redact_for_player(stack: Stack, world: World, viewer: Viewer) -> World:
    """Unlike a bot, a player does not read other sides' sheets, see through walls or read other scenes."""
    seen = Redaction(stack, world, world.temporary_copy(), viewer.name, viewer.side, is_player=True).seen
    return seen if seen.scene in ("", *seen.shared.scenes) else seen.home


class Redaction:
    """`seen` starts as a copy of `world`, and is cut down to what the viewer may know. `follow` keeps it so."""

    def __init__(self, stack: Stack, world: World, seen: World, viewer: str, side: str | None, is_player: bool) -> None:
        self.world, self.seen, self.viewer, self.side, self._rules = world, seen, viewer, side, stack
        self._player = Look(stack, world).at(None) if is_player else None
        self._scenes = self._scenes_read()
        for place in seen.everywhere():
            place.memos = NO_ROWS
        for scene in set(world.shared.scenes) - self._scenes:
            seen.close_scene(scene)
        self._unknown, self._private = self._those_unknown(), self._those_private()
        for whole in self._places():
            for component, rows in whole.tables.items():
                if component.gm_only:
                    del seen.at(whole.scene).tables[component]
                    continue
                for key in (
                    rows
                    if self._unknown or _guarded(component) or component in (Scene, OpenWindow)
                    else rows.keys() & self._private
                ):
                    self._refresh(whole, component, key)
        for unseen in world.home.all(LastSeen).values():
            if unseen.scene in ("", *self._scenes):
                self._refresh(world.at(unseen.scene), unseen.component, unseen.key)
        self._say_how_they_look(self._private)

    def follow(self, writes: Sequence[Write]) -> bool:
        """Catches up with writes. False if they change who is known, so that it must be made afresh."""
        stale: dict[RowKey, None] = {}
        for world, component, key, old in writes:
            if component is None:
                return False
            row = old or world.find(component, key)
            stale[
                (row.scene, row.component, row.key) if isinstance(row, LastSeen) else (world.scene, component, key)
            ] = None
        if self._scenes_read() != self._scenes or self._those_unknown() != self._unknown:
            return False
        if any(
            component in (Standing, OpenSheet) or self.world.home.kind_of(key) not in (None, "actor", SCENE_ONLY)
            for _, component, key in stale
        ):
            private, self._private = self._private, self._those_private()
            if any(
                self.world.home.kind_of(actor) and self.seen.home.kind_of(actor) for actor in private ^ self._private
            ):
                return False
        for scene, component, key in stale:
            if not component.gm_only and scene in ("", *self._scenes):
                self._refresh(self.world.at(scene), component, key)
        self._say_how_they_look(self._private & {key for _, _, key in stale})
        return True

    def _places(self) -> list[World]:
        return [each for each in self.world.everywhere() if each.scene in ("", *self._scenes)]

    def _scenes_read(self) -> set[str]:
        return scenes_of(self._player, self.viewer) if self._player else set(self.world.shared.scenes)

    def _those_unknown(self) -> set[str]:
        """As `fold` spells them."""
        home = self.world.home
        unknown = [hidden.name for hidden in home.all(Concealed).values() if hidden.side != self.side]
        if self._player:
            unknown += [name for name, away in home.all(Away).items() if away.scene not in self._scenes]
            for look in (self._player.at(each.scene) for each in self._places()):
                if look.stack.in_sight:
                    here = (name for name in look.world.names("actor") if look.scene_of(name) == look.scene)
                    unknown += [name for name in here if not self._is_among(knowing(look, name))]
        return set(map(fold, unknown))

    def _those_private(self) -> set[str]:
        if self._player is None:
            rows = ((each, name) for each in self._places() for name in each.all(Private))
            return {name for place, name in rows if place.get(Standing, name).side != self.side}
        actors = {name for each in self._places() for name in each.names("actor")}
        return {name for name in actors if not self._is_among(reading_sheet(self._player, name))}

    def _is_among(self, sides: Sides) -> bool:
        return sides is None or (self.side or self.viewer) in sides

    def _refresh(self, whole: World, component: type[Component], key: str) -> None:
        seen, row = self.seen.at(whole.scene), self._as_last_seen(whole, component, key)
        if isinstance(row, Scene) and row.name not in self._scenes:
            row = None
        is_anothers = isinstance(row, OpenWindow) and self._player and self._private.issuperset(row.awaiting)
        if is_anothers and isinstance(row, OpenWindow) and is_discreet(stack_for(self._rules, whole), row):
            row = row.but(awaiting=())
        if row is not None:
            row = without_secrets(row)
            row = self._without_numbers(row) if key in self._private else row
        if row is not None and self._unknown:
            row = self._without_the_unknown(whole, row, key)
        if row is None:
            seen.drop(component, key)
        elif row is not seen.find(component, key):
            seen.put(row, key)

    def _as_last_seen(self, whole: World, component: type[Component], key: str) -> Component | None:
        row, unseen = whole.find(component, key), last_seen_row(whole, component, key)
        return as_last_seen(unseen, row) if unseen and self.viewer not in unseen.seen_by and key != self.viewer else row

    def _without_numbers(self, row: Component) -> Component | None:
        if isinstance(row, Private):
            return row.but(withheld=True)
        if isinstance(row, Effects):
            return Effects(
                tuple(
                    Effect(each.name, each.by, does=each.does, values=each.values, zone=each.zone)
                    for each in row.active
                )
            )
        return None if row.personal else row.but(**personal_defaults(self._rules).get(type(row), {}))

    def _say_how_they_look(self, actors: Iterable[str]) -> None:
        """A word for their health, as the viewer last saw it."""
        if self._player is None:
            return
        for actor in actors:
            whole = whereabouts(self.world, actor)
            if fold(actor) in self._unknown or whole.kind_of(actor) != "actor":
                continue
            if has_unseen_changes(whole, actor, self.viewer):
                true, whole = whole, whole.temporary_copy()
                for component in list(true.tables):
                    if row := self._as_last_seen(true, component, actor):
                        whole.put(row, actor)
            word = health_word(Look(stack_for(self._rules, whole), whole), actor)
            for place in self.seen.everywhere():
                if place.kind_of(actor) == "actor":
                    place.put(Private(word, withheld=True), actor)

    def _without_the_unknown(self, whole: World, row: Component, key: str) -> Component | None:
        def names_one(value: Any) -> bool:
            return any(fold(name) in self._unknown for name in names_in_fields(value))

        owner = row.name if isinstance(row, Spelling) else key
        is_entity = whole.kind_of(owner) is not None
        if is_entity and names_one(owner):
            return None
        if isinstance(row, Entity | Spelling) or not names_one((parts_of(key), row)):
            return row
        if names_one(parts_of(key)) or (key and not row.overt and not is_entity):
            return None
        if isinstance(row, Standing):
            return row
        if isinstance(row, Effects):
            return Effects(
                tuple(each.but(by=None, of=None, parent=None) if names_one(each) else each for each in row.active)
            )
        return row.but(**{name: _scrubbed(value, names_one) for name, value in vars(row).items() if names_one(value)})


@lru_cache(maxsize=16)
def personal_defaults(stack: Stack) -> dict[type[Component], dict[str, Any]]:
    """What stands in for the fields of a sheet that the viewer may not read."""
    defaults: dict[type[Component], dict[str, Any]] = {}
    for line in stack.sheet("actor").values():
        if line.component and is_personal(stack, line):
            defaults.setdefault(line.component, {})[line.field.attribute] = line.field.default
    return defaults


def _scrubbed(value: Any, names_one: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(item for item in value if not names_one(item))
    if isinstance(value, dict):
        kept = {key: item for key, item in value.items() if not names_one(key)}
        return {key: _scrubbed(item, names_one) if names_one(item) else item for key, item in kept.items()}
    return "" if isinstance(value, str) else None


def without_secrets(value: Any) -> Any:
    """An event with None in each Secret field. A row has its defaults there, since handlers also run on views."""
    stand_ins = _stand_ins(type(value))
    return value.but(**stand_ins) if stand_ins else value


@per_class
def _stand_ins(cls: Any) -> dict[str, Any]:
    if not (secret := marked_fields(cls, SECRET)) or not issubclass(cls, Component):
        return dict.fromkeys(secret)
    return {field.attribute: None if field.required else field.default for field in shape_of(cls, False).secrets}


@per_class
def _guarded(component: type[Component]) -> bool:
    if component.gm_only or component is Private or marked_fields(component, SECRET):
        return True
    _OPEN.add(component)
    return False

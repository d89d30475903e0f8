"""Veils: how the rows that a secret action changed still look to everyone else."""

import attrs

from turnlog.schema.data import Component
from turnlog.schema.names import row_key
from turnlog.state.characters import class_key
from turnlog.state.world import Entity, Index, World, Write
from turnlog.visibility.audience import concealment


class LastSeen(Component):
    """How a row looked to everyone else before a secret action changed it."""

    gm_only = True
    component: type[Component]
    key: str
    seen_by: tuple[str, ...]
    before: Component | None
    changed: tuple[str, ...]


LAST_SEEN_OF = Index(LastSeen, lambda veiled: (veiled.key,))


def veil(writes: list[Write], only: str | None) -> None:
    """Remembers what one actor's secret event changed, and forgets it once an open event changes the same field."""
    carried = {key for _, component, key, _ in writes if component is LastSeen}
    for world, component, key, before in writes:
        if component is None or component.gm_only or component.overt:
            continue
        if (slot := veil_key(component, key)) in carried:
            continue
        old, after = world.find(LastSeen, slot), world.find(component, key)
        if old is None and only is None:
            continue
        if only is not None:
            whole_row = before is None or after is None
            changed = {name for name in vars(before or after) if whole_row or _differs(before, after, name)}
            old = old or LastSeen(component, key, (), before, ())
            seen_by, fields = tuple(sorted({*old.seen_by, only})), tuple(sorted({*old.changed, *changed}))
            world.put(LastSeen(component, key, seen_by, last_seen(old, before), fields), slot)
        elif old is not None and component.piecewise and before is not None and after is not None:
            seen = _with_changed_letters(last_seen(old, before) or component(), before, after)
            world.update(LastSeen, slot, before=seen, changed=tuple(vars(seen)))
        elif (
            old is not None and before is not None and after is not None and (left := _what_is_left(old, before, after))
        ):
            world.put(left, slot)
        else:
            world.drop(LastSeen, slot)


def _what_is_left(old: LastSeen, before: Component, after: Component) -> LastSeen | None:
    """What an open change does not give away: the other fields, and the earlier items of a list that it adds to."""
    seen, secret = old.before, set(old.changed)
    if seen is None:
        if any(default is attrs.NOTHING for default in old.component.__defaults__.values()):
            return None
        # To everyone else, a row that was made in secret has had its defaults all along.
        seen = old.component()
        secret = {name for name in secret if _differs(seen, before, name)}
    for name in [name for name in secret if _differs(before, after, name)]:
        known, was, now = (getattr(row, name) for row in (seen, before, after))
        if all(type(each) is tuple for each in (known, was, now)) and was and now[: len(was)] == was:
            seen = seen.but(**{name: known + now[len(was) :]})
        else:
            secret.remove(name)
    return old.but(before=seen, changed=tuple(sorted(secret))) if secret else None


def carry_veil(source: World, target: World, component: type[Component], key: str) -> None:
    """A row that is copied to another scene stays as secret as it was."""
    slot = veil_key(component, key)
    if veiled := source.find(LastSeen, slot):
        target.put(veiled, slot)


def may_be_suggested(world: World, name: str, side: str | None) -> bool:
    """Whether someone of this side can be told of an entity."""
    hidden = concealment(world, name)
    return (hidden is None or hidden.side == side) and world.find(LastSeen, veil_key(Entity, name)) is None


def veil_key(component: type[Component], key: str) -> str:
    return row_key(class_key(component), key)


def _differs(before: Component | None, after: Component | None, name: str) -> bool:
    return bool(getattr(before, name) != getattr(after, name))


def _with_changed_letters(seen: Component, before: Component, after: Component) -> Component:
    def shown(name: str) -> str:
        letters = zip(getattr(seen, name), getattr(before, name), getattr(after, name), strict=True)
        return "".join(known if new == old else new for known, old, new in letters)

    return seen.but(**{name: shown(name) for name in vars(seen)})


def last_seen(old: LastSeen, row: Component | None) -> Component | None:
    if old.before is None or row is None:
        return old.before
    return row.but(**{name: getattr(old.before, name) for name in old.changed})


def unveil(world: World, component: type[Component], key: str) -> None:
    world.drop(LastSeen, veil_key(component, key))


def is_veiled(world: World, name: str, viewer: str | None) -> bool:
    """Whether a secret action has changed something about an entity that this viewer has not seen."""
    veils = (world.get(LastSeen, slot) for slot in world.lookup(LAST_SEEN_OF, name))
    return name != viewer and any(viewer not in veiled.seen_by for veiled in veils)

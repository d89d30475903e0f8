"""Remembering how the rows that a secret action changed still look to everyone else."""

from itertools import product
from typing import Any, cast

import attrs

from turnlog.kernel.decision import apply
from turnlog.registry.stack import Stack
from turnlog.rules.arms import ArmHeld
from turnlog.rules.transfer import BroughtBack, TakenIn
from turnlog.schema.data import Component, Event
from turnlog.state.rows import Away
from turnlog.state.secrets import LastSeen, entities_in, last_seen_key, last_seen_row
from turnlog.state.world import World, Write
from turnlog.visibility.audience import Audience, is_a_secret, parts_for


def apply_and_remember(stack: Stack, world: World, event: Event, audience: Audience) -> None:
    """`apply`, for an event whose audience is known."""
    is_open = not is_a_secret(audience) or stack.event_of[type(event)].gm_only
    if is_open and not world.home.tables.get(LastSeen):
        apply(stack, world, event)
    else:
        remember(stack, world, event, audience, writes_of(stack, world, event))


def writes_of(stack: Stack, world: World, event: Event) -> list[Write]:
    """Applies an event, and returns what it wrote."""
    shared = world.shared
    writes: list[Write] = []
    outer, shared.journal = shared.journal, writes
    try:
        apply(stack, world, event)
    finally:
        shared.journal = outer
        if outer is not None:
            outer += writes
    return writes


def remember(stack: Stack, world: World, event: Event, audience: Audience, writes: list[Write]) -> None:
    """Notes what one actor's secret event changed, and forgets it once an open event changes the same field."""
    if isinstance(event, ArmHeld):
        return  # What it changes is changed back within the record.
    spec = stack.event_of[type(event)]
    # What bookkeeping may show of its changes, their components decide.
    parts = parts_for(audience)
    secret_of = None if spec.gm_only else parts.secret_of
    if isinstance(event, TakenIn | BroughtBack):
        writes = _carry_over(world, event, writes)
    for place, component, key, before in writes:
        if component is None:
            _forget_scene(place, key)
        elif component.gm_only or component.overt:
            continue
        elif secret_of is not None:
            _note_secret_change(place, component, key, before, secret_of)
        elif known := last_seen_row(place, component, key):
            _note_open_change(place, known, before)
    if (parts.secret_of, parts.viewers, parts.told, parts.arithmetic) == (None, None, None, None):
        for component, name in product(spec.shows, entities_in(world, event) if spec.shows else ()):
            world.home.drop(LastSeen, last_seen_key(world.scene, component, name))


def _note_secret_change(world: World, component: type[Component], key: str, before: Any, actor: str) -> None:
    after = world.find(component, key)
    whole_row = before is None or after is None
    changed = {name for name in vars(before or after) if whole_row or _differs(before, after, name)}
    old = last_seen_row(world, component, key) or LastSeen(world.scene, component, key, (), before, ())
    seen_by, fields = tuple(sorted({*old.seen_by, actor})), tuple(sorted({*old.changed, *changed}))
    _keep(world, old.but(seen_by=seen_by, before=as_last_seen(old, before), changed=fields))


def _note_open_change(world: World, old: LastSeen, before: Component | None) -> None:
    after, left = world.find(old.component, old.key), None
    if before is not None and after is not None:
        if old.component.piecewise:
            seen = _with_changed_letters(as_last_seen(old, before) or old.component(), before, after)
            left = old.but(before=seen, changed=tuple(vars(seen)))
        else:
            left = _what_is_left(old, before, after)
    if left:
        _keep(world, left)
    else:
        world.home.drop(LastSeen, last_seen_key(old.scene, old.component, old.key))


def _carry_over(target: World, event: TakenIn | BroughtBack, writes: list[Write]) -> list[Write]:
    """A row that is copied between scenes stays as secret as it was. Returns the writes that were not of such rows."""
    source = target.home
    if isinstance(event, BroughtBack):
        source = target.at(next(before.scene for _, component, _, before in writes if component is Away))
    rest = []
    for write in writes:
        place, component, key, _ = write
        known = last_seen_row(source, component, key) if component and key == event.actor else None
        if known is None:
            rest.append(write)
        elif place is target:
            _keep(target, known.but(scene=target.scene))
    return rest


def _forget_scene(world: World, scene: str) -> None:
    for key, row in world.home.all(LastSeen).items():
        if row.scene == scene:
            world.home.drop(LastSeen, key)


def _keep(world: World, row: LastSeen) -> None:
    world.home.put(row, last_seen_key(row.scene, row.component, row.key))


def _what_is_left(old: LastSeen, before: Component, after: Component) -> LastSeen | None:
    """What an open change does not give away: the other fields, and the earlier items of a list that it adds to."""
    seen, secret = old.before, set(old.changed)
    if seen is None:
        if any(
            default is attrs.NOTHING for default in (each.default for each in attrs.fields(cast(Any, old.component)))
        ):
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


def _differs(before: Component | None, after: Component | None, name: str) -> bool:
    return bool(getattr(before, name) != getattr(after, name))


def _with_changed_letters(seen: Component, before: Component, after: Component) -> Component:
    def shown(name: str) -> str:
        letters = zip(getattr(seen, name), getattr(before, name), getattr(after, name), strict=True)
        return "".join(known if new == old else new for known, old, new in letters)

    return seen.but(**{name: shown(name) for name in vars(seen)})


def as_last_seen(old: LastSeen, row: Component | None) -> Component | None:
    if old.before is None or row is None:
        return old.before
    return row.but(**{name: getattr(old.before, name) for name in old.changed})

"""Telling whether something that a player works out rests on numbers that they may not read."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from turnlog.kernel.look import Look
from turnlog.kernel.vitals import is_personal
from turnlog.registry.specs import SheetField
from turnlog.state.rows import whereabouts


def partly_unknown(look: Look, names: Iterable[str]) -> list[str]:
    """Those whose sheets hold stand-ins in this view. The name "" is the world's own."""
    return sorted(name for name in set(names) if look.viewer is not None and _unread(look, name))


def with_other_numbers(look: Look, names: Sequence[str]) -> Iterator[Look]:
    """An answer that changes when the stand-ins are much higher or lower is only a guess."""
    for higher in (True, False):
        world = look.world.temporary_copy()
        for name in names:
            place = whereabouts(world, name)
            for line in _unread(look, name):
                assert line.component is not None
                row = place.get(line.component, name) if line.of in ("actor", "") else place.find(line.component, name)
                if row:
                    other = _another(line, getattr(row, line.field.attribute), higher)
                    place.put(row.but(**{line.field.attribute: other}), name)
        yield Look(look.stack, world, look.viewer)


def _unread(look: Look, name: str) -> list[SheetField]:
    there = look.at(whereabouts(look.world, name).scene)
    kind, is_private = there.world.kind_of(name) if name else "", there.is_private(name)
    lines = there.stack.sheet(kind).values() if kind is not None else ()
    return [
        line for line in lines if line.component and (line.secret or (is_private and is_personal(there.stack, line)))
    ]


def _another(line: SheetField, value: Any, higher: bool) -> Any:
    if isinstance(value, bool):
        return not value
    if rungs := line.field.kind.rungs:
        return rungs[-1 if higher else 0]
    if isinstance(value, int | Fraction):
        return 3 * value + 20 if higher else int(value != 1)
    return value

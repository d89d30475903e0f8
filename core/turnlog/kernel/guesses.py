"""Telling whether something that a player works out rests on numbers that they may not read."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from turnlog.kernel.look import Look
from turnlog.kernel.vitals import is_personal
from turnlog.registry.stack import Stack
from turnlog.state.rows import stack_for, whereabouts
from turnlog.state.world import World


def with_other_numbers(look: Look, actors: Sequence[str]) -> Iterator[Look]:
    """A private sheet holds stand-ins. An answer that changes when they are much higher or lower is only a guess."""
    for scale, plus in ((3, 20), (0, 1)):
        world = look.world.temporary_copy()
        for actor in actors:
            _change_numbers(look.stack, whereabouts(world, actor), actor, scale, plus)
        yield Look(look.stack, world, look.viewer)


def _change_numbers(stack: Stack, world: World, actor: str, scale: int, plus: int) -> None:
    stack = stack_for(stack, world)
    for line in stack.sheet("actor").values():
        if line.component and is_personal(stack, line):
            row = world.get(line.component, actor)
            value = getattr(row, line.field.attribute)
            if isinstance(value, int | Fraction):
                other = not value if isinstance(value, bool) else value * scale + plus
                world.put(row.but(**{line.field.attribute: other}), actor)

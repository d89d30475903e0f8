"""Reading health off a sheet in any game's units, and which lines a private actor keeps to themselves."""

from fractions import Fraction
from typing import Any

from turnlog.errors import RulesetError
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import HealthSpec, SheetField
from turnlog.registry.stack import Stack
from turnlog.schema.names import unknown
from turnlog.state.characters import StartingHealth

_WORDS = ((1, "unhurt"), (Fraction(1, 2), "hurt"), (Fraction(1, 4), "badly hurt"), (0, "barely standing"))
"""The word for at least this share of full health."""


def health_line(stack: Stack, health: HealthSpec) -> SheetField:
    line = stack.sheet("actor").find(f"{health.owner}.{health.field}")
    if line is None or line.component is None:
        raise RulesetError(f"{health.owner}'s health is an {unknown('field', health.field, stack.sheet('actor'))}")
    return line


def health_of(look: Any, actor: str, health: HealthSpec) -> tuple[int, int]:
    line = health_line(look.stack, health)
    assert line.component is not None
    value, levels = getattr(look.world.get(line.component, actor), line.field.attribute), line.field.kind.choices
    if isinstance(value, str):
        return len(levels) - 1 - levels.index(value), len(levels) - 1
    full = health.full(look, actor) if health.full else 0
    if health.wounds:
        return full - value, full
    return value, full if health.exact else max(
        full, look.world.get(StartingHealth, actor).health.get(qualified(line), 0)
    )


def health_word(look: Any, actor: str) -> str:
    if not look.stack.health:
        return ""
    left, full = health_of(look, actor, look.stack.health)
    return "down" if left <= 0 else next(word for share, word in _WORDS if left >= full * share)


def is_personal(stack: Stack, line: SheetField) -> bool:
    """Whether other sides may not read this line of a sheet: all that an actor brings to a scene, but how they look."""
    owner = next(each for each in stack.book.rulesets if each.name == line.owner)
    return line.lasts and owner.name != "core" and line.name not in owner.plain_stats

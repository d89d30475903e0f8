"""Reading health off a sheet in any game's units, and which lines a private actor keeps to themselves."""

import re
from typing import Any

from turnlog.errors import RulesetError
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import HealthSpec, SheetField
from turnlog.registry.stack import Stack
from turnlog.schema.names import unknown
from turnlog.state.characters import StartingHealth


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


def is_personal(stack: Stack, line: SheetField) -> bool:
    """Whether a private actor keeps this line of their sheet from other sides: its numbers, but not where they are."""
    is_health = any(
        game.health and (game.health.owner, game.health.field) == (line.owner, line.name)
        for game in stack.games.values()
    )
    is_number = "N" in re.split(r"[|,:]", line.field.kind.form)
    owner = next(each for each in stack.book.rulesets if each.name == line.owner)
    return is_health or (is_number and line.name not in owner.plain_stats)

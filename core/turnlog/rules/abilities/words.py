"""What an ability's expressions can ask about in any game."""

from turnlog.kernel.look import Look
from turnlog.kernel.vocabulary import rules
from turnlog.schema.names import fold
from turnlog.state.characters import Inventory
from turnlog.state.rows import Clock


@rules.word
def allied(look: Look, first: str, second: str) -> bool:
    """Whether two are on one side. Everyone is their own ally."""
    return bool(first and second) and look.side(first) == look.side(second)


@rules.word
def has(look: Look, actor: str, *effects: str) -> bool:
    """Whether they are under any of these effects."""
    return any(look.effect(actor, name) for name in effects)


@rules.word
def has_from(look: Look, actor: str, effect: str, source: str) -> bool:
    """Whether they are under an effect that this source gave them."""
    return any(fold(each.name) == fold(effect) and each.by == source for each in look.effects(actor))


@rules.word
def under(look: Look, effect: str, source: str) -> tuple[str, ...]:
    """Those who are under an effect that this source gave them."""
    return tuple(bearer for bearer, each in look.bearers_of(effect) if each.by == source)


@rules.word
def givers(look: Look, actor: str, effect: str) -> tuple[str, ...]:
    """Those who gave them an effect."""
    return tuple(each.by for each in look.effects(actor) if fold(each.name) == fold(effect) and each.by)


@rules.word
def knows(look: Look, actor: str, ability: str) -> bool:
    """Whether they have an ability."""
    return any(fold(name) == fold(ability) for name, _ in look.world.get(Inventory, actor).abilities)


@rules.word
def left(look: Look, actor: str, counter: str) -> int:
    """What is left of a counter."""
    return look.counter(actor, counter) or 0


@rules.word
def alive(look: Look, actor: str) -> bool:
    """In play, or only down."""
    return look.in_play(actor) or look.is_down(actor)


@rules.word
def missing(look: Look, actor: str) -> int:
    """How far below full health they are."""
    now, full = look.health(actor) or (0, 0)
    return full - now


@rules.word
def round_(look: Look) -> int:
    """The number of this round; 0 before turns begin."""
    return look.world.get(Clock).round

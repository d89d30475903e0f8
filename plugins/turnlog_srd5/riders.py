"""The effect that an arm leaves on someone."""

from fractions import Fraction

from turnlog import Effect, Turn, keyword
from turnlog_srd5.arms import ARM, Weapon
from turnlog_srd5.concentration import keep_up
from turnlog_srd5.conditions import inflict


def leave_effect(turn: Turn, actor: str, target: str, weapon: Weapon, magical: bool) -> None:
    """An arm that only shifts calculations leaves an effect of its own name."""
    does = weapon.does
    if not (does.effect or does.shift) or not turn.in_play(target):
        return
    effect = Effect(
        does.effect or weapon.name,
        actor,
        rounds=does.rounds,
        shifts={keyword(name): Fraction(change) for name, change in does.shift.items()},
        save=does.save if does.repeat_save else None,
        dc=does.dc if does.repeat_save else does.escape,
        magical=magical,
    )
    if inflict(turn, target, effect, ARM) and does.concentration:
        keep_up(turn, actor, weapon.name, target, effect.name)

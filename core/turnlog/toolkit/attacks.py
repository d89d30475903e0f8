"""What every game checks of an attack, and counts of one."""

from collections.abc import Sequence
from typing import Any, cast

from turnlog.kernel.turn import Turn
from turnlog.registry.specs import Rule
from turnlog.rules.admission import require_fight as require_fight
from turnlog.schema.data import Event


def require_target(turn: Turn, rule: Rule, attacker: str, target: str, *, even_if_down: bool = False) -> None:
    """Refuses an attack on oneself, or on someone who is out."""
    if attacker == target:
        turn.refuse(rule, "{actor} cannot attack themselves", actor=attacker)
    if not (turn.in_play(target) or (even_if_down and turn.is_down(target))):
        turn.require(False, rule, "{target} is already out", target=target)


def attack_figures(events: Sequence[Event], attacked: type[Event]) -> dict[str, int]:
    """For `rules.figures`: how many events of this class there were, and how many have `hit`."""
    hits = [cast(Any, event).hit for event in events if type(event) is attacked]
    return {"attacks": len(hits), "hits": sum(hits)}

"""Feng Shui 2's shot counter, with Justin Alexander's mission-critical objectives."""

import turnlog
from turnlog_fengshui import scene, tactics  # noqa: F401 (importing registers their handlers)
from turnlog_fengshui.attack import Attack, Dodge
from turnlog_fengshui.book import rules
from turnlog_fengshui.boost import Boost
from turnlog_fengshui.flight import Chase, Flee
from turnlog_fengshui.fortune import SpendFortune
from turnlog_fengshui.initiative import RollInitiative
from turnlog_fengshui.objectives import Attempt, Interrupt
from turnlog_fengshui.orders import Orders
from turnlog_fengshui.shots import End, Start, Wait
from turnlog_objectives import Objective

__all__ = [
    "Attack",
    "Attempt",
    "Boost",
    "Chase",
    "Dodge",
    "End",
    "Flee",
    "Interrupt",
    "Objective",
    "Orders",
    "RollInitiative",
    "SpendFortune",
    "Start",
    "Wait",
    "rules",
]


@turnlog.hookimpl
def turnlog_ruleset() -> turnlog.Ruleset:
    return rules

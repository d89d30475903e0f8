"""Movement under initiative: Raven's house rules for the World of Darkness 20th-anniversary games."""

import turnlog
from turnlog_wod import check, scene, tactics  # noqa: F401 (importing registers their handlers)
from turnlog_wod.arrival import Approach
from turnlog_wod.attack import Attack
from turnlog_wod.book import rules
from turnlog_wod.declaring import End, Lock
from turnlog_wod.defence import Defend
from turnlog_wod.initiative import RollInitiative
from turnlog_wod.jump import Jump
from turnlog_wod.movement import AddPlace, Move
from turnlog_wod.reflex import Reflex
from turnlog_wod.resolution import Resolve

__all__ = [
    "AddPlace",
    "Approach",
    "Attack",
    "Defend",
    "End",
    "Jump",
    "Lock",
    "Move",
    "Reflex",
    "Resolve",
    "RollInitiative",
    "rules",
]


@turnlog.hookimpl
def turnlog_ruleset() -> turnlog.Ruleset:
    return rules

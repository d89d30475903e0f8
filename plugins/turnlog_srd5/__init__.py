"""Fifth-edition combat, from the System Reference Document 5.1 by Wizards of the Coast LLC (CC BY 4.0)."""

import turnlog
from turnlog.toolkit import End, RollInitiative, Start
from turnlog.toolkit.grid import Move
from turnlog_srd5 import abilities, bot, building, flight, steps, tactics, words  # noqa: F401 (importing registers their handlers)
from turnlog_srd5.actions import Check, Dodge, Help, Ready
from turnlog_srd5.attack import Attack
from turnlog_srd5.bestiary.offering import OpenBestiary
from turnlog_srd5.book import rules
from turnlog_srd5.casting import Cast
from turnlog_srd5.dying import DeathSave, Stabilize
from turnlog_srd5.grappling import Escape, Grapple, Shove
from turnlog_srd5.hiding import Hide
from turnlog_srd5.movement import Dash, Disengage, Stand
from turnlog_srd5.rest import SpendHitDice
from turnlog_srd5.saves import Save

__all__ = [
    "Attack",
    "Cast",
    "Check",
    "Dash",
    "DeathSave",
    "Disengage",
    "Dodge",
    "End",
    "Escape",
    "Grapple",
    "Help",
    "Hide",
    "Move",
    "OpenBestiary",
    "Ready",
    "RollInitiative",
    "Save",
    "Shove",
    "SpendHitDice",
    "Stabilize",
    "Stand",
    "Start",
    "rules",
]


@turnlog.hookimpl
def turnlog_ruleset() -> turnlog.Ruleset:
    return rules

"""Fifth-edition combat, from the System Reference Document 5.1 by Wizards of the Coast LLC (CC BY 4.0)."""

from collections.abc import Sequence
from typing import Any

import turnlog
from turnlog.toolkit import End, RollInitiative, Start
from turnlog.toolkit.grid import Move
from turnlog_srd5 import abilities, building, cards, experience, flight, steps, tactics, words  # noqa: F401 (importing registers their handlers)
from turnlog_srd5.actions import Check, Dodge, Help, Ready
from turnlog_srd5.attack import Attack
from turnlog_srd5.bestiary.offering import OpenBestiary
from turnlog_srd5.book import rules
from turnlog_srd5.bot import turn  # noqa: F401
from turnlog_srd5.casting import Cast
from turnlog_srd5.dying import DeathSave, Stabilize
from turnlog_srd5.grappling import Escape, Grapple, Shove
from turnlog_srd5.hiding import Hide
from turnlog_srd5.imports import columns  # noqa: F401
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


@turnlog.hookimpl
def turnlog_read_characters(data: Any) -> Sequence[turnlog.Character] | None:
    from turnlog_srd5.imports import beyond, foundry

    if foundry.is_an_actor(data):
        return [foundry.read_actor(data)]
    return [beyond.read_character(found)] if (found := beyond.character_in(data)) else None


@turnlog.hookimpl
def turnlog_scribe() -> type:
    from turnlog_srd5.imports.chats import FifthEditionScribe

    return FifthEditionScribe

"""The ruleset under every other: what all games share. Each module declares its own part of it."""

from turnlog.rules import (
    arms,
    corrections,
    counters,
    effects,
    fights,
    health,
    modifiers,
    queues,
    requests,
    roster,
    rulings,
    scenes,
    templates,
    transfer,
    windows,
)
from turnlog.rules.abilities import steps, verbs, words

__all__ = [
    "arms",
    "corrections",
    "counters",
    "effects",
    "fights",
    "health",
    "modifiers",
    "queues",
    "requests",
    "roster",
    "rulings",
    "scenes",
    "steps",
    "templates",
    "transfer",
    "verbs",
    "windows",
    "words",
]

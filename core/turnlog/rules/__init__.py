"""The ruleset under every other: what all games share."""

from turnlog.kernel import trying
from turnlog.kernel.vocabulary import rules
from turnlog.rules import counters, effects, fights, health, queues, roster, rulings, scenes, templates, windows

__all__ = [
    "counters",
    "effects",
    "fights",
    "health",
    "queues",
    "roster",
    "rules",
    "rulings",
    "scenes",
    "templates",
    "trying",
    "windows",
]

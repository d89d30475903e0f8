"""Parts that rulesets share: spaces, turn order, going out and dice pools."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turnlog.rules.admission import require_fight
    from turnlog.toolkit import areas, d20, graph, grid, hexes, ladders, plane, pools, squares
    from turnlog.toolkit.attacks import attack_figures, require_target
    from turnlog.toolkit.battlemap import Battlemap
    from turnlog.toolkit.budget import TurnBudget
    from turnlog.toolkit.caveats import Caveats, Manual
    from turnlog.toolkit.deck import PLAYING_CARDS, Deck
    from turnlog.toolkit.downfall import Downfall
    from turnlog.toolkit.holding import Hold, Interrupt
    from turnlog.toolkit.places import named_places
    from turnlog.toolkit.rerolls import Reroll, Rerollable, Rerolls
    from turnlog.toolkit.rounds import End, Initiative, RollInitiative, Start
    from turnlog.toolkit.skills import Skills
    from turnlog.toolkit.turns import TurnOrder, yet_to_roll

__all__ = [
    "PLAYING_CARDS",
    "Battlemap",
    "Caveats",
    "Deck",
    "Downfall",
    "End",
    "Hold",
    "Initiative",
    "Interrupt",
    "Manual",
    "Reroll",
    "Rerollable",
    "Rerolls",
    "RollInitiative",
    "Skills",
    "Start",
    "TurnBudget",
    "TurnOrder",
    "areas",
    "attack_figures",
    "d20",
    "graph",
    "grid",
    "hexes",
    "ladders",
    "named_places",
    "plane",
    "pools",
    "require_fight",
    "require_target",
    "squares",
    "yet_to_roll",
]

_NAMES_IN = {
    "attacks": ("attack_figures", "require_fight", "require_target"),
    "battlemap": ("Battlemap",),
    "budget": ("TurnBudget",),
    "caveats": ("Caveats", "Manual"),
    "deck": ("Deck", "PLAYING_CARDS"),
    "downfall": ("Downfall",),
    "holding": ("Hold", "Interrupt"),
    "places": ("named_places",),
    "rerolls": ("Reroll", "Rerollable", "Rerolls"),
    "rounds": ("End", "Initiative", "RollInitiative", "Start"),
    "skills": ("Skills",),
    "turns": ("TurnOrder", "yet_to_roll"),
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names}


def __getattr__(name: str) -> Any:
    # Each part is imported on first use, so that a game without a grid does not wait for one.
    if name not in __all__:
        raise AttributeError(f"module 'turnlog.toolkit' has no attribute {name!r}")
    module = import_module(f"{__name__}.{_MODULE_OF.get(name, name)}")
    return getattr(module, name) if name in _MODULE_OF else module

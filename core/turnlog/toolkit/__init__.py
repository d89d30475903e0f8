"""Parts that rulesets share: spaces, turn order, going out and dice pools."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turnlog.rules.admission import require_fight
    from turnlog.toolkit import areas, d20, graph, grid, hexes, plane, pools, squares
    from turnlog.toolkit.attacks import attack_figures, require_target
    from turnlog.toolkit.battlemap import Battlemap
    from turnlog.toolkit.budget import TurnBudget
    from turnlog.toolkit.caveats import Caveats, Manual
    from turnlog.toolkit.downfall import Downfall
    from turnlog.toolkit.places import named_places
    from turnlog.toolkit.rounds import End, Initiative, RollInitiative, Start
    from turnlog.toolkit.skills import Skills
    from turnlog.toolkit.turns import TurnOrder, yet_to_roll

__all__ = [
    "Battlemap",
    "Caveats",
    "Downfall",
    "End",
    "Initiative",
    "Manual",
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
    "named_places",
    "plane",
    "pools",
    "require_fight",
    "require_target",
    "squares",
    "yet_to_roll",
]

_MODULE_OF = {
    "Battlemap": "battlemap",
    "TurnBudget": "budget",
    "attack_figures": "attacks",
    "named_places": "places",
    "require_target": "attacks",
    "require_fight": "attacks",
    "yet_to_roll": "turns",
    "Caveats": "caveats",
    "Manual": "caveats",
    "Downfall": "downfall",
    "Skills": "skills",
    "TurnOrder": "turns",
} | dict.fromkeys(("End", "Initiative", "RollInitiative", "Start"), "rounds")


def __getattr__(name: str) -> Any:
    # Each part is imported on first use, so that a game without a grid does not wait for one.
    if name not in __all__:
        raise AttributeError(f"module 'turnlog.toolkit' has no attribute {name!r}")
    module = import_module(f"{__name__}.{_MODULE_OF.get(name, name)}")
    return getattr(module, name) if name in _MODULE_OF else module

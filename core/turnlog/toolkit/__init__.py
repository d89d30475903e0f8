"""Parts that rulesets share: spaces, turn order and dice pools."""

from turnlog.toolkit import graph, hexes, plane, pools, squares
from turnlog.toolkit.rounds import End, Initiative, RollInitiative, Start
from turnlog.toolkit.turns import TurnOrder

__all__ = ["End", "Initiative", "RollInitiative", "Start", "TurnOrder", "graph", "hexes", "plane", "pools", "squares"]

"""The parts of a Battlemap that a ruleset may need by name."""

from turnlog.toolkit.grid.board import Board, Diagonal, Placed, Sight, measure
from turnlog.toolkit.grid.building import AddDoor, AddWall, AddWindow, Close, ImportMap, Open
from turnlog.toolkit.grid.drawing import Spot, box
from turnlog.toolkit.grid.moving import Leaving, MarkGround, Move, Moved, Threats
from turnlog.toolkit.grid.routes import DETOUR
from turnlog.toolkit.grid.ways import LONGEST_MOVE, Route

__all__ = [
    "DETOUR",
    "LONGEST_MOVE",
    "AddDoor",
    "AddWall",
    "AddWindow",
    "Board",
    "Close",
    "Diagonal",
    "ImportMap",
    "Leaving",
    "MarkGround",
    "Move",
    "Moved",
    "Open",
    "Placed",
    "Route",
    "Sight",
    "Spot",
    "Threats",
    "box",
    "measure",
]

"""The Narrator's way to put a character in a space."""

from typing import Annotated

from turnlog import Event, GmAction, Name, Turn, World
from turnlog.toolkit.squares import Square
from turnlog_d616.book import rules
from turnlog_d616.rulings import relocate
from turnlog_d616.spaces import SPACE, Position, require_room


@rules.action("push", positional=("target",), anytime=True)
class Push(GmAction):
    """Put a character in a space, by knockback, teleport or fiat. It costs them nothing, and no wall stops it."""

    target: Name
    to: Square
    height: Annotated[int | None, "if it changes"] = None


@rules.event("pushed", "{actor} is {from?pushed from {from} to|put at} {to}{height?, at height {height}}.")
class Pushed(Event):
    actor: Name
    to: Square
    height: int
    from_: Square | None
    aloft: bool


@rules.decide
def push(turn: Turn, action: Push) -> None:
    was = turn.world.get(Position, action.target)
    height = was.height if action.height is None else action.height
    require_room(turn, action.target, action.to, height)
    turn.emit(Pushed(action.target, action.to, height, was.at, was.aloft and height > 0), SPACE)


@rules.evolve
def pushed(world: World, event: Pushed) -> None:
    relocate(world, event.actor, Position(event.to, event.height, event.aloft))

"""Lines that an actor has left for their turn. The engine only keeps them; whoever holds the log declares them."""

from typing import Annotated

from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import Aside, rules
from turnlog.schema.data import Component, Event
from turnlog.schema.markers import FreeText, Name
from turnlog.state.world import World

MOST_LINES = 20

QUEUE = rules.rule(
    "queue",
    f"""An actor may leave up to {MOST_LINES} lines for their turn, unseen by other players. They are declared in order,
    and stop at the first that the rules would refuse. A new queue replaces the old.""",
    source="turnlog",
    waivable=False,
)


class Waiting(Component):
    """Kept outside scenes. The lines are declared with the rights of whoever queued them."""

    gm_only = True

    lines: tuple[FreeText, ...]
    scene: str
    seat: FreeText
    by_player: bool


@rules.action("queue", anytime=True, secret=True, when_down=True)
class QueueLines(Aside):
    """Leave lines for your turn, each in quotes: queue "move to=3,4" "attack Wolf" "end"."""

    lines: tuple[FreeText, ...]


@rules.action("withdraw", anytime=True, secret=True, when_out=True)
class Withdraw(Aside):
    """Take back what you have queued."""

    stopped: Annotated[bool, "its next line cannot be played, for the reason= that is given"] = False


@rules.event("queued", "{actor} leaves these for their turn: {lines}.")
class Queued(Event):
    actor: Name
    lines: tuple[FreeText, ...]
    scene: str
    seat: FreeText
    by_player: bool


@rules.event("queue-withdrawn", "{actor} {lines?takes back: {lines}|has nothing queued}.")
class QueueWithdrawn(Event):
    actor: Name
    lines: tuple[FreeText, ...]


@rules.event("queue-stopped", "{actor}'s queue stops: {reason} These were not played: {lines}.")
class QueueStopped(Event):
    actor: Name
    lines: tuple[FreeText, ...]
    reason: FreeText


@rules.event("queue-advanced", quiet=True, gm_only=True)
class QueueAdvanced(Event):
    actor: str


@rules.decide
def queue(turn: Turn, action: QueueLines) -> None:
    if not 0 < len(action.lines) <= MOST_LINES:
        turn.refuse(QUEUE, 'a queue has from 1 to {most} lines; "withdraw" empties it', most=MOST_LINES)
    turn.emit(Queued(action.actor, action.lines, turn.world.scene, turn.extras.seat, turn.extras.by_player), QUEUE)


@rules.decide
def withdraw(turn: Turn, action: Withdraw) -> None:
    lines = queued_lines(turn.world, action.actor)
    turn.emit(
        QueueStopped(action.actor, lines, turn.extras.reason)
        if action.stopped
        else QueueWithdrawn(action.actor, lines),
        QUEUE,
    )


def queued_lines(world: World, actor: str) -> tuple[str, ...]:
    row = world.home.find(Waiting, actor)
    return row.lines if row else ()


@rules.evolve
def queued(world: World, event: Queued) -> None:
    world.home.put(Waiting(event.lines, event.scene, event.seat, event.by_player), event.actor)


@rules.evolve
def shortened(world: World, event: QueueWithdrawn | QueueStopped | QueueAdvanced) -> None:
    if isinstance(event, QueueAdvanced) and (rest := queued_lines(world, event.actor)[1:]):
        world.home.update(Waiting, event.actor, lines=rest)
    else:
        world.home.drop(Waiting, event.actor)

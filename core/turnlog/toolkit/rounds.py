"""The actions, events and state of a turn order.

Turns belong to actors, not to places in a list: a row per actor says when they last acted, so joining, leaving,
falling and changing initiative cost no one a turn.
"""

from itertools import chain
from typing import Annotated

import attrs

from turnlog.kernel.look import Look
from turnlog.kernel.vocabulary import ActorReturned, TurnEnded, TurnStarted
from turnlog.rules.corrections import Corrected
from turnlog.rules.roster import ActorAdded, ActorRemoved
from turnlog.schema.data import Action, Answer, Component, Event, GmAction, Question
from turnlog.schema.markers import Name, Unlisted
from turnlog.state.rows import Standing
from turnlog.state.world import World

Ties = tuple[tuple[str, int], ...]


@attrs.frozen
class Initiative:
    """`ties` break equal totals, in order and highest first; each is labelled for the record, as in "Vigilance"."""

    total: int
    working: str = ""
    ties: Ties = ()
    bonus: bool = False
    """They also act in a round 0."""


class RollInitiative(Action):
    """Roll initiative, or report it with total=."""


class Start(GmAction):
    """Begin the first round, rolling initiative for anyone who has none."""


class End(Action):
    """End your turn."""


class InitiativeRolled(Event):
    actor: Name
    total: int
    working: Unlisted[str]
    ties: Ties
    bonus: bool


class TieBroken(Event):
    first: Name
    second: Name
    total: int
    by: str


class Ordered(Event):
    queue: tuple[str, ...]
    round: int
    too_late: tuple[str, ...]


class NextRoundOrdered(Event):
    queue: tuple[str, ...]


class AskTurn(Question):
    """Whose turn it is."""


class WhoseTurn(Answer):
    actor: Name | None
    round: int


class Rank(Component):
    fleeting = True
    initiative: Annotated[int | None, "rolled at start if it is not given"] = None


class TieBreaks(Component):
    fleeting = True
    ties: Ties = ()
    bonus: bool = False


class Acted(Component):
    fleeting = True
    overt = True
    round: int = -1


class Queue(Component):
    fleeting = True
    overt = True
    names: tuple[str, ...] = ()
    following: tuple[str, ...] = ()
    """The order of the next round, once that has been prepared."""


class Unfinished(Component):
    """Turns that have begun and are not going on."""

    fleeting = True
    overt = True
    held: tuple[str, ...] = ()
    interrupted: tuple[str, ...] = ()
    """The latest first."""


class Round(Component):
    fleeting = True
    overt = True
    started: bool = False
    number: int = 0
    current: str | None = None
    cursor: int = 0
    """No one before this place in the queue has a turn left in this round."""
    stale: bool = False


def has_turn_left(world: World, actor: str, number: int) -> bool:
    standing = world.find(Standing, actor)
    if standing is None or standing.out or world.get(Acted, actor).round >= number:
        return False
    return number > 0 or world.get(TieBreaks, actor).bonus


def _first_with_turn_left(world: World, cursor: int, number: int) -> int:
    queue = world.get(Queue).names
    while cursor < len(queue) and not has_turn_left(world, queue[cursor], number):
        cursor += 1
    return cursor


def cursor_in(look: Look) -> int:
    """A view's queue lacks the hidden, so the true cursor would point past some who have yet to act."""
    return look.world.get(Round).cursor if look.viewer is None else 0


def next_in_queue(look: Look) -> str | None:
    now, queue = look.world.get(Round), look.world.get(Queue).names
    place = _first_with_turn_left(look.world, cursor_in(look), now.number)
    return queue[place] if place < len(queue) else None


def whose_turn(look: Look, question: AskTurn) -> WhoseTurn:
    now = as_seen(look)
    return WhoseTurn(now.current, now.number)


def as_seen(look: Look) -> Round:
    """To a player, a hidden actor's turn is already the next one that they can see. Their view blanks the name."""
    now = look.world.get(Round)
    if now.current != "":
        return now
    actor, number = next_in_the_open(look, now.number)
    return now.but(current=actor, number=number)


def next_in_the_open(look: Look, number: int) -> tuple[str | None, int]:
    """Who would be next, and in which round, if no one were hidden."""
    world, queue = look.world, look.world.get(Queue)
    turns = chain(
        ((actor, number) for actor in world.get(Unfinished).interrupted if look.in_play(actor)),
        ((actor, number) for actor in queue.names if has_turn_left(world, actor, number)),
        ((actor, number + 1) for actor in queue.following or queue.names if has_turn_left(world, actor, number + 1)),
    )
    return next((each for each in turns if not look.is_hidden(each[0])), (None, number))


def _rolled(world: World, event: InitiativeRolled) -> None:
    world.put(Rank(event.total), event.actor)
    world.put(TieBreaks(event.ties, event.bonus), event.actor)


def _unsettled(world: World, event: InitiativeRolled | ActorAdded | ActorRemoved | ActorReturned | Corrected) -> None:
    if not isinstance(event, Corrected) or "initiative" in event.values:
        world.update(Round, stale=True)


def _ordered(world: World, event: Ordered) -> None:
    """An empty queue keeps the order, and only opens a round."""
    following = world.get(Queue).following
    if event.queue:
        world.put(Queue(event.queue, event.queue if following else ()))
    elif following:
        world.put(Queue(following))
    for actor in event.too_late:
        world.put(Acted(event.round), actor)
    world.put(Round(True, event.round))


def next_round_ordered(world: World, event: NextRoundOrdered) -> None:
    world.update(Queue, following=event.queue)
    world.update(Round, stale=False)


def _started(world: World, event: TurnStarted) -> None:
    now, queue = world.get(Round), world.get(Queue).names
    world.put(Acted(event.round), event.actor)
    in_order = now.cursor < len(queue) and queue[now.cursor] == event.actor
    cursor = now.cursor + 1 if in_order else _first_with_turn_left(world, now.cursor, event.round)
    world.put(Round(True, event.round, event.actor, cursor, now.stale))


def _ended(world: World, event: TurnEnded) -> None:
    now = world.get(Round)
    world.put(Round(now.started, now.number, None, now.cursor, now.stale))


EVOLVERS = (_rolled, _ordered, _started, _ended, _unsettled)

"""Lines that are past a player's rights, which wait for the GM. Whoever holds the log plays one that is approved."""

from collections.abc import Mapping

import attrs

from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import Aside, Outside, rules
from turnlog.registry.specs import Rule
from turnlog.schema.data import Component, Event
from turnlog.schema.markers import FreeText, Name
from turnlog.state.world import World

MOST_REQUESTS = 5
REQUEST = rules.rule(
    "request",
    """A player may ask for a line that only the GM could declare. It waits, unseen by other players, until the GM
    approves it, which plays it at once with the GM's rights, or declines it. An actor can have five waiting.""",
    source="turnlog",
    waivable=False,
)


class Pending(Component):
    """Kept outside scenes, under the number of the record that asked."""

    gm_only = True
    actor: str
    line: FreeText
    reason: FreeText


class Tried(Component):
    gm_only = True
    periods: Mapping[str, str] = attrs.field(factory=dict)
    """For each verb, when the actor last declared it."""


@rules.action("request", anytime=True, secret=True, when_down=True)
class Request(Aside):
    """Ask the GM to allow a line, in quotes: request "attack Wolf advantage=yes". Say why with reason=."""

    line: FreeText


@rules.action("approve", anytime=True)
class Approve(Outside):
    """Play the line that a player asked for in record N."""

    request: int


@rules.action("decline", anytime=True)
class Decline(Outside):
    """Turn down the request in record N. Say why with reason=."""

    request: int


@rules.event("requested", "{actor} asks the GM to allow this: {line}. It waits as request {request}.")
class Requested(Event):
    actor: Name
    request: int
    line: FreeText
    reason: FreeText


@rules.event(
    "request-answered", "The GM {approved?approves|declines} {actor}'s request: {line}.{reason? The reason: {reason}}"
)
class RequestAnswered(Event):
    actor: Name
    request: int
    approved: bool
    line: FreeText
    reason: FreeText


@rules.event("tried", quiet=True, gm_only=True)
class WasTried(Event):
    actor: str
    verb: str
    period: str


def only_once(turn: Turn, rule: Rule, period: str) -> None:
    """A player declares this verb once in a period, such as "turn 3", so that they cannot roll until they like it."""
    actor, verb = turn.actor or "", turn.decision.spec.name
    is_first = turn.world.get(Tried, actor).periods.get(verb) != period
    template = '{actor} has already declared "{verb}" in {period}'
    turn.require_of_players(is_first, rule, template, actor=actor, verb=verb, period=period)
    if is_first:
        turn.emit(WasTried(actor, verb, period), rule)


def pending(world: World) -> dict[int, Pending]:
    return {int(number): row for number, row in world.home.all(Pending).items()}


@rules.decide
def request(turn: Turn, action: Request) -> None:
    if sum(row.actor == action.actor for row in pending(turn.world).values()) >= MOST_REQUESTS:
        turn.refuse(REQUEST, "{actor} has as many requests waiting as anyone may", actor=action.actor)
    turn.emit(Requested(action.actor, turn.decision.id, action.line, turn.extras.reason), REQUEST)


def answer(turn: Turn, number: int, approved: bool) -> None:
    waiting = pending(turn.world)
    if number not in waiting:
        turn.conceal()
        template = "there is no request {number}{waiting?; waiting now: {waiting:list}}"
        turn.refuse(REQUEST, template, number=number, waiting=tuple(waiting))
    row = waiting[number]
    turn.confine([row.actor])
    turn.emit(RequestAnswered(row.actor, number, approved, row.line, turn.extras.reason), REQUEST)


@rules.decide
def approve(turn: Turn, action: Approve) -> None:
    answer(turn, action.request, approved=True)


@rules.decide
def decline(turn: Turn, action: Decline) -> None:
    answer(turn, action.request, approved=False)


@rules.evolve
def requested(world: World, event: Requested) -> None:
    world.home.put(Pending(event.actor, event.line, event.reason), str(event.request))


@rules.evolve
def answered(world: World, event: RequestAnswered) -> None:
    world.home.drop(Pending, str(event.request))


@rules.evolve
def tried(world: World, event: WasTried) -> None:
    world.put(Tried({**world.get(Tried, event.actor).periods, event.verb: event.period}), event.actor)

"""One turn each per round, in order of initiative.

Turns belong to actors, not to places in a list: a row per actor says when they last acted, so joining, leaving,
falling and changing initiative cost no one a turn.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Annotated

import attrs

from turnlog.engine.core.roster import ActorAdded, ActorRemoved, ActorReturned, Corrected
from turnlog.engine.core.vocabulary import Standing, TurnEnded, TurnStarted
from turnlog.engine.fields.data import Action, Answer, Component, Event, GmAction, Question
from turnlog.engine.fields.markers import Name
from turnlog.engine.look import Look
from turnlog.engine.ruleset import Ruleset
from turnlog.engine.specs import Next, Rule
from turnlog.engine.turn import Turn
from turnlog.engine.world import World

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
    working: str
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


class AskTurn(Question):
    """Whose turn it is."""


class WhoseTurn(Answer):
    actor: Name | None
    round: int


class Rank(Component):
    initiative: Annotated[int | None, "rolled at start if it is not given"] = None


class TieBreaks(Component):
    ties: Ties = ()
    bonus: bool = False


class Acted(Component):
    overt = True
    round: int = -1


class Queue(Component):
    overt = True
    names: tuple[str, ...] = ()


class Round(Component):
    overt = True
    started: bool = False
    number: int = 0
    current: str | None = None
    cursor: int = 0
    """No one before this place in the queue has a turn left in this round."""
    stale: bool = False


class TurnOrder:
    """Gives a ruleset `initiative`, `start`, `end`, `ask turn`, the turn events and the calculation `next-actor`.

    `initiative(turn, actor)` rolls for one actor, under the name "initiative", and honours `turn.reported_total`.
    `ties(look, actor)` gives the tie-breaks of someone whose initiative was set instead of rolled.
    """

    def __init__(
        self,
        rules: Ruleset,
        rule: Rule,
        initiative: Callable[[Turn, str], Initiative],
        rolls: Mapping[str, int | None],
        ties: Callable[[Look, str], Ties] | None = None,
    ) -> None:
        self._rule, self._initiative, self._ties = rule, initiative, ties
        rules.action("initiative", rolls=rolls)(RollInitiative)
        rules.action("start", rolls=rolls)(Start)
        rules.action("end")(End)
        text = "{actor}'s initiative is {total}{bonus?, and they act in the bonus round}."
        rules.event("initiative-rolled", text, working="{working}")(InitiativeRolled)
        rules.event("tie-broken", "{first} and {second} both have {total}; {first} goes first, by {by}.")(TieBroken)
        rules.event("ordered", quiet=True, gm_only=True)(Ordered)
        rules.question("turn")(AskTurn)
        rules.answer(rule, "{actor?Round {round}: it is {actor}'s turn|It is no one's turn}.")(_whose_turn)
        rules.state()(Rank)
        self._next_actor = rules.calculation("next-actor", rule)(_next_actor)
        for decider in (self._roll, self._start, self._end):
            rules.decide(decider)
        for evolver in (_rolled, _ordered, _started, _ended, _unsettled):
            rules.evolve(evolver)
        rules.settle(self._pass_on_if_gone)
        rules.routine(self.next)
        rules.legal(self._legal)

    def started(self, look: Look) -> bool:
        return look.world.get(Round).started

    def current(self, look: Look) -> str | None:
        return look.world.get(Round).current

    def round(self, look: Look) -> int:
        return look.world.get(Round).number

    def may_act(self, look: Look, actor: str) -> bool:
        """Before `start`, anyone may."""
        now = look.world.get(Round)
        return not now.started or now.current == actor

    def require_turn(self, turn: Turn, actor: str) -> None:
        now = turn.world.get(Round)
        holds = not now.started or now.current == actor
        turn.require(holds, self._rule, "it is {current}'s turn, not {actor}'s", actor=actor, current=now.current)

    def _roll(self, turn: Turn, action: RollInitiative) -> None:
        self._roll_for(turn, action.actor)

    def _roll_for(self, turn: Turn, actor: str) -> None:
        rolled = self._initiative(turn, actor)
        turn.emit(InitiativeRolled(actor, rolled.total, rolled.working, rolled.ties, rolled.bonus), self._rule)

    def _start(self, turn: Turn, action: Start) -> None:
        if self.started(turn):
            turn.refuse(self._rule, "the fight has already started, and is in round {round}", round=self.round(turn))
        if not turn.actors():
            turn.refuse(self._rule, "there is no one to take a turn")
        self._pass_on(turn)

    def _end(self, turn: Turn, action: End) -> None:
        now = turn.world.get(Round)
        if now.started and now.current != action.actor:
            turn.refuse(self._rule, "it is {current}'s turn, not {actor}'s", actor=action.actor, current=now.current)
        turn.emit(TurnEnded(action.actor, now.number), self._rule)

    def _pass_on_if_gone(self, turn: Turn) -> None:
        """Also starts the turn after an `end`, once any window that the ending opened is answered."""
        while (now := turn.world.get(Round)).started and turn.open_window_row() is None:
            if now.current is None:
                if not self._pass_on(turn):
                    return
            elif turn.in_play(now.current):
                return
            else:
                turn.emit(TurnEnded(now.current, now.number), self._rule)

    def _pass_on(self, turn: Turn) -> bool:
        now = turn.world.get(Round)
        if now.stale or not now.started:
            self._order(turn, now)
        number, actor = self.round(turn), self._next_actor(turn)
        if actor is None:
            if not any(map(turn.in_play, turn.world.get(Queue).names)):
                return False
            number += 1
            turn.emit(Ordered((), number, ()), self._rule)
            actor = self._next_actor(turn)
        if actor is not None:
            turn.emit(TurnStarted(actor, number, silent=turn.ended), self._rule)
        return actor is not None

    def _order(self, turn: Turn, now: Round) -> None:
        world, actors = turn.world, turn.actors()
        for actor in actors:
            if world.get(Rank, actor).initiative is None:
                self._roll_for(turn, actor)
        ranks = {actor: self._rank(turn, actor) for actor in actors}
        longest = max(map(len, ranks.values()), default=0)
        keys = {actor: [-number for _, number in rank] + [0] * (longest - len(rank)) for actor, rank in ranks.items()}
        queue, known = tuple(sorted(actors, key=keys.__getitem__)), world.get(Queue).names
        settled = set(pairwise(known))
        for first, second in pairwise(queue):
            if keys[first][0] == keys[second][0] and (first, second) not in settled:
                fuller = ranks[first] if len(ranks[first]) >= len(ranks[second]) else ranks[second]
                labelled = zip(fuller, keys[first], keys[second], strict=False)
                by = next((label for (label, _), ours, theirs in labelled if ours != theirs), "the order of adding")
                turn.emit(TieBroken(first, second, -keys[first][0], by), self._rule)
        number = now.number if now.started else 0 if any(world.get(TieBreaks, actor).bonus for actor in queue) else 1
        # A newcomer whose moment in this round has gone by waits for the next.
        reached = max(
            (place for place, actor in enumerate(queue) if world.get(Acted, actor).round == number), default=0
        )
        newcomers = set(queue) - set(known) if now.started else set()
        too_late = tuple(actor for actor in queue[:reached] if actor in newcomers and not world.find(Acted, actor))
        turn.emit(Ordered(queue, number, too_late), self._rule)

    def _rank(self, look: Look, actor: str) -> Ties:
        rolled = look.world.find(TieBreaks, actor)
        ties = rolled.ties if rolled else self._ties(look, actor) if self._ties else ()
        return ("initiative", look.world.get(Rank, actor).initiative or 0), *ties

    def next(self, look: Look) -> Next | None:
        """The ruleset's routine, for one that adds a step of its own to call."""
        now = look.world.get(Round)
        if not now.started:
            return Next((), Start(), "not started: anyone may act") if look.actors() else None
        return Next((now.current,), End(now.current), f"round {now.number}") if now.current else None

    def _legal(self, look: Look, actor: str) -> Iterator[Action]:
        if self.current(look) == actor:
            yield End(actor)


def _has_turn_left(world: World, actor: str, number: int) -> bool:
    standing = world.find(Standing, actor)
    if standing is None or standing.out or world.get(Acted, actor).round >= number:
        return False
    return number > 0 or world.get(TieBreaks, actor).bonus


def _first_with_turn_left(world: World, cursor: int, number: int) -> int:
    queue = world.get(Queue).names
    while cursor < len(queue) and not _has_turn_left(world, queue[cursor], number):
        cursor += 1
    return cursor


def _next_actor(look: Look) -> str | None:
    """Who acts next in this round; no one when it is over."""
    now, queue = look.world.get(Round), look.world.get(Queue).names
    place = _first_with_turn_left(look.world, now.cursor, now.number)
    return queue[place] if place < len(queue) else None


def _whose_turn(look: Look, question: AskTurn) -> WhoseTurn:
    now = look.world.get(Round)
    return WhoseTurn(now.current, now.number)


def _rolled(world: World, event: InitiativeRolled) -> None:
    world.put(Rank(event.total), event.actor)
    world.put(TieBreaks(event.ties, event.bonus), event.actor)


def _unsettled(world: World, event: InitiativeRolled | ActorAdded | ActorRemoved | ActorReturned | Corrected) -> None:
    if not isinstance(event, Corrected) or "initiative" in event.values:
        world.update(Round, stale=True)


def _ordered(world: World, event: Ordered) -> None:
    """An empty queue keeps the order, and only opens a round."""
    if event.queue:
        world.put(Queue(event.queue))
    for actor in event.too_late:
        world.put(Acted(event.round), actor)
    world.put(Round(True, event.round))


def _started(world: World, event: TurnStarted) -> None:
    now = world.get(Round)
    world.put(Acted(event.round), event.actor)
    world.put(Round(True, event.round, event.actor, _first_with_turn_left(world, now.cursor, event.round), now.stale))


def _ended(world: World, event: TurnEnded) -> None:
    now = world.get(Round)
    world.put(Round(now.started, now.number, None, now.cursor, now.stale))

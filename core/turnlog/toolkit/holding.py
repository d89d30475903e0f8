"""Holding a turn back, and taking it in the middle of someone else's."""

from collections.abc import Callable, Iterator

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import TurnEnded
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.rules.roster import ActorRemoved
from turnlog.schema.data import Action, Component, Event
from turnlog.schema.markers import Name
from turnlog.state.world import World
from turnlog.toolkit.rounds import Round, Unfinished, as_seen, next_in_the_open

Contest = Callable[[Turn, str, str], bool]


class Hold(Action):
    """Keep the rest of your turn for later. It is lost when your next one comes."""


class Interrupt(Action):
    """Take the turn that you are holding. Whoever is acting goes on afterwards."""


class TurnHeld(Event):
    actor: Name


class TurnTaken(Event):
    actor: Name


class TurnNotTaken(Event):
    actor: Name
    other: Name
    round: int


class TurnResumed(Event):
    actor: str


class Beaten(Component):
    """Whom a holder last failed to interrupt."""

    other: str = ""
    round: int = -1


class Holding:
    """The part of a `TurnOrder` that `holding=` asks for."""

    def __init__(self, rules: Ruleset, rule: Rule, contest: Contest | None) -> None:
        self._rule, self._contest = rule, contest
        rules.action("hold")(Hold)
        rules.action("interrupt", rolls={"interrupt": None} if contest else {})(Interrupt)
        rules.event("turn-held", "{actor} holds their turn.")(TurnHeld)
        rules.event("turn-taken", "{actor} stops holding and acts now, before the turn in hand goes on.")(TurnTaken)
        rules.event("turn-not-taken", "{actor} is too slow to interrupt {other}, and goes on holding.")(TurnNotTaken)
        rules.event("turn-resumed", quiet=True)(TurnResumed)
        for decider in (self._hold, self._interrupt):
            rules.decide(decider)
        for evolver in (_held, _taken, _not_taken, _resumed, _finished):
            rules.evolve(evolver)
        rules.legal(self._legal)

    def _hold(self, turn: Turn, action: Hold) -> None:
        if turn.world.get(Round).current != action.actor:
            turn.refuse(self._rule, "{actor} can hold only in their own turn", actor=action.actor)
        if turn.world.get(Unfinished).interrupted:
            turn.refuse(self._rule, "{actor} has taken their held turn, and must finish it", actor=action.actor)
        turn.emit(TurnHeld(action.actor), self._rule)

    def _interrupt(self, turn: Turn, action: Interrupt) -> None:
        actor, other, number = action.actor, *_seemingly_up(turn)
        if actor not in turn.world.get(Unfinished).held:
            turn.refuse(self._rule, "{actor} is not holding a turn", actor=actor)
        is_fresh = turn.world.get(Beaten, actor) != Beaten(other or "", number)
        turn.require(is_fresh, self._rule, "{actor} has already tried to interrupt {other}", actor=actor, other=other)
        if self._contest and other in turn.opponents(actor) and not self._contest(turn, actor, other):
            turn.emit(TurnNotTaken(actor, other, number), self._rule)
        else:
            turn.emit(TurnTaken(actor), self._rule)

    def _legal(self, look: Look, actor: str) -> Iterator[Action]:
        (other, number), unfinished = _seemingly_up(look), look.world.get(Unfinished)
        if look.open_window_row():
            return
        if as_seen(look).current == actor and not unfinished.interrupted:
            yield Hold(actor)
        elif actor in unfinished.held and look.world.get(Beaten, actor) != Beaten(other or "", number):
            yield Interrupt(actor)


def _seemingly_up(look: Look) -> tuple[str | None, int]:
    """A contest with someone hidden would give them away."""
    now = as_seen(look)
    return next_in_the_open(look, now.number) if look.is_hidden(now.current or "") else (now.current, now.number)


def _held(world: World, event: TurnHeld) -> None:
    world.update(Unfinished, held=(*world.get(Unfinished).held, event.actor))
    world.update(Round, current=None)


def _taken(world: World, event: TurnTaken) -> None:
    current, rest = world.get(Round).current, _without(world, event.actor)
    world.put(rest.but(interrupted=(current, *rest.interrupted)) if current else rest)
    world.update(Round, current=event.actor)


def _not_taken(world: World, event: TurnNotTaken) -> None:
    world.put(Beaten(event.other, event.round), event.actor)


def _resumed(world: World, event: TurnResumed) -> None:
    world.put(_without(world, event.actor))
    world.update(Round, current=event.actor)


def _finished(world: World, event: TurnEnded | ActorRemoved) -> None:
    if world.find(Unfinished):
        world.put(_without(world, event.actor))


def _without(world: World, actor: str) -> Unfinished:
    row = world.get(Unfinished)
    return Unfinished(*(tuple(each for each in names if each != actor) for names in (row.held, row.interrupted)))

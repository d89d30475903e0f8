"""Sequences: whose shot it is, and paying for actions in shots."""

from collections.abc import Iterable
from typing import Annotated

from turnlog import Action, Answer, Between, Event, GmAction, Look, Name, Question, Turn, TurnEnded, TurnStarted
from turnlog.abilities import AbilityRules, Frame, Usage
from turnlog_fengshui.book import Choices, is_hero, rules
from turnlog_fengshui.counter import (
    SHOTS,
    CameUp,
    Counter,
    LinedUp,
    Lineup,
    NewcomersEntered,
    SequenceEnded,
    SequenceStarted,
    ShotsSpent,
    TurnResumed,
    has_initiative,
    lineup,
    shot_of,
    stands_on,
)
from turnlog_fengshui.initiative import roll_for_newcomers

USUAL_COST = 3
COSTS = {"attack": 3, "critical attempt": 5, "attempt": 3, "interrupt": 3, "flee": 3, "dodge": 1, "chase": 3}


@rules.action("start", rolls={"initiative": 6})
class Start(GmAction):
    """Open a sequence, rolling initiative for anyone who has none for it."""


@rules.action("wait", positional=("shots",), when_down=True)
class Wait(Action):
    """Let some shots go by. None are carried over to the next sequence."""

    shots: Annotated[int, Between(1)] = 1


@rules.action("end", when_down=True)
class End(Action):
    """Give up the rest of your shots in this sequence."""


@rules.event("waited", "{actor} waits{rest? out the sequence}.")
class Waited(Event):
    actor: Name
    rest: bool


@rules.event("tie-broken", "{first} and {second} are both on shot {total}; {first} goes first, by {by}.")
class TieBroken(Event):
    first: Name
    second: Name
    total: int
    by: str


@rules.question("turn")
class AskTurn(Question):
    """Who is up, in which sequence and on which shot."""


class WhoIsUp(Answer):
    actor: Name | None
    round: int
    shot: int


@rules.calculation("shot-cost", SHOTS)
def shot_cost(look: Look, actor: str, action: str) -> int:
    """The shots that an action takes."""
    return COSTS.get(action, USUAL_COST)


@rules.calculation("reaction-cost", SHOTS)
def reaction_cost(look: Look, actor: str, reaction: str) -> int:
    """The shots that a dodge or a chase takes."""
    return COSTS[reaction]


@rules.calculation("carry-over", SHOTS)
def carry_over(look: Look, actor: str, cost: int, unpaid: int) -> int:
    """How many of the shots that an action ran past 0 come off the next initiative."""
    chosen = look.options(Choices).carry_over
    return unpaid if chosen == "all" or (chosen == "long" and cost > USUAL_COST) else 0


@rules.calculation("next-actor", SHOTS)
def next_actor(look: Look) -> str | None:
    """Who is up; no one when the sequence is over."""
    line = lineup(look)
    return line.names[line.cursor] if line.names else None


def as_seen(look: Look) -> Counter:
    """To a player, a hidden actor's shot is already the next one that they can see. Their view blanks the name."""
    counter = look.world.get(Counter)
    if counter.current != "":
        return counter
    actor = next(iter(_up_in_the_open(look)), None)
    return counter.but(current=actor, shot=shot_of(look, actor)) if actor else Counter(counter.sequence)


def _up_in_the_open(look: Look) -> list[str]:
    """The lineup as it would be if no one were hidden."""
    seen = [actor for actor in look.actors() if not look.is_hidden(actor) and has_initiative(look, actor)]
    highest = max((shot_of(look, actor) for actor in seen), default=0)
    return sorted(
        (each for each in seen if shot_of(look, each) == highest > 0), key=lambda each: not is_hero(look, each)
    )


def _coming_up(look: Look, actor: str | None, later: Iterable[str] = ()) -> list[Event]:
    """What is told as an actor comes up ahead of others on their shot, or as no one does."""
    counter = look.world.get(Counter)
    if actor is None:
        return [SequenceEnded(counter.sequence)]
    shot = shot_of(look, actor)
    told: list[Event] = []
    if rival := next((other for other in later if stands_on(look, other, shot) and not look.is_hidden(other)), None):
        by = "being a hero" if is_hero(look, actor) and not is_hero(look, rival) else "the order of adding"
        told.append(TieBroken(actor, rival, shot, by))
    started = TurnStarted(actor, counter.sequence, when=f"Shot {shot}")
    return [*told, TurnResumed(actor, shot) if actor in counter.open_turns else started]


def _seeming(look: Look) -> list[Event]:
    names = _up_in_the_open(look)
    return _coming_up(look, next(iter(names), None), names[1:])


def who_is_up(look: Look) -> str | None:
    counter = as_seen(look)
    return next_actor(look) if counter.running and counter.halted and counter.current is None else counter.current


def may_act(look: Look, actor: str) -> bool:
    """Before the first `start`, anyone may."""
    return not look.world.get(Counter).sequence or who_is_up(look) == actor


def require_shot(turn: Turn, actor: str) -> None:
    counter = turn.world.get(Counter)
    if counter.running and counter.current is None:
        _bring_up(turn)
        counter = turn.world.get(Counter)
    if counter.sequence and not counter.running:
        turn.require(False, SHOTS, 'sequence {sequence} is over; "start" opens the next', sequence=counter.sequence)
    elif counter.sequence and counter.current != actor:
        turn.require(
            False,
            SHOTS,
            "{current} is up, on shot {highest}, and {actor} "
            "{entered?{tied?comes later on the same shot|is on shot {shot}}|has no initiative yet}",
            current=counter.current,
            highest=counter.shot,
            actor=actor,
            shot=shot_of(turn, actor),
            entered=has_initiative(turn, actor),
            tied=shot_of(turn, actor) == counter.shot,
        )
    else:
        turn.waives(SHOTS)


def pay(turn: Turn, actor: str, cost: int, *, reaction: bool = False, carries: bool = True) -> None:
    """Outside a sequence nothing is counted."""
    counter = turn.world.get(Counter)
    if counter.running:
        before, cost = shot_of(turn, actor), max(cost, 0)
        unpaid = cost - max(before, 0)
        carried = max(carry_over(turn, actor, cost, unpaid), 0) if carries and unpaid > 0 else 0
        ends_turn = counter.current == actor and not reaction
        turn.emit(ShotsSpent(actor, cost, before, before - cost, carried, ends_turn), SHOTS)


@rules.spends_action
def spend_action(turn: Turn, actor: str, cost: int | None) -> None:
    require_shot(turn, actor)
    if cost != 0:
        pay(turn, actor, shot_cost(turn, actor, "do") if cost is None else cost)


@rules.decide
def wait(turn: Turn, action: Wait) -> None:
    require_shot(turn, action.actor)
    turn.emit(Waited(action.actor, rest=False), SHOTS)
    pay(turn, action.actor, action.shots, carries=False)


@rules.decide
def end(turn: Turn, action: End) -> None:
    require_shot(turn, action.actor)
    turn.emit(Waited(action.actor, rest=True), SHOTS)
    pay(turn, action.actor, shot_of(turn, action.actor))


@rules.decide
def start(turn: Turn, action: Start) -> None:
    counter = turn.world.get(Counter)
    if counter.running:
        template = "sequence {sequence} is still running{current?: {current} is up, on shot {shot}}"
        turn.refuse(SHOTS, template, sequence=counter.sequence, current=counter.current, shot=counter.shot)
    if not turn.actors():
        turn.refuse(SHOTS, "there is no one to take a turn")
    turn.emit(SequenceStarted(counter.sequence + 1), SHOTS)


@rules.settle
def move_on(turn: Turn) -> None:
    """Closes the turns that are over, and brings up whoever is now highest."""
    while (counter := turn.world.get(Counter)).running:
        for actor in counter.open_turns:
            if not turn.in_play(actor) or (counter.acted and actor == counter.current):
                turn.emit(TurnEnded(actor, counter.sequence), SHOTS)
        if counter.halted and turn.ended and turn.world.get(Counter).current is None and next_actor(turn):
            return
        # What another ruleset does as a turn starts may put that very actor out.
        actor_up = _bring_up(turn)
        if actor_up is None or turn.in_play(actor_up):
            return


def _bring_up(turn: Turn) -> str | None:
    counter = turn.world.get(Counter)
    if counter.newcomers and (counter.current is None or next_actor(turn) is None):
        roll_for_newcomers(turn)
        turn.emit(NewcomersEntered(), SHOTS)
    line = lineup(turn)
    if line.names is not turn.world.get(Lineup).names and line.names:
        turn.emit(LinedUp(line.shot, line.names), SHOTS)
    actor = next_actor(turn)
    if actor is None or not turn.in_play(actor):
        for unfinished in counter.open_turns:
            turn.emit(TurnEnded(unfinished, counter.sequence), SHOTS)
        turn.announce(_coming_up(turn, None), SHOTS, list)
        return None
    shot = shot_of(turn, actor)
    if (actor, shot) != (counter.current, counter.shot):
        in_line = line.names and line.names[line.cursor] == actor
        later = (line.names[place] for place in range(line.cursor + 1, len(line.names)) if in_line)
        turn.emit(CameUp(actor, shot, line.cursor), SHOTS)
        turn.announce(_coming_up(turn, actor, later), SHOTS, lambda: _seeming(turn))
    return actor


@rules.answer(
    SHOTS,
    "{actor?Sequence {round}, shot {shot}: {actor} is up|"
    "{round?{shot?Sequence {round} is on shot {shot}|Sequence {round} is over}|No sequence has started}}.",
)
def answer_turn(look: Look, question: AskTurn) -> WhoIsUp:
    counter, actor = as_seen(look), who_is_up(look) or None
    return WhoIsUp(actor, counter.sequence, shot_of(look, actor) if actor and not counter.current else counter.shot)


class Schticks(AbilityRules):
    """One that answers a moment costs its shots as a dodge does, whoever is up."""

    def pay(self, turn: Turn, usage: Usage, frame: Frame) -> Frame:
        takes = usage.held.ability.basics.takes
        if not (usage.facts and isinstance(takes, int)):
            return super().pay(turn, usage, frame)
        pay(turn, frame.actor, takes, reaction=True)
        return frame


rules.uses_abilities(Schticks())

"""Initiative, sequences, and paying for actions in shots."""

from collections.abc import Mapping
from typing import Annotated, Any

from turnlog import (
    Action,
    ActorAdded,
    Answer,
    Between,
    Corrected,
    Event,
    GmAction,
    Look,
    Name,
    Question,
    Terms,
    Turn,
    TurnEnded,
    TurnStarted,
)
from turnlog_fengshui.book import BASE, Choices, is_hero, rules, traits
from turnlog_fengshui.counter import (
    CameUp,
    Counter,
    Entered,
    Entry,
    InitiativeRolled,
    LinedUp,
    Lineup,
    NewcomersEntered,
    SequenceEnded,
    SequenceStarted,
    Shots,
    ShotsSpent,
    TurnResumed,
    has_initiative,
    lineup,
    sequence_at_hand,
    shot_of,
    stands_on,
)

SHOTS = rules.rule(
    "shots",
    """(base) An actor's first shot is their initiative, Speed + d6. Only whoever is on the highest shot may act, and
    the action's cost comes off their shot. On the same shot heroes go first, and then whoever was added first. When no
    one is above 0 the sequence is over, and the next begins with new initiatives. (reading) If an action of more than 3
    shots runs past 0, what is unpaid comes off the actor's next initiative; a shorter action owes nothing.""",
    source=f"{BASE}; Justin Alexander's summary of the shot counter",
    options=("carry-over",),
)

USUAL_COST = 3
COSTS = {"attack": 3, "critical attempt": 5, "attempt": 3, "interrupt": 3, "flee": 3, "dodge": 1, "chase": 3}


@rules.action("initiative", rolls={"initiative": 6})
class RollInitiative(Action):
    """Roll initiative, or report it with total=. Shots that were carried over come off it."""


@rules.action("start", rolls={"initiative": 6})
class Start(GmAction):
    """Open a sequence, rolling initiative for anyone who has none for it."""


@rules.action("wait", positional=("shots",))
class Wait(Action):
    """Let some shots go by."""

    shots: Annotated[int, Between(1)] = 1


@rules.action("end")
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


@rules.calculation("initiative", SHOTS)
def initiative_bonus(look: Look, actor: str) -> int:
    """What an actor adds to the initiative die."""
    return traits(look, actor).speed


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


def who_is_up(look: Look) -> str | None:
    counter = look.world.get(Counter)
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


def pay(turn: Turn, actor: str, cost: int, *, reaction: bool = False) -> None:
    """Outside a sequence nothing is counted."""
    counter = turn.world.get(Counter)
    if counter.running:
        before, cost = shot_of(turn, actor), max(cost, 0)
        unpaid = cost - max(before, 0)
        carried = max(carry_over(turn, actor, cost, unpaid), 0) if unpaid > 0 else 0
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
    pay(turn, action.actor, action.shots)


@rules.decide
def end(turn: Turn, action: End) -> None:
    require_shot(turn, action.actor)
    turn.emit(Waited(action.actor, rest=True), SHOTS)
    pay(turn, action.actor, shot_of(turn, action.actor))


@rules.decide
def declare_initiative(turn: Turn, action: RollInitiative) -> None:
    _roll_initiative(turn, action.actor)


def _roll_initiative(turn: Turn, actor: str) -> None:
    total = turn.reported_total("initiative")
    terms: Terms = ()
    if total is None:
        (die,), speed = turn.roll("initiative", 1, 6, by=actor), traits(turn, actor).speed
        total = initiative_bonus(turn, actor) + die
        terms = (("Speed", speed), ("d6", die), ("changes", total - speed - die))
    _take_initiative(turn, actor, total, terms)


def _take_initiative(turn: Turn, actor: str, total: int, terms: Terms = ()) -> None:
    """A second initiative for one sequence replaces the first, and the shots already spent stay spent."""
    shots, carried, spent = turn.world.get(Shots, actor), 0, 0
    if has_initiative(turn, actor):
        spent = turn.world.get(Entry, actor).initiative - shots.shot
    else:
        carried = shots.carry
    shot = total - carried - spent
    turn.emit(InitiativeRolled(actor, total, shot, sequence_at_hand(turn), carried, spent, terms), SHOTS)


@rules.listen
def added(turn: Turn, event: ActorAdded) -> None:
    _enter_as_stated(turn, event.actor, event.given)


@rules.listen
def corrected(turn: Turn, event: Corrected) -> None:
    _enter_as_stated(turn, event.name, event.values)


def _enter_as_stated(turn: Turn, actor: str, stated: Mapping[str, Any]) -> None:
    if "shot" in stated:
        shots, entered = turn.world.get(Shots, actor), has_initiative(turn, actor)
        initiative = shots.initiative if entered or "initiative" in stated else shots.shot
        carry = shots.carry if entered or "carry" in stated else 0
        turn.emit(Entered(actor, sequence_at_hand(turn), initiative, carry), SHOTS)
    elif "initiative" in stated:
        _take_initiative(turn, actor, stated["initiative"])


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
        for newcomer in turn.actors():
            if not has_initiative(turn, newcomer):
                _roll_initiative(turn, newcomer)
        turn.emit(NewcomersEntered(), SHOTS)
    line = lineup(turn)
    if line.names is not turn.world.get(Lineup).names and line.names:
        turn.emit(LinedUp(line.shot, line.names), SHOTS)
    actor = next_actor(turn)
    if actor is None or not turn.in_play(actor):
        for unfinished in counter.open_turns:
            turn.emit(TurnEnded(unfinished, counter.sequence), SHOTS)
        turn.emit(SequenceEnded(counter.sequence), SHOTS)
        return None
    shot, resumed = shot_of(turn, actor), actor in counter.open_turns
    if (actor, shot) != (counter.current, counter.shot):
        _record_tie(turn, actor, line)
        turn.emit(CameUp(actor, shot, line.cursor), SHOTS)
        started = TurnStarted(actor, counter.sequence, when=f"Shot {shot}")
        turn.emit(TurnResumed(actor, shot) if resumed else started, SHOTS)
    return actor


def _record_tie(turn: Turn, actor: str, line: Lineup) -> None:
    if line.names and line.names[line.cursor] == actor:
        later = (line.names[place] for place in range(line.cursor + 1, len(line.names)))
        if rival := next((other for other in later if stands_on(turn, other, line.shot)), None):
            by = "being a hero" if is_hero(turn, actor) and not is_hero(turn, rival) else "the order of adding"
            turn.emit(TieBroken(actor, rival, line.shot, by), SHOTS)


@rules.answer(
    SHOTS,
    "{actor?Sequence {round}, shot {shot}: {actor} is up|"
    "{round?{shot?Sequence {round} is on shot {shot}|Sequence {round} is over}|No sequence has started}}.",
)
def answer_turn(look: Look, question: AskTurn) -> WhoIsUp:
    counter, actor = look.world.get(Counter), who_is_up(look) or None
    return WhoIsUp(actor, counter.sequence, shot_of(look, actor) if actor and not counter.current else counter.shot)

"""Who may declare, in what order, and until when."""

from turnlog import Action, Answer, Event, GmAction, Look, Name, Question, Rule, Turn, World
from turnlog_wod.arrival import require_arrived
from turnlog_wod.book import Choices, rules
from turnlog_wod.health import Body
from turnlog_wod.initiative import INITIATIVE, initiative, present, roll_missing
from turnlog_wod.plans import TURN, Clock, Plan


@rules.action("lock")
class Lock(GmAction):
    """Close this turn's declarations."""


@rules.action("end", when_down=True)
class End(Action):
    """Have nothing more to declare this turn."""


@rules.event("locked", "Declarations are closed.")
class Locked(Event):
    pass


@rules.event("finished-declaring", "{actor} has nothing more to declare.")
class FinishedDeclaring(Event):
    actor: Name


@rules.event("action-spent", quiet=True)
class ActionSpent(Event):
    actor: Name


def next_to_declare(look: Look) -> str | None:
    """In strict order: the lowest initiative that has yet to declare anything."""
    waiting = [actor for actor in present(look) if not look.world.find(Plan, actor)]
    return min(waiting, key=lambda actor: initiative(look, actor), default=None)


def out_of_order(look: Look, actor: str, reacting: bool = False) -> str | None:
    """In strict order, whoever makes it too early or too late for the actor to declare. A reaction is never late."""
    own = initiative(look, actor)
    for other in present(look):
        theirs, plan = initiative(look, other), look.world.find(Plan, other)
        if (theirs < own and not plan) or (theirs > own and plan and plan.declared and not reacting):
            return other
    return None


def require_may_declare(turn: Turn, actor: str) -> None:
    status = turn.world.get(Body, actor).status
    turn.require_of_players(status == "free", TURN, "{actor} is {status}", actor=actor, status=status)
    require_arrived(turn, actor)
    require_unlocked(turn)
    require_in_order(turn, actor)


def require_unlocked(turn: Turn, rule: Rule = TURN) -> None:
    turn.require(not turn.world.get(Clock).locked, rule, TURN.refusal)


def require_in_order(turn: Turn, actor: str, reacting: bool = False) -> None:
    if turn.options(Choices).declare_order == "strict":
        roll_missing(turn, present(turn))
        other = out_of_order(turn, actor, reacting)
        template = (
            "the lowest initiative declares first, and {other} has "
            '{late?already declared|yet to; "{other}: end" passes for them}'
        )
        late = bool(other and turn.world.find(Plan, other))
        turn.require(other is None, INITIATIVE, template, other=other, late=late)


def require_not_busy(turn: Turn, actor: str) -> None:
    turn.require(
        not turn.world.get(Plan, actor).busy, TURN, "{actor} has already spent this turn's action", actor=actor
    )


@rules.decide
def lock(turn: Turn, action: Lock) -> None:
    turn.emit(Locked(), TURN)


@rules.decide
def end(turn: Turn, action: End) -> None:
    require_arrived(turn, action.actor)
    turn.emit(FinishedDeclaring(action.actor), TURN)


@rules.spends_action
def spend_action(turn: Turn, actor: str, cost: int | None) -> None:
    require_may_declare(turn, actor)
    if cost != 0:
        require_not_busy(turn, actor)
        turn.require(
            not turn.world.get(Plan, actor).actions, TURN, "{actor} has already declared an action", actor=actor
        )
        turn.emit(ActionSpent(actor), TURN)


@rules.evolve
def locked(world: World, event: Locked) -> None:
    world.update(Clock, locked=True)


@rules.evolve
def finished_declaring(world: World, event: FinishedDeclaring) -> None:
    world.update(Plan, event.actor, done=True)


@rules.evolve
def action_spent(world: World, event: ActionSpent) -> None:
    world.update(Plan, event.actor, busy=True)


@rules.question("turn")
class AskTurn(Question):
    """Which turn is being declared."""


class WhichTurn(Answer):
    actor: Name | None
    round: int
    locked: bool


@rules.answer(TURN, "Turn {round} is {locked?locked|being declared{actor?, and {actor} is next}}.")
def answer_turn(look: Look, question: AskTurn) -> WhichTurn:
    clock, strict = look.world.get(Clock), look.options(Choices).declare_order == "strict"
    return WhichTurn(next_to_declare(look) if strict and not clock.locked else None, clock.turn, clock.locked)

"""The course of an attempt, from declaring it to winning by it, whatever game supplies the turns and the dice."""

from collections.abc import Sequence
from typing import NamedTuple

from turnlog import (
    ActorAdded,
    ActorDown,
    ActorOut,
    ActorRemoved,
    Corrected,
    EncounterEnded,
    Event,
    Look,
    Rule,
    Ruleset,
    Sheet,
    Turn,
    TurnStarted,
)
from turnlog_objectives.events import (
    EVOLVERS,
    PRIVATE,
    WORDING,
    Achieved,
    Attempted,
    AttemptLapsed,
    ChanceLost,
    Interrupted,
    MissionAccomplished,
    ObjectiveSet,
    SideEmpty,
    Undone,
)
from turnlog_objectives.goals import (
    AskObjective,
    Attempts,
    Goal,
    MissionOptions,
    Objective,
    Outcome,
    Using,
    accomplished,
    attempters,
    has_reason,
    owns,
    pending,
    victor,
)
from turnlog_objectives.scene import objectives_panel


def alexander(section: str) -> str:
    return f'Justin Alexander, on mission critical objectives for Feng Shui, under "{section}"'


class Interruption(NamedTuple):
    actor: str
    target: str
    objective: str
    using: Using


class Mission:
    """Gives a ruleset the verb and question `objective`, the events of attempts, and the rules that no game alters.

    The ruleset has its own `attempt` and `interrupt`, which pay, roll, and then call `attempted` or `interrupted`.
    A pending attempt is completed by the actor's next TurnStarted.
    """

    def __init__(self, rules: Ruleset, options: type[MissionOptions], objective: Rule, interrupt: Rule) -> None:
        self._options, self._objective, self._interrupt = options, objective, interrupt
        self._multi_step = rules.rule(
            "multi-step",
            "A side wins once every one of its critical objectives stands achieved, if it has any.",
            source=alexander("Multi-Step Objectives"),
            waivable=False,
        )
        self._toggle = rules.rule(
            "toggle",
            """While a toggle stands achieved, any other side may try to undo it. That is an attempt like any other, and
            can be interrupted.""",
            source=alexander("Tug-of-War"),
        )
        self._one_chance = rules.rule(
            "one-chance",
            "An objective with one chance is closed to everyone after the first attempt that fails or is stopped.",
            source=alexander("Just One Chance"),
            refusal="there was one chance at {objective}, and it is gone",
        )
        self._ending = rules.rule(
            "ending",
            """A win by objectives closes the encounter. A table may fight on instead, until one side is left; the win
            then holds, whoever is left, unless an objective has been undone (reading).""",
            source=alexander("Ending the Fight"),
            options=("after-objective",),
            waivable=False,
        )
        rules.action("objective", positional=("name", "side", "skill", "difficulty"), anytime=True)(Objective)
        rules.state(of="objective")(Goal)
        rules.state(lasts=False)(Attempts)
        rules.readout(of="objective")(attempted_by)
        rules.question("objective")(AskObjective)
        rules.answer(objective, "{name}: {values}.")(_sheet)
        for event, (name, text, working) in WORDING.items():
            rules.event(name, text, working=working, private=PRIVATE.get(event))(event)
        for evolver in EVOLVERS:
            rules.evolve(evolver)
        rules.decide(self._set)
        rules.scene(objectives_panel)
        for listener in (self._came_up, self._fell, self._side_may_be_gone, self._added, self._corrected):
            rules.listen(listener)

    def require_open(self, turn: Turn, actor: str, objective: str) -> Goal:
        """Refuses an attempt that the actor may not make."""
        goal = turn.world.get(Goal, objective)
        turn.require(not goal.lost, self._one_chance, objective=objective)
        if owns(turn, actor, goal):
            if goal.achieved:
                turn.refuse(self._objective, "{objective} is already achieved", objective=objective)
        elif goal.achieved:
            template = "{objective} is achieved, and is not a toggle, so it cannot be undone"
            turn.require(goal.toggle, self._toggle, template, objective=objective)
        else:
            turn.require(
                False,
                self._toggle if goal.toggle else self._objective,
                "{objective} is an objective for {side}, and {actor} is with {theirs}"
                "{toggle?; it can be undone only once it is achieved}",
                objective=objective,
                side=goal.side,
                actor=actor,
                theirs=turn.side(actor),
                toggle=goal.toggle,
            )
        return goal

    def attempted(self, turn: Turn, actor: str, objective: str, outcome: Outcome, shot: int | None = None) -> None:
        goal = turn.world.get(Goal, objective)
        undoing = goal.achieved and not owns(turn, actor, goal)
        working = (outcome.difficulty, outcome.terms, outcome.exceptional)
        event = Attempted(actor, objective, outcome.total, outcome.success, shot, *working, undoing)
        turn.emit(event, self._objective)
        if not outcome.success:
            self._use_up_chance(turn, objective)

    def require_pending(self, turn: Turn, actor: str, target: str, objective: str | None) -> str:
        """The objective of the attempt that the actor would interrupt: the one named, or the target's earliest."""
        attempts = [name for name in pending(turn, target) if objective in (None, name)]
        if actor == target:
            turn.refuse(self._interrupt, "{actor} cannot interrupt their own attempt", actor=actor)
        if not attempts:
            template = "{target} has no attempt pending{objective? on {objective}}, so there is nothing to interrupt"
            turn.refuse(self._interrupt, template, target=target, objective=objective)
        return attempts[0]

    def interrupted(
        self, turn: Turn, interruption: Interruption, roller: str, outcome: Outcome, shot: int | None = None
    ) -> None:
        """`outcome` is the roller's, so the attempt is stopped by the interrupter's success or the target's failure."""
        actor, target, objective, using = interruption
        stopped = outcome.success == (roller == actor)
        working = (outcome.total, outcome.difficulty, outcome.terms, outcome.exceptional, outcome.against)
        turn.emit(Interrupted(actor, target, stopped, shot, objective, using, roller, *working), self._interrupt)
        if stopped:
            self._use_up_chance(turn, objective)
        elif turn.options(self._options).failed_interrupt == "achieves" and objective in pending(turn, target):
            self._complete(turn, target, objective)

    def _set(self, turn: Turn, action: Objective) -> None:
        turn.claim(action.name)
        flags = (action.critical, action.one_chance, action.toggle)
        event = ObjectiveSet(action.name, turn.side_named(action.side), action.skill, action.difficulty, *flags)
        turn.emit(event, self._objective)
        sides = {turn.side(actor) for actor in turn.world.names("actor")}
        if len(sides) > 1 and event.side not in sides:
            turn.emit_for_gm(SideEmpty(event.side), self._objective)

    def _use_up_chance(self, turn: Turn, objective: str) -> None:
        goal = turn.world.get(Goal, objective)
        if goal.one_chance and not goal.lost:
            turn.emit(ChanceLost(objective), self._one_chance)

    def _complete(self, turn: Turn, actor: str, objective: str) -> None:
        goal = turn.world.get(Goal, objective)
        if not goal.achieved:
            turn.emit(Achieved(objective, actor), self._objective)
        elif not owns(turn, actor, goal):
            turn.emit(Undone(objective, actor), self._toggle)
        for other in attempters(turn, objective):
            turn.emit(AttemptLapsed(other, objective, "it has already been done"), self._objective)
        if goal.critical and not goal.achieved:
            self._win_if_accomplished(turn, goal.side)

    def _win_if_accomplished(self, turn: Turn, side: str) -> None:
        if objectives := accomplished(turn, side):
            side = turn.side_named(side)
            if victor(turn) in (None, side):
                turn.emit(MissionAccomplished(side, objectives), self._multi_step)
            if turn.options(self._options).after_objective == "end" and not turn.ended:
                turn.emit(EncounterEnded(side), self._ending)

    def _came_up(self, turn: Turn, event: TurnStarted) -> None:
        while attempts := pending(turn, event.actor):
            self._complete(turn, event.actor, attempts[0])

    def _fell(self, turn: Turn, event: ActorOut | ActorDown) -> None:
        why = "they are out" if isinstance(event, ActorOut) else "they are down"
        for objective in pending(turn, event.actor):
            turn.emit(AttemptLapsed(event.actor, objective, why), self._objective)

    def _side_may_be_gone(self, turn: Turn, event: ActorOut | ActorRemoved) -> None:
        """The engine would give the win to whoever is left, though the winners may only have made their escape."""
        if not turn.ended and (side := victor(turn)) is not None:
            left = {turn.side(actor) for actor in turn.actors()}
            if len(left) <= 1 and side not in left:
                turn.emit(EncounterEnded(side), self._ending)

    def _added(self, turn: Turn, event: ActorAdded) -> None:
        self._drop_pointless(turn, event.actor, pending(turn, event.actor))

    def _corrected(self, turn: Turn, event: Corrected) -> None:
        goal = turn.world.find(Goal, event.name)
        if goal is None and event.values.keys() & {"side", "attempting"}:
            self._drop_pointless(turn, event.name, pending(turn, event.name))
        elif goal is not None and event.values.keys() & {"side", "achieved", "critical", "toggle"}:
            for actor in attempters(turn, event.name):
                self._drop_pointless(turn, actor, (event.name,))
            if goal.achieved or not goal.critical:
                self._win_if_accomplished(turn, goal.side)

    def _drop_pointless(self, turn: Turn, actor: str, objectives: Sequence[str]) -> None:
        for objective in dict.fromkeys(objectives):
            if not turn.in_play(actor):
                turn.emit(AttemptLapsed(actor, objective, "they are out"), self._objective)
            elif not has_reason(turn, actor, turn.world.get(Goal, objective)):
                turn.emit(AttemptLapsed(actor, objective, "it is not theirs to achieve or undo"), self._objective)


def attempted_by(look: Look, objective: str) -> tuple[str, ...]:
    """Those with an attempt pending on it."""
    return tuple(attempters(look, objective))


def _sheet(look: Look, question: AskObjective) -> Sheet:
    return Sheet(look.sheet(question.name))


def tally(events: Sequence[Event]) -> dict[str, int]:
    """What became of one run's attempts."""
    kinds = list(map(type, events))
    return {
        "attempts": kinds.count(Attempted),
        "attempts stopped": len([event for event in events if type(event) is Interrupted and event.stopped]),
        "objectives achieved": kinds.count(Achieved),
    }

"""Objectives in a game of rounds: the add-on's own rules, paid for and rolled in the base game's way."""

from typing import Annotated

from turnlog import Action, Dictated, Look, Name, Ruleset, Turn
from turnlog_objectives.goals import Goal, MissionOptions, ObjectiveName, Outcome, Using
from turnlog_objectives.mission import Interruption, Mission, alexander

rules = Ruleset("objectives", version=1, title="Mission-critical objectives, for any game with turns", needs_turns=True)
rules.options(MissionOptions)
rules.in_plain_sight("shot")

OBJECTIVE = rules.rule(
    "objective",
    """An attempt uses the actor's action, and the base game's usual check if the objective has a skill or a difficulty.
    A success stays pending until their next turn starts, and is then achieved for free. After a failure they may try
    again. A pending attempt is lost if they are put out.""",
    source=alexander("Coda: In Other Systems"),
)
INTERRUPT = rules.rule(
    "interrupt",
    """Anyone else may use their action against a pending attempt. (reading) The interrupter makes the base game's usual
    check, with the objective's skill and difficulty unless others are named, and a success stops the attempt. If they
    fail, the attempt is completed there and then.""",
    source=alexander("Coda: In Other Systems"),
    options=("failed-interrupt",),
)

mission = Mission(rules, MissionOptions, OBJECTIVE, INTERRUPT)


@rules.action("attempt", rolls={"attempt": None}, checks=True)
class Attempt(Action):
    """Use your action to try for an objective, or to undo another side's toggle."""

    objective: ObjectiveName


@rules.action("interrupt", rolls={"interrupt": None}, positional=("target", "using"), checks=True)
class Interrupt(Action):
    """Use your action to stop someone's pending attempt."""

    target: Name
    using: Annotated[Using, "speed and stunt make the base game's plain check, at its usual difficulty"] = "skill"
    skill: Annotated[str | None, "if not the objective's"] = None
    difficulty: Annotated[Dictated[int | None], "if not the objective's"] = None
    objective: Annotated[ObjectiveName | None, "which one, if they have several pending"] = None


@rules.calculation("objective-difficulty", OBJECTIVE)
def difficulty(look: Look, objective: str, stated: int) -> int:
    """The difficulty of a check to attempt an objective or to interrupt an attempt, where one is stated."""
    return stated


def _check(turn: Turn, actor: str, objective: str, skill: str | None, stated: int | None, roll: str) -> Outcome:
    needed = None if stated is None else difficulty(turn, objective, stated)
    checked = turn.make_check(actor, skill, needed, roll)
    # The base game's own event says what the difficulty means, which is not always a total to reach.
    return Outcome(checked.success, checked.total)


@rules.decide
def attempt(turn: Turn, action: Attempt) -> None:
    actor, objective = action.actor, action.objective
    turn.spend_action(actor)
    goal = mission.require_open(turn, actor, objective)
    outcome = Outcome(success=True)
    if goal.needs_check:
        outcome = _check(turn, actor, objective, goal.skill, goal.difficulty, "attempt")
    mission.attempted(turn, actor, objective, outcome)


@rules.decide
def interrupt(turn: Turn, action: Interrupt) -> None:
    actor = action.actor
    turn.spend_action(actor)
    objective = mission.require_pending(turn, actor, action.target, action.objective)
    goal = turn.world.get(Goal, objective)
    is_as_stated = (action.using == "skill" or goal.difficulty is None) and action.skill in (None, goal.skill)
    template = "{objective} is interrupted with its own skill and difficulty"
    turn.require_of_players(is_as_stated, INTERRUPT, template, objective=objective)
    skill, stated = (goal.skill, goal.difficulty) if action.using == "skill" else (None, None)
    stated = stated if action.difficulty is None else action.difficulty
    outcome = _check(turn, actor, objective, action.skill or skill, stated, "interrupt")
    mission.interrupted(turn, Interruption(actor, action.target, objective, action.using), actor, outcome)

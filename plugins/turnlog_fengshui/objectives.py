"""Attempting and interrupting objectives on the shot counter. What follows from either is in turnlog_objectives."""

from typing import Annotated

from turnlog import Action, Look, Name, Turn, keyword
from turnlog_fengshui.attack import land, launch
from turnlog_fengshui.book import Choices, is_hero, rules
from turnlog_fengshui.boost import with_boosts
from turnlog_fengshui.counter import shot_of
from turnlog_fengshui.falling import check_heroes
from turnlog_fengshui.fortune import WithFortune, conclude, spend_fortune
from turnlog_fengshui.shots import pay, require_shot, shot_cost
from turnlog_fengshui.stakes import CalledOff, Stake, concludes
from turnlog_fengshui.swerve import USUAL_DIFFICULTY, Check, difficulty_of, roll_check, skill_terms, value_of
from turnlog_objectives.goals import Goal, ObjectiveName, Outcome, Using, pending
from turnlog_objectives.mission import Interruption, Mission, alexander

OBJECTIVE = rules.rule(
    "objective",
    """Attempting an objective takes 5 shots, or 3 if it is not critical, and a check if it has a skill. A success is
    pending until the actor is next up, even if that is in a later sequence; (reading) it is then achieved for no shots.
    An attempt that fails or is stopped can be made again. A pending attempt is lost if the actor is put out
    (reading).""",
    source=alexander("Mission Critical Objectives") + ' and "Non-Critical Mission Objectives"',
)
INTERRUPT = rules.rule(
    "interrupt",
    """Interrupting a pending attempt takes 3 shots, (reading) when the interrupter is up. The hero always rolls. A hero
    stops a GM character with an attack stunt, or with a skill check against their value in that skill. A GM character
    stops a hero who fails a skill check against the GM character's value in it, or their Speed. (reading) The skill is
    the objective's unless another is named, and Speed if there is none. If the attempt is not stopped, it is completed
    there and then. (reading) Between two heroes or two GM characters, the interrupter rolls.""",
    source=alexander("Mission Critical Objectives"),
    options=("failed-interrupt",),
)

# Mission declares the rules fengshui.multi-step, fengshui.toggle, fengshui.one-chance and fengshui.ending.
mission = Mission(rules, Choices, OBJECTIVE, INTERRUPT)


@rules.action("attempt", rolls={"attempt": 6, "fortune": 6})
class Attempt(Action):
    """Try for an objective, or to undo another side's toggle."""

    objective: ObjectiveName
    fortune: WithFortune = False


@rules.action("interrupt", rolls={"interrupt": 6, "fortune": 6, "up": 6}, positional=("target", "using"))
class Interrupt(Action):
    """Try to stop a pending attempt. dice= is the one roll, whoever makes it."""

    target: Name
    using: Annotated[Using, "a hero has skill or stunt, and a GM character skill or speed"] = "skill"
    skill: Annotated[str | None, "if not the objective's"] = None
    objective: Annotated[ObjectiveName | None, "which one, if they have several pending"] = None
    fortune: WithFortune = False


def skill_for(goal: Goal) -> str:
    return goal.skill or "Speed"


def stated_difficulty(goal: Goal) -> int:
    return USUAL_DIFFICULTY if goal.difficulty is None else goal.difficulty


def _outcome(check: Check) -> Outcome:
    return Outcome(check.success, check.total, check.difficulty, check.terms, check.exceptional)


@rules.decide
def attempt(turn: Turn, action: Attempt) -> None:
    actor, objective = action.actor, action.objective
    require_shot(turn, actor)
    goal = mission.require_open(turn, actor, objective)
    pay(turn, actor, shot_cost(turn, actor, "critical attempt" if goal.critical else "attempt"))
    if not goal.needs_check:
        mission.attempted(turn, actor, objective, Outcome(success=True), shot_of(turn, actor))
        return
    if action.fortune:
        spend_fortune(turn, actor)
    needed = difficulty_of(turn, objective, stated_difficulty(goal))
    check = with_boosts(turn, roll_check(turn, "attempt", actor, skill_terms(turn, actor, skill_for(goal)), needed))
    conclude(turn, Stake("attempt", actor, objective=objective), check, fortune=action.fortune)


@concludes("attempt")
def _attempted(turn: Turn, stake: Stake, check: Check) -> None:
    if turn.in_play(stake.actor):
        mission.attempted(turn, stake.actor, stake.objective, _outcome(check), shot_of(turn, stake.actor))
    else:
        turn.emit(CalledOff(stake.actor, "attempt"), OBJECTIVE)


def ways_to_interrupt(look: Look, actor: str, target: str) -> tuple[Using, ...]:
    if is_hero(look, actor) == is_hero(look, target):
        return "skill", "speed", "stunt"
    return ("skill", "stunt") if is_hero(look, actor) else ("skill", "speed")


@rules.decide
def interrupt(turn: Turn, action: Interrupt) -> None:
    actor, target, using = action.actor, action.target, action.using
    require_shot(turn, actor)
    objective = mission.require_pending(turn, actor, target, action.objective)
    usual = skill_for(turn.world.get(Goal, objective))
    skill, template = action.skill or usual, "{objective} is interrupted with {skill}, or in a race with speed"
    is_usual = keyword(skill) in (keyword(usual), "speed")
    turn.require_of_players(is_usual, INTERRUPT, template, objective=objective, skill=usual)
    turn.require(
        using in ways_to_interrupt(turn, actor, target) or using == keyword(skill) == "speed",
        INTERRUPT,
        "{hero?a hero interrupts with using=stunt or using=skill; for a race, add skill=speed|"
        "a GM character makes the hero roll, with using=skill or using=speed}",
        hero=is_hero(turn, actor),
    )
    pay(turn, actor, shot_cost(turn, actor, "interrupt"))
    resists = using != "stunt" and is_hero(turn, target) and not is_hero(turn, actor)
    roller, opponent = (target, actor) if resists else (actor, target)
    if action.fortune:
        spend_fortune(turn, roller)
    stake = Stake("interrupt", actor, (target,), objective, using)
    if using == "stunt":
        launch(turn, stake, action.fortune)
        return
    opposed = "Speed" if using == "speed" else skill
    needed = difficulty_of(turn, opponent, value_of(turn, opponent, opposed))
    check = roll_check(turn, "interrupt", roller, skill_terms(turn, roller, skill if resists else opposed), needed)
    stake = stake.but(against=f"{opponent}'s {opposed}")
    conclude(turn, stake, with_boosts(turn, check) if resists else check, fortune=action.fortune)


@concludes("interrupt")
def _interrupted(turn: Turn, stake: Stake, check: Check) -> None:
    actor, (target,), outcome, against = stake.actor, stake.targets, _outcome(check), stake.against
    if not turn.in_play(actor) or stake.objective not in pending(turn, target):
        turn.emit(CalledOff(actor, "interruption"), INTERRUPT)
        return
    wounded = []
    if stake.using == "stunt":
        (blow,) = land(turn, stake, check)
        # With failed-stunt=hits, a blow that fells the target stops them, stunt or no stunt.
        margin = (blow.stunt_needs or 0) if turn.in_play(target) else 0
        against = f"Defense {blow.defense}" + (f" + {margin} for the stunt" if margin else "")
        outcome = outcome.but(success=blow.hit and blow.outcome >= margin, difficulty=blow.defense + margin)
        wounded = [target] if blow.wounds else []
    interruption = Interruption(actor, target, stake.objective, stake.using or "skill")
    mission.interrupted(turn, interruption, check.actor, outcome.but(against=against), shot_of(turn, actor))
    check_heroes(turn, wounded)

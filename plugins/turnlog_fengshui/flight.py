"""Fleeing the fight, and the one chance to stop it."""

from collections.abc import Mapping

from turnlog import Action, ActorOut, Event, Look, Name, Terms, Turn, Window
from turnlog_fengshui.book import BASE, rules
from turnlog_fengshui.fortune import WithFortune, conclude, spend_fortune
from turnlog_fengshui.orders import obey, orders_of
from turnlog_fengshui.shots import pay, reaction_cost, require_shot, shot_cost
from turnlog_fengshui.stakes import Stake, concludes
from turnlog_fengshui.swerve import Check, difficulty_of, roll_check, skill_terms, value_of

FLEE = rules.rule(
    "flee",
    """(base) Fleeing takes 3 shots. The first opponent who chooses to chase pays 3 shots, out of turn, and keeps the
    runner in the fight with a Speed check against the runner's Speed. Otherwise the runner gets away.""",
    source=f'{BASE}, under "Cheesing It"',
)


@rules.action("flee")
class Flee(Action):
    """Leave the fight, unless an opponent catches you."""


@rules.action("chase", rolls={"chase": 6, "fortune": 6})
class Chase(Action):
    """Answer someone's flight: 3 shots, and a Speed check to stop them."""

    fortune: WithFortune = False


@rules.window("chase", "{runner} runs for it, and one opponent may give chase.", answers=("chase",))
class Fleeing(Window):
    runner: Name


@rules.event(
    "chased",
    "{actor} {stopped?catches|cannot catch} {target}: {total} against Speed {difficulty}.",
    working="{terms?{terms:sum} = {total}}",
)
class Chased(Event):
    actor: Name
    target: Name
    stopped: bool
    total: int
    difficulty: int
    exceptional: bool
    terms: Terms


@rules.decide
def flee(turn: Turn, action: Flee) -> None:
    require_shot(turn, action.actor)
    pay(turn, action.actor, shot_cost(turn, action.actor, "flee"))
    if turn.waives(FLEE):
        _get_away(turn, action.actor)
    else:
        turn.open_window(Fleeing(action.actor), FLEE, turn.opponents(action.actor), until_first=True)


@rules.decide
def chase(turn: Turn, action: Chase) -> None:
    actor, window = action.actor, turn.window(Fleeing)
    if window is None or not turn.in_play(window.runner):
        turn.refuse(FLEE, "no one is fleeing, so there is no one to chase")
    pay(turn, actor, reaction_cost(turn, actor, "chase"), reaction=True)
    if action.fortune:
        spend_fortune(turn, actor)
    needed = difficulty_of(turn, window.runner, value_of(turn, window.runner, "Speed"))
    check = roll_check(turn, "chase", actor, skill_terms(turn, actor, "Speed"), needed)
    conclude(turn, Stake("chase", actor, (window.runner,)), check, fortune=action.fortune)


@concludes("chase")
def _chased(turn: Turn, stake: Stake, check: Check) -> None:
    (runner,) = stake.targets
    if turn.in_play(runner):
        numbers = (check.total, check.difficulty, check.exceptional, check.terms)
        turn.emit(Chased(stake.actor, runner, check.success, *numbers), FLEE)
        if not check.success:
            _get_away(turn, runner)


@rules.standing_order
def chase_as_ordered(look: Look, window: Fleeing, actor: str) -> Action | None:
    return obey(orders_of(look, actor).chase, Chase(actor))


@rules.closes
def unchallenged(turn: Turn, window: Fleeing, answers: Mapping[str, str]) -> None:
    # A chaser who was removed while deciding on Fortune never finished the chase.
    chasers = [actor for actor, verb in answers.items() if verb == "chase" and turn.world.kind_of(actor)]
    if not chasers and turn.in_play(window.runner):
        _get_away(turn, window.runner)


def _get_away(turn: Turn, runner: str) -> None:
    turn.emit(ActorOut(runner, "gets away"), FLEE)

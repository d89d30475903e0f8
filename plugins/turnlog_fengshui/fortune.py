"""Fortune: a die added to a check, declared with it or in a window once it is rolled."""

from collections.abc import Mapping
from typing import Annotated

from turnlog import Action, Event, Look, Name, Pass, Rule, Turn, Window, World
from turnlog_fengshui.book import Choices, Traits, rules, traits
from turnlog_fengshui.orders import obey, orders_of
from turnlog_fengshui.stakes import Stake, carry_out
from turnlog_fengshui.swerve import SWERVE, Check

WithFortune = Annotated[bool, "whoever rolls spends a point of Fortune, for +d6"]


@rules.window("fortune", "{actor} has {total} against {difficulty}, and may add a Fortune die.", answers=("fortune",))
class Rolled(Window):
    actor: Name
    total: int
    difficulty: int
    check: Check
    stake: Stake


@rules.action("fortune", rolls={"fortune": 6})
class SpendFortune(Action):
    """Add a Fortune die to the check that you have just rolled. It needs the option fortune=after."""


@rules.event(
    "fortune-spent",
    "{actor} spends a point of Fortune, and has {left} left.",
    private="{actor} spends a point of Fortune.",
)
class FortuneSpent(Event):
    actor: Name
    left: int


def spend_fortune(turn: Turn, actor: str, rule: Rule = SWERVE) -> None:
    points = traits(turn, actor).fortune
    turn.require(points > 0, rule, "{actor} has no Fortune to spend", actor=actor)
    if points > 0:
        turn.emit(FortuneSpent(actor, points - 1), rule)


@rules.evolve
def fortune_spent(world: World, event: FortuneSpent) -> None:
    world.update(Traits, event.actor, fortune=event.left)


def _with_die(turn: Turn, check: Check) -> Check:
    return check.plus("Fortune", turn.roll("fortune", 1, 6, by=check.actor)[0])


def offer_fortune(turn: Turn, stake: Stake, check: Check) -> bool:
    """Opens a window if the roller may still spend a point. If it does, the window concludes the stake."""
    offered = turn.options(Choices).fortune == "after" and traits(turn, check.actor).fortune > 0
    if offered:
        turn.open_window(Rolled(check.actor, check.total, check.difficulty, check, stake), SWERVE, [check.actor])
    return offered


def conclude(turn: Turn, stake: Stake, check: Check, *, fortune: bool) -> None:
    """`fortune` says that a point was spent beforehand. A reported total already holds its die."""
    if fortune:
        carry_out(turn, stake, _with_die(turn, check) if check.terms else check)
    elif not offer_fortune(turn, stake, check):
        carry_out(turn, stake, check)


@rules.decide
def spend_after(turn: Turn, action: SpendFortune) -> None:
    if turn.window(Rolled) is None:
        template = "no check is waiting for Fortune; declare it with the check, as fortune=yes"
        turn.refuse(SWERVE, template)
    spend_fortune(turn, action.actor)


@rules.standing_order
def spend_as_ordered(look: Look, window: Rolled, actor: str) -> Action | None:
    order = orders_of(look, actor).spend
    return Pass(actor) if order == "always" and window.check.success else obey(order, SpendFortune(actor))


@rules.closes
def conclude_once_answered(turn: Turn, window: Rolled, answers: Mapping[str, str]) -> None:
    check = _with_die(turn, window.check) if answers.get(window.actor) == "fortune" else window.check
    carry_out(turn, window.stake, check)

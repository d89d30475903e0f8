"""Fortune: a die added to a check, declared with it or in a window once it is rolled."""

from collections.abc import Callable, Mapping
from typing import Annotated

from turnlog import Action, Data, Event, Look, Name, Pass, Rule, Terms, Turn, Window, World
from turnlog_fengshui.book import Choices, Traits, rules, traits
from turnlog_fengshui.orders import obey, orders_of
from turnlog_fengshui.swerve import SWERVE, Check
from turnlog_objectives.goals import Using

WithFortune = Annotated[bool, "whoever rolls spends a point of Fortune, for +d6"]


class Stake(Data):
    """What a check decides. It is data, because the answer to a window may come in another process."""

    kind: str
    actor: str
    targets: tuple[str, ...] = ()
    objective: str = ""
    using: Using | None = None
    dodging: tuple[str, ...] = ()
    defense: Terms = ()
    against: str = ""


Conclusion = Callable[[Turn, Stake, Check], None]
_CONCLUSIONS: dict[str, Conclusion] = {}


def concludes(kind: str) -> Callable[[Conclusion], Conclusion]:
    """Marks the function that carries out a kind of stake, once its check is final."""
    return lambda conclusion: _CONCLUSIONS.setdefault(kind, conclusion)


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


@rules.event("fortune-spent", "{actor} spends a point of Fortune, and has {left} left.")
class FortuneSpent(Event):
    actor: Name
    left: int


@rules.event("called-off", "{actor}'s {what} comes to nothing, because someone it concerns is gone.")
class CalledOff(Event):
    actor: str
    what: str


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
        _CONCLUSIONS[stake.kind](turn, stake, _with_die(turn, check) if check.terms else check)
    elif not offer_fortune(turn, stake, check):
        _CONCLUSIONS[stake.kind](turn, stake, check)


@rules.decide
def spend_after(turn: Turn, action: SpendFortune) -> None:
    if turn.window(Rolled) is None:
        template = "no check is waiting for Fortune; declare it with the check, as fortune=yes"
        turn.refuse(SWERVE, template)
    spend_fortune(turn, action.actor)


@rules.standing_order
def as_ordered(look: Look, window: Rolled, actor: str) -> Action | None:
    order = orders_of(look, actor).spend
    return Pass(actor) if order == "always" and window.check.success else obey(order, SpendFortune(actor))


@rules.closes
def go_on(turn: Turn, window: Rolled, answers: Mapping[str, str]) -> None:
    check = _with_die(turn, window.check) if answers.get(window.actor) == "fortune" else window.check
    _CONCLUSIONS[window.stake.kind](turn, window.stake, check)

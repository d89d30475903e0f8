"""Standing orders: what each member does while the watches pass."""

from typing import Annotated, Literal

from turnlog import Action, Between, Component, Event, Name, Turn, Unlisted, World
from turnlog_hexcrawl.book import ACTIONS, WATCHES_A_DAY, Choices, alexander, rules

DUTY = rules.rule(
    "duty",
    """Members take watch actions, some of them only in one kind of watch or at one pace, and may give them as standing
    orders. Each member has one duty at a time, carried out in every watch that allows it. In a rest watch, sentinels
    and scouts stay at their duty and everyone else rests (reading).""",
    source=alexander(ACTIONS) + ", in its opening",
    options=("duties",),
    waivable=False,
)

Duty = Literal[
    "navigator",
    "forager",
    "sentinel",
    "scout",
    "outrider",
    "tracker",
    "pack-puller",
    "trailblazer",
    "sighting",
    "cover-tracks",
    "resting",
    "none",
]
Seeking = Annotated[Literal["food", "water", "both"], "a forager's aim; with both, the day's first find is water"]
Task = Annotated[Literal["report", "pathfinding"], "a scout's"]
Group = Annotated[str | None, "scouts or outriders with the same group go together"]
During = Annotated[tuple[Annotated[int, Between(1, WATCHES_A_DAY)], ...], "only in these watches of the day"]


@rules.state(lasts=True)
class Orders(Component):
    duty: Duty = "none"
    seeking: Seeking | None = None
    task: Task | None = None
    group: Group = None
    during: During = ()


@rules.action("duty", anytime=True)
class TakeDuty(Action):
    """Take a duty until further notice."""

    duty: Duty
    seeking: Seeking = "food"
    task: Task = "report"
    group: Group = None
    during: During = ()


@rules.event(
    "duty-taken",
    "{actor} {duty=none?has no duty|takes {duty} duty}{duty=forager?, seeking {seeking=both?water and food|{seeking}}}"
    "{duty=scout?, {task=report?to report|to find paths}}{group?, with the group {group}}"
    "{during?, during watches {during:list}|{sleepless?, day and night (during=1,2,3,4 would let them sleep)}}"
    "{ignored?; with duties=no this has no effect}.",
)
class DutyTaken(Event):
    actor: Name
    duty: Duty
    seeking: Seeking | None
    task: Task | None
    group: Group
    during: During
    ignored: bool
    sleepless: Unlisted[bool] = False


@rules.event("idle", "{actor} cannot {doing}: {cause}.")
class Idle(Event):
    actor: Name
    doing: str
    cause: str


@rules.decide
def take_duty(turn: Turn, action: TakeDuty) -> None:
    ignored = not turn.options(Choices).duties
    seeking, task = (
        action.seeking if action.duty == "forager" else None,
        action.task if action.duty == "scout" else None,
    )
    orders = (action.duty, seeking, task, action.group, action.during)
    turn.emit(DutyTaken(action.actor, *orders, ignored, action.duty in ("sentinel", "scout")), DUTY)


@rules.evolve
def duty_taken(world: World, event: DutyTaken) -> None:
    world.put(Orders(event.duty, event.seeking, event.task, event.group, event.during), event.actor)

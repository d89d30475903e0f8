"""Objectives and the attempts on them: what is kept, what can happen, and how it is told."""

from typing import Annotated, Literal

from turnlog import (
    Component,
    Data,
    Event,
    GmAction,
    Index,
    Look,
    Name,
    NewName,
    Options,
    Question,
    Refers,
    Terms,
    World,
    fold,
)

ObjectiveName = Annotated[str, Refers("objective")]
Using = Literal["skill", "speed", "stunt"]


class MissionOptions(Options):
    failed_interrupt: Annotated[
        Literal["achieves", "stands"], "whether a failed interruption completes the attempt or leaves it pending"
    ] = "achieves"
    after_objective: Annotated[Literal["end", "fight-on"], "what follows a win by objectives"] = "end"


class Objective(GmAction):
    """Give a side something to achieve in the middle of the fight."""

    name: NewName
    side: NewName
    skill: Annotated[str | None, "what an attempt is checked with"] = None
    difficulty: Annotated[int | None, "with no skill and no difficulty, an attempt needs no check"] = None
    critical: Annotated[bool, "the side needs it to win"] = True
    one_chance: Annotated[bool, "one failure ends all hope of it"] = False
    toggle: Annotated[bool, "other sides may undo it"] = False


class AskObjective(Question):
    """How an objective stands."""

    name: ObjectiveName


class Goal(Component):
    side: str
    skill: str | None
    difficulty: int | None
    critical: bool
    one_chance: bool
    toggle: bool
    achieved: bool = False
    lost: Annotated[bool, "its one chance is gone"] = False

    @property
    def needs_check(self) -> bool:
        return self.skill is not None or self.difficulty is not None


class Attempts(Component):
    attempting: Annotated[tuple[ObjectiveName, ...], "pending until their next turn"] = ()


class Victory(Component):
    side: str | None = None


ATTEMPTERS = Index(Attempts, lambda attempts: attempts.attempting)
CRITICAL = Index(Goal, lambda goal: [(fold(goal.side), goal.achieved)] if goal.critical else [])


class Outcome(Data):
    """How a check went. An attempt that needs none has no total."""

    success: bool
    total: int | None = None
    difficulty: int | None = None
    terms: Terms = ()
    exceptional: bool = False
    against: str = ""
    """What set the difficulty of an interruption."""


class ObjectiveSet(Event):
    objective: str
    side: str
    skill: str | None
    difficulty: int | None
    critical: bool
    one_chance: bool
    toggle: bool


class Attempted(Event):
    actor: Name
    objective: str
    total: int | None
    success: bool
    shot: int | None
    difficulty: int | None
    terms: Terms
    exceptional: bool
    undoing: bool


class Interrupted(Event):
    actor: Name
    target: Name
    stopped: bool
    shot: int | None
    objective: str
    using: Using
    roller: Name
    total: int | None
    difficulty: int | None
    terms: Terms
    exceptional: bool
    against: str


class Achieved(Event):
    objective: str
    actor: Name


class Undone(Event):
    objective: str
    actor: Name


class AttemptLapsed(Event):
    actor: Name
    objective: str
    why: str


class ChanceLost(Event):
    objective: str


class MissionAccomplished(Event):
    side: str
    objectives: tuple[str, ...]


_SUM = "{terms?{terms:sum} = {total}, against {difficulty}}"

# Each event's name, sentence and working.
TOLD: dict[type[Event], tuple[str, str, str]] = {
    ObjectiveSet: (
        "objective-set",
        "{objective} is a {critical?critical|lesser} objective for {side}{skill?, using {skill}}"
        "{difficulty=none?|, at difficulty {difficulty}}."
        "{one-chance? There is only one chance.}{toggle? Other sides can undo it.}",
        "",
    ),
    Attempted: (
        "attempted",
        "{actor} attempts {undoing?to undo }{objective}{total=none?, which needs no check| and gets {total}}"
        "{difficulty=none?| against {difficulty}}{exceptional?, an exceptional result}. "
        "{success?It is pending until {actor}'s next turn|The attempt fails}.",
        _SUM,
    ),
    Interrupted: (
        "interrupted",
        "{actor} {stopped?stops|fails to stop} {target}'s attempt on {objective}: {roller} gets {total}"
        "{difficulty=none?| against {difficulty}}{against? ({against})}{exceptional?, an exceptional result}.",
        _SUM,
    ),
    Achieved: ("achieved", "{actor} achieves {objective}.", ""),
    Undone: ("undone", "{actor} undoes {objective}.", ""),
    AttemptLapsed: ("attempt-lapsed", "{actor}'s attempt on {objective} lapses, because {why}.", ""),
    ChanceLost: ("chance-lost", "That was the only chance at {objective}.", ""),
    MissionAccomplished: (
        "mission-accomplished",
        "Every critical objective of {side} is achieved: {objectives:list}.",
        "",
    ),
}


def pending(look: Look, actor: str) -> tuple[str, ...]:
    """The objectives on which the actor has an attempt pending."""
    return look.world.get(Attempts, actor).attempting


def attempters(look: Look, objective: str) -> list[str]:
    """Those with an attempt pending on it."""
    return look.world.lookup(ATTEMPTERS, objective)


def owns(look: Look, actor: str, goal: Goal) -> bool:
    return fold(look.side(actor)) == fold(goal.side)


def has_reason(look: Look, actor: str, goal: Goal) -> bool:
    """Whether it is the actor's to achieve, or theirs to undo."""
    return not goal.achieved if owns(look, actor, goal) else goal.achieved and goal.toggle


def open_to(look: Look, actor: str) -> list[str]:
    """The objectives that the actor may attempt."""
    return [name for name, goal in look.world.all(Goal).items() if not goal.lost and has_reason(look, actor, goal)]


def rivals_attempting(look: Look, actor: str) -> list[str]:
    """Those on other sides whom the actor could interrupt."""
    busy = dict.fromkeys(other for name in look.world.all(Goal) for other in attempters(look, name))
    return [other for other in busy if look.side(other) != look.side(actor)]


def accomplished(look: Look, side: str) -> tuple[str, ...]:
    """The side's critical objectives if all are achieved, and otherwise none."""
    if look.world.lookup(CRITICAL, (fold(side), False)):
        return ()
    return tuple(look.world.lookup(CRITICAL, (fold(side), True)))


def victor(look: Look) -> str | None:
    """The side that won by objectives, for as long as they all stay achieved."""
    side = look.world.get(Victory).side
    return side if side is not None and accomplished(look, side) else None


def _strike_off(world: World, actor: str, objective: str) -> None:
    left = tuple(name for name in world.get(Attempts, actor).attempting if name != objective)
    world.put(Attempts(left), actor)


def _set(world: World, event: ObjectiveSet) -> None:
    world.create(event.objective, "objective")
    goal = Goal(event.side, event.skill, event.difficulty, event.critical, event.one_chance, event.toggle)
    world.put(goal, event.objective)


def _attempted(world: World, event: Attempted) -> None:
    attempting = world.get(Attempts, event.actor).attempting
    if event.success and event.objective not in attempting:
        world.put(Attempts((*attempting, event.objective)), event.actor)


def _interrupted(world: World, event: Interrupted) -> None:
    if event.stopped:
        _strike_off(world, event.target, event.objective)


def _completed(world: World, event: Achieved | Undone) -> None:
    world.update(Goal, event.objective, achieved=isinstance(event, Achieved))
    _strike_off(world, event.actor, event.objective)


def _lapsed(world: World, event: AttemptLapsed) -> None:
    _strike_off(world, event.actor, event.objective)


def _chance_lost(world: World, event: ChanceLost) -> None:
    world.update(Goal, event.objective, lost=True)


def _accomplished(world: World, event: MissionAccomplished) -> None:
    world.put(Victory(event.side))


EVOLVERS = (_set, _attempted, _interrupted, _completed, _lapsed, _chance_lost, _accomplished)

"""What can happen to an objective, and how it is told. `Mission` registers these with each ruleset that uses it."""

from turnlog import Event, Name, Terms, World
from turnlog_objectives.goals import Attempts, Goal, Using, Victory


class ObjectiveSet(Event):
    objective: str
    side: str
    skill: str | None
    difficulty: int | None
    critical: bool
    one_chance: bool
    toggle: bool


class SideEmpty(Event):
    side: str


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
PRIVATE: dict[type, str] = {
    Interrupted: "{actor} {stopped?stops|fails to stop} {target}'s attempt on {objective}: {roller} gets {total}."
}
"""What it is rolled against may be from the other's sheet."""
WORDING: dict[type[Event], tuple[str, str, str]] = {
    ObjectiveSet: (
        "objective-set",
        "{objective} is a {critical?critical|lesser} objective for {side}{skill?, using {skill}}"
        "{difficulty=none?|, at difficulty {difficulty}}."
        "{one-chance? There is only one chance.}{toggle? Other sides can undo it.}",
        "",
    ),
    SideEmpty: ("side-empty", "No one is on the side {side} yet, so check its spelling.", ""),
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

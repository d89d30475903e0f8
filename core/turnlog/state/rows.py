"""The rows that the engine itself keeps: sides, reaction windows, scenes and templates."""

from collections.abc import Mapping
from typing import Annotated, Any

from turnlog.registry.stack import Stack
from turnlog.schema.data import Component
from turnlog.schema.markers import OPTIONAL, StatValues
from turnlog.schema.names import fold, row_key
from turnlog.state.world import Index, World

SCENE_ONLY = "actor in a scene"
"""Outside scenes, the kind of entity that keeps the name of someone who was added in one."""


class Standing(Component):
    side: str = ""
    out: bool = False


class Helpless(Component):
    down: Annotated[bool, OPTIONAL, "alive but helpless, whether or not they are out of the fight"] = False


IN_PLAY = Index(Standing, lambda standing: () if standing.out else (standing.side,))


class FightState(Component):
    overt = True
    first_side: str = ""
    several: bool = False
    ended: bool = False
    winner: str | None = None


class OpenWindow(Component):
    """One row for each open reaction window, keyed by its depth."""

    fleeting = True
    overt = True
    kind: str
    values: Mapping[str, Any]
    opener: str | None
    ticket: int
    awaiting: tuple[str, ...]
    until_first: bool
    answers: tuple[tuple[str, str], ...] = ()


class Clock(Component):
    fleeting = True
    overt = True
    round: int = 0
    """That of the latest turn to begin."""


class SideSpelling(Component):
    """This and the rows below are kept outside scenes, for all of them."""

    side: str


class Campaign(Component):
    overt = True
    scenes_opened: int = 0


class Scene(Component):
    overt = True
    name: str
    rules: str
    serial: int
    fresh: tuple[str, ...]
    """The fields that no one brings in or takes out, as RULESET.FIELD."""


class Away(Component):
    """An actor who is in a scene. Their sheet there is the true one, and is copied back when it ends."""

    overt = True
    scene: str
    was_out: bool = False
    lent_side: str | None = None
    """The side that they are on for this scene only."""
    passing: bool = False
    """They leave the game when the scene ends."""


class Template(Component):
    """A sheet that is not in play. `stats` are keyed RULESET.FIELD."""

    gm_only = True
    name: str
    side: str | None
    hidden: bool
    stats: StatValues
    private: bool | None = None


def open_scenes(world: World) -> list[Scene]:
    """The latest comes last."""
    if not world.shared.scenes:
        return []
    return sorted(world.home.all(Scene).values(), key=lambda scene: scene.serial)


def scene_named(world: World, typed: str) -> Scene | None:
    return world.home.find(Scene, row_key(fold(typed)))


def latest(world: World) -> World:
    """The world of the latest open scene, or with none the one outside scenes."""
    scenes = open_scenes(world)
    return world.at(scenes[-1].name if scenes else "")


def whereabouts(world: World, name: str) -> World:
    """The world that holds an actor's true sheet."""
    away = world.home.find(Away, name)
    return world.at(away.scene if away else "")


def template_named(world: World, typed: str) -> Template | None:
    return world.home.find(Template, row_key(fold(typed)))


def stack_for(stack: Stack, world: World) -> Stack:
    """The stack that rules a world, given any of the log's."""
    if len(stack.games) == 1:
        return stack
    scene = scene_named(world, world.scene) if world.scene else None
    return stack.games[scene.rules] if scene else stack.first


def register_side(world: World, side: str) -> None:
    """Notes that a side takes part, which reopens a fight that another side had won."""
    contest = world.get(FightState)
    several = contest.several or contest.first_side not in ("", side)
    ended = contest.ended and contest.winner == side
    world.put(FightState(contest.first_side or side, several, ended, contest.winner if ended else None))
    world.home.put(SideSpelling(side), row_key(fold(side)))

"""Opening scenes, joining them and ending them."""

from collections.abc import Sequence
from typing import Annotated

from turnlog.kernel.look import Look
from turnlog.kernel.naming import actors_named
from turnlog.kernel.routing import known_scene
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import SCENE, Outside, rules
from turnlog.registry.namespace import qualified
from turnlog.registry.stack import Stack
from turnlog.rules.effects import leave_scene
from turnlog.rules.ending import settle
from turnlog.rules.transfer import bring_back, take_in
from turnlog.schema.data import Event, GmAction
from turnlog.schema.markers import STAT_NAMES, NewName, Unlisted
from turnlog.schema.names import fold, keyword, row_key
from turnlog.state.rows import Away, Campaign, Scene, scene_named
from turnlog.state.secrets import concealment
from turnlog.state.world import Entity, World


@rules.action("scene", positional=("name",))
class OpenScene(Outside):
    """Open a scene, with its own map, turn order and winner. The GM's lines go to the latest, or to scene=NAME."""

    name: NewName
    rules: Annotated[str | None, "the game that it is played under; by default, the first that has fights"] = None
    with_: Annotated[
        tuple[str, ...] | None, "actors, sides and expeditions; by default, all who are in no other scene"
    ] = None


@rules.action("join", anytime=True)
class JoinScene(GmAction):
    """Bring actors, sides or expeditions from outside into a scene that is open."""

    names: tuple[str, ...]


@rules.action("end-scene", positional=("name",), anytime=True)
class EndScene(Outside):
    """End a scene, by default the latest. Stats and wounds go on; positions, walls and initiative do not."""

    name: str | None = None


@rules.event("scene-opened", "The scene {name} opens{rules?, under {rules}}.")
class SceneOpened(Event):
    name: str
    rules: str
    fresh: Unlisted[Annotated[tuple[str, ...], STAT_NAMES]]


@rules.event("scene-joined", "{actors:list} {several?are|is} in it{side?, as the side {side}}.")
class SceneJoined(Event):
    actors: tuple[str, ...]
    side: str | None
    several: Unlisted[bool]


@rules.event("left-behind", "{actors:list} {several?leave|leaves} the game.")
class LeftBehind(Event):
    actors: tuple[str, ...]
    several: Unlisted[bool]


@rules.event("scene-closed", "The scene {name} ends{winner?, won by {winner}|, with no winner}.")
class SceneClosed(Event):
    name: str
    winner: str | None


@rules.event("scene-struck", quiet=True, gm_only=True)
class SceneStruck(Event):
    """Everyone has left a scene that has ended, and its world goes."""

    name: str


@rules.decide
def open_scene(turn: Turn, action: OpenScene) -> None:
    outside = [actor for actor in turn.world.names("actor") if not turn.scene_of(actor)]
    actors = outside if action.with_ is None else _meant(turn, action.with_)
    begin(turn, action.name, game_for(turn, action.rules))
    with turn.within(action.name):
        admit_all(turn, actors)
    go_on_outside(turn)


@rules.decide
def join(turn: Turn, action: JoinScene) -> None:
    if not turn.scene:
        turn.refuse(SCENE, "join brings actors into an open scene, and this line is for none")
    admit_all(turn, _meant(turn.at(None), action.names))
    with turn.within(""):
        go_on_outside(turn)


@rules.decide
def end_scene(turn: Turn, action: EndScene) -> None:
    if not turn.scenes():
        turn.refuse(SCENE, "no scene is open, so there is none to end")
    scene = turn.at(known_scene(turn.world, action.name or turn.extras.scene or turn.scenes()[-1]).name)
    turn.emit(SceneClosed(scene.world.scene, scene.winner), SCENE)
    actors = scene.world.names("actor")
    passing = [actor for actor in actors if turn.world.get(Away, actor).passing]
    with turn.within(scene.world.scene):
        for actor in (actor for actor in actors if actor not in passing):
            leave_scene(turn, actor)
    for actor in actors:
        if actor not in passing:
            bring_back(turn, actor)
    for group in _hidden_apart(turn, passing):
        turn.emit(LeftBehind(group, len(group) > 1), SCENE)
    if any(
        not turn.in_play(actor) and not turn.scene_of(actor) and actor not in actors
        for actor in turn.world.names("actor")
    ):
        turn.decision.needs_victory_check |= {""}  # The fight outside may have been waiting on those who were away.
    turn.emit(SceneStruck(scene.world.scene), SCENE)
    go_on_outside(turn)


def game_for(turn: Turn, typed: str | None) -> Stack:
    stack = turn.stack.first
    if typed is None:
        return stack.games[next(iter(turn.fight_rules()), stack.name)]
    game = stack.game_of(keyword(typed))
    if game is None:
        template = 'no game named "{name}" is in use; this log has {games:list}, from its "use" lines'
        turn.refuse(SCENE, template, name=typed, games=tuple(stack.games))
    return game


def begin(turn: Turn, name: str, game: Stack) -> None:
    if fold(name) == "none":
        turn.refuse(SCENE, "a scene cannot be named none, because scene=none is the world outside scenes")
    if taken := scene_named(turn.world, name):
        turn.refuse(SCENE, "the scene {name} is already open", name=taken.name)
    lines = [line for line in game.sheets["actor"].values() if line.component]
    turn.emit(SceneOpened(name, game.name, tuple(qualified(line) for line in lines if not line.lasts)), SCENE)


def admit_all(turn: Turn, actors: Sequence[str]) -> None:
    announce(turn, actors, None)
    for actor in actors:
        take_in(turn, actor)


def announce(turn: Turn, actors: Sequence[str], side: str | None) -> None:
    for group in _hidden_apart(turn, actors):
        turn.emit(SceneJoined(group, side, len(group) > 1), SCENE)


def go_on_outside(turn: Turn) -> None:
    """A fight outside scenes passes the turn on from someone who has left it."""
    with turn.within(""):
        if turn.actors() and not turn.ended:
            settle(turn, whatever_the_verb=True)


def _hidden_apart(look: Look, actors: Sequence[str]) -> list[tuple[str, ...]]:
    """The hidden are named apart, so that players are still told of the rest."""
    groups: dict[str | None, list[str]] = {}
    for actor in actors:
        hidden = concealment(look.world, actor)
        groups.setdefault(hidden.side if hidden else None, []).append(actor)
    return list(map(tuple, groups.values()))


def _meant(home: Look, typed: Sequence[str]) -> list[str]:
    """A side or an expedition brings those of its own who are free. An actor who is named must be."""
    actors: list[str] = []
    for each in typed:
        named = actors_named(home, each)
        free = [actor for actor in named if not home.scene_of(actor)]
        if not free:
            template = "{name} is in the scene {scene}, and no one is in two"
            home.refuse(SCENE, template, name=named[0], scene=home.scene_of(named[0]))
        actors += free
    return sorted(set(actors), key=lambda actor: home.world.get(Entity, actor).serial)


@rules.evolve
def scene_opened(world: World, event: SceneOpened) -> None:
    serial = world.get(Campaign).scenes_opened + 1
    world.put(Campaign(serial))
    world.put(Scene(event.name, event.rules, serial, event.fresh), row_key(fold(event.name)))
    world.open_scene(event.name)


@rules.evolve
def left_behind(world: World, event: LeftBehind) -> None:
    for actor in event.actors:
        world.delete(actor)


@rules.evolve
def scene_struck(world: World, event: SceneStruck) -> None:
    world.drop(Scene, row_key(fold(event.name)))
    world.close_scene(event.name)

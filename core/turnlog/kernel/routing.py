"""Which scene an action or a question is for."""

from typing import Any

from turnlog.errors import InputError
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Refused
from turnlog.kernel.naming import group_named
from turnlog.registry.specs import ActionSpec, QuestionSpec
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction, Question
from turnlog.schema.extras import Extras
from turnlog.state.rows import IN_PLAY, Scene, latest, open_scenes, scene_named, stack_for, whereabouts
from turnlog.state.world import World

Spec = ActionSpec | QuestionSpec


def spec_in(stack: Stack, what: AnyAction | Question) -> Spec | None:
    """None unless the game itself has the verb or the question."""
    return stack.action_of.get(type(what)) or stack.question_of.get(type(what))


def spec_of(stack: Stack, what: AnyAction | Question, ruleset: str = "") -> Any:
    """Its spec in this game, or else in the first that has it. `ruleset` chooses among several that do."""
    for game in ((ruleset and stack.game_of(ruleset)) or stack, *stack.games.values()):
        if spec := spec_in(game, what):
            return spec
    kind = "a question" if isinstance(what, Question) else "an action"
    raise InputError(f"{type(what).__name__} is not {kind} of the rulesets in use")


def candidates(world: World, actor: str | None, scene: str | None) -> list[World]:
    """Where a line could go, likeliest first: to the scene it names, its actor's, or the latest."""
    home = world.home
    if scene is not None and (named := scene_named(home, scene)):
        return [home.at(named.name)]
    if scene is not None:
        return [home]
    if actor is not None:
        places = [each for each in reversed(world.everywhere()) if each.named(actor) or group_named(each, actor)]
        return [whereabouts(home, name) if (name := home.named(actor)) else next(iter(places), latest(home))]
    return [*(home.at(each.name) for each in reversed(open_scenes(home))), home]


def route(stack: Stack, world: World, what: AnyAction | Question, extras: Extras) -> tuple[Stack, World]:
    """The first candidate whose game has the verb and holds all whom it names; failing that, the nearest miss."""
    if isinstance(what, core.Outside):
        games = (stack_for(stack, world.home), *stack.games.values())
        return next((game for game in games if spec_in(game, what)), games[0]), world.home
    if not world.shared.scenes:
        return stack_for(stack, world.home), world.home
    actor = getattr(what, "actor", None) if not isinstance(what, Question) else None
    places = [(stack_for(stack, each), each) for each in candidates(world, actor, extras.scene)]
    able = [place for place in places if spec_in(place[0], what) and (extras.ruleset or "core") in place[0].owners]
    if not able or (len(able) == 1 and able[0] is places[0]):
        return places[0]
    names = names_in(spec_of(able[0][0], what), what)
    if not names and _is_deserted(*able[0]):
        return places[0]
    return max(able, key=lambda place: [_holds(place[1], name) for name in names])


def address(stack: Stack, world: World, action: AnyAction, extras: Extras) -> tuple[Stack, World, ActionSpec, Extras]:
    """The game and the scene that an action is for, and its verb there.

    If the bare verb would be read as another ruleset's, the extras say whose it is, so that the line prints as meant.
    """
    typed_in = stack
    if world.shared.scenes or len(stack.games) > 1:
        typed_in = stack_for(stack, candidates(world, action.actor, extras.scene)[0])
        stack, world = route(stack, world, action, extras)
    spec = (not extras.ruleset and stack.action_of.get(type(action))) or spec_of(stack, action, extras.ruleset)
    if not extras.ruleset and not (stack.verbs.get(spec.name) is spec is typed_in.verbs.get(spec.name)):
        extras = extras.but(ruleset=spec.owner)
    return stack, world, spec, extras


def require_in_place(stack: Stack, world: World, spec: Spec, extras: Extras) -> None:
    """Refuses a line that names no open scene, or whose verb belongs to a game that does not rule there."""
    if extras.scene:
        known_scene(world, extras.scene)
    if spec.owner not in stack.owners and not (isinstance(spec, ActionSpec) and spec.anywhere):
        template = (
            '"{verb}" is {owner}\'s, and {here?the scene {here}|the world outside scenes} is under {rules}'
            '{here?|; open a scene with "scene NAME rules={game}"}'
        )
        game = (stack.game_of(spec.owner) or stack).name
        details = {"verb": spec.name, "owner": spec.owner, "game": game, "here": world.scene, "rules": stack.name}
        raise Refused(core.SCENE, template, details)


def known_scene(world: World, typed: str) -> Scene:
    if scene := scene_named(world, typed):
        return scene
    names = tuple(each.name for each in open_scenes(world))
    template = 'no open scene is named "{name}"{open?; open now: {open:list}}'
    raise Refused(core.SCENE, template, {"name": typed, "open": names})


def names_in(spec: Spec, what: AnyAction | Question) -> list[str]:
    """The entities that a line names, as typed."""
    names: list[str] = []

    def note(name: str, kinds: tuple[str, ...]) -> str:
        names.extend([name] * (kinds[:1] != ("template",)))
        return name

    spec.shape.rename(spec.shape.coerce(what), note)
    return names


def holds_all(world: World, spec: Spec, what: AnyAction | Question) -> bool:
    """Whether a line names anyone, and all whom it names are here."""
    names = names_in(spec, what)
    return bool(names) and all(_holds(world, name) for name in names)


def _is_deserted(stack: Stack, world: World) -> bool:
    """A fight outside scenes that no one is in is not what a line means, unless it says so."""
    return not world.scene and stack.contest and not world.buckets(IN_PLAY)


def _holds(world: World, typed: str) -> bool:
    name = world.named(typed)
    return name is not None and (bool(world.scene) or whereabouts(world, name) is world)

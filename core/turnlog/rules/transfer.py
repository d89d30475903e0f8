"""Taking an actor's sheet into a scene, and bringing it back."""

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import SCENE, ActorOut, ActorReturned, rules
from turnlog.registry.hooks import evolves_sheet
from turnlog.registry.namespace import qualified
from turnlog.registry.ruleset import special_case
from turnlog.registry.specs import SheetField
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.rules.modifiers import recompute, strip
from turnlog.rules.roster import ActorAdded
from turnlog.schema.data import Component, Event
from turnlog.schema.markers import StatValues
from turnlog.state.characters import Effects, Given, Inventory
from turnlog.state.rows import SCENE_ONLY, Away, Standing, register_side, scene_named, stack_for
from turnlog.state.secrets import concealment, hide
from turnlog.state.world import Entity, World


@rules.carry
class Played(Component):
    """The games whose scenes an actor has been in."""

    gm_only = True
    games: tuple[str, ...] = ()


@rules.event("sheet-taken-in", quiet=True, gm_only=True)
class TakenIn(Event):
    actor: str
    side: str
    values: StatValues
    """Where they are put."""
    steps_out: bool
    """The world outside has turns of its own, which go on without them."""


@rules.event("sheet-brought-back", quiet=True, gm_only=True)
class BroughtBack(Event):
    actor: str


@special_case(rules, "actor-entered")
class Entered(ActorAdded):
    """To a scene's game, someone who comes in is someone who is added."""


@special_case(rules, "actor-rejoined")
class Rejoined(ActorReturned):
    """Tells the world outside of someone who is in play there again."""


@special_case(rules, "actor-fell-elsewhere")
class FellElsewhere(ActorOut):
    """Tells the world outside of someone who went out in a scene."""


def take_in(turn: Turn, actor: str, side: str | None = None, placing: sheets.Values | None = None) -> None:
    """Brings an actor from outside into the turn's scene: on another `side` for its length, if one is given."""
    home, stack = turn.at(None), turn.stack
    outside_game = stack is home.stack
    played = outside_game or stack.name in home.world.get(Played, actor).games
    stated = sheets.stated(stack, home.world, actor)
    # A position that was given for another game's map has had no scene until now.
    brought = {} if outside_game else {line: value for line, value in stated.items() if _is_placing(stack, line)}
    values = placing if placing else brought
    turn.emit(TakenIn(actor, side or home.side(actor), sheets.by_name(stack, values), _has_turns(home)), SCENE)
    _introduce(turn, actor, played, values)


def bring_back(turn: Turn, actor: str) -> None:
    """Returns an actor from their scene. The turn is outside scenes."""
    home, away = turn.world, turn.world.get(Away, actor)
    is_new, was_in_play, stack = home.kind_of(actor) == SCENE_ONLY, turn.in_play(actor), turn.at(away.scene).stack
    turn.emit(BroughtBack(actor), SCENE)
    # Nothing that the game outside says of a newcomer may keep a scene from ending.
    if is_new:
        turn.attempt(None, _introduce, actor, stack is turn.stack, {})
    elif turn.in_play(actor) and not was_in_play:
        turn.attempt(None, Turn.emit, Rejoined(actor), SCENE)
    elif not turn.in_play(actor) and not away.was_out:
        turn.attempt(None, Turn.emit, FellElsewhere(actor), SCENE)


def _introduce(turn: Turn, actor: str, played: bool, placing: sheets.Values) -> None:
    """A game fills in what was not given, such as full health, so all that it has already played with is given."""
    stack, world = turn.stack, turn.world
    lasting = [line for line in stack.sheets["actor"].values() if line.owner != "core" and line.lasts]
    state = sheets.read(world, actor, [line for line in lasting if played and not line.is_stat])
    given = {line: value for line, value in sheets.stated(stack, world, actor).items() if line in lasting}
    side, hidden = turn.side(actor), concealment(world, actor) is not None
    shown = sheets.by_name(stack, sheets.public(given | state | placing))
    turn.emit(Entered(actor, side, side == actor, hidden, shown), SCENE)


def _is_placing(stack: Stack, line: SheetField) -> bool:
    return not line.lasts and line.owner in stack.owners


def _has_turns(look: Look) -> bool:
    return look.stack.contest or bool(look.stack.spends_action)


@evolves_sheet(rules)
def taken_in(world: World, event: TakenIn, stack: Stack) -> None:
    home, actor = world.home, event.actor
    standing = home.get(Standing, actor)
    world.create(actor, "actor")
    _copy(stack, world, home, world, actor)
    sheets.fill(world, actor, sheets.by_line(stack, "actor", event.values))
    world.put(Standing(event.side, standing.out), actor)
    if not standing.out:
        register_side(world, event.side)
    if concealment(world, actor):
        hide(world, actor, event.side)
    home.put(Away(world.scene, standing.out, None if event.side == standing.side else event.side), actor)
    if event.steps_out:
        home.update(Standing, actor, out=True)


@evolves_sheet(rules)
def brought_back(home: World, event: BroughtBack, stack: Stack) -> None:
    actor, away = event.actor, home.get(Away, event.actor)
    scene, own_side = home.at(away.scene), home.get(Standing, actor).side
    home.update(Entity, actor, kind="actor")
    _copy(stack, scene, scene, home, actor)
    if scene.get(Standing, actor).side == away.lent_side:
        home.update(Standing, actor, side=own_side)
    if concealment(home, actor):
        hide(home, actor, home.get(Standing, actor).side)
    game = stack_for(stack, scene).name
    home.put(Played(tuple(dict.fromkeys((*home.get(Played, actor).games, game)))), actor)
    if game != stack.name:
        # Outside scenes, another game's position is only ever one that waits for a scene.
        spent = [line for line in _fresh(stack, scene) if line.owner in stack.games[game].owners - stack.owners]
        sheets.fill(home, actor, {line: line.field.default for line in spent})
        kept = [line for line in sheets.stated(stack, home, actor) if line not in spent]
        home.put(Given(tuple(map(qualified, kept))), actor)
    home.drop(Away, actor)


def _fresh(stack: Stack, scene: World) -> list[SheetField]:
    row = scene_named(scene, scene.scene)
    return list(sheets.by_line(stack, "actor", dict.fromkeys(row.fresh if row else ())))


def _copy(stack: Stack, scene: World, source: World, target: World, actor: str) -> None:
    """Copies all that lasts. In the fields that do not, the target keeps what it has."""
    fresh = _fresh(stack, scene)
    strip(stack, source, actor)
    kept = sheets.read(target, actor, fresh)
    on_sheet = (line.component for line in stack.sheets["actor"].values() if line.component)
    for component in dict.fromkeys((*on_sheet, *(cls for each in stack.book.rulesets for cls in each.carried))):
        row = source.find(component, actor)
        target.drop(component, actor) if row is None else target.put(row, actor)
    sheets.fill(target, actor, kept)
    sources = (*target.get(Inventory, actor).changes.values(), *(e.changes for e in target.get(Effects, actor).active))
    if changed := [stat for changes in sources for stat in changes]:
        recompute(stack, target, actor, changed)

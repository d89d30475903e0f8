"""Turning a meeting on the road into a scene, under any game that has fights."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from turnlog import limits
from turnlog.errors import InputError
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import SCENE, rules
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import Deployment, Meeting
from turnlog.rules import scenes, sheets
from turnlog.rules.roster import add_actors
from turnlog.rules.templates import model_of
from turnlog.rules.transfer import take_in
from turnlog.schema.data import Data, Event
from turnlog.schema.names import fold
from turnlog.state.rows import Away, scene_named
from turnlog.state.world import World


class Foes(Data):
    """Who a party meets: so many copies of a template, known together by `name`."""

    name: str
    like: str
    number: int
    feet: int
    surprised: bool = False


@rules.event(
    "deployed",
    "They meet {feet} feet apart{told?: {told}|, and {rules} does not say what that is in its own distances, "
    "so the GM places them}."
    "{surprised? {surprised} did not see it coming"
    "{surprise?, and is surprised|, but {rules} has no rule for surprise}.}",
)
class Deployed(Event):
    feet: int
    rules: str
    told: str
    surprised: str
    surprise: bool


@rules.event("passing-through", quiet=True, gm_only=True)
class PassingThrough(Event):
    actors: tuple[str, ...]


def open_fight(
    turn: Turn, party: str, members: Sequence[str], foes: Foes, *, surprised: bool = False, under: str | None = None
) -> None:
    """Opens a scene in which a party's members, as one side, face foes who leave the game when it ends.

    `surprised` is whether the party is. `under` names the game; by default, the first in use that has fights.
    """
    if not turn.fight_rules():
        turn.refuse(SCENE, 'a fight needs a game that has them, on a second "use" line, such as "use d616"')
    game, model = scenes.game_for(turn, under), model_of(turn, turn.resolve(foes.like, ("template",)))
    if game.name not in turn.fight_rules():
        turn.refuse(SCENE, "{game} has no fights; {games:list} would do", game=game.name, games=turn.fight_rules())
    if foes.number > limits.ADDED_AT_ONCE:
        raise InputError(f"{foes.number:,} creatures are past the limit of {limits.ADDED_AT_ONCE:,} added at once")
    own_sides = {turn.side(member) for member in members}
    ours = own_sides.pop() if len(own_sides) == 1 else party
    theirs = next(side for side in (model.side, foes.name, "foes", "others") if side and fold(side) != fold(ours))
    name = next(each for each in _numbered(foes.name, 2, foes.name) if not scene_named(turn.world, each))
    creatures = tuple(islice((each for each in _numbered(foes.like, 1) if not turn.world.named(each)), foes.number))
    caught = (*(members if surprised else ()), *(creatures if foes.surprised else ()))
    scenes.begin(turn, name, game)
    with turn.within(name):
        respelt = sheets.by_line(game, "actor", {qualified(line): value for line, value in model.stats.items()})
        model, deploy = model._replace(stats=respelt), game.deploys
        stated = {line.name: value for line, value in model.stats.items() if line.owner in game.owners}
        meeting = Meeting(tuple(members), creatures, foes.feet, caught, stated)
        plan = deploy(turn, meeting) if deploy else Deployment({}, "")
        scenes.announce(turn, members, ours)
        for member in members:
            take_in(turn, member, ours, _placing(turn, plan, member))
        stats = {line: value for line, value in model.stats.items() if not (deploy and not line.lasts)}
        for creature in creatures:
            copy = model._replace(side=theirs, stats=stats | _placing(turn, plan, creature))
            add_actors(turn, [creature], foes.like, copy, together=True)
        turn.emit(PassingThrough(creatures), SCENE)
        unready = "Each side" if surprised and foes.surprised else ours if surprised else theirs * foes.surprised
        turn.emit(Deployed(foes.feet, game.name, plan.told, unready, plan.surprise), SCENE)


def _numbered(stem: str, first: int, *before: str) -> Iterator[str]:
    yield from before
    yield from (f"{stem}{number}" for number in count(first))


def _placing(turn: Turn, plan: Deployment, actor: str) -> sheets.Values:
    return sheets.by_line(turn.stack, "actor", plan.fields.get(actor, {}))


@rules.evolve
def passing_through(world: World, event: PassingThrough) -> None:
    for actor in event.actors:
        if world.home.find(Away, actor):
            world.home.update(Away, actor, passing=True)

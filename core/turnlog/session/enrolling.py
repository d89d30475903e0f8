"""Playing a roster: all of its characters join, or none."""

from collections.abc import Iterable, Iterator

from turnlog.dice.sources import PairedDice
from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.kernel.reducer import decide
from turnlog.kernel.refusal import Refusal
from turnlog.log.record import Record
from turnlog.rules.corrections import Set
from turnlog.rules.health import Heal
from turnlog.rules.roster import Add
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS
from turnlog.script.enrolment import Enrol, Exported
from turnlog.script.steps import Step
from turnlog.session.game import Game
from turnlog.session.groups import declare_for_each, supplied
from turnlog.state.characters import sheet_key
from turnlog.text.narration import Remark


def rehearse(game: Game, file: str, steps: Iterable[Step]) -> None:
    world, dice = game.world.fork(), PairedDice(0, 0)
    for row in steps:
        step = row.addressed(game.stack, world)
        assert isinstance(step.what, AnyAction)
        name = getattr(step.what, "holder", None) or vars(step.what)["name"]
        for action in (*supplied(game.stack, world, step.what), step.what):
            try:
                refused = decide(game.stack, world, action, step.extras, dice, 0, 0).refusal
                why = refused and Refusal.of(refused).text
            except InputError as error:
                why = str(error)
            if why:
                raise InputError(f"{file}: no one is added, as {name} cannot be: {why}")


def enrol(game: Game, roster: Enrol) -> Iterator[Record | Remark]:
    known = [each for each in roster.characters if _is_in_the_game(game, each)]
    plans = [[each.updating if each in known else each.adding, *each.arming] for each in roster.characters]
    rehearse(game, roster.text, (step for plan in plans for step in plan))
    for exported, plan in zip(roster.characters, plans, strict=True):
        character, before = exported.character, _full_health(game, exported.character.name)
        yield from map(Remark, character.remarks)
        for step in (each.addressed(game.stack, game.world) for each in plan):
            assert isinstance(step.what, AnyAction)
            yield from declare_for_each(game, step.what, step.extras)
        if exported in known:
            yield from _keep_their_wounds(game, character.name, before)
        elif isinstance(exported.adding.what, Add):
            look = _look_at(game, character.name)
            name, left = look.resolve(character.name, ("actor",)), character.counters_left.items()
            if spent := {sheet_key(each): n for each, n in left if n < (look.counter(name, each) or 0)}:
                yield game.declare(Set(name, spent), NO_EXTRAS)


def _is_in_the_game(game: Game, exported: Exported) -> bool:
    return isinstance(exported.adding.what, Add) and game.world.named(exported.character.name) is not None


def _look_at(game: Game, name: str) -> Look:
    home = Look(game.stack, game.world).at(None)
    return home.at(home.scene_of(game.world.named(name) or name))


def _full_health(game: Game, name: str) -> tuple[int, int] | None:
    actor = game.world.named(name)
    return _look_at(game, name).health(actor) if actor else None


def _keep_their_wounds(game: Game, name: str, before: tuple[int, int] | None) -> Iterator[Record]:
    """What their full health has gained, they gain."""
    after = _full_health(game, name)
    if before and after and before[0] > 0 and (due := (after[1] - after[0]) - (before[1] - before[0])) > 0:
        yield game.declare(Heal(name, due), NO_EXTRAS)

"""A line that has been read. With several games, what it means can depend on the scene that it turns out to be for."""

from collections.abc import Callable, Container, Mapping
from pathlib import Path

import attrs

from turnlog.errors import InputError, NotAllowedError
from turnlog.kernel.routing import candidates, holds_all, route, spec_of
from turnlog.kernel.vocabulary import Outside
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.model import roll_name
from turnlog.rules.abilities.verbs import Offered
from turnlog.schema.data import Action, AnyAction, Question
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.literals import unquote
from turnlog.schema.names import keyword
from turnlog.script.actions import build, read_action, read_fields, read_question
from turnlog.script.directives import Directive, Undo, directive_in
from turnlog.script.expectations import Expectation
from turnlog.script.words import Words
from turnlog.state.characters import Inventory, TemplateInventory
from turnlog.state.rows import stack_for
from turnlog.state.world import World

Meaning = AnyAction | Question | Expectation


@attrs.frozen
class Step:
    """With several games, `what` is the first reading, and `readings` has each game's, or why it has none."""

    line: int
    what: Meaning
    extras: Extras = NO_EXTRAS
    readings: "Mapping[Stack, Step | str]" = attrs.Factory(dict)
    file: str = ""
    """Where it is from, if that is not the script itself."""

    @classmethod
    def read(cls, stack: Stack, line: int, reading: Callable[[Stack], tuple[Meaning, Extras]]) -> "Step":
        if len(stack.games) == 1:
            return cls(line, *reading(stack))
        readings: dict[Stack, Step | str] = {}
        for game in stack.games.values():
            try:
                readings[game] = cls(line, *reading(game))
            except NotAllowedError:
                raise
            except InputError as error:
                readings[game] = str(error)
        if first := next((each for each in readings.values() if isinstance(each, Step)), None):
            return attrs.evolve(first, readings=readings)
        raise InputError(_faults({game.name: str(readings[game]) for game in stack.games.values()}))

    @property
    def is_action(self) -> bool:
        return isinstance(self.what, AnyAction) and not isinstance(self.what, Directive)

    def under(self, stack: Stack) -> "Step":
        reading = self.readings.get(stack, self)
        if isinstance(reading, str):
            raise InputError(reading)
        return reading

    def addressed(self, stack: Stack, world: World) -> "Step":
        """The reading of the scene that holds those whom the line names, or else of the likeliest scene."""
        if not self.readings or isinstance(self.what, Expectation):
            return self
        actor = self.what.actor if isinstance(self.what, Action) else None
        places = [world.home] if isinstance(self.what, Outside) else candidates(world, actor, self.extras.scene)
        for place in places if len(places) > 1 else ():
            game = stack_for(stack, place)
            step = self.readings[game]
            if isinstance(step, Step) and not isinstance(step.what, Expectation):
                lands_here = route(stack, world, step.what, step.extras)[1] is place
                if lands_here and holds_all(place, spec_of(game, step.what, step.extras.ruleset), step.what):
                    return step
        return self.under(stack_for(stack, places[0]))

    def changed(self, change: Callable[[Meaning], Meaning]) -> "Step":
        """The step with each of its readings changed."""
        readings = {
            game: each if isinstance(each, str) else each.changed(change) for game, each in self.readings.items()
        }
        return attrs.evolve(self, what=change(self.what), readings=readings)


@attrs.frozen
class Counted:
    """The names of a game's counters and notes, and as dice.NAME of its abilities, looked for on demand."""

    world: World

    def __contains__(self, name: object) -> bool:
        if str(name).startswith("dice."):
            return str(name).removeprefix("dice.") in map(roll_name, self.world.home.get(Offered).sources)
        kits = (
            kit
            for each in self.world.everywhere()
            for cls in (Inventory, TemplateInventory)
            for kit in each.all(cls).values()
        )
        return any(name in kit.notes or kit.counter(str(name)) for kit in kits)


def read_step(stack: Stack, line: int, words: Words, folder: Path, counted: Container[str] = ()) -> Step:
    """An action, a question or a directive."""
    if words.actor is None and keyword(words.verb) == "ask":
        return Step.read(stack, line, lambda game: read_question(game, words))
    if spec := directive_in(stack, words):
        fields, extras = list(words.fields), NO_EXTRAS
        if spec.shape.cls is Undo and fields and keyword(fields[0][0]) == "reason":
            extras = extras.but(reason=unquote(fields.pop(0)[1]))
        return Step(line, build(spec, read_fields(stack, spec, words.values, fields, ())), extras)
    return Step.read(stack, line, lambda game: read_action(game, words, folder, counted))


def read_line(stack: Stack, world: World, words: Words, folder: Path) -> tuple[AnyAction, Extras]:
    """An action that is declared now."""
    step = Step.read(stack, 0, lambda game: read_action(game, words, folder, Counted(world))).addressed(stack, world)
    assert isinstance(step.what, AnyAction)
    return step.what, step.extras


def _faults(by_game: Mapping[str, str]) -> str:
    games_by_fault: dict[str, list[str]] = {}
    for game, fault in by_game.items():
        games_by_fault.setdefault(fault, []).append(game)
    if len(games_by_fault) == 1:
        return next(iter(games_by_fault))
    return "; ".join(f"under {' or '.join(games)}, {fault}" for fault, games in games_by_fault.items())

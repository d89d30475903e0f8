"""Holding one script to the engine's promises."""

import json
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any

import attrs

from turnlog.analysis.audit.checking import audit
from turnlog.bots.choices import Legal
from turnlog.catalog import Plugin
from turnlog.errors import InputError, PluginError, TurnlogError
from turnlog.kernel.look import Look
from turnlog.kernel.routing import route
from turnlog.log.record import Fact, Record
from turnlog.log.replay import Replayer
from turnlog.log.upcast import restore_action
from turnlog.registry.specs import EventSpec
from turnlog.schema.data import AnyAction, Question
from turnlog.schema.shape import shape_of
from turnlog.script.directives import Directive
from turnlog.script.reader import Script
from turnlog.session.game import Game
from turnlog.session.groups import members_meant
from turnlog.session.lines import line_of
from turnlog.session.playthrough import perform
from turnlog.state.world import World
from turnlog.text.explain import explain
from turnlog.viewer.page import replay_page
from turnlog.visibility.views import state_of

OFFERS_READ = 500

Found = tuple[str, str]
"""The check that failed, and how."""


@attrs.frozen
class Trial:
    lines: tuple[str, ...]
    folder: Path
    plugins: tuple[Plugin, ...]

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    def with_lines(self, lines: Sequence[str]) -> "Trial":
        return attrs.evolve(self, lines=tuple(lines))

    def up_to(self, n: int) -> "Trial":
        """The shortest start of it that makes n records."""
        script = self.script()
        game = Game.start(script.stack, script.seed or 0)
        for step in (each for each in script.steps if isinstance(each.what, AnyAction)):
            perform(game, step)
            if len(game.log) >= n and not step.file:
                return self.with_lines(self.lines[: step.line])
        return self

    def script(self) -> Script:
        return Script.parse(self.text, folder=self.folder, plugins=self.plugins)

    def play(self) -> Game:
        script = self.script()
        game = Game.start(script.stack, script.seed or 0)
        for step in script.steps:
            if isinstance(step.what, AnyAction):
                perform(game, step)
        return game

    def faults(self) -> Iterator[Found]:
        script = self.script()
        game = Game.start(script.stack, script.seed or 0)
        try:
            for step in script.steps:
                step = step.addressed(game.stack, game.world)
                if isinstance(step.what, Directive | Question) or (
                    isinstance(step.what, AnyAction) and members_meant(game.world, step.what, step.extras)
                ):
                    perform(game, step)
                elif isinstance(step.what, AnyAction):
                    yield from _declare(game, step.what, step.extras)
            yield from replay_faults(game)
            yield from _sheet_faults(game)
            state_of(game.stack, game.world, None)
            replay_page(game, None, "")
        except PluginError as error:
            yield classify(error)
        except InputError:
            raise
        except TurnlogError as error:
            yield "codec", str(error)


def with_field(line: str, field: str, value: str) -> str:
    """A script's line with FIELD=VALUE in place of what it had, and without its comment."""
    stated = rf'\s+{re.escape(field)}=("[^"]*"|\S+)|\s+#.*'
    return f"{re.sub(stated, '', line)} {field}={value}"


def classify(error: PluginError) -> Found:
    told = str(error)
    signs = {"without citing": "explain", "cannot be stored": "codec", "only evolve may": "replay"}
    return next((check for sign, check in signs.items() if sign in told), "exceptions"), told


def offers(look: Look, actor: str) -> list[AnyAction]:
    try:
        return list(islice(Legal(look, actor), OFFERS_READ))
    except InputError as error:
        raise PluginError(f"what {actor} may do cannot be listed: {error}") from error
    except TurnlogError:
        raise
    except Exception as error:
        raise look.stack.book.blame(error, f"listing what {actor} may do") from error


def event_spec(game: Game, fact: Fact) -> EventSpec:
    spec = game.stack.book.event(fact.name, fact.ruleset)
    assert spec is not None
    return spec


def snapshot(world: World) -> str:
    """The whole state as text, so that a value changed in place cannot pass for itself."""
    tables = sorted(
        (each.scene, component.__module__, component.__qualname__, sorted(rows.items()))
        for each in world.everywhere()
        for component, rows in each.tables.items()
        if rows
    )
    return re.sub(r"Fraction\((-?\d+), 1\)", r"\1", repr(tables))


def digest(game: Game) -> str:
    """Of the records and of the state that they replay to."""
    records = [record.payload.hex() for record in game.log.records()]
    replayed = Replayer(game.log, game.stack).world_at(len(game.log))
    return sha256(json.dumps([records, snapshot(replayed)]).encode()).hexdigest()


def _declare(game: Game, action: AnyAction, extras: Any) -> Iterator[Found]:
    look = Look(*route(game.stack, game.world, action, extras))
    before = snapshot(game.world)
    is_plain = not extras.words() and action.actor is not None and look.world.kind_of(action.actor)
    offered = is_plain and action.actor is not None and action in offers(look, action.actor)
    try:
        record = game.declare(action, extras)
    except InputError as error:
        if not offered:
            raise
        yield "legal", f'"{line_of(game, action)}" is offered as legal, and is then faulty: {error}'
        return
    if record.refused and offered:
        yield "legal", f'"{record.line}" is offered as legal, and is then refused: {record.refused.told}'
    if record.refused and (unfilled := re.search(r"\{[\w-]+\}", record.refused.text)):
        yield "explain", f'"{record.line}" is refused with a sentence that prints {unfilled[0]}, which was not given'
    if record.refused and snapshot(game.world) != before:
        yield "refusals", f'"{record.line}" is refused, and yet the world changed: a handler alters a value in place'
    yield from _record_faults(game, record)


def _record_faults(game: Game, record: Record) -> Iterator[Found]:
    for _, event, _ in game.replayer.events(record):
        if not game.stack.event_of[type(event)].shape.valid(event):
            yield "codec", f"{event} does not come back from the log as it went in"
    restore_action(game.stack, record)
    for fact in record.events:
        spec = event_spec(game, fact)
        if spec.owner != "core" and not spec.text and not spec.working:
            yield "explain", f"the event {fact.name} has no sentence; give it one, or make it quiet=True"
        if not game.stack.book.rules[fact.rule].text:
            yield "explain", f"the event {fact.name} cites {fact.rule}, which has no text"
    explain(game.log, record.n)


def _sheet_faults(game: Game) -> Iterator[Found]:
    for line in (line for lines in game.stack.sheets.values() for line in lines.values() if line.component):
        assert line.component is not None
        name, shape = line.component.__name__, shape_of(line.component, False)
        for key, row in (pair for world in game.world.everywhere() for pair in world.all(line.component).items()):
            if line.of and not key:
                yield "codec", f"{name} is written without a key, though each {line.of} has one of their own"
            elif not shape.valid(row):
                yield "codec", f"{name}.{shape.invalid_field(row).attribute} is not of its declared type in {row}"


def replay_faults(game: Game) -> Iterator[Found]:
    replayed = Replayer(game.log, game.stack).world_at(len(game.log))
    if snapshot(replayed) != snapshot(game.world):
        tables = {*replayed.tables, *game.world.tables}
        odd = sorted(each.__name__ for each in tables if replayed.all(each) != game.world.all(each)) or ["a value"]
        advice = "only evolve may change the world, and only from the event"
        yield "replay", f"{', '.join(odd)} differs between live play and its replay: {advice}"
    elif problems := audit(game.log, game.stack).problems:
        fields = "; ".join(each.told("first", "then") for each in problems[0].fields)
        yield "replay", f"deciding record {problems[0].record} again gives another ruling: {fields}"

"""The part of a scenario that comes before its bots play."""

from typing import NamedTuple, Protocol

import attrs

from turnlog.catalog import Catalog
from turnlog.dice.sources import ROLLED
from turnlog.log.frames import Bytes
from turnlog.log.log import Log
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction
from turnlog.script.directives import Autoplay
from turnlog.script.reader import Script, checked_seed
from turnlog.script.steps import Step
from turnlog.session.game import Game, stack_of
from turnlog.session.playthrough import Finding, Playthrough
from turnlog.simulation.scenario import Scenario
from turnlog.simulation.variants import corrections, sort_changes


class Opened(NamedTuple):
    game: Game
    """Its dice are the run's."""
    findings: list[Finding]
    varies: bool
    """Whether another run would open differently."""


class Opening(Protocol):
    stack: Stack
    seed: int
    rest: list[Step]
    """The script's lines from its first `autoplay` on."""

    def open(self, run: int) -> Opened: ...


class ScriptOpening:
    def __init__(self, scenario: Scenario, seed: int | None) -> None:
        whole = scenario.script()
        parting = next((n for n, step in enumerate(whole.steps) if isinstance(step.what, Autoplay)), len(whole.steps))
        self.stack, self._script = whole.stack, attrs.evolve(whole, steps=whole.steps[:parting])
        self.rest = [step for step in whole.steps[parting:] if isinstance(step.what, AnyAction)]
        self.seed = whole.seed or 0 if seed is None else checked_seed(seed)

    def open(self, run: int) -> Opened:
        game, own_seed = Game.unkeyed(self.stack), self._script.seed
        game.use_key(self.seed, run) if own_seed is None else game.use_key(own_seed)
        findings = Playthrough(self._script, game).findings
        if own_seed is not None:
            game.simulate_from_here(self.seed, run)
            return Opened(game, findings, False)
        return Opened(game, findings, any(roll.source == ROLLED for each in game.log.records() for roll in each.thrown))


class LogOpening:
    """It never sees the log's key, so a simulation says nothing about the real dice."""

    def __init__(self, scenario: Scenario, seed: int | None) -> None:
        log = Log.of(Bytes(scenario.log), scenario.name)
        stack = stack_of(log, scenario.plugins)
        options, stats, _ = sort_changes(stack, scenario.changes)
        self.stack = Catalog().stack(stack.book.used, stack.book.option_values() | options) if options else stack
        self.seed, self.rest = 0 if seed is None else checked_seed(seed), list[Step]()
        self._game = Game(self.stack, log)
        steps = (step for change in stats for step in corrections(self.stack, self._game.world, *change))
        self._changes = Script(scenario.name, self.stack, None, tuple(steps))

    def open(self, run: int) -> Opened:
        game = self._game.fork()
        game.simulate_from_here(self.seed, run)
        return Opened(game, Playthrough(self._changes, game).findings, False)


def opening_of(scenario: Scenario, seed: int | None) -> Opening:
    return (LogOpening if scenario.log else ScriptOpening)(scenario, seed)

"""A script to simulate, and single runs of it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from turnlog.encounter import Encounter
from turnlog.engine.catalog import Plugin, listed
from turnlog.engine.core.vocabulary import Standing
from turnlog.engine.dice import ROLLED, Dice, PairedDice
from turnlog.engine.errors import InputError, PluginError, TurnlogError
from turnlog.engine.extras import NO_EXTRAS
from turnlog.engine.fields.data import AnyAction, Event
from turnlog.engine.fields.text import write
from turnlog.engine.look import Look
from turnlog.engine.names import fold, unknown
from turnlog.engine.play import Bot
from turnlog.engine.reducer import decide
from turnlog.engine.refusal import Refusal
from turnlog.engine.ruleset import Ruleset
from turnlog.engine.world import Entity, World
from turnlog.referee.game import Game
from turnlog.referee.playthrough import Playthrough
from turnlog.script.reader import Script, checked_seed, read_text
from turnlog.simulation.driver import EVERYONE, Driver, find_bot
from turnlog.simulation.variants import varied

Number = int | Fraction

DEFAULT_CAP = 2_000


class Run(NamedTuple):
    """How one run went. It is a stalemate if it has neither a winner nor an error."""

    number: int
    winner: str | None
    actions: int
    error: str | None
    figures: Mapping[str, Number]
    actors: Mapping[tuple[str, str], Number]
    """Figures by actor and name."""


@attrs.frozen
class Scenario:
    """Everything that decides a run, beside the seed and the run's number. It is small, so workers can be sent it."""

    text: str
    name: str = "script"
    folder: Path = Path()
    plugins: tuple[Plugin, ...] = ()
    bots: tuple[tuple[str, str | Bot], ...] = ()
    changes: tuple[tuple[str, Any], ...] = ()
    """Values for RULESET.OPTION and ACTOR.STAT."""
    cap: int = DEFAULT_CAP
    """The actions after which a run is a stalemate."""

    @classmethod
    def read(cls, path: str | PathLike[str], *, plugins: Iterable[Plugin] = ()) -> "Scenario":
        found = tuple(each if isinstance(each, Ruleset) else Path(each).resolve() for each in listed(plugins))
        return cls(read_text(path), str(path), Path(path).resolve().parent, found)

    def script(self) -> Script:
        def parse(options: Mapping[str, Any]) -> Script:
            return Script.parse(self.text, name=self.name, folder=self.folder, plugins=self.plugins, options=options)

        return varied(parse, self.changes)

    @property
    def label(self) -> str:
        changes = (f"{name}={value if isinstance(value, str) else write(value)}" for name, value in self.changes)
        return " ".join([Path(self.name).name, *changes])


class Prepared:
    """A scenario with its script read, and played too unless its rolls differ from run to run."""

    def __init__(self, scenario: Scenario, seed: int | None) -> None:
        self.scenario, self.script = scenario, scenario.script()
        self.stack = self.script.stack
        self.seed = self.script.seed or 0 if seed is None else checked_seed(seed)
        played = self._set_up(1)
        self.world = played.game.world
        rolls = any(roll[4] == ROLLED for record in played.game.log.records() for roll in record.stored.rolls)
        self.varies = self.script.seed is None and rolls
        self.findings = [] if self.varies else played.findings
        self.length = len(played.game.log)
        look = Look(self.stack, self.world)
        self.sides = list(dict.fromkeys(map(look.side, self.world.names("actor")))) if self.stack.contest else []
        self.parties = [name for kind in self.stack.acting_kinds if kind != "actor" for name in self.world.names(kind)]
        """What can win besides a side, such as an expedition."""
        self.bots = self._bots(look)
        self._measured = [
            (kind, name, line)
            for kind, lines in self.stack.sheets.items()
            for name, line in lines.items()
            if kind and not line.is_stat and line.field.kind.form == "N" and name not in ("initiative", "actions-spent")
        ]
        if not self.stack.last("routine"):
            raise InputError(f"{scenario.name}: no ruleset in use says who acts next, so bots cannot play it")

    def run(self, number: int) -> Run:
        stack, events, driver = self.stack, list[Event](), None
        try:
            world, dice = self._beginning(number)
            driver = Driver(Look(stack, world), self.bots, f"{self.seed}\0{number}")

            def declare(action: AnyAction) -> str | None:
                assert driver is not None
                n = self.length + driver.actions
                turn = decide(stack, world, action, NO_EXTRAS, dice, n, n)
                events.extend([event for event, _, _ in turn.events])
                return Refusal.of(turn.refusal).told if turn.refusal else None

            driver.play(declare, self.scenario.cap)
            return Run(number, driver.look.winner, driver.actions, None, *self.figures(driver, events))
        except Exception as error:
            told = error if isinstance(error, TurnlogError) else stack.blame(error, "playing")
            return Run(number, None, driver.actions if driver else 0, str(told), {}, {})

    def keep(self, number: int) -> Encounter:
        """The same run, with its log. One that ends in an error is kept as far as it got."""
        game = self._set_up(number).game
        if self.script.seed is not None:
            game.use_key(self.seed, number)

        def declare(action: AnyAction) -> str | None:
            refused = game.declare(action, NO_EXTRAS).refused
            return refused.told if refused else None

        with suppress(PluginError, InputError):
            Driver(Look(self.stack, game.world), self.bots, f"{self.seed}\0{number}").play(declare, self.scenario.cap)
        return Encounter._of(game)

    def figures(self, driver: Driver, events: list[Event]) -> tuple[dict[str, Number], dict[tuple[str, str], Number]]:
        look, world = driver.look, driver.look.world
        actors: dict[tuple[str, str], Number] = {}
        for name in world.names("actor"):
            actors[name, "out"] = int(world.get(Standing, name).out)
            actors[name, "actions"] = driver.actions_by.get(name, 0)
        for kind, figure, line in self._measured:
            for name in world.names(kind):
                row = world.find(line.component, name) if line.component else None
                value = line.readout(look, name) if line.readout else getattr(row, line.field.attribute, None)
                if value is not None:
                    actors[name, figure] = value
        return own_figures(look, events), actors

    def _beginning(self, number: int) -> tuple[World, Dice]:
        if not self.varies:
            return self.world.fork(), PairedDice(self.seed, number)
        game = self._set_up(number).game
        return game.world, game.dice

    def _set_up(self, number: int) -> Playthrough:
        game = Game.unkeyed(self.stack)
        game.use_key(self.seed, number) if self.script.seed is None else game.use_key(self.script.seed)
        return Playthrough(self.script, game)

    def _bots(self, look: Look) -> dict[str, Bot]:
        known = {fold(name): name for name in (*self.world.all(Entity), *self.sides, EVERYONE)}
        bots = {EVERYONE: find_bot(self.stack, "default")}
        for side, bot in self.scenario.bots:
            if fold(side) not in known:
                raise InputError(f"a bot is given for an {unknown('side', side, self.sides or known.values())}")
            bots[known[fold(side)]] = find_bot(self.stack, bot)
        return bots


def own_figures(look: Look, events: list[Event]) -> dict[str, Number]:
    """What the rulesets measure of a finished game."""
    try:
        return {
            name: value if type(value) is int else Fraction(value)
            for measure in look.stack.roles.get("figures", ())
            for name, value in measure(look, events).items()
        }
    except Exception as error:
        raise look.stack.blame(error, "working out its figures") from error

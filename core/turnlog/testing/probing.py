"""Going where bots do not: every verb and question, with made-up values and loaded dice, under every option."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from random import Random

from turnlog.bots.choices import Bot, Legal, View, random_bot
from turnlog.bots.driver import EVERYONE, Driver, RefusedChoice
from turnlog.bots.planner import default_bot
from turnlog.dice.sources import ROLLED, Address, Faces
from turnlog.errors import InputError, PluginError, TurnlogError
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look
from turnlog.kernel.questions import answer
from turnlog.kernel.reducer import decide
from turnlog.registry.specs import ActionSpec, QuestionSpec
from turnlog.schema.data import Action, AnyAction, Question, plain
from turnlog.schema.extras import Extras
from turnlog.schema.literals import write
from turnlog.script.steps import read_step
from turnlog.script.words import one_line
from turnlog.session.lines import line_of
from turnlog.testing.inventing import Inventor
from turnlog.testing.reach import Reach
from turnlog.testing.trial import Found, Trial, classify, with_field
from turnlog.visibility import views

STEPS = 20
TRIES_A_STEP = 4
_FEWEST_GAMES = 3
_SHARE_KEPT = 0.2
_LOADED_THROWS = 8
"""After so many in one action the dice fall fairly, so that dice that explode come to an end."""
_LOADS = ("fair", "fair", "lowest", "highest", "either")


class LoadedDice:
    """One action's dice. They keep their faces, so that a script can report the same."""

    source = ROLLED

    def __init__(self, random: Random) -> None:
        self._random, self._load, self._throws = random, random.choice(_LOADS), 0
        self._faces: dict[str, Faces] = {}

    def throw(self, address: Address, count: int) -> tuple[Faces, int]:
        name, sides = address[2], address[5]
        self._throws += 1
        if self._load == "fair" or self._throws > _LOADED_THROWS:
            faces = tuple(self._random.randint(1, sides) for _ in range(count))
        else:
            faces = ({"lowest": 1, "highest": sides}.get(self._load) or self._random.choice((1, sides)),) * count
        self._faces[name] = self._faces.get(name, ()) + faces
        return faces, 0

    def words(self) -> list[str]:
        return Extras(dice=tuple((name, "", faces) for name, faces in self._faces.items() if faces)).words()


def probed_setups(setups: Sequence[Trial], reach: Reach, games: int) -> Iterator[Trial]:
    """The setups as they are, and then under each value of each option that they leave out, one at a time."""
    turns = cycle(setups)
    yield from islice(turns, max(games, _FEWEST_GAMES, len(setups)))
    settings = [each for each in reach.settings if reach.lacks("options", each)]
    for setting in settings:
        for tried in range(_FEWEST_GAMES + len(setups)):
            if tried < min(max(games // len(settings), 1), _FEWEST_GAMES) or reach.lacks("options", setting):
                yield _under(next(turns), reach.ruleset.name, setting)


def _under(setup: Trial, ruleset: str, setting: str) -> Trial:
    uses = re.compile(rf"\s*use\s+{re.escape(ruleset)}(?=\s|$)", re.IGNORECASE)
    option, _, value = setting.partition("=")
    return setup.with_lines([with_field(line, option, value) if uses.match(line) else line for line in setup.lines])


def probe(setup: Trial, reach: Reach, inventor: Inventor) -> tuple[Trial, Found] | None:
    """One short game. It gives the first exception, with a script that leads to it."""
    try:
        walk = _Walk(setup, reach, inventor)
    except InputError:
        return None
    except PluginError as error:
        return setup, classify(error)
    try:
        walk.play()
    except Exception as error:
        blamed = error if isinstance(error, TurnlogError) else walk.stack.book.blame(error, "playing")
        return setup.with_lines(walk.lines), classify(PluginError(str(blamed)))
    return None


class _Walk:
    """Bots move the game on. Before each of their actions some made-up lines are tried, and a few of them are kept."""

    def __init__(self, setup: Trial, reach: Reach, inventor: Inventor) -> None:
        self.game, self.reach, self.inventor, self.random = setup.play(), reach, inventor, inventor.random
        self.stack, self.world, self.folder = self.game.stack, self.game.world, setup.folder
        self.lines, self._number = list(setup.lines), self.game.next_id
        own, extended = reach.ruleset, {verb for verb, _ in reach.ruleset.extensions}
        verbs = [spec for spec in self.stack.book.verbs if spec.owner == own.name or spec.name in extended]
        self._specs: list[ActionSpec | QuestionSpec] = [*verbs, *own.questions]
        self._deck: list[ActionSpec | QuestionSpec] = []
        for fact in (fact for record in self.game.log.records() for fact in record.events):
            inventor.remember(fact.fields)

    def play(self) -> None:
        for name, value in self.stack.book.option_values().items():
            owner, _, option = name.partition(".")
            self.reach.note("options", f"{option}={write(value)}", owner)
        driver = Driver(self.stack, self.world, {EVERYONE: self._bot}, str(self.random.random()), self._declare)
        for _ in range(STEPS):
            for _ in range(TRIES_A_STEP if self._specs else 0):
                with suppress(InputError):
                    self._try(self._next_spec())
            before = driver.actions
            with suppress(InputError, RefusedChoice):
                driver.play(views.current(self.world).scene, before + 1)
            if driver.actions == before and self._look.ended:
                break

    @property
    def _look(self) -> Look:
        return views.look_as(self.stack, views.current(self.world), None)

    def _bot(self, view: View, legal: Legal, random: Random) -> Action | None:
        return (random_bot if random.random() < 0.3 else default_bot)(view, legal, random)

    def _next_spec(self) -> ActionSpec | QuestionSpec:
        """Each in turn, and more often those that have always been refused."""
        if not self._deck:
            parts = ((spec, "verbs" if isinstance(spec, ActionSpec) else "questions") for spec in self._specs)
            self._deck = [*self._specs, *(spec for spec, part in parts if self.reach.lacks(part, spec.name))]
            self.random.shuffle(self._deck)
        return self._deck.pop()

    def _try(self, spec: ActionSpec | QuestionSpec) -> None:
        added = self.stack.book.added_fields(spec).values() if isinstance(spec, ActionSpec) else ()
        self.lines.append(line := self.inventor.line(self._look, spec, added))
        try:
            step = read_step(self.stack, 0, one_line(line), self.folder).addressed(self.stack, self.world)
            if isinstance(step.what, Question) and not answer(self._look, step.what, step.extras).refused:
                self.reach.note("questions", spec.name, spec.owner)
        except InputError:
            self.lines.pop()
            return
        self.lines.pop()
        if isinstance(step.what, AnyAction):
            self._decide(line, step.what, step.extras, keeps=self.random.random() < _SHARE_KEPT)

    def _declare(self, action: AnyAction, extras: Extras, bot: Bot) -> Decision:
        return self._decide(" ".join([line_of(self.game, action), *extras.words()]), action, extras, keeps=True)

    def _decide(self, line: str, action: AnyAction, extras: Extras, keeps: bool) -> Decision:
        dice, world = LoadedDice(self.random), self.world if keeps else self.world.fork()
        try:
            decision = decide(self.stack, world, action, extras, dice, self._number, self._number)
        except PluginError:
            self.lines.append(" ".join([line, *dice.words()]))
            raise
        if decision.refusal:
            return decision
        self.reach.note("verbs", decision.spec.name, decision.spec.owner)
        self.inventor.remember(plain(action))
        for event, _, _ in decision.events:
            spec = self.stack.book.event_of[type(event)]
            self.reach.note("events", spec.name, spec.owner)
        if keeps:
            self.lines.append(" ".join([line, *dice.words()]))
            self._number += 1
        return decision

"""Playing a script, and holding it to its `expect` lines."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from turnlog.errors import InputError, PluginError, ScriptError
from turnlog.kernel.look import Look
from turnlog.kernel.questions import Reply, answer
from turnlog.kernel.refusal import Refusal
from turnlog.log.record import Record
from turnlog.registry.stack import Stack
from turnlog.rules.requests import Approve
from turnlog.rules.roster import Remove
from turnlog.rules.rulings import Rewind
from turnlog.schema.data import AnyAction, Question
from turnlog.schema.names import fold
from turnlog.script.directives import Autoplay, Say, Undo
from turnlog.script.enrolment import Enrol, Rehearse
from turnlog.script.expectations import Expectation
from turnlog.script.reader import Script
from turnlog.script.steps import Step
from turnlog.session.autoplay import autoplay
from turnlog.session.enrolling import enrol, rehearse
from turnlog.session.game import Game
from turnlog.session.groups import declare_for_each
from turnlog.session.queueing import check_queue, run_queues
from turnlog.session.requesting import approve, check_request
from turnlog.session.undoing import start_of_last_post
from turnlog.state.rows import stack_for
from turnlog.text.narration import Remark

Told = Record | Reply | Remark


@attrs.frozen
class Finding:
    """A failed `expect`, or a refusal that none expected."""

    script: str
    line: int
    message: str
    refusal: bool = False

    def __str__(self) -> str:
        return f"{self.script}:{self.line}: {self.message}"


def perform(game: Game, step: Step) -> list[Told]:
    """Carries out any line but an `expect`, and then the queued lines that it makes due."""
    with game.one_post():
        told = play_step(game, step)
        return [*told, *run_queues(game)] if any(isinstance(each, Record) for each in told) else told


def play_step(game: Game, step: Step) -> list[Told]:
    step = step.addressed(game.stack, game.world)
    if isinstance(step.what, Question):
        return [answer(Look(game.stack, game.world), step.what, step.extras)]
    if isinstance(step.what, Autoplay):
        return [*autoplay(game, step.what)]
    if isinstance(step.what, Rehearse):
        rehearse(game, step.what.text, step.what.rows)
        return []
    if isinstance(step.what, Enrol):
        return [*enrol(game, step.what)]
    if isinstance(step.what, Say):
        return [Remark(step.what.text)]
    if isinstance(step.what, Undo):
        return [game.declare(Rewind(start_of_last_post(game.log)), step.extras)]
    if isinstance(step.what, Approve):
        return [*approve(game, step.what, step.extras)]
    assert isinstance(step.what, AnyAction)
    check_queue(game, step.what, None)
    check_request(game, step.what)
    return [*declare_for_each(game, step.what, step.extras)]


class Playthrough:
    """`outcomes` holds each record, answer and remark in order."""

    def __init__(self, script: Script, game: Game | None = None, meter: Callable[[], None] | None = None) -> None:
        self.script, self.game = script, game or Game.start(script.stack, script.seed)
        self.game.world.shared.meter = meter
        self.outcomes: list[Told] = []
        self.findings: list[Finding] = []
        self.expectations = 0
        self._records: list[Record] = []
        """Those that the last action or directive made."""
        self._reply: Reply | None = None
        self._unexpected: dict[type, tuple[Step, Refusal]] = {}
        self._removed: set[str] = set()
        problems = []
        for step in script.steps:
            try:
                if isinstance(step.what, Expectation):
                    self._check(step)
                else:
                    self._play(step)
            except InputError as error:
                problems.append(f"{step.file or script.name}:{step.line}: {error}")
            except PluginError as error:
                raise PluginError(f"{step.file or script.name}:{step.line}: {error}") from error
        if problems:
            raise ScriptError(*problems)
        self._report(Record)
        self._report(Reply)
        self.findings.sort(key=lambda finding: (finding.script, finding.line))

    def _play(self, step: Step) -> None:
        if isinstance(step.what, Remove):
            self._removed.add(fold(step.what.name))
        outcomes = perform(self.game, step)
        if outcomes and isinstance(outcomes[0], Reply):
            self._reply = outcomes[0]
            self._note(Reply, step, self._reply.refused)
        elif not isinstance(step.what, Say):
            self._records = [each for each in outcomes if isinstance(each, Record)]
            refusals = (each.refused for each in self._records if not each.extras.bot)
            self._note(Record, step, next(filter(None, refusals), None))
        # Copies, so that a long script does not keep every record decoded.
        self.outcomes += [Record(e.n, e.payload, e.schema) if isinstance(e, Record) else e for e in outcomes]

    def _note(self, kind: type, step: Step, refusal: Refusal | None) -> None:
        self._report(kind)
        if refusal:
            self._unexpected[kind] = (step, refusal)

    def _report(self, kind: type) -> None:
        if kind in self._unexpected:
            step, refusal = self._unexpected.pop(kind)
            told = f"refused under {refusal.rule}: {refusal.text}"
            self.findings.append(Finding(step.file or self.script.name, step.line, told, refusal=True))

    def _check(self, step: Step) -> None:
        self.expectations += 1
        expectation = step.under(self._game_concerned(step)).what
        assert isinstance(expectation, Expectation)
        if failure := self._failure(expectation):
            self.findings.append(Finding(step.file or self.script.name, step.line, failure))

    def _game_concerned(self, step: Step) -> Stack:
        """That of the answer, or the one whose event of this name has just happened, or that of the last record."""
        stack, world, asked = self.game.stack, self.game.world, step.what
        assert isinstance(asked, Expectation)
        if not step.readings:
            return stack
        if asked.of_answer and self._reply:
            return stack_for(stack, world.at(self._reply.scene if self._reply.scene in world.shared.scenes else ""))
        scene = self._records[-1].scene if self._records else None
        here = stack_for(stack, world.at(scene if scene in world.shared.scenes else ""))
        owners = [fact.ruleset for record in self._records for fact in record.events if fact.name == asked.name]
        return here.game_of(owners[-1]) or here if owners else here

    def _failure(self, expectation: Expectation) -> str | None:
        reply, world = self._reply, self.game.world
        found: list[tuple[str, Mapping[str, Any]]] = []
        if expectation.name == "refused":
            just_asked = reply and self.outcomes[-1] is reply and (reply.refused or not self._records)
            candidates: Sequence[Record | Reply] = [reply] if reply and just_asked else self._records
            if latest := next((each for each in candidates if each.refused), None):
                assert latest.refused
                found = [(latest.refused.rule, {})]
                self._unexpected.pop(type(latest), None)
            elif not expectation.negated:
                return "expected a refusal, but it was allowed"
        elif expectation.of_answer:
            if reply is None or reply.question != expectation.name:
                return f'expected an answer to "ask {expectation.name}", but the last question was another'
            found = [] if reply.refused else [(reply.rule, {**expectation.unstated, **reply.fields})]
        else:
            facts = (fact for record in self._records for fact in record.events if fact.name == expectation.name)
            found = [(fact.rule, fact.fields) for fact in facts if fact.ruleset in expectation.owners]
        failure = expectation.failure(found)
        strangers = (name for name in expectation.names if not any(each.named(name) for each in world.everywhere()))
        if failure is None and expectation.negated:
            for name in strangers:
                if fold(name) not in self._removed:
                    return f'there is no one named "{name}", so this expect could never fail'
        return failure

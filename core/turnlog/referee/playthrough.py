"""Playing a script, and holding it to its `expect` lines."""

from collections.abc import Mapping
from typing import Any

import attrs

from turnlog.engine.core.roster import Remove
from turnlog.engine.errors import InputError, PluginError, ScriptError
from turnlog.engine.fields.data import Question
from turnlog.engine.look import Look
from turnlog.engine.names import fold
from turnlog.engine.questions import Reply, answer
from turnlog.engine.refusal import Refusal
from turnlog.log.record import Record
from turnlog.referee.game import Game
from turnlog.script.expectations import Expectation
from turnlog.script.reader import Script, Step


@attrs.frozen
class Finding:
    """A failed `expect`, or a refusal that none expected."""

    script: str
    line: int
    message: str
    refusal: bool = False

    def __str__(self) -> str:
        return f"{self.script}:{self.line}: {self.message}"


class Playthrough:
    """`outcomes` holds each record and answer in order."""

    def __init__(self, script: Script, game: Game | None = None) -> None:
        self.script, self.game = script, game or Game.start(script.stack, script.seed)
        self.outcomes: list[Record | Reply] = []
        self.findings: list[Finding] = []
        self.expectations = 0
        self._record: Record | None = None
        self._reply: Reply | None = None
        self._unexpected: dict[type, tuple[int, Refusal]] = {}
        self._removed: set[str] = set()
        problems = []
        for step in script.steps:
            try:
                self._play(step)
            except InputError as error:
                problems.append(f"{script.name}:{step.line}: {error}")
            except PluginError as error:
                raise PluginError(f"{script.name}:{step.line}: {error}") from error
        if problems:
            raise ScriptError(*problems)
        self._report(Record)
        self._report(Reply)
        self.findings.sort(key=lambda finding: finding.line)

    def _play(self, step: Step) -> None:
        if isinstance(step.what, Expectation):
            self.expectations += 1
            if failure := self._failure(step.what):
                self.findings.append(Finding(self.script.name, step.line, failure))
            return
        outcome: Record | Reply
        if isinstance(step.what, Question):
            outcome = self._reply = answer(Look(self.game.stack, self.game.world), step.what)
        else:
            assert step.extras is not None
            self._record = self.game.declare(step.what, step.extras)
            # A copy, so that a long script does not keep every record decoded.
            outcome = Record(self._record.n, self._record.payload, self._record.schema)
            if isinstance(step.what, Remove):
                self._removed.add(fold(step.what.name))
        self.outcomes.append(outcome)
        self._report(type(outcome))
        latest = self._reply if isinstance(outcome, Reply) else self._record
        if latest and latest.refused:
            self._unexpected[type(outcome)] = (step.line, latest.refused)

    def _report(self, kind: type) -> None:
        if kind in self._unexpected:
            line, refusal = self._unexpected.pop(kind)
            told = f"refused under {refusal.rule}: {refusal.text}"
            self.findings.append(Finding(self.script.name, line, told, refusal=True))

    def _failure(self, expectation: Expectation) -> str | None:
        record, reply, world = self._record, self._reply, self.game.world
        found: list[tuple[str, Mapping[str, Any]]] = []
        if expectation.name == "refused":
            latest = reply if self.outcomes and self.outcomes[-1] is reply and (reply.refused or not record) else record
            if latest and latest.refused:
                found = [(latest.refused.rule, {})]
                self._unexpected.pop(type(latest), None)
            elif not expectation.negated:
                return "expected a refusal, but it was allowed"
        elif expectation.of_answer:
            if reply is None or reply.question != expectation.name:
                return f'expected an answer to "ask {expectation.name}", but the last question was another'
            found = [] if reply.refused else [(reply.rule, reply.fields)]
        elif record:
            found = [(fact.rule, fact.fields) for fact in record.events if fact.name == expectation.name]
        strangers = [name for name in expectation.names if not world.named(name) and fold(name) not in self._removed]
        failure = expectation.failure(found)
        if failure is None and expectation.negated and strangers:
            return f'there is no one named "{strangers[0]}", so this expect could never fail'
        return failure

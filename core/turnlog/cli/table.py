"""The interactive prompt."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.output import ColorDepth

from turnlog.cli.output import complain, say, tell
from turnlog.encounter import Encounter
from turnlog.errors import InputError, TurnlogError
from turnlog.log.record import Record
from turnlog.registry.specs import ActionSpec, QuestionSpec
from turnlog.schema.names import keyword
from turnlog.script.actions import usage
from turnlog.script.directives import DIRECTIVE_SPECS
from turnlog.script.reader import read_stream
from turnlog.script.words import split_line
from turnlog.text import state_report
from turnlog.text.completion import completions
from turnlog.text.explain import explain
from turnlog.text.narration import narrate
from turnlog.text.prose import Line, printable

HISTORY = 500
COMMANDS = {
    "help": "this list, and every verb and question",
    "state": "the world as it stands",
    "show": "the last ten records",
    "explain": "the last ruling, or with a number that one",
    "receipt": "a line to post in chat",
    "quit": "leave (or Ctrl-D); everything is already saved",
}


def sit_at(path: Path, rulesets: list[str], plugins: list[Path]) -> None:
    if rulesets:
        Encounter.from_text("\n".join(f"use {each}" for each in rulesets), plugins=plugins).save(path)
    elif not path.exists():
        raise InputError(f"{path} does not exist; start it with --use RULESET, or with turnlog play SCRIPT -o {path}")
    encounter = Encounter.open(path, plugins=plugins)
    encounter.log.require_whole()
    Table(encounter).run()


class LineCompleter(Completer):
    def __init__(self, encounter: Encounter, commands: Iterable[str]) -> None:
        self.encounter, self.commands = encounter, tuple(commands)

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed, offered = completions(self.encounter.look(), document.text_before_cursor, self.commands)
        return (Completion(each, -len(typed)) for each in offered)


class Table:
    def __init__(self, encounter: Encounter) -> None:
        self.encounter, self.told = encounter, len(encounter)
        self.stack = encounter.look(0).stack

    def run(self) -> None:
        say([Line(f"{self.encounter.log.name}, {self.told} records. Tab completes; type help or quit.", "detail")])
        for line in self._prompted() if sys.stdin.isatty() else read_stream(sys.stdin.buffer, "<stdin>").splitlines():
            try:
                if not self._enter(line):
                    return
            except TurnlogError as error:
                complain(str(error))

    def _prompted(self) -> Iterator[str]:
        earlier = [printable(record.line) for record in self.encounter.records(max(self.told - HISTORY, 0) + 1)]
        session: PromptSession[str] = PromptSession(
            history=InMemoryHistory(earlier),
            completer=LineCompleter(self.encounter, COMMANDS),
            complete_while_typing=False,
            color_depth=ColorDepth.from_env(),
        )
        while True:
            status = state_report.status_line(self.encounter.look())
            try:
                # Above the prompt and not in a toolbar, which not every terminal can place.
                entered = session.prompt(f"{printable(status)}\n{self.told + 1}> ".lstrip())
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            yield from entered.splitlines() or [""]

    def _enter(self, line: str) -> bool:
        """False to leave."""
        self.encounter.refresh()
        self._tell_news()
        words = split_line(line)
        if words is None:
            return True
        command = keyword(words.verb) if words.actor is None and keyword(words.verb) not in self.stack.verbs else ""
        if command in ("quit", "exit"):
            return False
        if command in COMMANDS:
            say(self._command(command, words.values))
        else:
            outcomes = self.encounter.enter(line)
            self._tell_news()
            for outcome in outcomes:
                if not isinstance(outcome, Record):
                    tell(outcome)
        return True

    def _tell_news(self) -> None:
        """Every record since the last that was told, those of other writers included."""
        for record in self.encounter.records(self.told + 1):
            tell(record)
        self.told = len(self.encounter)

    def _command(self, command: str, values: tuple[str, ...]) -> Iterable[Line]:
        encounter = self.encounter
        if command == "state":
            return state_report.state_lines(self.stack, encounter.state(), self.told)
        if command == "receipt":
            return [Line(encounter.receipt())]
        if command == "show":
            return (line for record in encounter.records(max(self.told - 9, 1)) for line in narrate(record))
        if command == "explain":
            if values and not (values[0].isdecimal() and len(values[0]) < 12):
                raise InputError("explain takes a record's number")
            return explain(encounter.log, int(values[0]) if values else self.told)
        stack = encounter.look().stack
        specs: list[tuple[str, ActionSpec | QuestionSpec]] = [
            *stack.verbs.items(),
            *DIRECTIVE_SPECS.items(),
            *stack.questions.items(),
        ]
        lines = [usage(spec, spelling) for spelling, spec in specs]
        return [Line(line, depth=1) for line in (*lines, *(f"{name}: {does}" for name, does in COMMANDS.items()))]

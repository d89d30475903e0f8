"""What the conformance kit found."""

from collections.abc import Iterator
from typing import Any

import attrs

from turnlog.text.prose import BLANK, Line, as_text

CHECKS = {
    "exceptions": "no handler raises an exception",
    "replay": "replay equals live play",
    "process": "another process plays to the same log and state",
    "codec": "actions and events survive the log and the script",
    "legal": "offered actions are accepted",
    "refusals": "refusals change nothing",
    "ending": "games end",
    "explain": "every event cites a rule and can be explained",
    "secrets": "secrets stay out of views, and change nothing in them",
    "seats": "players can play from their seats, and ask for odds",
    "abilities": "its abilities can be read",
}


@attrs.frozen
class Fault:
    check: str
    message: str
    script: str
    """The shortest that was found to show it."""


@attrs.define
class Report:
    """True if the ruleset passed. Printing it gives the command's report."""

    ruleset: str
    games: int = 0
    faults: list[Fault] = attrs.Factory(list)
    skipped: dict[str, str] = attrs.Factory(dict)
    unreached: dict[str, list[str]] = attrs.Factory(dict)
    """The `verbs`, `events`, `questions` and `options` that no game came to, and that are therefore unchecked."""

    @property
    def ok(self) -> bool:
        return not self.faults

    def lines(self) -> Iterator[Line]:
        failed = {fault.check for fault in self.faults}
        yield Line(f"{self.ruleset}: {'passed' if self.ok else 'FAILED'} in {self.games} games", "heading")
        for check, promise in CHECKS.items():
            if check in self.skipped and check not in failed:
                yield Line(f"skipped  {promise}: {self.skipped[check]}", "detail", 1)
            else:
                yield Line(
                    f"{'FAILED' if check in failed else 'ok':<9}{promise}", "refusal" if check in failed else "good", 1
                )
        if any(self.unreached.values()):
            yield from (BLANK, Line("Never reached, and so not checked (a rules.setup() or --script can lead there):"))
            yield from (Line(f"{part}: {', '.join(names)}", depth=1) for part, names in self.unreached.items() if names)
        for fault in self.faults:
            yield from (BLANK, Line(fault.message, "refusal"), Line("This script shows it:"))
            yield from (Line(line, depth=2) for line in fault.script.splitlines())

    def to_json(self) -> dict[str, Any]:
        faults = [attrs.asdict(fault) for fault in self.faults]
        verdict = {"ruleset": self.ruleset, "ok": self.ok, "games": self.games}
        return verdict | {"faults": faults, "skipped": self.skipped, "unreached": self.unreached}

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return as_text(self.lines())

"""What a simulation plays: a script or a log, with its bots and changes."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import attrs

from turnlog.bots.choices import Bot
from turnlog.bots.driver import bot_name
from turnlog.catalog import Plugin, listed
from turnlog.errors import InputError
from turnlog.log.log import Log, is_log
from turnlog.registry.ruleset import Ruleset
from turnlog.schema.literals import write
from turnlog.script.directives import DEFAULT_CAP
from turnlog.script.reader import Script, read_text
from turnlog.simulation.variants import More, sort_changes, with_stat


@attrs.frozen
class Scenario:
    """Everything that decides a run, beside the seed and the run's number. Workers are sent it."""

    text: str
    name: str = "script"
    folder: Path = Path()
    plugins: tuple[Plugin, ...] = ()
    bots: tuple[tuple[str, str | Bot], ...] = ()
    changes: tuple[tuple[str, Any], ...] = ()
    """Values for RULESET.OPTION, ACTOR.STAT, SIDE.STAT, GROUP.count and SIDE.bot."""
    cap: int = DEFAULT_CAP
    """The actions after which a run is a stalemate."""
    log: bytes = attrs.field(default=b"", repr=False)
    """A log to play on from, in place of the text."""
    chances: tuple[str, ...] = ()
    """Events to look out for, each as `expect` takes it."""

    @classmethod
    def read(cls, path: str | PathLike[str], *, plugins: Iterable[Plugin] = (), at: int | None = None) -> "Scenario":
        """From a script, or from a log as it stood after record `at`."""
        found = tuple(each if isinstance(each, Ruleset) else Path(each).resolve() for each in listed(plugins))
        if is_log(path):
            return cls.after(Log.read(path), at, found)
        if at is not None:
            raise InputError(f"{path} is a script, and only a log can be played on from a record")
        return cls(read_text(path), str(path), Path(path).resolve().parent, found)

    @classmethod
    def after(cls, log: Log, at: int | None = None, plugins: tuple[Plugin, ...] = ()) -> "Scenario":
        log.require_whole() if at is None else log.check_number(at, lowest=0)
        return cls("", log.name, plugins=plugins, log=b"".join(log.copy(at).bytes.chunks()))

    def script(self) -> Script:
        def parse(options: dict[str, Any]) -> Script:
            return Script.parse(self.text, name=self.name, folder=self.folder, plugins=self.plugins, options=options)

        script = parse({})
        options, stats, _ = sort_changes(script.stack, self.changes)
        script = parse(options) if options else script
        for change in stats:
            script = attrs.evolve(script, steps=with_stat(script, *change))
        return script

    @property
    def label(self) -> str:
        return " ".join([Path(self.name).name, *(change_told(*change) for change in self.changes)])


def change_told(name: str, value: Any) -> str:
    if isinstance(value, More):
        return f"{name}+={value.by}"
    return f"{name}={value if isinstance(value, str) else bot_name(value) if callable(value) else write(value)}"

"""The game that is being served. One request at a time works on it, and only what is on disk is ever told."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from turnlog.catalog import Plugin
from turnlog.encounter import Encounter
from turnlog.errors import InputError, LimitError, StalePostError, TurnlogWarning
from turnlog.log import files
from turnlog.log.log import Log
from turnlog.log.recovery import set_torn_tail_aside
from turnlog.script.locating import confined_to
from turnlog.script.reader import Script
from turnlog.server import limits
from turnlog.server.access import Access, Holder
from turnlog.session.game import Game
from turnlog.session.playthrough import Playthrough
from turnlog.session.seats import Seat

_FILE_NAME = re.compile(r"\w[\w .,()+'-]{0,98}\w")
_LONGEST_FILE_NAME = 255


class Table:
    def __init__(self, path: Path, plugins: tuple[Plugin, ...] = (), trust_dice: bool = False) -> None:
        self.path, self.plugins, self.trust_dice = path, plugins, trust_dice
        self.access, self.uploads = Access(path), path.with_name(f"{path.name}.files")
        self.on_disk: tuple[Log, int] | None = None
        """The log, and how many of its records are saved. It may be read without waiting for a turn."""
        self._encounter: Encounter | None = None
        self._lock = RLock()
        self.refresh()

    def seat_of(self, holder: Holder) -> Seat | None:
        return None if holder.is_gm else Seat(holder.name, holder.plays, self.trust_dice)

    def refresh(self) -> None:
        """Catches up with `act` and `table`, which may be writing to the same file."""
        with self._lock:
            if self._encounter is None and self.path.exists():
                self._encounter = Encounter.open(self.path, plugins=self.plugins)
            if self._encounter is None:
                return
            if self.is_behind():
                with files.locked(self.path):
                    self._reopen_if_other_rules(self._encounter)
            if self._encounter.log.fault:
                self._encounter = self._mended()
            self._keep_the_dice_secret(self._encounter._game)
            self.on_disk = self._encounter.log, len(self._encounter)

    def _mended(self) -> Encounter:
        aside, encounter = set_torn_tail_aside(self.path), Encounter.open(self.path, plugins=self.plugins)
        encounter.log.require_whole()
        if aside:
            said = f"{self.path} ended in mid-write. Play goes on from record {len(encounter)}; the rest is in {aside}."
            warnings.warn(said, TurnlogWarning, stacklevel=1)
        return encounter

    def _keep_the_dice_secret(self, game: Game) -> None:
        """Anyone who knows or guesses a seed can foresee every roll."""
        if game.log.keys and game.log.keys[-1][1].seed is not None:
            with game.writing_through():
                game.use_key(None)

    def is_behind(self) -> bool:
        if not self.path.exists():
            return False
        return self._encounter is None or self.path.stat().st_size != len(self._encounter.log.bytes)

    @contextmanager
    def turn(self, holder: Holder) -> Iterator[Encounter]:
        """Within the block the game is the holder's alone, their work is metered, and lines reach only uploads."""
        with self._lock:
            self.refresh()
            if (encounter := self._encounter) is None:
                raise StalePostError("no game has been started at this table yet")
            shared = encounter.world.shared
            shared.meter = limits.Meter(holder.is_gm)
            try:
                with confined_to(self.uploads if holder.is_gm else None):
                    yield encounter
            finally:
                shared.meter, self.on_disk = None, (encounter.log, len(encounter))

    def start(self, text: str) -> list[str]:
        """Plays a script as the game's opening, and returns what it found amiss."""
        with self._lock, confined_to(self.uploads):
            if self.path.exists():
                raise StalePostError("this table already has a game")
            script = Script.parse(text, plugins=self.plugins)
            if not script.stack.book.used:
                raise InputError('a game starts with its ruleset, as in "use srd5"')
            played = Playthrough(script, meter=limits.Meter(is_gm=True))
            played.game.save(self.path, overwrite=False)
            self.refresh()
        return [str(finding) for finding in played.findings]

    def upload(self, name: str, content: bytes) -> None:
        if not _FILE_NAME.fullmatch(name):
            raise InputError("a file's name may have only letters, digits, spaces and plain punctuation")
        if len(name.encode()) > _LONGEST_FILE_NAME:
            raise InputError(f"a file's name is limited to {_LONGEST_FILE_NAME} bytes")
        with self._lock, files.reporting(Path(name)):
            self.uploads.mkdir(mode=0o700, exist_ok=True)
            if len(self.uploaded()) >= limits.UPLOADS and name not in self.uploaded():
                raise LimitError(f"a table is limited to {limits.UPLOADS} files")
            files.write_whole(self.uploads / name, [content], mode=0o600)

    def uploaded(self) -> list[str]:
        return sorted(each.name for each in self.uploads.iterdir()) if self.uploads.is_dir() else []

    def _reopen_if_other_rules(self, encounter: Encounter) -> None:
        """As after a what-if with another option has been adopted at the terminal."""
        try:
            encounter.refresh()
        except InputError:
            self._encounter = Encounter.open(self.path, plugins=self.plugins)

"""A game in progress: the world, and the log that it was folded from."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from turnlog.catalog import Catalog, Plugin
from turnlog.dice.sources import Dice, KeyedDice
from turnlog.errors import InputError, RulesetError, StalePostError, TurnlogWarning
from turnlog.kernel.decision import Decision
from turnlog.log import files, frames, keys
from turnlog.log.checkpoint import Checkpoint
from turnlog.log.codec import Encoder
from turnlog.log.keys import Key
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.recovery import write_recovered
from turnlog.log.replay import CHECKPOINT_BEHIND, Replayer
from turnlog.log.upcast import options_of
from turnlog.log.wire import pack
from turnlog.registry.stack import Stack
from turnlog.rules.rulings import Rewind
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import Extras
from turnlog.state.world import World
from turnlog.visibility.posted import decide_for_the_record

_KEY_WAS_PUBLISHED = (
    "This log's dice key has been revealed or replaced since this copy of it was made, so later rolls use a fresh one."
)


class Game:
    def __init__(
        self, stack: Stack, log: Log, path: Path | None = None, world: World | None = None, is_fork: bool = False
    ) -> None:
        """`path` is where the log came from, and so where its key is looked for."""
        self.stack, self.path = stack, path
        self.encoder = Encoder(stack)
        self._is_the_files = not is_fork
        """A fork shares the file's key, and not its checkpoint."""
        self.secret: bytes | None = None
        self.stamp: dict[str, Any] = {}
        """Extras that every record takes while a post is being played."""
        self._post_began: int | None = None
        self._world: World | None
        self._dice: Dice | None
        self.replayer: Replayer
        self._take(log, world)

    @classmethod
    def start(cls, stack: Stack, seed: int | None) -> "Game":
        game = cls.unkeyed(stack)
        game.use_key(seed)
        return game

    @classmethod
    def unkeyed(cls, stack: Stack, log: Log | None = None) -> "Game":
        game = cls(stack, Log.new() if log is None else log)
        if not game._described:
            game._describe()
        return game

    @property
    def world(self) -> World:
        """Folded when first needed, so that reading records costs no replay."""
        if self._world is None:
            self._world = self.replayer.world_at(len(self.log))
        return self._world

    @property
    def next_id(self) -> int:
        return len(self.log) + 1 + self._id_offset

    @property
    def dice(self) -> Dice:
        return self._dice or self._dice_in_force()

    def use_key(self, seed: int | None, run: int | None = None, reveals: bytes | None = None) -> None:
        """Later rolls use this seed, or with None a fresh secret key."""
        if seed is None:
            self.secret = keys.new_secret()
        key = Key(seed, run, keys.commitment(self.secret) if seed is None and self.secret else None, reveals)
        self.log.append(frames.KEY, pack(key.stored()))
        self._dice = None

    def declare(
        self, action: AnyAction, extras: Extras, dice: Dice | None = None, action_id: int | None = None
    ) -> Record:
        return self.rule_on(action, extras, dice, action_id)[0]

    def rule_on(
        self, action: AnyAction, extras: Extras, dice: Dice | None = None, action_id: int | None = None
    ) -> tuple[Record, Decision]:
        """Decides an action and records it. If anything is raised, nothing has changed."""
        log = self.log
        if self.stamp:
            extras = extras.but(**self.stamp)
        if log.fault:
            log.require_whole()
        n = len(log) + 1
        if self._post_began is not None and n > self._post_began:
            extras = extras.but(continues=True)
        dice = dice or self._dice or self.dice
        world, action_id = self._world or self.world, action_id or n + self._id_offset
        labelled = decide_for_the_record(self.stack, world, action, extras, dice, n, action_id)
        decision = labelled.decision
        rewinds = type(action) is Rewind and decision.refusal is None
        try:
            payload = self.encoder.encode(labelled)
            if not self._described:
                self._describe()
            log.append(frames.REWIND if rewinds else frames.RECORD, payload)
        except BaseException:
            decision.undo()
            raise
        if rewinds:
            self._world = self.replayer.world_at(n)
        elif n % CHECKPOINT_BEHIND == 0:
            self.replayer.remember(n, world)
        return Record(n, payload, self.encoder.schema), decision

    @contextmanager
    def one_post(self) -> Iterator[None]:
        """The records of the block are marked as belonging together, which is what `undo` takes back."""
        self._post_began = len(self.log) + 1
        try:
            yield
        finally:
            self._post_began = None

    def reveal(self) -> bytes:
        """Publishes the secret key in the log, and commits to a fresh one."""
        self.log.require_whole()
        key = self.log.keys[-1][1] if self.log.keys else None
        if key is None or key.commitment is None:
            raise InputError("this log's dice come from a public seed, so there is no key to reveal")
        old = self._secret_for(key)
        if old is None:
            raise keys.missing_key(self.path)
        self._move_on_from(old)
        return old

    def fork(self, last: int | None = None, stack: Stack | None = None) -> "Game":
        whole = last is None or last == len(self.log)
        twin = Game(
            stack or self.stack, self.log.copy(last), self.path, self.world.fork() if whole else None, is_fork=True
        )
        twin.secret = self.secret
        if twin.stack is self.stack:
            twin.replayer = self.replayer.for_copy(twin.log)
        later = self.log.keys[len(twin.log.keys) :]
        if twin.log.keys and later and later[0][1].reveals:
            # Its key is public by now, so the fork must not go on rolling with it.
            twin.use_key(None, reveals=later[0][1].reveals)
        return twin

    def simulate_from_here(self, seed: int, run: int) -> None:
        """Later rolls say nothing about the real key, and the log is marked as not played from here."""
        self.use_key(seed, run)
        self.secret = None

    def become(self, longer: "Game") -> None:
        """Takes on a fork of this game that has gone further."""
        self.stack, self.encoder, self.secret = longer.stack, longer.encoder, longer.secret
        self._take(longer.log, longer.world, longer.replayer)

    def save(self, path: Path, overwrite: bool) -> None:
        with files.locked(path) if path.exists() else nullcontext():
            files.refuse_overwrite(path, overwrite)
            if self.log.fault and self.path:
                write_recovered(self.log, self.path, path)
                return
            if self.log.keys and (secret := self._secret_for(self.log.keys[-1][1])):
                keys.keep_secret(path, secret)
            files.write_whole(path, self.log.bytes.chunks())

    @contextmanager
    def writing_through(self, after: int | None = None, at_once: bool = False) -> Iterator[None]:
        """Holds the file's lock, catches up with other writers, and puts what the block appends on disk.

        With `at_once`, not even a power cut leaves a part of it there: the file is written anew, and then renamed.
        """
        assert self.path is not None
        with files.locked(self.path):
            self.catch_up()
            self.log.require_whole()
            self.check_after(after)
            size, known_keys = len(self.log.bytes), len(self.log.keys)
            try:
                yield
                if self.secret and len(self.log.keys) > known_keys:
                    keys.keep_secret(self.path, self.secret)
                # Renaming would part a hard link from its twin.
                if at_once and self.path.stat().st_nlink == 1:
                    files.write_whole(self.path, self.log.bytes.chunks())
                else:
                    files.append(self.path, self.log.bytes.chunks(size))
            except BaseException:
                if len(self.log.bytes) != size:
                    self._take(Log.read(self.path))
                    self._forget_unused_key(self.path)
                raise

    def _forget_unused_key(self, path: Path) -> None:
        """Left in the key file, it would look as if the key in force had been revealed."""
        if self.secret and keys.commitment(self.secret) not in (key.commitment for _, key in self.log.keys):
            keys.forget_secret(path, self.secret)
            self.secret = None

    def catch_up(self) -> None:
        """Reads what other writers have added to the file, or all of it again if it has been replaced."""
        assert self.path is not None
        with files.reporting(self.path), self.path.open("rb") as file:
            file.seek(len(self.log.bytes) - frames.LINK)
            grown = file.read(frames.LINK) == self.log.head and not self.log.fault
            tail = file.read() if grown else b""
        if tail:
            known = len(self.log)
            self.log.extend(tail)
            world, self._world = self._world, None
            self._require_same_game(self.log)
            for record in self.log.records(known + 1) if world else ():
                world = world and self.replayer.step(world, record)
            self._take(self.log, world, self.replayer)
        elif not grown:
            log = Log.read(self.path)
            self._require_same_game(log)
            self._take(log)

    def _require_same_game(self, log: Log) -> None:
        if not log.schemas:
            return
        ours, theirs = self.encoder.schema, log.schema
        options_differ = any(theirs.options.get(name, value) != value for name, value in ours.options.items())
        if [each.name for each in theirs.games] != [each.name for each in ours.games] or options_differ:
            raise InputError(f"{self.path} was replaced by a log of another game, or with other options; open it again")

    def check_after(self, after: int | None) -> None:
        if after is not None and after != len(self.log):
            raise StalePostError(
                f"this post answers record {after}, but the last record is now {len(self.log)}; nothing was added"
            )

    def _take(self, log: Log, world: World | None = None, replayer: Replayer | None = None) -> None:
        self.log, self._world, self._dice = log, world, None
        checkpoint = Checkpoint(self.path, self.encoder.schema.stored) if self.path and self._is_the_files else None
        self.replayer = replayer or Replayer(log, self.stack, checkpoint)
        self._id_offset = log.branch.id_offset if log.branch else 0
        self._described = bool(log.schemas) and log.schema.stored == self.encoder.schema.stored

    def _move_on_from(self, published: bytes) -> None:
        """The key file learns of it at once, so that no earlier copy of the log rolls with the published key."""
        self.use_key(None, reveals=published)
        if self.path and self.secret and keys.find_secret(self.path, keys.commitment(published)):
            keys.keep_secret(self.path, self.secret)

    def _describe(self) -> None:
        self.log.append(frames.SCHEMA, self.encoder.schema.stored)
        self._described = True

    def _dice_in_force(self) -> Dice:
        if not self.log.keys:
            self.use_key(None)
        key = self.log.keys[-1][1]
        if key.run is not None and self.log.keys[-1][0] <= len(self.log):
            # Paired dice count the rolls before them, which only the run that made the log has done.
            self.use_key(key.seed)
            key = self.log.keys[-1][1]
        secret = self._secret_for(key)
        if secret and self.path and keys.has_successor(self.path, secret):
            self._move_on_from(secret)
            warnings.warn(_KEY_WAS_PUBLISHED, TurnlogWarning, stacklevel=1)
            secret = self.secret
        self._dice = key.public_dice() or (KeyedDice(secret) if secret else None)
        return self._dice or keys.NoKey(self.path)

    def _secret_for(self, key: Key) -> bytes | None:
        if key.commitment is None:
            return None
        if self.secret is None or keys.commitment(self.secret) != key.commitment:
            found = keys.find_secret(self.path, key.commitment) if self.path else None
            if found is None:
                return None
            self.secret = found
        return self.secret


def stack_of(log: Log, plugins: Iterable[Plugin]) -> Stack:
    """The rulesets that a log names, as they are installed now."""
    catalog, schema, rulesets = Catalog(plugins), log.schema, []
    for entry in schema.games:
        source = f" ({entry.package})" if entry.package else ""
        needed = f"{log.name} needs the ruleset {entry.name}, version {entry.version}{source}"
        if entry.name not in catalog.names():
            raise RulesetError(f"{needed}, which is not installed; `show` and `explain` work without it")
        ruleset = catalog.load(entry.name)
        if ruleset.version < entry.version:
            raise RulesetError(f"{needed}, and version {ruleset.version} is installed")
        rulesets.append(ruleset)
    return catalog.stack(rulesets, options_of(schema, rulesets))

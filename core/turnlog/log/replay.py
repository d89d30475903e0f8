"""Folding a log's events into the world at any record."""

from collections.abc import Iterator

import attrs

from turnlog.errors import DamagedLogError, ForgottenStat, TurnlogError
from turnlog.kernel.vocabulary import InScene
from turnlog.log.checkpoint import Checkpoint
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.schema import Schema
from turnlog.log.upcast import Builder, upcaster
from turnlog.log.wire import unpack
from turnlog.registry.specs import EventSpec
from turnlog.registry.stack import Stack
from turnlog.schema.data import Event, plain
from turnlog.schema.markers import UNLISTED
from turnlog.state.rows import stack_for
from turnlog.state.world import World
from turnlog.visibility.audience import Audience, is_decoy
from turnlog.visibility.last_seen import apply_and_remember

_REMEMBERED = 16
CHECKPOINT_EVERY = 500
CHECKPOINT_BEHIND = 100
"""So that a rewind of recent play can start from it too."""


class Replayer:
    def __init__(self, log: Log, stack: Stack, checkpoint: Checkpoint | None = None) -> None:
        self.log, self.stack, self._checkpoint = log, stack, checkpoint
        self._builders: dict[Schema, list[Builder | None]] = {}
        self._worlds: dict[int, World] = {}
        """The world after a record never changes, so a few are kept to start later folds from."""

    def world_at(self, n: int) -> World:
        """A world of the caller's own, as it stood after record n."""
        self._use_checkpoint()
        return self._folded_to(n)

    def _use_checkpoint(self) -> None:
        if self._checkpoint and len(self.log) > CHECKPOINT_EVERY:
            self._catch_up(self._checkpoint)
            self._checkpoint = None

    def _catch_up(self, checkpoint: Checkpoint) -> None:
        """Starts from the checkpoint, and moves it on if the log has left it behind."""
        saved, back, mark = checkpoint.read(self.log), CHECKPOINT_BEHIND, 0
        if saved:
            self._worlds[saved[0]] = saved[1]
        runs = list(self.log.lineage(len(self.log)))
        for first, last in runs:
            if (mark := last - back) >= first:
                break
            back -= last - first + 1
        is_usable = saved and any(first - 1 <= saved[0] <= last for first, last in runs)
        if mark > 0 and not (saved and is_usable and mark - saved[0] < CHECKPOINT_EVERY):
            checkpoint.write(self.log, mark, self._folded_to(mark))

    def _folded_to(self, n: int) -> World:
        world, runs = World(), []
        for first, last in self.log.lineage(n):
            known = max((at for at in self._worlds if first - 1 <= at <= last), default=None)
            runs.append((first if known is None else known + 1, last))
            if known is not None:
                world = self._worlds[known].fork()
                break
        for first, last in reversed(runs):
            for start, stop, schema in self.log.spans(first, last):
                self._fold(world, start, self.log.payloads(start, stop), schema)
            self.remember(last, world)
        return world

    def remember(self, n: int, world: World) -> None:
        """Keeps a copy of the world after record n, for later folds to start from."""
        self._worlds.pop(n, None)
        self._worlds[n] = world.fork()
        if len(self._worlds) > _REMEMBERED:
            del self._worlds[next(iter(self._worlds))]

    def for_copy(self, log: Log) -> "Replayer":
        """One for a copy of the log, whole or cut short, that starts from what this one has worked out."""
        self._use_checkpoint()
        twin = Replayer(log, self.stack)
        twin._worlds = {n: world for n, world in self._worlds.items() if n <= len(log)}
        return twin

    def step(self, world: World, record: Record) -> World:
        """The world after a record, given the one before it, which may be changed."""
        if record.n in self.log.rewinds:
            return self.world_at(record.n)
        self._fold(world, record.n, iter([record.payload]), record.schema)
        return world

    def part_way(self, before: World, record: Record, events: int) -> World:
        """A new world: the one before a record, after the first so many of its events."""
        world = before.fork()
        self._fold(world, record.n, iter([record.payload]), record.schema, events)
        return world

    def events(self, record: Record) -> list[tuple[int, Event, Audience]]:
        """A record's events as the rulesets' own classes, each after its place in the record."""
        reader, found = upcaster(self.stack, record.schema), []
        with record.decoding():
            for place, (index, _, audience, values) in enumerate(record.stored.events):
                if build := reader.events[index][1]:
                    found.append((place, reader.with_todays_stats(self.stack, build(*values)), audience))
        return found

    def in_todays_shapes(self, record: Record) -> Record:
        """A copy whose events have today's names and values, to compare with a ruling of today's."""
        today = {place: event for place, event, _ in self.events(record)}
        twin, facts = Record(record.n, record.payload, record.schema), []
        for fact in record.events:
            if event := today.get(fact.place):
                spec, stored = (
                    self.stack.event_of[type(event)],
                    record.schema.events[record.stored.events[fact.place][0]],
                )
                # A field that is newer than the record holds only its default, which says nothing of the ruling.
                said = (f for f in spec.shape.fields if f.required or f.name in stored.fields)
                values = plain(event)
                fields = {field.name: values[field.name] for field in said if UNLISTED not in field.markers}
                facts.append(attrs.evolve(fact, name=spec.name, fields=fields))
        twin.events = tuple(facts)
        return twin

    def events_in(self, record: Record, scene: str) -> Iterator[tuple[int, Event, Audience]]:
        """Those of a record's events that happened in one scene, each after its place in the record."""
        here = ""
        for place, event, audience in self.events(record):
            here = event.scene if type(event) is InScene else here
            if here == scene:
                yield place, event, audience

    def _fold(
        self, world: World, first: int, payloads: Iterator[bytes], schema: Schema, stop: int | None = None
    ) -> None:
        reader, builders = upcaster(self.stack, schema), self._builders.get(schema)
        if builders is None:
            builders = self._builders[schema] = [self._builder(*each) for each in reader.events]
        n, several_games = first, len(self.stack.games) > 1
        try:
            for payload in payloads:
                here, stack = world, stack_for(self.stack, world) if several_games else self.stack
                for index, _, audience, values in unpack(payload)[4][:stop]:
                    if build := builders[index]:
                        event = build(*values)
                        if type(event) is InScene:
                            here = world.at(event.scene)
                            stack = stack_for(stack, here)
                        elif audience is None or not is_decoy(audience):
                            apply_and_remember(
                                stack, here, reader.with_todays_stats(stack, event) if reader.stats else event, audience
                            )
                n += 1
        except ForgottenStat as error:
            raise reader.without_stat(error.stat) from None
        except TurnlogError:
            raise
        except Exception as error:
            raise self._whose_fault(error, n) from error

    def _builder(self, spec: EventSpec | None, build: Builder | None) -> Builder | None:
        """None for an event that changes nothing."""
        if spec is None or spec.shows or spec.shape.cls is InScene:
            return build
        return build if any(spec.shape.cls in game.evolvers for game in self.stack.games.values()) else None

    def _whose_fault(self, error: Exception, n: int) -> TurnlogError:
        try:
            events = self.events(self.log.record(n))
        except DamagedLogError as damaged:
            return damaged
        if all(self.stack.event_of[type(event)].shape.valid(event) for _, event, _ in events):
            return self.stack.book.blame(error, f"replaying record {n}")
        return DamagedLogError(f"record {n} is damaged: its contents are malformed")

"""Folding a log's events into the world at any record."""

from collections.abc import Iterator

from turnlog.errors import DamagedLogError, RulesetError, TurnlogError
from turnlog.kernel.decision import apply
from turnlog.kernel.vocabulary import InScene
from turnlog.log.codec import Builder, event_builder
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.schema import EventEntry, Schema
from turnlog.log.wire import unpack
from turnlog.registry.stack import Stack
from turnlog.schema.data import Event
from turnlog.state.rows import stack_for
from turnlog.state.world import World
from turnlog.visibility.audience import Audience, is_decoy

_REMEMBERED = 16


class Replayer:
    def __init__(self, log: Log, stack: Stack) -> None:
        self.log, self.stack = log, stack
        self._builders: dict[Schema, list[Builder | None]] = {}
        self._worlds: dict[int, World] = {}
        """The world after a record never changes, so a few are kept to start later folds from."""

    def world_at(self, n: int) -> World:
        """A world of the caller's own, as it stood after record n."""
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
            self._worlds.pop(last, None)
            self._worlds[last] = world.fork()
            if len(self._worlds) > _REMEMBERED:
                del self._worlds[next(iter(self._worlds))]
        return world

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

    def events(self, record: Record) -> list[tuple[Event, Audience]]:
        """A record's events as the rulesets' own classes."""
        schema = record.schema
        with record.decoding():
            stored = [
                (event_builder(self.stack, schema, schema.events[each[0]]), each) for each in record.stored.events
            ]
            return [(build(*values), audience) for build, (_, _, audience, values) in stored if build]

    def events_in(self, record: Record, scene: str) -> Iterator[tuple[int, Event, Audience]]:
        """Those of a record's events that happened in one scene, each after its place in the record."""
        here = ""
        for place, (event, audience) in enumerate(self.events(record)):
            here = event.scene if type(event) is InScene else here
            if here == scene:
                yield place, event, audience

    def _fold(
        self, world: World, first: int, payloads: Iterator[bytes], schema: Schema, stop: int | None = None
    ) -> None:
        builders = self._builders.get(schema)
        if builders is None:
            builders = self._builders[schema] = [self._builder(schema, entry) for entry in schema.events]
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
                            apply(stack, here, event, audience)
                n += 1
        except TurnlogError:
            raise
        except Exception as error:
            raise self._whose_fault(error, n) from error

    def _builder(self, schema: Schema, entry: EventEntry) -> Builder | None:
        """None for an event that changes nothing."""
        build = event_builder(self.stack, schema, entry)
        if build is None:

            def unknown(*values: object) -> Event:
                raise RulesetError(
                    f"the log has the event {entry.name}, which the ruleset {entry.ruleset} no longer has"
                )

            return unknown
        spec = self.stack.book.event(entry.name, entry.ruleset)
        assert spec is not None
        evolved = any(spec.shape.cls in game.evolvers for game in self.stack.every)
        return build if evolved or spec.shows or spec.shape.cls is InScene else None

    def _whose_fault(self, error: Exception, n: int) -> TurnlogError:
        try:
            events = self.events(self.log.record(n))
        except DamagedLogError as damaged:
            return damaged
        if all(self.stack.event_of[type(event)].shape.valid(event) for event, _ in events):
            return self.stack.book.blame(error, f"replaying record {n}")
        return DamagedLogError(f"record {n} is damaged: its contents are malformed")

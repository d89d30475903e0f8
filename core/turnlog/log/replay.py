"""Folding a log's events into the world at any record."""

from collections.abc import Iterator

from turnlog.engine.audience import Audience
from turnlog.engine.errors import DamagedLogError, RulesetError, TurnlogError
from turnlog.engine.fields.data import Event
from turnlog.engine.reducer import fold
from turnlog.engine.specs import Handler
from turnlog.engine.stack import Stack
from turnlog.engine.world import World
from turnlog.log.codec import Builder, event_builder
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.schema import EventEntry, Schema
from turnlog.log.wire import unpack

_REMEMBERED = 16

Plan = tuple[Builder, tuple[Handler, ...]] | None


class Replayer:
    def __init__(self, log: Log, stack: Stack) -> None:
        self.log, self.stack = log, stack
        self._plans: dict[Schema, list[Plan]] = {}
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

    def events(self, record: Record) -> list[tuple[Event, Audience]]:
        """A record's events as the rulesets' own classes."""
        schema = record.schema
        with record.decoding():
            stored = [
                (event_builder(self.stack, schema, schema.events[each[0]]), each) for each in record.stored.events
            ]
            return [(build(*values), audience) for build, (_, _, audience, values) in stored if build]

    def _fold(self, world: World, first: int, payloads: Iterator[bytes], schema: Schema) -> None:
        plans = self._plans.get(schema)
        if plans is None:
            plans = self._plans[schema] = [self._plan(schema, entry) for entry in schema.events]
        n = first
        try:
            for payload in payloads:
                for index, _, audience, values in unpack(payload)[4]:
                    if plan := plans[index]:
                        event = plan[0](*values)
                        if audience is None and not world.secretive:
                            for evolve in plan[1]:
                                evolve(world, event)
                        else:
                            fold(self.stack, world, [(event, audience)])
                n += 1
        except TurnlogError:
            raise
        except Exception as error:
            raise self._whose_fault(error, n) from error

    def _plan(self, schema: Schema, entry: EventEntry) -> Plan:
        build = event_builder(self.stack, schema, entry)
        if build is None:

            def unknown(*values: object) -> Event:
                raise RulesetError(
                    f"the log has the event {entry.name}, which the ruleset {entry.ruleset} no longer has"
                )

            return unknown, ()
        evolvers = self.stack.evolvers.get(self.stack.events[entry.name].shape.cls)
        return (build, evolvers) if evolvers else None

    def _whose_fault(self, error: Exception, n: int) -> TurnlogError:
        try:
            events = self.events(self.log.record(n))
        except DamagedLogError as damaged:
            return damaged
        if all(self.stack.event_of[type(event)].shape.valid(event) for event, _ in events):
            return self.stack.blame(error, f"replaying record {n}")
        return DamagedLogError(f"record {n} is damaged: its contents are malformed")

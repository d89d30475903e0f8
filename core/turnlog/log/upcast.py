"""Reading what an earlier version stored as today's events, actions, windows, stats and options.

It is done in memory, after the hash chain has been checked.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import Any

from turnlog.errors import InputError, RulesetError
from turnlog.kernel import vocabulary as core
from turnlog.log.forgotten import fields_differ, name_is_gone
from turnlog.log.history import CORE_UPGRADES
from turnlog.log.record import Record
from turnlog.log.schema import EventEntry, Schema
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import ActionSpec, EventSpec, Stored, Upgrade, WindowSpec
from turnlog.registry.stack import Stack
from turnlog.rules.windows import WindowChanged, WindowMade
from turnlog.schema.data import AnyAction, Data, Event, marked_fields
from turnlog.schema.markers import STAT_NAMES, STAT_VALUES
from turnlog.schema.names import script_name

Builder = Callable[..., Event]
"""Makes an event from its stored values."""

OwnedUpgrade = tuple[str, Upgrade]


@lru_cache(maxsize=32)
def upcaster(stack: Stack, schema: Schema) -> "Upcaster":
    return Upcaster(stack, schema)


def restore_action(stack: Stack, record: Record) -> tuple[AnyAction, ActionSpec]:
    """The action that a record declared, in the shape that the rulesets have now."""
    with record.decoding():
        return upcaster(stack, record.schema).action(record)


def options_of(schema: Schema, rulesets: Sequence[Ruleset]) -> dict[str, Any]:
    """A log's options as the rulesets have them now."""
    options: dict[str, Any] = {}
    for ruleset in rulesets:
        prefix = f"{ruleset.name}."
        values = {name.removeprefix(prefix): value for name, value in schema.options.items() if name.startswith(prefix)}
        for _, upgrade in _due(schema, [ruleset], "option"):
            if upgrade.convert:
                values[upgrade.name] = upgrade.convert(values.get(upgrade.name))
            elif upgrade.name in values:
                value = values.pop(upgrade.name)
                values |= {upgrade.new_name: value} if upgrade.new_name else {}
        offered = ruleset.option_shape.names if ruleset.option_shape else ()
        for name, value in values.items():
            if name not in offered:
                raise name_is_gone(schema, [ruleset], "option", name)
            options[prefix + name] = value
    return options


class Upcaster:
    """Reads the records that were written under one schema."""

    def __init__(self, stack: Stack, schema: Schema) -> None:
        self.stack, self.schema = stack, schema
        self.stats = _due(schema, stack.book.rulesets, "stat")
        self._games = (stack, *stack.games.values())
        self._windows = _due(schema, stack.book.rulesets, "window")
        self.events: list[tuple[EventSpec | None, Builder | None]] = [self._event(entry) for entry in schema.events]
        """For each of the schema's events, what it is now and how it is built. One that is left out has no builder."""

    def action(self, record: Record) -> tuple[AnyAction, ActionSpec]:
        name, steps = _followed(record.verb.name, self._upgrades_for(record.verb.ruleset, "verb"))
        spec = self.verb(name, record.verb.ruleset)
        if spec is None:
            raise InputError(f'the rulesets no longer have the verb "{record.verb.name}"')
        try:
            action = spec.shape.coerce(spec.shape.build(self._converted(record.fields, steps)))
        except InputError as error:
            raise RulesetError(f"record {record.n} no longer reads as {record.verb.name}: {error}") from None
        return self.with_todays_stats(self.stack, action), spec

    def with_todays_stats(self, stack: Stack, value: Any) -> Any:
        """An event or an action with each stat that it holds renamed and converted. `stack` rules where it happened."""
        if not self.stats:
            return value
        if isinstance(value, tuple):
            return tuple(self.with_todays_stats(stack, item) for item in value)
        if not isinstance(value, Data):
            return value
        named, valued = marked_fields(type(value), STAT_NAMES), marked_fields(type(value), STAT_VALUES)
        changes: dict[str, Any] = {}
        for field, held in vars(value).items():
            if field in valued or (field in named and isinstance(held, Mapping)):
                changes[field] = self._stat_values(stack, held, converts=field in valued)
            elif field in named:
                changes[field] = tuple(self._stat_values(stack, dict.fromkeys(held), converts=False))
            else:
                changes[field] = self.with_todays_stats(stack, held)
        return value.but(**changes)

    def _stat_values(self, stack: Stack, stored: Mapping[str, Any], converts: bool) -> dict[str, Any]:
        values = dict(stored)
        for owner, upgrade in self.stats:
            prefixes = [f"{owner}."]
            if owner in stack.owners or all(upgrade.name not in lines for lines in stack.sheets.values()):
                prefixes.append("")
            # A sign follows the name of a stat that is changed by so much.
            for prefix, sign in product(prefixes, ("", "+", "-")):
                if (key := prefix + upgrade.name + sign) in values:
                    value = values.pop(key)
                    if upgrade.convert and converts and not sign:
                        value = self._run(upgrade, value)
                    if upgrade.new_name:
                        values[prefix + upgrade.new_name + sign] = value
        return values

    def verb(self, name: str | None, owner: str) -> ActionSpec | None:
        """Failing its owner's, the verb that has replaced it."""
        named = [spec for spec in self.stack.book.verbs if spec.name == name]
        game = self.stack.game_of(owner) or self.stack.first
        return next((spec for spec in named if spec.owner == owner), game.verbs.get(name or ""))

    def _event(self, entry: EventEntry) -> tuple[EventSpec | None, Builder | None]:
        name, steps = _followed(entry.name, self._upgrades_for(entry.ruleset, "event"))
        if name is None:
            return None, None
        spec = self.stack.book.event(name, entry.ruleset)
        if spec is None:
            return None, partial(self._missing, entry)
        holds_a_window = spec.shape.cls in (WindowMade, WindowChanged)
        if not steps and not holds_a_window and entry.fields == spec.shape.names:
            return spec, spec.shape.restore

        def build(*values: Any) -> Event:
            fields = self._converted(dict(zip(entry.fields, values, strict=True)), steps)
            self._require_fields(spec, "event", fields, bool(steps))
            event: Event = spec.shape.build(self._with_todays_window(fields) if holds_a_window else fields)
            return event

        return spec, build

    def _with_todays_window(self, made: dict[str, Any]) -> dict[str, Any]:
        kind, steps = _followed(made["kind"], self._windows)
        named = [game.windows[kind] for game in self._games if kind in game.windows]
        if not named:
            raise name_is_gone(self.schema, self.stack.book.rulesets, "window", made["kind"])
        values = self._converted(made["values"], steps)
        # Two of a log's games may each have a window of this name.
        spec = min(named, key=lambda each: len(values.keys() ^ each.shape.names))
        self._require_fields(spec, "window", values, bool(steps))
        return {**made, "kind": kind, "values": values}

    def _require_fields(
        self, spec: EventSpec | WindowSpec, of: Stored, stored: Collection[str], upgraded: bool
    ) -> None:
        """Where one field has gone and another has come, a default must not pass for the value that was stored."""
        absent = [field for field in spec.shape.fields if field.name not in stored]
        seems_renamed = not upgraded and absent and any(name not in spec.shape.names for name in stored)
        if seems_renamed or any(field.required for field in absent):
            raise fields_differ(self.schema, self._named(spec.owner), of, spec.name, [*stored], spec.shape.names)

    def _missing(self, entry: EventEntry, *values: object) -> Event:
        raise name_is_gone(self.schema, self._named(entry.ruleset), "event", entry.name)

    def _named(self, owner: str) -> list[Ruleset]:
        return [each for each in self.stack.book.rulesets if each.name == owner]

    def without_stat(self, stored: str) -> RulesetError:
        owner, _, stat = stored.rpartition(".")
        return name_is_gone(self.schema, self._named(owner) or self.stack.book.rulesets, "stat", stat)

    def _upgrades_for(self, owner: str, of: Stored) -> list[OwnedUpgrade]:
        return _due(self.schema, (self.stack.game_of(owner) or self.stack).rulesets, of)

    def _converted(self, fields: Mapping[str, Any], steps: Sequence[Upgrade]) -> dict[str, Any]:
        for upgrade in steps:
            fields = {script_name(name): value for name, value in self._run(upgrade, dict(fields)).items()}
        return dict(fields)

    def _run(self, upgrade: Upgrade, stored: Any) -> Any:
        assert upgrade.convert is not None
        try:
            return upgrade.convert(stored)
        except Exception as error:
            raise self.stack.book.blame(error, f"upgrading {upgrade.name}") from error


def _due(schema: Schema, rulesets: Sequence[Ruleset], of: Stored) -> list[OwnedUpgrade]:
    """The upgrades since a schema was written, oldest first. Within one version, renaming comes first."""
    written = {each.name: each.version for each in schema.rulesets}
    due = [
        (each.name, upgrade)
        for each in rulesets
        for upgrade in (CORE_UPGRADES if each is core.rules else each.upgrades)
        if upgrade.of == of and written.get(each.name, upgrade.since) < upgrade.since
    ]
    return sorted(due, key=lambda owned: (owned[1].since, owned[1].convert is not None))


def _followed(stored: str, upgrades: Sequence[OwnedUpgrade]) -> tuple[str | None, list[Upgrade]]:
    """What something is called now, or None if it is left out, and the conversions on the way."""
    name: str | None = stored
    steps = []
    for _, upgrade in upgrades:
        if upgrade.name == name:
            name = upgrade.new_name
            if upgrade.convert:
                steps.append(upgrade)
    return name, steps

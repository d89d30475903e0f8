"""Deciding every recorded action again, and saying what that proves."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import attrs

from turnlog.analysis.audit.adoptions import Amendment, amendments
from turnlog.analysis.differences import Difference, differences
from turnlog.analysis.known_dice import RecordedDice, address_of
from turnlog.catalog import Catalog
from turnlog.dice.sources import CARRIED, REPORTED, ROLLED, Dice, KeyedDice, PairedDice
from turnlog.errors import DamagedLogError, InputError, RulesetError
from turnlog.kernel.decision import Decision
from turnlog.kernel.vocabulary import Resumed
from turnlog.log import keys
from turnlog.log.codec import Encoder
from turnlog.log.history import kept_refused_dice
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.replay import Replayer
from turnlog.log.schema import Schema
from turnlog.log.upcast import options_of, restore_action, upcaster
from turnlog.log.wire import MALFORMED, unpack
from turnlog.registry.specs import ActionSpec
from turnlog.registry.stack import Stack
from turnlog.rules.roster import ActorAdded, ActorRemoved
from turnlog.rules.rulings import Rewind
from turnlog.schema.extras import NO_EXTRAS
from turnlog.schema.literals import write
from turnlog.schema.names import fold
from turnlog.schema.shape import Field
from turnlog.state.world import World
from turnlog.visibility.posted import decide_for_the_record

Kind = Literal["torn", "damaged", "receipt", "key", "forged-dice", "altered", "changed-rules"]


@attrs.frozen
class Problem:
    kind: Kind
    """Only "changed-rules" has an innocent cause."""
    record: int | None
    message: str
    fields: tuple[Difference, ...] = ()

    def to_json(self) -> dict[str, Any]:
        fields = [each.to_json() for each in self.fields]
        return {"kind": self.kind, "record": self.record, "message": self.message, "fields": fields}


@attrs.define
class Audit:
    """What an audit found. The lists of notable things hold record numbers."""

    log: Log = attrs.field(repr=False)
    problems: list[Problem] = attrs.Factory(list)
    receipts: int = 0
    rolls_checked: int = 0
    rolls_unchecked: int = 0
    """Engine rolls whose key is not yet revealed."""
    rolls_hypothetical: int = 0
    reported: list[int] = attrs.Factory(list)
    waivers: list[int] = attrs.Factory(list)
    adjustments: list[int] = attrs.Factory(list)
    corrections: list[int] = attrs.Factory(list)
    dictated: list[tuple[int, str]] = attrs.Factory(list)
    """Each record that stated a result, or brought back a name that had been removed, with what it said."""
    refused_rolls: list[int] = attrs.Factory(list)
    """The refused records for which the engine had already rolled."""
    pasted: list[tuple[int, str]] = attrs.Factory(list)
    """Each pasted post that the ruling did not simply bear out, with how."""
    amendments: list[Amendment] = attrs.Factory(list)
    rules_changed: bool = False
    """Whether the installed rulesets differ from those that wrote the log."""

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def tampered(self) -> bool:
        return any(problem.kind not in ("torn", "changed-rules") for problem in self.problems)

    @property
    def simulated_from(self) -> int | None:
        """The first record whose dice are a simulation's."""
        return next((first for first, key in self.log.keys if key.run is not None), None)

    @property
    def unreal(self) -> bool:
        """Whether the log is of a what-if or a simulation, and not of a game that was played."""
        return self.log.branch is not None or self.simulated_from is not None

    def discarded(self, rewind: int) -> Iterator[Record]:
        """The records with rolls that a rewind took back."""
        return (record for record in self.log.records(self.log.rewinds[rewind], rewind - 1) if record.stored.rolls)


def audit(log: Log, stack: Stack | None, receipts: Sequence[str] = ()) -> Audit:
    """`stack` is None only for a log that is broken before it names its rulesets."""
    found = Audit(log, receipts=len(receipts))
    found.problems += [Problem("receipt", None, problem) for each in receipts if (problem := log.receipt_problem(each))]
    if stack is not None:
        try:
            _Auditor(found, stack).run()
        except DamagedLogError as error:
            found.problems.append(Problem("damaged", None, str(error)))
    if log.fault:
        found.problems.append(
            Problem("torn" if log.fault.torn else "damaged", log.fault.record, f"the log is {log.fault}")
        )
    return found


class _Auditor:
    def __init__(self, found: Audit, stack: Stack) -> None:
        self.found, self.log, self.latest = found, found.log, stack
        self.removed: set[str] = set()
        self.replayed = self.log.branch.records if self.log.branch else 0
        self.id_offset = self.log.branch.id_offset if self.log.branch else 0
        found.amendments = amendments(self.log)
        self._replaying = {
            n: each for each in found.amendments for n in range(each.n + 1, min(each.last, len(self.log)) + 1)
        }
        self._use(stack)

    def _use(self, stack: Stack) -> None:
        self.stack, self.encoder, self.replayer = stack, Encoder(stack), Replayer(self.log, stack)
        self.specs = stack.book.verbs
        self.dictating = [[field for field in spec.shape.fields if field.dictates] for spec in self.specs]
        self.notable = {
            Resumed,
            ActorAdded,
            ActorRemoved,
            *(cls for cls, spec in stack.event_of.items() if spec.audited),
        }

    def _use_rules_of(self, schema: Schema, last: int) -> None:
        """Until a what-if with other options or another add-on was adopted, the earlier ones were the rules."""
        stack, book = self.latest, self.latest.book
        if any(each.n > last and each.n in dict(self.log.schemas) for each in self.found.amendments):
            used = [each for each in book.used if any(each.name == entry.name for entry in schema.games)]
            stack = Catalog().stack(used, options_of(schema, used))
        if stack is not self.stack:
            self._use(stack)

    def run(self) -> None:
        log, world = self.log, World()
        for each in self.found.amendments:
            self.found.problems += [Problem("altered", each.n, fault) for fault in each.faults()]
        edges = [1, *(first for first, _ in log.keys), len(log) + 1]
        for place, dice in enumerate([None, *self._dice_by_key()]):
            for first, last, schema in log.spans(edges[place], edges[place + 1] - 1):
                self._use_rules_of(schema, last)
                current = schema.stored == self.encoder.schema.stored
                self.found.rules_changed |= not current
                comparable = schema.reads_like(self.encoder.schema)
                for n, payload in enumerate(log.payloads(first, last), first):
                    known = dice if n > self.replayed else None
                    if n in self._replaying or not (comparable and known and self._confirms(world, n, payload, known)):
                        world = self._examine(world, Record(n, payload, schema), known, current)

    def _dice_by_key(self) -> Iterator[KeyedDice | None]:
        frames = self.log.keys
        for (_, key), following in zip(frames, [*frames[1:], None], strict=False):
            secret = following[1].reveals if following else None
            if following and following[1].run is not None and secret is None:
                pass  # A simulation goes on from here, as the verdict says.
            elif following and key.commitment and (secret is None or keys.commitment(secret) != key.commitment):
                message = (
                    f"before record {following[0]} the dice key was replaced without revealing the one committed to"
                )
                self.found.problems.append(Problem("key", following[0], message))
                secret = None
            elif following and following[1].seed is not None and key.run is None and following[1].run is None:
                message = (
                    f"before record {following[0]} the dice were given another key, which lets someone choose them"
                )
                self.found.problems.append(Problem("key", following[0], message))
            yield key.public_dice() or (KeyedDice(secret) if secret else None)

    def _confirms(self, world: World, n: int, payload: bytes, dice: Dice) -> bool:
        """The common case, quickly: a plain action that decides to the very same bytes."""
        try:
            verb, values, extras = unpack(payload)[:3]
            shape = self.specs[verb].shape
            action = shape.restore(*values)
        except MALFORMED:
            return False
        if (
            extras
            or isinstance(dice, PairedDice)
            or self.specs[verb].owner == "core"
            or n in self.log.rewinds
            or not shape.valid(action)
            or (
                self.dictating[verb]
                and any(_is_given(field, action.__dict__[field.attribute]) for field in self.dictating[verb])
            )
        ):
            return False
        try:
            labelled = decide_for_the_record(self.stack, world, action, NO_EXTRAS, dice, n, n + self.id_offset)
        except InputError:
            return False
        decision = labelled.decision
        if (
            self.encoder.encode(labelled) != payload
            or any(roll.source for roll in decision.rolls)
            or self._is_notable(decision)
        ):
            decision.undo()
            return False
        self.found.rolls_checked += len(decision.rolls)
        return True

    def _examine(self, world: World, record: Record, dice: KeyedDice | None, current: bool) -> World:
        self._note(record, dice)
        forged = self._forged_dice(record, dice)
        try:
            action, spec = restore_action(self.stack, record)
            self._check_extras(record, spec)
            thrower: Dice = dice or RecordedDice(record)
            if amendment := self._replaying.get(record.n):
                thrower = amendment.dice_for(record, thrower)
            labelled = decide_for_the_record(
                self.stack, world, action, record.extras, thrower, record.n, self._due_id(record)
            )
        except (InputError, RulesetError) as error:
            changes, rewinds = [Difference("refused", record.refused and record.refused.rule, str(error))], False
        else:
            decision = labelled.decision
            again = Record(record.n, self.encoder.encode(labelled), self.encoder.schema)
            rewinds = isinstance(action, Rewind) and decision.refusal is None
            if current and again.payload == record.payload and not rewinds and record.n not in self.log.rewinds:
                self.found.problems += forged
                return world
            decision.undo()
            changes = list(self._changes(record, again, current))
            if dice is None and record.refused and again.rolls and not kept_refused_dice(record.verb.ruleset):
                changes, self.found.rolls_unchecked = [], self.found.rolls_unchecked + len(again.rolls)
        if rewinds != (record.n in self.log.rewinds) and not changes:
            changes.append(Difference("rewind", not rewinds, rewinds))
        if forged:
            self.found.problems += forged
        elif changes:
            told = "the rules that wrote it give another ruling" if current else "today's rules give another ruling"
            self.found.problems.append(
                Problem("altered" if current else "changed-rules", record.n, told, tuple(changes))
            )
        return self.replayer.step(world, record)

    def _due_id(self, record: Record) -> int:
        if record.n <= self.replayed:
            return record.id
        original = self._replaying[record.n].original(record) if record.n in self._replaying else None
        return original.id if original else record.n + self.id_offset

    def _changes(self, record: Record, again: Record, current: bool) -> Iterator[Difference]:
        if not current and not record.refused and not again.refused:
            yield from differences(self.replayer.in_todays_shapes(record), again)
            return
        visible = list(differences(record, again))
        yield from visible
        if current and not visible:
            stored = zip(record.stored._fields, record.stored, again.stored, strict=True)
            yield from (Difference(name, was, now) for name, was, now in stored if was != now)

    def _check_extras(self, record: Record, spec: ActionSpec) -> None:
        added = self.stack.book.added_fields(spec)
        for name in record.extras.waive:
            if name not in self.stack.book.rules:
                raise InputError(f"there is no rule {name} to waive")
        for name, value in record.extras.added.items():
            if name not in added or not added[name].kind.valid(value):
                raise InputError(f"{record.verb.name} has no such field as {name}")

    def _note(self, record: Record, dice: Dice | None) -> None:
        found, sources = self.found, [roll.source for roll in record.rolls]
        names = {fact.name for fact in record.events}
        found.rolls_checked += sources.count("rolled") if dice else 0
        found.rolls_unchecked += 0 if dice else sources.count("rolled")
        found.rolls_hypothetical += sources.count("carried") * (record.n not in self._replaying) + sources.count(
            "hypothetical"
        )
        found.pasted += [(record.n, fact.text) for fact in record.events if fact.rule == "core.paste"]
        found.reported += [record.n] if "reported" in sources else []
        found.waivers += [record.n] if "waived" in names else []
        found.adjustments += [record.n] if "adjusted" in names else []
        found.corrections += [record.n] if "corrected" in names else []
        if record.refused:
            found.refused_rolls += [record.n] * any(source != "reported" for source in sources)
        else:
            found.dictated += [(record.n, told) for told in self._dictated(record)]

    def _is_notable(self, decision: Decision) -> bool:
        """Whether the report may have to list it. An action's adjustments take effect in one that resumes it."""
        if decision.refusal:
            return bool(decision.rolls)
        return any(type(event) in self.notable for event, _, _ in decision.events)

    def _dictated(self, record: Record) -> Iterator[str]:
        if spec := upcaster(self.stack, record.schema).verb(record.verb.name, record.verb.ruleset):
            fields, given = (
                spec.shape.by_name | self.stack.book.added_fields(spec),
                {**record.fields, **record.extras.added},
            )
            stated = [
                f"{name}={write(value)}"
                for name, value in given.items()
                if name in fields and _is_given(fields[name], value)
            ]
            yield from [f"{record.line} states {' and '.join(stated)}."] * bool(stated)
        for fact in record.events:
            if (
                (event := self.stack.book.event(fact.name, fact.ruleset))
                and event.audited
                and fact.rule != "core.paste"
            ):
                yield fact.text
            elif fact.name == "actor-removed":
                self.removed.add(fold(fact["actor"]))
            elif fact.name == "actor-added" and fold(fact["actor"]) in self.removed and record.verb.name == "add":
                self.removed.remove(fold(fact["actor"]))
                yield f"{fact['actor']}, who had been removed, is added again: {record.line}"

    def _forged_dice(self, record: Record, dice: KeyedDice | None) -> list[Problem]:
        """Faces are checked against the key directly, so that no change of rules can excuse one."""
        changes, taken = [], dict[object, int]()
        for roll, thrown in zip(record.rolls, record.thrown, strict=True):
            address = address_of(record, roll)
            start = taken.get(address, 0)
            taken[address] = start + len(roll.faces)
            if thrown.source == CARRIED and (amendment := self._replaying.get(record.n)):
                known, count = amendment.dice_for(record, RecordedDice(record)).throw(address, start + len(roll.faces))
                faces = known[start:count]
                changes += [Difference(f"{roll.name}.faces", roll.faces, faces)] if faces != roll.faces else []
            elif thrown.source not in (ROLLED, REPORTED) and record.n > self.replayed:
                changes.append(Difference(f"{roll.name}.source", roll.source, "rolled"))
            elif thrown.source == ROLLED and dice and not isinstance(dice, PairedDice) and 0 < roll.sides < 2**64:
                faces = dice.throw(address, start + len(roll.faces))[0][start:]
                changes += [Difference(f"{roll.name}.faces", roll.faces, faces)] if faces != roll.faces else []
        if record.id != self._due_id(record):
            changes.append(Difference("id", record.id, self._due_id(record)))
        return (
            [Problem("forged-dice", record.n, "its dice are not those that the key gives", tuple(changes))]
            if changes
            else []
        )


def _is_given(field: Field, value: Any) -> bool:
    return field.dictates and value != field.default

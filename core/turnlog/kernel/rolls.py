"""The dice of one action: those that were reported, those that the engine throws, and those held for later."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NoReturn

from turnlog import limits
from turnlog.dice.expressions import Expression, parse_expression
from turnlog.dice.matters import IN_ORDER, Matters
from turnlog.dice.sources import CARRIED, REPORTED, CountedDice, Dice, Faces
from turnlog.kernel import vocabulary as core
from turnlog.kernel.decision import GMS_SECRET, Decision, Origin, Throw
from turnlog.kernel.look import Refused
from turnlog.kernel.pasting import PASTE, Paste
from turnlog.kernel.reports import PartOf, Reports
from turnlog.registry.specs import Rule
from turnlog.schema.data import Event
from turnlog.schema.names import row_key
from turnlog.state.world import World


class Rolls:
    """An action that goes on in a later record is known by its `ticket`, which is the id that it had."""

    own: Reports | None = None
    """What the action being decided reported."""
    current: Reports | None = None
    """The same, or while an earlier action is resumed, what that one reported."""
    part_of: PartOf | None = None
    holding: frozenset[int] = frozenset()
    resumed: dict[int, Reports | None] | None = None
    origins: Mapping[int, Origin] = MappingProxyType({})
    """Of each action that this record has resumed."""

    def __init__(self, decision: Decision, dice: Dice) -> None:
        self.decision, self.dice, self.ticket = decision, dice, decision.id
        self._occurrences: dict[tuple[int, str, str], int] = {}

    def roll(
        self,
        name: str,
        roller: str,
        count: int,
        sides: int,
        repeats: bool,
        secret_of: str | None,
        matters: Matters | None,
    ) -> Faces:
        key = (self.ticket, name, roller)
        occurrence = self._occurrences.get(key, 0)
        self._occurrences[key] = occurrence + 1
        reported = () if self.current is self.own is None else self._reported(name, roller, count, sides, repeats)
        if not reported and self.part_of:
            lent = (each.borrow(name, roller, count, sides, self.part_of) for each in self._all_reports())
            reported = next(filter(None, lent), ())
        if reported:
            if paste := self._latest_paste(name):
                paste.events_before = len(self.decision.events)
                paste.order_matters |= count > 1 and (matters is None or matters.combine is IN_ORDER.combine)
            self._record(name, roller, sides, reported, REPORTED, occurrence, secret_of)
            if len(reported) == count:
                return reported
        address, start = (self.decision.id, self.ticket, name, roller, occurrence, sides), len(reported)
        if isinstance(self.dice, CountedDice):
            faces, carried = reported + self.dice.choose(address, count - start, None if reported else matters), 0
        else:
            faces, carried = self.dice.throw(address, count)
        if carried > start:
            self._record(name, roller, sides, faces[start:carried], CARRIED, occurrence, secret_of)
            start = carried
        if start < count:
            self._record(name, roller, sides, faces[start:], self.dice.source, occurrence, secret_of)
        return reported + faces[len(reported) :]

    def result(self, field: str, name: str, roller: str, secret_of: str | None, adds: int | None) -> int | None:
        """The `total` or `successes` that was reported in place of a roll, once."""
        result = self.current.take_result(field, name, roller, adds) if self.current else None
        if result is not None:
            self._record(name, roller, 0, (result,), REPORTED, int(field == "successes"), secret_of)
        return result

    def read(self, name: str, roller: str, expression: str) -> Expression:
        posted = self.current and self.current.formula_of(name, roller, expression)
        return posted or parse_expression(expression)

    def came_to(self, name: str, field: str, number: int) -> None:
        if paste := self._latest_paste(name):
            paste.ruled[field] = paste.ruled.get(field, 0) + number

    def held(self, world: World, ticket: int) -> Reports | None:
        """What an earlier action reported. From now on this record has to account for it."""
        if ticket == self.decision.id:
            return self.own
        if self.resumed is None:
            self.resumed = {}
        if ticket not in self.resumed:
            row = world.find(core.Holding, row_key(ticket))
            self.resumed[ticket] = Reports(row.extras, row.main_roll, non_strict=True, used=row.used) if row else None
        return self.resumed[ticket]

    def accounts(self, own: Origin, secret_rolls: frozenset[str]) -> Iterator[tuple[Event, Rule, Origin]]:
        """Events that hold what later records need, or say what nothing used."""
        resumed, decision = dict(self.resumed or {}), self.decision
        if resumed:
            yield core.Resumed(tuple(resumed)), core.DICE, own
        for ticket, reports in (resumed | {decision.id: self.own}).items():
            if reports is None:
                continue
            # An action that was given up and not resumed may have been anyone's secret.
            origin = own if reports is self.own else self.origins.get(ticket, GMS_SECRET)
            reports.refuse_surplus()
            for paste in (each for each in reports.pastes.values() if each.used):
                for event in list(paste.findings([event for event, _, _ in decision.events])):
                    yield event, PASTE, GMS_SECRET if paste.roll in secret_rolls else origin
            if ticket in self.holding:
                if remainder := reports.remainder().stored():
                    yield core.Held(ticket, reports.main_roll, remainder, tuple(sorted(reports.used))), core.DICE, own
                continue
            if reports is self.own:
                self._refuse_idle_waivers(reports)
            for event, rule, roll in reports.unused():
                yield event, rule, GMS_SECRET if roll in secret_rolls else origin

    def _latest_paste(self, name: str) -> Paste | None:
        return next((each.latest_paste[name] for each in self._all_reports() if name in each.latest_paste), None)

    def _all_reports(self) -> Iterator[Reports]:
        return filter(None, (self.current, self.own, *(self.resumed or {}).values()))

    def _refuse_idle_waivers(self, reports: Reports) -> None:
        """A waiver must not stand on the record beside a ruling that applied the rule all the same."""
        applied = {rule.id for event, rule, _ in self.decision.events if not isinstance(event, core.Waived)}
        for rule_id in reports.extras.waive:
            if rule_id in applied and rule_id not in reports.used:
                template = (
                    "{waived} cannot be waived here: it works out the result and forbids nothing; use adjust or set"
                )
                raise Refused(core.WAIVE, template, {"waived": rule_id})

    def _reported(self, name: str, roller: str, count: int, sides: int, repeats: bool) -> Faces:
        faces = self.current.take(name, roller, count, sides, repeats) if self.current else ()
        if self.own is not self.current and self.own is not None and len(faces) < count:
            self.own.non_strict = True
            faces += self.own.take(name, roller, count - len(faces), sides, True)
        return faces

    def _record(
        self, name: str, roller: str, sides: int, faces: Faces, source: int, occurrence: int, secret_of: str | None
    ) -> None:
        decision = self.decision
        owner = 0 if self.ticket == decision.id else self.ticket
        decision.rolls.append(
            Throw(name, roller, sides, faces, source, len(decision.events), occurrence, owner, secret_of)
        )


def too_many_dice(name: str, count: int) -> NoReturn:
    template = "the {roll=roll?|{roll} }roll would take {count} dice, past the limit of {limit}"
    raise Refused(core.LIMIT, template, {"roll": name, "count": count, "limit": f"{limits.DICE:,}"})

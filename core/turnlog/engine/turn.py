"""One action being decided: what a ruleset's handlers emit, roll and refuse through."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn

from turnlog.engine import limits
from turnlog.engine.audience import GM_ONLY, Audience, audience_of, may_be_suggested, veil
from turnlog.engine.core import vocabulary as core
from turnlog.engine.declarations import several
from turnlog.engine.declared import Declared
from turnlog.engine.dice import CARRIED, REPORTED, Dice, Faces
from turnlog.engine.errors import InputError
from turnlog.engine.expressions import parse_expression
from turnlog.engine.extras import NO_EXTRAS, Extras
from turnlog.engine.fields.data import AnyAction, Event, Window
from turnlog.engine.fields.shape import shape_of
from turnlog.engine.look import F, Look, Refused, about
from turnlog.engine.specs import Checked, Rule
from turnlog.engine.stack import Stack
from turnlog.engine.world import World, Write

if TYPE_CHECKING:
    from turnlog.engine.calculations import Calculation

Thrown = tuple[str, str, int, Faces, int, int, int, int, Audience]
"""A roll: name, roller, sides, faces, source, the events before it, occurrence, owning action and audience.

With 0 sides it was reported as a result, which stands in place of the faces.
"""


class Turn(Look):
    """A Look that can also change the game. A refusal or an exception undoes everything done through it."""

    # Most actions report nothing and hide nothing, so these start as class-level defaults.
    extras: Extras = NO_EXTRAS
    refusal: Refused | None = None
    audience: Audience = None
    refusal_audience: Audience = None
    sides_changed = False
    depth = 0
    evolved = 0
    """How many of the journal's writes were made by events. A replay would miss any other."""
    declared: Declared | None = None
    """What the action being decided, or the one being resumed, reported."""
    own: Declared | None = None
    only: str | None = None
    """The one actor who may see what is emitted; "" for the GM alone."""
    concealed = False
    holding: frozenset[int] = frozenset()
    resumed: dict[int, Declared | None] | None = None
    noted: tuple[Event, ...] = ()

    def __init__(self, stack: Stack, world: World, action: AnyAction, dice: Dice, number: int, action_id: int) -> None:
        self.stack, self.world, self.action, self.dice = stack, world, action, dice
        self.actor: str | None = action.actor
        self.number, self.id, self.ticket = number, action_id, action_id
        self.revises = bool(stack.amendments)
        self.events: list[tuple[Event, Rule, Audience]] = []
        self.rolls: list[Thrown] = []
        self.journal: list[Write] = []
        self._occurrences: dict[tuple[int, str, str], int] = {}

    def emit(self, event: Event, rule: Rule) -> None:
        """Records an event under the rule that produced it. It takes effect at once."""
        stack, world, cls = self.stack, self.world, type(event)
        spec = stack.event_of.get(cls)
        if spec is None:
            raise _undeclared(event, "event")
        mark = len(self.journal)
        for evolve in stack.evolvers.get(cls, ()):
            if evolve(world, event) is not None:
                raise TypeError(f"an evolve handler for {spec.name} returned a value; it calls world.put or update")
        audience: Audience = GM_ONLY if spec.gm_only else None
        if world.secretive:
            audience = audience or audience_of(world, event, self.only)
            veil(world, self.journal[mark:], veiled_for(audience, spec.gm_only))
        self.evolved += len(self.journal) - mark
        self.events.append((event, rule, audience))
        if cls in stack.listeners:
            self.nest()
            for listen in stack.listeners[cls]:
                listen(self, event)
            self.depth -= 1

    def emit_for_gm(self, event: Event, rule: Rule) -> None:
        """Like `emit`, but no player sees the event or what it changes."""
        only, self.only, self.world.secretive = self.only, "", True
        self.emit(event, rule)
        self.only = only

    def require(self, holds: object, rule: Rule, template: str | None = None, /, **details: Any) -> None:
        """Refuses unless `holds` or the GM waived the rule."""
        waived = self.declared is not None and self.waives(rule)
        if not holds and not waived:
            raise Refused(rule, template, details)

    def refuse(self, rule: Rule, template: str | None = None, /, **details: Any) -> NoReturn:
        if self.waives(rule):
            cause = template or rule.refusal or "it does not allow this"
            reason = "waiving {waived} would leave nonsense: " + cause
            raise Refused(core.WAIVE, reason, {**details, "waived": rule.id})
        raise Refused(rule, template, details)

    def waives(self, rule: Rule) -> bool:
        """Whether the GM set this rule aside. For a rule that does something other than refuse."""
        if self.declared is None or rule.id not in self.declared.extras.waive:
            return False
        self.declared.used.add(rule.id)
        return True

    def fields(self, cls: type[F]) -> F:
        fields: F = shape_of(cls).build(self.declared.extras.added if self.declared else {})
        return fields

    def roll(self, name: str, count: int, sides: int, *, by: str | None = None, repeats: bool = False) -> Faces:
        """The faces of `count` dice, reported or rolled. `by` names the roller, if that is not the actor.

        With `repeats`, the number of faces could not be known beforehand, so too few or too many refuse nothing.
        """
        if not 0 < count <= limits.DICE:
            return self._no_dice(name, count)
        if name not in self.stack.rolls:
            raise LookupError(f'the roll "{name}" is not declared; list it in an action\'s rolls=, or in rules.roll()')
        roller = by or self.actor or ""
        key = (self.ticket, name, roller)
        occurrence = self._occurrences.get(key, 0)
        self._occurrences[key] = occurrence + 1
        reported: Faces = ()
        if self.declared is not None:
            reported = self.declared.take(name, roller, count, sides, repeats)
        if self.own is not self.declared and self.own is not None and len(reported) < count:
            self.own.lenient = True
            reported += self.own.take(name, roller, count - len(reported), sides, True)
        if reported:
            self._record(name, roller, sides, reported, REPORTED, occurrence)
            if len(reported) == count:
                return reported
        faces, carried = self.dice.throw((self.id, self.ticket, name, roller, occurrence, sides), count)
        start = len(reported)
        if carried > start:
            self._record(name, roller, sides, faces[start:carried], CARRIED, occurrence)
            start = carried
        if start < count:
            self._record(name, roller, sides, faces[start:], self.dice.source, occurrence)
        return reported + faces[len(reported) :]

    def roll_total(self, name: str, count: int, sides: int, plus: int = 0, *, by: str | None = None) -> int:
        """The reported `total=`, or else the sum of the dice and `plus`."""
        reported = self.reported_total(name)
        return sum(self.roll(name, count, sides, by=by)) + plus if reported is None else reported

    def roll_expression(self, name: str, expression: str, *, by: str | None = None) -> tuple[int, str]:
        """The total of a dice expression such as "6d6x40", and its working."""
        try:
            return parse_expression(expression).roll(lambda count, sides: self.roll(name, count, sides, by=by))
        except OverflowError as error:
            self._too_many_dice(name, error.args[0])

    def reported_total(self, name: str) -> int | None:
        """The action's `total=`, once, if `name` is its main roll."""
        return None if self.declared is None else self._reported(self.declared, "total", name)

    def reported_successes(self, name: str) -> int | None:
        """The action's `successes=`, once, if `name` is its main roll."""
        return None if self.declared is None else self._reported(self.declared, "successes", name)

    def hold(self) -> int:
        """A ticket to `resume` this action in a later record, with its unused dice, adjustments and waivers."""
        self.holding |= {self.ticket}
        return self.ticket

    @contextmanager
    def resume(self, ticket: int, actor: str | None) -> Iterator[None]:
        """Within the block, rolls, waivers and secrecy are those of the action that gave the ticket."""
        outer = (self.ticket, self.actor, self.declared, self.only, self.revises)
        self.ticket, self.actor = ticket, actor
        self.declared = declared = self.own if ticket == self.id else self._held(ticket)
        self.only = (actor or "") if declared and declared.extras.secret else None
        self.world.secretive = self.world.secretive or self.only is not None
        self.revises = self.revises or bool(declared and declared.adjust)
        try:
            yield
        finally:
            self.ticket, self.actor, self.declared, self.only, self.revises = outer

    def release(self, ticket: int) -> None:
        """Gives up a held action without resuming it, so that what it reported is accounted for."""
        self._held(ticket)

    def open_window(self, window: Window, rule: Rule, awaiting: Sequence[str], *, until_first: bool = False) -> None:
        """Asks `awaiting` to react, then runs the window's `closes` handler. Call it last in a handler.

        With `until_first`, the first answer other than `pass` closes it.
        """
        from turnlog.engine.windows import open_window

        if type(window) not in self.stack.window_of:
            raise _undeclared(window, "window")
        open_window(self, window, rule, several(awaiting), until_first)

    def spend_action(self, actor: str, cost: int | None = None) -> None:
        """Spends the actor's action in whichever ruleset keeps the turns."""
        if spend := self.stack.last("spends_action"):
            spend(self, actor, cost)

    def make_check(self, actor: str, skill: str | None, difficulty: int | None, roll: str) -> Checked:
        """The usual check of the ruleset that keeps the turns. None stands for its usual skill or difficulty."""
        check = self.stack.last("makes_check")
        if check is None:
            raise InputError("this needs a check, and no ruleset in use offers one; its author adds @rules.makes_check")
        checked: Checked = check(self, actor, skill, difficulty, roll)
        return checked

    def conceal(self) -> None:
        """Keeps this record, and whatever it emits from here on, for the GM alone."""
        self.only, self.concealed, self.world.secretive = "", True, True

    def nest(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            template = "reactions and listeners are nested past the limit of {limit}"
            raise Refused(core.LIMIT, template, {"limit": limits.NESTING})

    def undo(self) -> None:
        outer, self.world.journal = self.world.journal, self.journal
        self.world.roll_back(0)
        self.world.journal = outer

    def revise(self, calculation: "Calculation[..., Any]", value: Any, arguments: tuple[Any, ...]) -> Any:
        value = super().revise(calculation, value, arguments)
        for declared in (self.declared,) if self.declared is self.own else (self.declared, self.own):
            for name in (calculation.name, calculation.id):
                if declared and name in declared.adjust:
                    declared.used.add(name)
                    change, before = Fraction(declared.adjust[name]), Fraction(value)
                    value += int(change) if change.denominator == 1 else change
                    reason = declared.extras.reason
                    event = core.Adjusted(calculation.id, about(arguments), change, before, Fraction(value), reason)
                    self._note(event, core.ADJUST, calculation.secret)
        return value

    def _note(self, event: Event, rule: Rule, secret: bool) -> None:
        if event not in self.noted:
            self.noted += (event,)
            (self.emit_for_gm if secret else self.emit)(event, rule)

    def _may_suggest(self, name: str) -> bool:
        return may_be_suggested(self.world, name, self.side(self.actor) if self.actor else None)

    def _held(self, ticket: int) -> Declared | None:
        if self.resumed is None:
            self.resumed = {}
        if ticket not in self.resumed:
            row = self.world.find(core.Holding, core.ticket_key(ticket))
            self.resumed[ticket] = Declared(row.extras, row.main_roll, lenient=True, used=row.used) if row else None
        return self.resumed[ticket]

    def _reported(self, declared: Declared, field: str, name: str) -> int | None:
        result = declared.take_result(field, name)
        if result is not None:
            self._record(name, self.actor or "", 0, (result,), REPORTED, field == "successes")
        return result

    def _record(self, name: str, roller: str, sides: int, faces: Faces, source: int, occurrence: int) -> None:
        audience = audience_of(self.world, roller, self.only) if self.world.secretive else None
        owner = 0 if self.ticket == self.id else self.ticket
        self.rolls.append((name, roller, sides, faces, source, len(self.events), int(occurrence), owner, audience))

    def _no_dice(self, name: str, count: int) -> Faces:
        if count > 0:
            self._too_many_dice(name, count)
        return ()

    def _too_many_dice(self, name: str, count: int) -> NoReturn:
        template = "the {roll=roll?|{roll} }roll would take {count} dice, past the limit of {limit}"
        raise Refused(core.LIMIT, template, {"roll": name, "count": count, "limit": f"{limits.DICE:,}"})


def _undeclared(value: object, what: str) -> TypeError:
    if isinstance(value, type):
        return TypeError(f"the class {value.__name__} is given in place of {value.__name__}(...)")
    return TypeError(f"no ruleset in use declares {type(value).__name__} with @rules.{what}")


def veiled_for(audience: Audience, gm_only: bool) -> str | None:
    """The actor whose secret an event's changes are. What a GM-only event may show, its components decide."""
    return None if audience is None or gm_only else audience[0]

"""One action being decided: what a ruleset's handlers emit, roll and refuse through."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

import attrs

from turnlog import limits
from turnlog.dice.matters import SUM, Matters
from turnlog.dice.sources import Dice, Faces
from turnlog.errors import InputError, PluginError
from turnlog.kernel import vocabulary as core
from turnlog.kernel.decision import GMS_SECRET, IN_THE_OPEN, Decision, Origin, apply, origin_of
from turnlog.kernel.look import F, Look, Refused, about, exact
from turnlog.kernel.reports import PartOf
from turnlog.kernel.rolls import Rolls, too_many_dice
from turnlog.registry.calculations import Calculation
from turnlog.registry.checks import several
from turnlog.registry.specs import Checked, Handler, Rule
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction, Event, Moment, Task, Window, plain
from turnlog.schema.extras import Extras
from turnlog.schema.shape import shape_of
from turnlog.state.rows import stack_for
from turnlog.state.secrets import Concealed, hidden_in, may_be_suggested
from turnlog.state.world import World, defaults_of

T = TypeVar("T", bound=Task)


@attrs.define
class QueuedTask:
    """A task, with the action that it is part of, whose doing it is, and where."""

    task: Task
    ticket: int
    actor: str | None
    scene: str


class Turn(Look):
    """A Look that can also change the game. A refusal or an exception undoes everything done through it.

    It is the public face of a `Decision`, which collects what happens, and of `Rolls`, which keeps the dice.
    """

    origin = IN_THE_OPEN
    """Whose doing is what is emitted and rolled now."""
    _depth = 0
    _noted: tuple[Event, ...] = ()
    waiting: Sequence[QueuedTask] = ()
    """The tasks that come after the one being done, the next one last."""
    pauses: tuple[int, ...] = ()
    """The depth of each window that this record has left waiting."""
    more_rolls: frozenset[str] = frozenset()
    """Those that are named after abilities, which no ruleset can declare beforehand."""

    def __init__(self, stack: Stack, world: World, decision: Decision, dice: Dice) -> None:
        self.stack, self.world, self.decision, self.rolls = stack, world, decision, Rolls(decision, dice)
        self.actor: str | None = decision.action.actor
        self._adjusting = bool(decision.extras.adjust)
        self.upcoming: list[QueuedTask] = []

    @property
    def action(self) -> AnyAction:
        """The action that this record declares."""
        return self.decision.action

    @property
    def extras(self) -> Extras:
        return self.decision.extras

    @property
    def number(self) -> int:
        return self.decision.number

    def emit(self, event: Event, rule: Rule, *, seen_by: Iterable[str] | None = None) -> None:
        """Records an event under the rule that produced it. It takes effect at once.

        With `seen_by`, no other player is told of it, although what it changes is no secret.
        """
        stack, world, decision, origin = self.stack, self.world, self.decision, self.origin
        if (cls := type(event)) not in stack.event_of:
            raise _undeclared(event, "event")
        if seen_by is not None:
            origin, decision.has_secrets = origin._replace(seen_by=tuple(seen_by)), True
        if world.shared.meter:
            world.shared.meter()
        if world.scene != decision.scene:
            decision.enter(world.scene)
        if cls in stack.evolvers:
            writes = len(decision.journal)
            apply(stack, world, event)
            decision.evolved += len(decision.journal) - writes
        decision.events.append((event, rule, origin))
        if cls in stack.listeners:
            self.nested(stack.listeners[cls], event)

    def announce(self, events: Sequence[Event], rule: Rule, seeming: Callable[[], Sequence[Event]]) -> None:
        """Emits that a turn begins. While the turn is a hidden actor's, other players are told `seeming()` instead.

        That is what would begin if the hidden were not there. They are not told again when it really does.
        """
        if Concealed not in self.world.home.tables:
            for event in events:
                self.emit(event, rule)
            return
        hidden, shown = hidden_in(self.world, events[-1]), self.world.find(core.DecoyTurn)
        only_side = None
        if hidden and not shown and (decoys := tuple(seeming())):
            with self.coming_from(Origin(decoys=decoys)):
                self.emit(core.DecoyShown(_values_of(decoys), hidden[0].side), rule)
        elif shown and not hidden:
            self.emit(core.DecoyShown(None, None), rule)
            if shown.told == _values_of(events):
                only_side, self.decision.has_secrets = shown.side or "", True
        for event in events:
            place = len(self.decision.events) + (self.world.scene != self.decision.scene)
            self.emit(event, rule)
            if only_side is not None:
                self.decision.events[place] = (event, rule, Origin(side=only_side))

    def emit_for_gm(self, event: Event, rule: Rule) -> None:
        """Like `emit`, but no player sees the event or what it changes."""
        with self.coming_from(GMS_SECRET):
            self.emit(event, rule)

    def conceal(self) -> None:
        """Keeps this record, and whatever it emits from here on, for the GM alone."""
        self.origin = GMS_SECRET
        self.decision.line_is_for_gm = self.decision.has_secrets = True

    def confine(self, viewers: Iterable[str]) -> None:
        """No other player is told of this record, although what it changes is no secret."""
        self.decision.confined_to, self.decision.has_secrets = tuple(viewers), True

    def hide(self, name: str, side: str) -> None:
        """Hides an entity that is about to be made from all but one side, until `unhide`."""
        self.emit(core.Hidden(name, side), core.ROSTER)

    @contextmanager
    def coming_from(self, origin: Origin) -> Iterator[None]:
        """Within the block, what is emitted and rolled has this origin."""
        outer, self.origin = self.origin, origin
        self.decision.has_secrets |= origin.secret_of is not None
        try:
            yield
        finally:
            self.origin = outer

    @contextmanager
    def within(self, scene: str) -> Iterator[None]:
        """Within the block, this turn reads and changes another scene, or with "" the world outside them."""
        outer = self.stack, self.world
        self.world = self.world.at(scene)
        self.stack = stack_for(self.stack, self.world)
        try:
            yield
        finally:
            self.stack, self.world = outer

    def require(self, holds: object, rule: Rule, template: str | None = None, /, **details: Any) -> None:
        """Refuses unless `holds` or the GM waived the rule."""
        if not (self.rolls.current is not None and self.waives(rule)) and not holds:
            raise Refused(rule, template, details)

    def require_of_players(self, holds: object, rule: Rule, template: str, /, **details: Any) -> None:
        """For what only the GM can judge: a player goes as far as the ordinary case, and further by request."""
        if self.extras.by_player and not holds:
            raise Refused(rule, template + "; the GM can allow it on request", details)

    def refuse(self, rule: Rule, template: str | None = None, /, **details: Any) -> NoReturn:
        if self.waives(rule):
            cause = template or rule.refusal or "it does not allow this"
            reason = "waiving {waived} would leave nonsense: " + cause
            raise Refused(core.WAIVE, reason, {**details, "waived": rule.id})
        raise Refused(rule, template, details)

    def waives(self, rule: Rule) -> bool:
        """Whether the GM set this rule aside. For a rule that does something other than refuse."""
        reports = self.rolls.current
        if reports is None or rule.id not in reports.extras.waive:
            return False
        reports.used.add(rule.id)
        return True

    def fields(self, cls: type[F]) -> F:
        if self.rolls.current is None:
            return defaults_of(cls)
        fields: F = shape_of(cls).build(self.rolls.current.extras.added)
        return fields

    def roll(
        self,
        name: str,
        count: int,
        sides: int,
        *,
        by: str | None = None,
        repeats: bool = False,
        matters: Matters | None = None,
    ) -> Faces:
        """The faces of `count` dice, reported or rolled. `by` names the roller, if that is not the actor.

        With `repeats`, the number of faces could not be known beforehand, so too few or too many refuse nothing.
        `matters` lets odds be exact for many dice.
        """
        if count <= 0:
            return ()
        if count > limits.DICE:
            too_many_dice(name, count)
        if name not in self.stack.rolls and name not in self.more_rolls:
            raise LookupError(f'the roll "{name}" is not declared; list it in an action\'s rolls=, or in rules.roll()')
        roller = by or self.actor or ""
        return self.rolls.roll(name, roller, count, sides, repeats, self.origin.secret_of, matters)

    def require_rollable(self, count: int) -> None:
        """Refuses now a number of dice that could not be rolled later."""
        if count > limits.DICE:
            too_many_dice("roll", count)

    def roll_total(self, name: str, count: int, sides: int, plus: int = 0, *, by: str | None = None) -> int:
        """The reported `total=`, or else the sum of the dice and `plus`."""
        if (reported := self.reported_total(name, by=by, adds=plus)) is not None:
            return reported
        total = sum(self.roll(name, count, sides, by=by, matters=SUM)) + plus
        self.came_to(name, total)
        return total

    def roll_expression(self, name: str, expression: str, *, by: str | None = None) -> tuple[int, str]:
        """The reported total, or else that of a dice expression such as "6d6x40"; and its working."""
        parsed = self.rolls.read(name, by or self.actor or "", expression)
        if (reported := self.reported_total(name, by=by, adds=parsed.modifier)) is not None:
            low, high = parsed.bounds()
            remark = "" if low <= reported <= high else f", which {expression} cannot make"
            return reported, f"{reported}, as reported{remark}"
        try:
            total, working = parsed.roll(
                lambda count, sides, matters: self.roll(name, count, sides, by=by, matters=matters)
            )
        except OverflowError as error:
            too_many_dice(name, error.args[0])
        self.came_to(name, total, total if any(pool.test for pool in parsed.root.pools()) else None)
        return total, working

    def came_to(self, name: str, total: int | None = None, successes: int | None = None) -> None:
        """Says what the latest roll of this name came to, for a pasted post to be held against. Calls add up."""
        if self.rolls.current is not None or self.rolls.own is not None or self.rolls.resumed:
            for field, number in (("total", total), ("successes", successes)):
                if number is not None:
                    self.rolls.came_to(name, field, number)

    @contextmanager
    def part_of(self, name: str, *, adds_up: bool = False) -> Iterator[None]:
        """Within the block, a roll that has no report of its own takes its dice from the post for this one.

        With `adds_up`, what it comes to counts toward the total that the post is held against.
        """
        outer, self.rolls.part_of = self.rolls.part_of, PartOf(name, adds_up)
        try:
            yield
        finally:
            self.rolls.part_of = outer

    def choose_main_roll(self, name: str) -> None:
        """Says which roll a bare `dice=` or `total=` is for, where that depends on the action. Call it before any."""
        if (own := self.rolls.own) and own is self.rolls.current:
            own.choose_main_roll(name)

    def reported_total(self, name: str, *, by: str | None = None, adds: int | None = None) -> int | None:
        """The total that was reported for a roll, once. `adds` is what the sheet would have added to its dice."""
        return None if self.rolls.current is None else self._result("total", name, by, adds)

    def reported_successes(self, name: str, *, by: str | None = None) -> int | None:
        """The action's `successes=`, once, if `name` is its main roll."""
        return None if self.rolls.current is None else self._result("successes", name, by, None)

    def has_result(self, name: str) -> bool:
        """Whether a total stands in place of a roll. Unlike `reported_total`, it does not use it up."""
        return self.rolls.current is not None and self.rolls.current.has_total(name)

    def reported_faces(self, name: str) -> Faces | None:
        """All the faces that the action reported for a roll, used or not."""
        return (self.rolls.own and self.rolls.own.all_faces(name)) or None

    def hold(self) -> int:
        """A ticket to `resume` this action in a later record, with its unused dice, adjustments and waivers."""
        self.rolls.holding |= {self.rolls.ticket}
        return self.rolls.ticket

    @contextmanager
    def resume(self, ticket: int, actor: str | None) -> Iterator[None]:
        """Within the block, rolls, waivers and secrecy are those of the action that gave the ticket."""
        rolls = self.rolls
        outer = (rolls.ticket, rolls.current, self.actor, self.origin, self._adjusting)
        reports = rolls.held(self.world, ticket)
        rolls.ticket, rolls.current, self.actor = ticket, reports, actor
        self._adjusting = self._adjusting or bool(reports and reports.adjust)
        self.origin = origin_of(actor, bool(reports and reports.extras.secret))
        if reports:
            rolls.origins = {**rolls.origins, ticket: self.origin}
            self.decision.has_secrets |= reports.extras.secret
        try:
            with self.stack.book.procedure.while_resumed(self):
                yield
        finally:
            rolls.ticket, rolls.current, self.actor, self.origin, self._adjusting = outer

    def release(self, ticket: int) -> None:
        """Gives up a held action without resuming it, so that what it reported is accounted for."""
        self.rolls.held(self.world, ticket)

    def open_window(self, window: Window, rule: Rule, awaiting: Sequence[str], *, until_first: bool = False) -> None:
        """Asks `awaiting` to react, then runs the window's `closes` handler. Call it last in a handler.

        With `until_first`, the first answer other than `pass` closes it.
        """
        if type(window) not in self.stack.window_of:
            raise _undeclared(window, "window")
        self.stack.book.procedure.open_window(self, window, rule, several(awaiting), until_first)

    def spend_action(self, actor: str, cost: int | None = None) -> None:
        """Spends the actor's action in whichever ruleset keeps the turns."""
        if spend := self.stack.spends_action:
            spend(self, actor, cost)

    def make_check(self, actor: str, skill: str | None, difficulty: int | None, roll: str) -> Checked:
        """The usual check of the ruleset that keeps the turns. None stands for its usual skill or difficulty."""
        check = self.stack.makes_check
        if check is None:
            raise InputError("this needs a check, and no ruleset in use offers one; its author adds @rules.makes_check")
        checked: Checked = check(self, actor, skill, difficulty, roll)
        return checked

    def carry_out(self, action: AnyAction) -> None:
        """Runs an action's guards, its decider and the tasks that those ask for, as part of this record."""
        asked, paused = len(self.upcoming), len(self.pauses)
        for guard in self.stack.guards.get(type(action), ()):
            guard(self, action)
        if self.stack.deciders[type(action)](self, action) is not None:
            spec = self.stack.action_of[type(action)]
            raise PluginError(f"the ruleset {spec.owner} returned a value for {spec.name}; events go through turn.emit")
        if len(self.upcoming) > asked:
            self.stack.book.procedure.work_through(self, asked, paused)

    def then(self, *tasks: Task, by: str | None = None) -> None:
        """Asks for tasks to be done in order, once this handler is. If a window opens, the rest wait for it.

        They are this actor's doing, unless they are `by` someone else.
        """
        self.upcoming += [QueuedTask(task, self.rolls.ticket, by or self.actor, self.world.scene) for task in tasks]

    def reach(self, moment: Moment) -> None:
        """Asks for a moment as a task. Abilities respond to it, and may change it, before its handler goes on."""
        self.stack.book.procedure.reach(self, moment)

    def next_task(self, cls: type[T]) -> T | None:
        """The nearest task of a class that is waiting for this one."""
        return next((each.task for each in reversed(self.waiting) if isinstance(each.task, cls)), None)

    def change_task(self, cls: type[Task], **changes: Any) -> None:
        """Changes fields of that task. It is how a result is handed to what comes after."""
        for queued in reversed(self.waiting):
            if isinstance(queued.task, cls):
                queued.task = queued.task.but(**changes)
                return

    def attempt(self, actor: str | None, handler: Handler, *arguments: Any, otherwise: Handler | None = None) -> bool:
        """Runs `handler(turn, *arguments)` for an actor. If the rules refuse it, it is undone and the turn goes on.

        `otherwise(turn, refused)` is then told why.
        """
        savepoint, outer = self.decision.savepoint(), (self.actor, self.origin)
        asked, pauses = len(self.upcoming), self.pauses
        self.actor, self.origin = actor, self.origin._replace(actor=actor)
        try:
            self.nested([handler], *arguments)
        except Refused as refused:
            if refused.rule in (core.LIMIT, core.DICE):
                raise
            self.decision.undo(savepoint)
            del self.upcoming[asked:]
            self.pauses = pauses
            if otherwise:
                otherwise(self, refused)
            return False
        finally:
            self.actor, self.origin = outer
        return True

    def nested(self, handlers: Iterable[Handler], *arguments: Any) -> Any:
        """Runs handlers that may set off others, up to a limit. It returns what the last one does."""
        if self._depth >= limits.NESTING:
            template = "reactions and listeners are nested past the limit of {limit}"
            raise Refused(core.LIMIT, template, {"limit": limits.NESTING})
        self._depth += 1
        try:
            result = None
            for handler in handlers:
                result = handler(self, *arguments)
            return result
        finally:
            self._depth -= 1

    def revise(
        self, calculation: Calculation[..., Any], value: Any, arguments: tuple[Any, ...], terms: list[Any] | None
    ) -> Any:
        value = super().revise(calculation, value, arguments, terms)
        for reports in filter(None, dict.fromkeys((self.rolls.current, self.rolls.own))) if self._adjusting else ():
            for name in (calculation.name, calculation.id):
                if name in reports.adjust:
                    reports.used.add(name)
                    change, before, reason = Fraction(reports.adjust[name]), Fraction(value), reports.extras.reason
                    value += exact(change)
                    event = core.Adjusted(calculation.id, about(arguments), change, before, Fraction(value), reason)
                    self.note(event, core.ADJUST, calculation.secret)
                    if terms is not None:
                        terms.append(("adjustment", exact(change)))
        return value

    def note(self, event: Event, rule: Rule, secret: bool = False) -> None:
        if event not in self._noted:
            self._noted += (event,)
            (self.emit_for_gm if secret else self.emit)(event, rule)

    def _may_suggest(self, name: str) -> bool:
        return may_be_suggested(self.world, name, self.side(self.actor) if self.actor else None)

    def _result(self, field: str, name: str, by: str | None, adds: int | None) -> int | None:
        roller = by or self.actor or ""
        return self.rolls.result(field, name, roller, self.origin.secret_of, adds)


def _undeclared(value: object, what: str) -> TypeError:
    if isinstance(value, type):
        return TypeError(f"the class {value.__name__} is given in place of {value.__name__}(...)")
    return TypeError(f"no ruleset in use declares {type(value).__name__} with @rules.{what}")


def _values_of(events: Sequence[Event]) -> tuple[Any, ...]:
    return tuple(tuple(plain(event).values()) for event in events)

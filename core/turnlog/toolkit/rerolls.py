"""Paying to roll again, once the dice have been seen."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.registry import checks
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.rules.windows import change_window
from turnlog.schema.data import Action, Component, Event, Window
from turnlog.schema.markers import Name
from turnlog.state.world import World


class Rerollable(Window):
    """A roll that does not stand yet. A subclass adds what the game needs to go on from it."""

    actor: Name
    total: int


class Reroll(Action):
    """Pay to make your roll again."""


class Rerolled(Event):
    actor: Name
    was: int
    total: int
    kept: int
    left: int


R = TypeVar("R", bound=Rerollable)


class Rerolls:
    """Gives a ruleset the verb `reroll`, which costs one from the field `points` of the component `row`.

    `keep(old, new)` gives the total that counts. The roller is asked again for as long as they can pay.
    """

    def __init__(
        self, rules: Ruleset, rule: Rule, row: type[Component], points: str, *, keep: Callable[[int, int], int] = max
    ) -> None:
        self._rules, self._rule, self._row, self._points, self._keep = rules, rule, row, points, keep
        self._kinds: dict[type, tuple[str, Callable[[Turn, Any], int], Callable[[Turn, Any], None]]] = {}
        rules.action("reroll", rolls={"reroll": None})(Reroll)
        text = "{actor} rolls again: {total} after {was}, and keeps {kept}."
        rules.event("rerolled", text, working="{left} left", private="{actor} rolls again.")(Rerolled)
        rules.decide(self._reroll)
        rules.evolve(self._paid)
        rules.closes(self._go_on)
        rules.legal(self._legal)

    def of(
        self, roll: str, again: Callable[[Turn, R], int]
    ) -> Callable[[Callable[[Turn, R], None]], Callable[[Turn, R], None]]:
        """Marks `handler(turn, rolled)`, which goes on once a total stands. `again(turn, rolled)` makes `roll` anew."""

        def register(handler: Callable[[Turn, R], None]) -> Callable[[Turn, R], None]:
            (cls,) = checks.subjects(handler, Rerollable)
            self._rules.window(roll, "{actor} may roll again.", answers=["reroll"])(cls)
            self._kinds[cls] = roll, again, handler
            return handler

        return register

    def offer(self, turn: Turn, rolled: Rerollable) -> None:
        """Asks the roller if they can pay, and otherwise goes straight on. Call it last in a handler."""
        if self.left(turn, rolled.actor) > 0:
            turn.open_window(rolled, self._rule, [rolled.actor])
        else:
            self._kinds[type(rolled)][2](turn, rolled)

    def left(self, look: Look, actor: str) -> int:
        return int(getattr(look.world.get(self._row, actor), self._points))

    def _reroll(self, turn: Turn, action: Reroll) -> None:
        if (rolled := turn.window(Rerollable)) is None:
            turn.refuse(self._rule, "{actor} has no roll to make again", actor=action.actor)
        left = self.left(turn, action.actor)
        turn.require(left > 0, self._rule, "{actor} has nothing to pay with", actor=action.actor)
        roll, again, _ = self._kinds[type(rolled)]
        turn.choose_main_roll(roll)
        total = again(turn, rolled)
        kept = self._keep(rolled.total, total)
        turn.emit(Rerolled(action.actor, rolled.total, total, kept, max(left - 1, 0)), self._rule)
        change_window(turn, rolled.but(total=kept), self._rule)

    def _paid(self, world: World, event: Rerolled) -> None:
        world.update(self._row, event.actor, **{self._points: event.left})

    def _go_on(self, turn: Turn, rolled: Rerollable, answers: Mapping[str, str]) -> None:
        if answers.get(rolled.actor) == "reroll":
            self.offer(turn, rolled)
        else:
            self._kinds[type(rolled)][2](turn, rolled)

    def _legal(self, look: Look, actor: str) -> Iterator[Action]:
        if (rolled := look.window(Rerollable)) and rolled.actor == actor and self.left(look, actor) > 0:
            yield Reroll(actor)

"""The decorators by which a ruleset registers what it does, and the handlers that they collect."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from turnlog.registry import checks as check
from turnlog.registry.specs import Checked, Deployment, Handler, Meeting, Next, Rule
from turnlog.schema import data

if TYPE_CHECKING:
    from turnlog.bots.choices import Bot
    from turnlog.kernel.look import Look
    from turnlog.kernel.turn import Turn

H = TypeVar("H", bound=Handler)

Subscriptions = list[tuple[type | str, Handler]]
"""Handlers, each after the class or the name of the action, event or window that it is for."""


@attrs.define
class Hooks:
    """One ruleset's handlers. `Stack` merges those of a game."""

    decide: Subscriptions = attrs.Factory(list)
    before: Subscriptions = attrs.Factory(list)
    evolve: Subscriptions = attrs.Factory(list)
    evolve_sheet: Subscriptions = attrs.Factory(list)
    evolve_in_every_game: Subscriptions = attrs.Factory(list)
    listen: Subscriptions = attrs.Factory(list)
    listen_in_every_game: Subscriptions = attrs.Factory(list)
    standing_order: Subscriptions = attrs.Factory(list)
    closes: Subscriptions = attrs.Factory(list)
    chapter: Subscriptions = attrs.Factory(list)
    at: list[tuple[type | str, tuple[Rule, Handler]]] = attrs.Factory(list)

    settle: list[Callable[[Turn], None]] = attrs.Factory(list)
    legal: list[Callable[[Look, str], Iterable[data.Action]]] = attrs.Factory(list)
    supplies: list[Callable[[Look, str], list[data.AnyAction]]] = attrs.Factory(list)
    figures: list[Callable[[Look, Sequence[data.Event]], Mapping[str, int | Fraction]]] = attrs.Factory(list)
    scene: list[Callable[[Look, Sequence[data.Event]], Iterable[Any]]] = attrs.Factory(list)
    describes: list[Callable[[Look, str], Iterable[Any]]] = attrs.Factory(list)
    builds: list[Callable[[Look], Iterable[Any]]] = attrs.Factory(list)

    routine: Callable[[Look], Next | None] | None = None
    spends_action: Callable[[Turn, str, int | None], None] | None = None
    makes_check: Callable[[Turn, str, str | None, int | None, str], Checked] | None = None
    makes_save: Callable[[Turn, str, str | None, int | None, str], Checked] | None = None
    spreads: Callable[[Look, Any, str], Iterator[Any]] | None = None
    deploys: Callable[[Look, Meeting], Deployment] | None = None
    bot: Bot | None = None
    rates: Callable[[Look], Mapping[str, int | str]] | None = None
    in_sight: Callable[[Look, str], Iterable[str] | None] | None = None


class Registrar:
    """The half of `Ruleset` that registers handlers."""

    def __init__(self) -> None:
        self.hooks = Hooks()
        self.code: list[Handler] = []
        """Every function that it has registered, by which an error is traced to it and its source is found."""

    def decide(self, handler: H) -> H:
        """`handler(turn, action)` judges an action and emits what follows."""
        self.hooks.decide += self._subscribed(handler, "decide", data.AnyAction)
        return handler

    def before(self, handler: H) -> H:
        """`handler(turn, action)` runs before the action is decided, and may refuse it."""
        self.hooks.before += self._subscribed(handler, "before", data.AnyAction)
        return handler

    def before_verb(self, *verbs: str) -> Callable[[H], H]:
        """`before`, for verbs named as `turnlog rules` lists them, so that an add-on imports nothing of its base."""

        def register(handler: H) -> H:
            self._checked(handler, "before")
            self.hooks.before += [(check.checked_name(verb, "a verb"), handler) for verb in verbs]
            return handler

        return register

    def evolve(self, handler: H) -> H:
        """`handler(world, event)` copies an event into the world. It judges nothing and rolls nothing."""
        self.hooks.evolve += self._subscribed(handler, "evolve", data.Event)
        return handler

    def listen(self, handler: H) -> H:
        """`handler(turn, event)` reacts at once to any ruleset's event. It is not run in a replay."""
        self.hooks.listen += self._subscribed(handler, "listen", data.Event)
        return handler

    def listen_in_every_game(self, handler: H) -> H:
        """`listen`, also while another game rules: for what follows a character everywhere, such as a night's rest."""
        self.hooks.listen_in_every_game += self._subscribed(handler, "listen", data.Event)
        return handler

    def listen_for(self, *events: str) -> Callable[[H], H]:
        """`listen`, for events named as `turnlog rules` lists them."""

        def register(handler: H) -> H:
            self._checked(handler, "listen")
            self.hooks.listen += [(check.checked_name(event, "an event"), handler) for event in events]
            return handler

        return register

    def at(self, rule: Rule) -> Callable[[H], H]:
        """`handler(turn, moment)` runs at a moment of a fight, such as AboutToHurt, and may return a changed copy."""

        def register(handler: H) -> H:
            self.hooks.at += [(cls, (rule, handler)) for cls, _ in self._subscribed(handler, "at", data.Moment)]
            return handler

        return register

    def standing_order(self, handler: H) -> H:
        """`handler(look, window, actor)` returns the action that answers for the actor, or None to ask them."""
        self.hooks.standing_order += self._subscribed(handler, "standing_order", data.Window)
        return handler

    def closes(self, handler: H) -> H:
        """`handler(turn, window, answers)` goes on once a window is answered. `answers` maps actor to verb."""
        self.hooks.closes += self._subscribed(handler, "closes", data.Window)
        return handler

    def chapter(self, handler: H) -> H:
        """`handler(look, event)` names the round or day that the event is in, such as "Day 3", for the timeline."""
        self.hooks.chapter += self._subscribed(handler, "chapter", data.Event)
        return handler

    def settle(self, handler: H) -> H:
        """`handler(turn)` runs at the end of every action that leaves no window open."""
        self.hooks.settle.append(self._checked(handler, "settle"))
        return handler

    def spends_action(self, handler: H) -> H:
        """`handler(turn, actor, cost)` spends the actor's action, or refuses. It is what gives a ruleset turns."""
        self.hooks.spends_action = self._checked(handler, "spends_action")
        return handler

    def makes_check(self, handler: H) -> H:
        """`handler(turn, actor, skill, difficulty, roll) -> Checked` makes the game's usual check."""
        self.hooks.makes_check = self._checked(handler, "makes_check")
        return handler

    def makes_save(self, handler: H) -> H:
        """Like `makes_check`, for the roll that ends an effect, in a game that tells saves from checks."""
        self.hooks.makes_save = self._checked(handler, "makes_save")
        return handler

    def supplies(self, handler: H) -> H:
        """`handler(look, name)` lists the GM's actions that make a template which a line needs. It may read files."""
        self.hooks.supplies.append(self._checked(handler, "supplies"))
        return handler

    def spreads(self, handler: H) -> H:
        """`handler(look, at, actor)` yields positions from `at` outward that someone like the actor could stand in."""
        self.hooks.spreads = self._checked(handler, "spreads")
        return handler

    def legal(self, handler: H) -> H:
        """`handler(look, actor)` yields actions that would be accepted now."""
        self.hooks.legal.append(self._checked(handler, "legal"))
        return handler

    def routine(self, handler: H) -> H:
        """`handler(look) -> Next | None` says who acts now, and what happens when they are done."""
        self.hooks.routine = self._checked(handler, "routine")
        return handler

    def bot(self, handler: H) -> H:
        """`handler(view, legal, random)` picks an action, or None when done. It is the default in simulations."""
        self.hooks.bot = self._checked(handler, "bot")
        return handler

    def wishes(self, handler: H) -> H:
        """In place of `bot`: a handler that yields actions, best first. The first that is allowed is taken."""
        self.hooks.bot = Wishing(self._checked(handler, "wishes"))
        return handler

    def in_sight(self, handler: H) -> H:
        """`handler(look, actor)` gives those who have the actor in sight, or None if nothing here blocks anyone's."""
        self.hooks.in_sight = self._checked(handler, "in_sight")
        return handler

    def deploys(self, handler: H) -> H:
        """`handler(look, meeting) -> Deployment` sets out two sides that met some feet apart on the road."""
        self.hooks.deploys = self._checked(handler, "deploys")
        return handler

    def figures(self, handler: H) -> H:
        """`handler(look, events)` returns named numbers about one finished run."""
        self.hooks.figures.append(self._checked(handler, "figures"))
        return handler

    def rates(self, handler: H) -> H:
        """`handler(look)` returns what the game's own books make of a fight, which a simulation's report shows."""
        self.hooks.rates = self._checked(handler, "rates")
        return handler

    def scene(self, handler: H) -> H:
        """`handler(look, events)` yields the shapes and panels for the world after a record with these events."""
        self.hooks.scene.append(self._checked(handler, "scene"))
        return handler

    def describes(self, handler: H) -> H:
        """`handler(look, name)` yields the Gauges, Cards and Panels that the table's page shows for someone."""
        self.hooks.describes.append(self._checked(handler, "describes"))
        return handler

    def builds(self, handler: H) -> H:
        """`handler(look)` yields the Picks with which the table's page builds a character."""
        self.hooks.builds.append(self._checked(handler, "builds"))
        return handler

    def _checked(self, handler: H, decorator: str) -> H:
        check.check_handler(decorator, handler)
        self.code.append(handler)
        return handler

    def _subscribed(self, handler: Handler, decorator: str, base: Any) -> Subscriptions:
        return [(subject, handler) for subject in check.subjects(self._checked(handler, decorator), base)]


class Wishing:
    """A bot that need not know what the rules allow."""

    def __init__(self, wishes: Handler) -> None:
        self.wishes, self.__name__ = wishes, wishes.__module__.partition(".")[0].removeprefix("turnlog_")

    def __call__(self, view: Any, legal: Any, random: Any) -> Any:
        return next(filter(view.allows, self.wishes(view, legal, random)), None)


def evolves_sheet(ruleset: Registrar) -> Callable[[H], H]:
    """`evolve`, for the core's `handler(world, event, stack)`, which needs the stack to find a sheet's fields."""

    def register(handler: H) -> H:
        ruleset.hooks.evolve_sheet += ruleset._subscribed(handler, "evolve", data.Event)
        return handler

    return register


def evolves_in_every_game(ruleset: Registrar, handler: Handler) -> None:
    """`evolve`, also while another game rules."""
    ruleset.hooks.evolve_in_every_game += ruleset._subscribed(handler, "evolve", data.Event)

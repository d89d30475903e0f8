"""The decorators by which a ruleset registers what it does, as against what it has."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from turnlog.registry import checks as check
from turnlog.registry.specs import Handler
from turnlog.schema import data

H = TypeVar("H", bound=Handler)


class Roles:
    def __init__(self) -> None:
        self.handlers: dict[str, list[tuple[type | str | None, Handler]]] = defaultdict(list)

    def decide(self, handler: H) -> H:
        """`handler(turn, action)` judges an action and emits what follows."""
        return self._about("decide", handler, data.AnyAction)

    def before(self, handler: H) -> H:
        """`handler(turn, action)` runs before the action is decided, and may refuse it."""
        return self._about("before", handler, data.AnyAction)

    def before_verb(self, *verbs: str) -> Callable[[H], H]:
        """`before`, for verbs named as `turnlog rules` lists them, so that an add-on imports nothing of its base."""
        return lambda handler: self._about("before", handler, None, [check.checked_name(v, "a verb") for v in verbs])

    def evolve(self, handler: H) -> H:
        """`handler(world, event)` copies an event into the world. It judges nothing and rolls nothing."""
        return self._about("evolve", handler, data.Event)

    def listen(self, handler: H) -> H:
        """`handler(turn, event)` reacts at once to any ruleset's event. It is not run in a replay."""
        return self._about("listen", handler, data.Event)

    def listen_in_every_game(self, handler: H) -> H:
        """`listen`, also while another game rules: for what follows a character everywhere, such as a night's rest."""
        return self._about("listen_in_every_game", handler, data.Event)

    def listen_for(self, *events: str) -> Callable[[H], H]:
        """`listen`, for events named as `turnlog rules` lists them."""
        return lambda handler: self._about("listen", handler, None, [check.checked_name(e, "an event") for e in events])

    def standing_order(self, handler: H) -> H:
        """`handler(look, window, actor)` returns the action that answers for the actor, or None to ask them."""
        return self._about("standing_order", handler, data.Window)

    def closes(self, handler: H) -> H:
        """`handler(turn, window, answers)` goes on once a window is answered. `answers` maps actor to verb."""
        return self._about("closes", handler, data.Window)

    def settle(self, handler: H) -> H:
        """`handler(turn)` runs at the end of every action that leaves no window open."""
        return self._role("settle", handler)

    def spends_action(self, handler: H) -> H:
        """`handler(turn, actor, cost)` spends the actor's action, or refuses. It is what gives a ruleset turns."""
        return self._role("spends_action", handler)

    def makes_check(self, handler: H) -> H:
        """`handler(turn, actor, skill, difficulty, roll) -> Checked` makes the game's usual check."""
        return self._role("makes_check", handler)

    def makes_save(self, handler: H) -> H:
        """Like `makes_check`, for the roll that ends an effect, in a game that tells saves from checks."""
        return self._role("makes_save", handler)

    def supplies(self, handler: H) -> H:
        """`handler(look, name)` lists the GM's actions that make a template which a line needs. It may read files."""
        return self._role("supplies", handler)

    def spreads(self, handler: H) -> H:
        """`handler(look, at, actor)` yields positions from `at` outward that someone like the actor could stand in."""
        return self._role("spreads", handler)

    def legal(self, handler: H) -> H:
        """`handler(look, actor)` yields actions that would be accepted now."""
        return self._role("legal", handler)

    def routine(self, handler: H) -> H:
        """`handler(look) -> Next | None` says who acts now, and what happens when they are done."""
        return self._role("routine", handler)

    def bot(self, handler: H) -> H:
        """`handler(view, legal, random)` picks an action, or None when done. It is the default in simulations."""
        return self._role("bot", handler)

    def deploys(self, handler: H) -> H:
        """`handler(look, meeting) -> Deployment` sets out two sides that met some feet apart on the road."""
        return self._role("deploys", handler)

    def figures(self, handler: H) -> H:
        """`handler(look, events)` returns named numbers about one finished run."""
        return self._role("figures", handler)

    def scene(self, handler: H) -> H:
        """`handler(look, events)` yields the shapes and panels for the world after a record with these events."""
        return self._role("scene", handler)

    def chapter(self, handler: H) -> H:
        """`handler(look, event)` names the round or day that the event is in, such as "Day 3", for the timeline."""
        return self._about("chapter", handler, data.Event)

    def _role(self, role: str, handler: H) -> H:
        check.check_handler(role, handler)
        self.handlers[role].append((None, handler))
        return handler

    def _about(self, role: str, handler: H, base: Any, named: Sequence[str] = ()) -> H:
        check.check_handler(role, handler)
        self.handlers[role] += [(subject, handler) for subject in named or check.subjects(handler, base)]
        return handler

"""What an actor may do now, and what they can see while they choose."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from random import Random
from typing import Any, Literal, TypeVar, cast, overload

from turnlog.caching import cached
from turnlog.kernel.look import Look
from turnlog.kernel.play import awaited, may_while_down
from turnlog.kernel.vocabulary import Pass
from turnlog.registry.rulebook import Rulebook
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.stack import Stack
from turnlog.schema.data import Action
from turnlog.state.characters import Inventory
from turnlog.state.rows import Standing
from turnlog.state.secrets import anyone_is_hidden, hidden_in
from turnlog.state.world import World
from turnlog.visibility.redaction import is_all_open, redact_for_bot

A = TypeVar("A", bound=Action)
Spending = Literal["all", "in-trouble", "nothing"]


def _offers(look: Look, actor: str) -> Iterator[Action]:
    stack, world = look.stack, look.world
    kind = world.kind_of(actor)
    if kind not in stack.acting_kinds or (kind == "actor" and not look.in_play(actor)):
        return
    row = look.open_window_row()
    if row and actor not in awaited(look, row):
        return
    verbs, down = stack.windows[row.kind].answers if row else None, look.is_down(actor)
    hiding = anyone_is_hidden(world)
    for offer in stack.offers:
        for action in offer(look, actor):
            spec = stack.action_of.get(type(action))
            if spec is None or (verbs and spec.name not in verbs) or type(action) is Pass:
                continue
            if down and not may_while_down(look, action):
                continue
            if not hiding or all(hidden.side == look.side(actor) for hidden in hidden_in(world, action)):
                yield action
    if row:
        yield Pass(actor)


class Legal(Sequence[Action]):
    """The actions open to an actor, worked out only as far as they are read."""

    def __init__(self, look: Look, actor: str) -> None:
        self._look, self._actor = look, actor
        self._offered: list[Action] = []
        self._allowed: dict[int, bool] = {}

    def of(self, cls: type[A]) -> list[A]:
        """Those of one class."""
        return list(self.each(cls))

    def each(self, cls: type[A]) -> Iterator[A]:
        """Those of one class, worked out one at a time."""
        if not _is_in_the_game(self._look.stack.book, cast(Any, cls)):
            raise TypeError(f"{cls} is not an action of the rulesets in use")
        screened, offered, place = self._is_screened, self._offered, 0
        while place < len(offered) or self._find_one():
            if isinstance(action := offered[place], cls) and (not screened or self._allows(place)):
                yield action
            place += 1

    def __iter__(self) -> Iterator[Action]:
        return self.each(Action)

    def __bool__(self) -> bool:
        return next(iter(self), None) is not None

    def __contains__(self, action: object) -> bool:
        """Only the offer that matches is tried."""
        place = 0
        while place < len(self._offered) or self._find_one():
            if type(self._offered[place]) is type(action) and self._offered[place] == action:
                return not self._is_screened or self._allows(place)
            place += 1
        return False

    def __len__(self) -> int:
        return len(self._all)

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> list[Action]: ...
    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    def _find_one(self) -> bool:
        action = next(self._rest, None)
        if action is not None:
            self._offered.append(action)
        return action is not None

    def _allows(self, place: int) -> bool:
        if place not in self._allowed:
            self._allowed[place] = type(self._offered[place]) is Pass or self._look.allows(self._offered[place])
        return self._allowed[place]

    @cached
    def _rest(self) -> Iterator[Action]:
        return _offers(self._look, self._actor)

    @cached
    def _is_screened(self) -> bool:
        """One ruleset cannot know what another forbids, so in a stack each offer is tried first."""
        return len(self._look.stack.rulesets) > 2

    @cached
    def _all(self) -> list[Action]:
        return self.of(Action)


@lru_cache(maxsize=512)
def _is_in_the_game(book: Rulebook, cls: Any) -> bool:
    return any(issubclass(spec.shape.cls, cls) for each in book.rulesets for spec in each.actions)


class View(Look):
    """The game as `actor` sees it. Its world is good until the next action."""

    spending: Spending = "all"

    def __init__(self, stack: Stack, whole: World, actor: str) -> None:
        self.stack, self.actor, self.viewer, self._whole = stack, actor, actor, whole
        if is_all_open(whole):
            self.world = whole

    def may_spend(self, counter: str | None = None) -> bool:
        """Whether to use up this counter, or with None anything that a short rest does not bring back.

        A side that holds back does so only once one of them has fallen, or they have lost half their health.
        """
        if self.spending != "in-trouble":
            return self.spending == "all"
        row = self.world.get(Inventory, self.actor).counter(counter) if counter else None
        return (row is not None and row.refresh not in (None, "long-rest")) or self._is_in_trouble

    @cached
    def _is_in_trouble(self) -> bool:
        side = self.side(self.actor)
        own = [each for each in self.world.names("actor") if self.side(each) == side]
        health = list(filter(None, map(self.health, own)))
        has_fallen = any(self.is_down(each) or not self.in_play(each) for each in own)
        return has_fallen or 2 * sum(left for left, _ in health) < sum(full for _, full in health)

    def base_bot(self, add_on: Ruleset | None = None) -> "Bot":
        """The default bot, to fall back on. An add-on's bot names the add-on, and gets that of the game under it."""
        earlier = takewhile(lambda each: each is not add_on, self.stack.rulesets)
        bots: list[Bot] = [each.hooks.bot for each in earlier if each.hooks.bot]
        return bots[-1] if bots else random_bot

    @cached
    def world(self) -> World:
        return redact_for_bot(self.stack, self._whole, self.actor, self._whole.get(Standing, self.actor).side)


Bot = Callable[[View, Legal, Random], Action | None]


def random_bot(view: View, legal: Legal, random: Random) -> Action | None:
    return random.choice(legal) if legal else None

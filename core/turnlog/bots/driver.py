"""Letting bots play a scene, or the world outside scenes, on to its end."""

from collections.abc import Callable, Container, Iterator, Mapping
from fractions import Fraction
from itertools import repeat, takewhile
from random import Random
from typing import cast

import attrs

from turnlog.bots.choices import Bot, Legal, View
from turnlog.errors import InputError, PluginError
from turnlog.kernel.decision import Decision, apply
from turnlog.kernel.look import Look
from turnlog.kernel.play import may_while_down, who_is_next
from turnlog.kernel.refusal import Refusal
from turnlog.kernel.trying import THROWAWAY_DICE, tried, would_accept
from turnlog.kernel.vocabulary import Outside
from turnlog.registry.games import USING
from turnlog.registry.hooks import Wishing
from turnlog.registry.specs import Next
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.rules.arms import holding, read_arm
from turnlog.rules.scenes import EndScene
from turnlog.schema.data import Action, AnyAction
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.state.characters import Arm, Inventory
from turnlog.state.rows import IN_PLAY, Helpless, latest
from turnlog.state.world import World, Write

EVERYONE = "*"
_REACH = ("range", "reach")

Declare = Callable[[AnyAction, Extras, Bot], Decision]
"""Decides an action, given also the bot that chose it."""
Choices = Iterator[tuple[Action | None, bool]]
"""Best first, each with whether it is only a wish, which gives way to the next if the rules refuse it."""


class RefusedChoice(PluginError):
    pass


def bot_name(bot: Bot) -> str:
    return getattr(bot, "__name__", "given").removesuffix("_bot")


class Driver:
    """`bots` are by side or by name, with EVERYONE for the rest. Each actor has a random stream of their own.

    Where refusals are `unrecorded`, a wish is simply declared. Elsewhere it is first tried on a copy.
    """

    def __init__(
        self,
        stack: Stack,
        world: World,
        bots: Mapping[str, Bot],
        stream: str,
        declare: Declare,
        unrecorded: bool = False,
    ) -> None:
        self._unrecorded = unrecorded
        self.home, self.bots, self.stream, self.declare = Look(stack, world.home), bots, stream, declare
        self.actions = 0
        self.actions_by: dict[str | None, int] = {}
        self.awaited: str | None = None
        """Someone whom no bot plays, and whose turn it is."""
        self._randoms: dict[str, Random] = {}

    def play(self, scene: str, cap: int, players: Container[str] | None = None, first: str | None = None) -> bool:
        """Plays until `actions` reaches the cap, with any scene that opens on the way. False if it stops short.

        Among those who may act at once, `first` is asked before the others.
        """
        look, self.awaited = self.home.at(scene), None
        done: set[str] = set()
        scenes = look.world.shared.scenes
        already_open = set(scenes)
        if not look.stack.routine:
            raise InputError(f"{look.stack.name or 'the game'} does not say who acts next, so bots cannot play it")
        if scene and is_walkover(look):
            return True
        while upcoming := who_is_next(look):
            if first in upcoming.actors:
                upcoming, first = attrs.evolve(upcoming, actors=tuple(dict.fromkeys((first, *upcoming.actors)))), None
            if self.actions >= cap or not self._step(look, upcoming, done, players):
                return False
            if len(scenes) > len(already_open):
                for opened in [name for name in scenes if name not in already_open]:
                    if not self.play(opened, cap, players):
                        return False
                    self._declare(look, EndScene(opened), None)
                look, done = self.home.at(scene), set()
        return True

    def _step(self, look: Look, upcoming: Next, done: set[str], players: Container[str] | None) -> bool:
        """Declares the choice of the first bot that has one, or else the routine's next step."""
        for actor in upcoming.actors:
            if actor not in done and (players is None or actor in players):
                bot = self.bots.get(actor) or self.bots.get(look.side(actor)) or self.bots[EVERYONE]
                was_allowed = self._let_choose(look, bot, actor)
                if not was_allowed:
                    done.add(actor)
                if was_allowed is not None:
                    return True
        if players is not None:
            concerned = (*upcoming.actors, upcoming.then and upcoming.then.actor)
            self.awaited = next((actor for actor in concerned if actor and actor not in players), None)
        if upcoming.then is None or self.awaited:
            return False
        done.clear()
        return self._declare(look, upcoming.then, None)

    def _let_choose(self, look: Look, bot: Bot, actor: str) -> bool | None:
        """Whether what the bot chose was allowed. None if it chose nothing."""
        if Inventory in look.world.tables and look.stack.armed_verb and (arms := best_first(look, actor, bot)):
            action, extras = self._armed_choice(look, bot, actor, arms)
            return self._declare(look, action, bot, extras) if action else None
        for action, is_a_wish in self._choices(look, bot, actor):
            if action is None:
                break
            if not is_a_wish:
                return self._declare(look, action, bot)
            if self._unrecorded:
                decision = self.declare(action, NO_EXTRAS, bot)
                if not _is_out_of_the_question(look, decision):
                    return self._count(look, decision, bot)
            elif not _is_out_of_the_question(look, tried(look, action, NO_EXTRAS, THROWAWAY_DICE)[1]):
                return self._declare(look, action, bot)
        return None

    def _declare(self, look: Look, action: AnyAction, chooser: Bot | None, extras: Extras = NO_EXTRAS) -> bool:
        world = look.world
        astray = world.shared.scenes and action.actor is None and not isinstance(action, Outside)
        if astray and latest(world) is not world:
            extras = extras.but(scene=world.scene)
        return self._count(look, self.declare(action, extras, chooser or self.bots[EVERYONE]), chooser)

    def _count(self, look: Look, decision: Decision, chooser: Bot | None) -> bool:
        action = decision.action
        self.actions += 1
        self.actions_by[action.actor] = self.actions_by.get(action.actor, 0) + 1
        if decision.refusal and not (chooser and _was_foiled(look, decision)):
            whose = f"the bot for {action.actor} chose" if chooser else "the ruleset's routine gave"
            raise RefusedChoice(f"{whose} {action}, which was refused: {Refusal.of(decision.refusal).told}")
        return not decision.refusal

    def _armed_choice(self, look: Look, bot: Bot, actor: str, arms: list[Arm | None]) -> tuple[Action | None, Extras]:
        """A bot that knows nothing of arms plays as if it held its best, and strikes with the best that will serve."""
        wanted = self._first_choice(_as_if_holding(look, actor, arms[0]), bot, actor)
        if wanted and look.stack.action_of[type(wanted)] is look.stack.armed_verb:
            for arm in filter(None, takewhile(bool, arms)):
                armed = wanted.but(**read_arm(look.stack, arm).fields), Extras(added={USING.name: arm.name})
                if would_accept(look, *armed):
                    return armed
        return wanted if wanted and look.allows(wanted) else self._first_choice(look, bot, actor), NO_EXTRAS

    def _first_choice(self, look: Look, bot: Bot, actor: str) -> Action | None:
        return first_allowed(look, self._choices(look, bot, actor))

    def _choices(self, look: Look, bot: Bot, actor: str) -> Choices:
        if actor not in self._randoms:
            self._randoms[actor] = Random(f"{self.stream}\0{actor}")
        world, writes = look.world, list[Write]()
        choices: Choices | None = None
        while True:
            world.shared.journal = writes
            try:
                if choices is None:
                    choices = choices_of(bot, View(look.stack, world, actor), Legal(look, actor), self._randoms[actor])
                action, is_a_wish = next(choices, (None, False))
            except (Exception, SystemExit) as error:
                raise look.stack.book.blame(error, f"choosing for {actor}", f"the bot {bot_name(bot)}") from error
            finally:
                if changed := len(writes) > 0:
                    world.roll_back(writes)
                world.shared.journal = None
            if changed:
                raise PluginError(f"the bot for {actor} changed the world; a bot may only read its view")
            yield None if action is None else _checked(look, actor, action), is_a_wish


def choices_of(bot: Bot, view: View, legal: Legal, random: Random) -> Choices:
    if hasattr(bot, "choices"):
        return cast(Choices, bot.choices(view, legal, random))
    if isinstance(bot, Wishing):
        return zip(bot.wishes(view, legal, random), repeat(True))
    return iter([(bot(view, legal, random), False)])


def wishes_of(bot: Bot, view: View, legal: Legal, random: Random) -> Iterator[Action]:
    """For a bot that falls back on another."""
    return (action for action, _ in choices_of(bot, view, legal, random) if action)


def first_allowed(look: Look, choices: Choices) -> Action | None:
    return next((each for each, is_a_wish in choices if not (is_a_wish and each) or look.allows(each)), None)


def _checked(look: Look, actor: str, action: Action) -> Action | None:
    spec = look.stack.action_of.get(type(action))
    if spec is None or action.actor != actor:
        raise PluginError(f"the bot for {actor} returned {action!r}; a bot returns an action of its own or None")
    if Helpless in look.world.tables and look.is_down(actor) and not may_while_down(look, action):
        return None
    checked: Action = spec.shape.coerce(action)
    return checked


def _is_out_of_the_question(look: Look, decision: Decision) -> bool:
    """Refused before any die was thrown, for a reason that its actor could see."""
    return decision.refusal is not None and not decision.rolls and not _was_foiled(look, decision)


def best_first(look: Look, actor: str, bot: Bot) -> list[Arm | None]:
    """The arms that an actor can pay for, by how far they raise the owner's numbers. None stands for going without."""

    def gain(arm: Arm | None) -> Fraction | int:
        wielding = read_arm(look.stack, arm or Arm(""))
        own = sheets.read(look.world, actor, wielding.stats)
        raised = [
            new - (own[line] or 0)
            for line, new in wielding.stats.items()
            if type(new) in (int, Fraction) and line.name not in _REACH
        ]
        return sum([*raised, *(each for each in wielding.fields.values() if type(each) is int)], 0)

    view = View(look.stack, look.world, actor)
    view.spending = getattr(bot, "spending", "all")
    arms = [each for each in look.arms(actor) if all(map(view.may_spend, each.costs))]
    return sorted([*arms, None], key=gain, reverse=True) if arms else []


def _as_if_holding(look: Look, actor: str, arm: Arm | None) -> Look:
    if arm is None or not (held := holding(look.stack, actor, arm)).stats:
        return look
    world = look.world.temporary_copy()
    apply(look.stack, world, held)
    return Look(look.stack, world)


def _was_foiled(look: Look, decision: Decision) -> bool:
    """What a bot cannot see may foil it through no fault of its own."""
    return would_accept(View(look.stack, look.world, decision.action.actor or ""), decision.action, decision.extras)


def is_walkover(look: Look) -> bool:
    """Whether a fight has several sides, and at most one of them came to it on its feet."""
    sides = set(map(look.side, look.world.names("actor")))
    return look.stack.contest and not look.ended and len(sides) > 1 and look.world.buckets(IN_PLAY) <= 1

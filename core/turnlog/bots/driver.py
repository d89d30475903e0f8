"""Letting bots play a scene, or the world outside scenes, on to its end."""

from collections.abc import Callable, Container, Mapping
from fractions import Fraction
from itertools import takewhile
from random import Random

import attrs

from turnlog.bots.choices import Bot, Legal, View
from turnlog.errors import InputError, PluginError
from turnlog.kernel.decision import apply
from turnlog.kernel.look import Look
from turnlog.kernel.play import may_while_down, who_is_next
from turnlog.kernel.trying import would_accept
from turnlog.kernel.vocabulary import Outside
from turnlog.registry.games import USING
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

Declare = Callable[[AnyAction, Extras, Bot], str | None]
"""Decides an action, given also the bot that chose it. It returns any refusal's reason."""


def bot_name(bot: Bot) -> str:
    return getattr(bot, "__name__", "given").removesuffix("_bot")


class Driver:
    """`bots` are by side or by name, with EVERYONE for the rest. Each actor has a random stream of their own."""

    def __init__(self, stack: Stack, world: World, bots: Mapping[str, Bot], stream: str, declare: Declare) -> None:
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
                action, extras = self._armed_choice(look, bot, actor)
                if action:
                    if not self._declare(look, action, bot, extras):
                        done.add(actor)
                    return True
                done.add(actor)
        if players is not None:
            concerned = (*upcoming.actors, upcoming.then and upcoming.then.actor)
            self.awaited = next((actor for actor in concerned if actor and actor not in players), None)
        if upcoming.then is None or self.awaited:
            return False
        done.clear()
        return self._declare(look, upcoming.then, None)

    def _declare(self, look: Look, action: AnyAction, chooser: Bot | None, extras: Extras = NO_EXTRAS) -> bool:
        world = look.world
        self.actions += 1
        self.actions_by[action.actor] = self.actions_by.get(action.actor, 0) + 1
        astray = world.shared.scenes and action.actor is None and not isinstance(action, Outside)
        if astray and latest(world) is not world:
            extras = extras.but(scene=world.scene)
        reason = self.declare(action, extras, chooser or self.bots[EVERYONE])
        if reason and not (chooser and _seemed_allowed(look, action, extras)):
            whose = f"the bot for {action.actor} chose" if chooser else "the ruleset's routine gave"
            raise PluginError(f"{whose} {action}, which was refused: {reason}")
        return not reason

    def _armed_choice(self, look: Look, bot: Bot, actor: str) -> tuple[Action | None, Extras]:
        """A bot that knows nothing of arms plays as if it held its best, and strikes with the best that will serve."""
        if not (Inventory in look.world.tables and look.stack.armed_verb and (arms := best_first(look, actor))):
            return self._choice(look, bot, actor), NO_EXTRAS
        wanted = self._choice(_as_if_holding(look, actor, arms[0]), bot, actor)
        if wanted and look.stack.action_of[type(wanted)] is look.stack.armed_verb:
            for arm in filter(None, takewhile(bool, arms)):
                armed = wanted.but(**read_arm(look.stack, arm).fields), Extras(added={USING.name: arm.name})
                if would_accept(look, *armed):
                    return armed
        return wanted if wanted and look.allows(wanted) else self._choice(look, bot, actor), NO_EXTRAS

    def _choice(self, look: Look, bot: Bot, actor: str) -> Action | None:
        if actor not in self._randoms:
            self._randoms[actor] = Random(f"{self.stream}\0{actor}")
        world = look.world
        writes: list[Write] = []
        world.shared.journal = writes
        try:
            action = bot(View(look.stack, world, actor), Legal(look, actor), self._randoms[actor])
        except (Exception, SystemExit) as error:
            raise look.stack.book.blame(error, f"choosing for {actor}", f"the bot {bot_name(bot)}") from error
        finally:
            if changed := len(writes) > 0:
                world.roll_back(writes)
            world.shared.journal = None
        if changed:
            raise PluginError(f"the bot for {actor} changed the world; a bot may only read its view")
        if action is None:
            return None
        spec = look.stack.action_of.get(type(action))
        if spec is None or action.actor != actor:
            raise PluginError(f"the bot for {actor} returned {action!r}; a bot returns an action of its own or None")
        if Helpless in world.tables and look.is_down(actor) and not may_while_down(look, action):
            return None
        checked: Action = action if spec.shape.valid(action) else spec.shape.coerce(action)
        return checked


def best_first(look: Look, actor: str) -> list[Arm | None]:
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

    arms = look.arms(actor)
    return sorted([*arms, None], key=gain, reverse=True) if arms else []


def _as_if_holding(look: Look, actor: str, arm: Arm | None) -> Look:
    if arm is None or not (held := holding(look.stack, actor, arm)).stats:
        return look
    world = look.world.temporary_copy()
    apply(look.stack, world, held)
    return Look(look.stack, world)


def _seemed_allowed(look: Look, action: AnyAction, extras: Extras) -> bool:
    """What a bot cannot see may foil it through no fault of its own."""
    return would_accept(View(look.stack, look.world, action.actor or ""), action, extras)


def is_walkover(look: Look) -> bool:
    """Whether a fight has several sides, and at most one of them came to it on its feet."""
    sides = set(map(look.side, look.world.names("actor")))
    return look.stack.contest and not look.ended and len(sides) > 1 and look.world.buckets(IN_PLAY) <= 1

"""Letting bots play a game on to its end."""

from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random

from turnlog.engine.catalog import import_file
from turnlog.engine.errors import InputError, PluginError
from turnlog.engine.fields.data import Action, AnyAction
from turnlog.engine.look import Look
from turnlog.engine.names import keyword, unknown
from turnlog.engine.play import Bot, Legal, View, random_bot, who_is_next
from turnlog.engine.stack import Stack
from turnlog.engine.world import Write

EVERYONE = "*"

Declare = Callable[[AnyAction], str | None]
"""Decides an action, and returns the reason if it was refused."""


def find_bot(stack: Stack, named: str | Bot) -> Bot:
    """`default`, `random`, a ruleset's name, `file.py:function`, or the function itself."""
    if not isinstance(named, str):
        return named
    file, colon, function = named.rpartition(":")
    if colon:
        if not Path(file).is_file() or not file.endswith(".py"):
            raise InputError(f"the bot {named} cannot be loaded: there is no Python file {file}")
        functions: dict[str, Bot] = {
            name: value for name, value in vars(import_file(Path(file).resolve())).items() if callable(value)
        }
        if function not in functions:
            raise InputError(f"{file} has an {unknown('function', function, functions)}")
        return functions[function]
    bots: dict[str, Bot] = {each.name: bot for each in stack.games for _, bot in each.handlers.get("bot", ())}
    bots |= {"default": stack.last("bot") or random_bot, "random": random_bot}
    if keyword(named) not in bots:
        raise InputError(f"{unknown('bot', named, bots)} (your own is written file.py:function)")
    return bots[keyword(named)]


class Driver:
    """`bots` are by side or by name, with EVERYONE for the rest. Each actor has a random stream of their own."""

    def __init__(self, look: Look, bots: Mapping[str, Bot], stream: str) -> None:
        self.look, self.bots, self.stream = look, bots, stream
        self.actions = 0
        self.actions_by: dict[str | None, int] = {}
        self._players: dict[str, tuple[Bot, Random]] = {}

    def play(self, declare: Declare, cap: int) -> None:
        look, done = self.look, set[str]()
        while self.actions < cap and (upcoming := who_is_next(look)):
            action: AnyAction | None = None
            for actor in upcoming.actors:
                if actor not in done:
                    if action := self._choice(actor):
                        break
                    done.add(actor)
            chosen = action is not None
            if action is None:
                action = upcoming.then
                done.clear()
                if action is None:
                    return
            self.actions += 1
            self.actions_by[action.actor] = self.actions_by.get(action.actor, 0) + 1
            if reason := declare(action):
                if not (chosen and action.actor and look.world.secretive):
                    whose = f"the bot for {action.actor} chose" if chosen else "the ruleset's routine gave"
                    raise PluginError(f"{whose} {action}, which was refused: {reason}")
                # What a bot cannot see may foil it through no fault of its own.
                done.add(action.actor)

    def _choice(self, actor: str) -> Action | None:
        look = self.look
        if actor not in self._players:
            bot = self.bots.get(actor) or self.bots.get(look.side(actor)) or self.bots[EVERYONE]
            self._players[actor] = bot, Random(f"{self.stream}\0{actor}")
        bot, random = self._players[actor]
        world = look.world
        world.journal = writes = list[Write]()
        try:
            action = bot(View(look.stack, world, actor), Legal(look, actor), random)
        except (Exception, SystemExit) as error:
            name = getattr(bot, "__name__", "given")
            raise look.stack.blame(error, f"choosing for {actor}", f"the bot {name}") from error
        finally:
            changed = bool(writes)
            if changed:
                world.roll_back(0)
            world.journal = None
        if changed:
            raise PluginError(f"the bot for {actor} changed the world; a bot may only read its view")
        if action is None:
            return None
        spec = look.stack.action_of.get(type(action))
        if spec is None or action.actor != actor:
            raise PluginError(f"the bot for {actor} returned {action!r}; a bot returns an action of its own or None")
        checked: Action = spec.shape.coerce(action)
        return checked

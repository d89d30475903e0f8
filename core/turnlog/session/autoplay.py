"""Finding a bot by its name, and the `autoplay` directive."""

import re
from pathlib import Path

from turnlog.bots.choices import Bot, random_bot
from turnlog.bots.driver import EVERYONE, Declare, Driver, bot_name
from turnlog.bots.lookahead import Lookahead, lookahead_bot
from turnlog.bots.planner import NAMES, Planner, default_bot
from turnlog.catalog import import_file
from turnlog.errors import InputError
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.naming import actors_named
from turnlog.kernel.refusal import Refusal
from turnlog.log.record import Record
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import Extras
from turnlog.schema.names import keyword, unknown
from turnlog.script.directives import DEFAULT_CAP, Autoplay
from turnlog.session.game import Game
from turnlog.state.rows import IN_PLAY, latest
from turnlog.text.narration import Remark

_BUDGETED = re.compile(r"lookahead:([1-9][0-9]{0,5})")


def builtin_bot(stack: Stack, named: str, advice: str = "") -> Bot:
    """`default`, `hold-back`, `spend-nothing`, `random`, `lookahead` or `lookahead:BUDGET`, or a ruleset's name."""
    if budgeted := _BUDGETED.fullmatch(keyword(named)):
        return Lookahead(int(budgeted[1]))
    bots: dict[str, Bot] = {each.name: each.hooks.bot for each in stack.book.used if each.hooks.bot}
    bots |= {name: Planner(spending) for spending, name in NAMES.items()}
    bots |= {"random": random_bot, "lookahead": lookahead_bot}
    if keyword(named) not in bots:
        raise InputError(unknown("bot", named, bots) + advice)
    return bots[keyword(named)]


def find_bot(stack: Stack, named: str | Bot) -> Bot:
    """A built-in bot, `file.py:function`, or the function itself. A script is data, and never gets to name a file."""
    if not isinstance(named, str):
        return named
    file, colon, function = named.rpartition(":")
    if not colon or _BUDGETED.fullmatch(keyword(named)):
        return builtin_bot(stack, named, " (your own is written file.py:function)")
    if not Path(file).is_file() or not file.endswith(".py"):
        raise InputError(f"the bot {named} cannot be loaded: there is no Python file {file}")
    functions: dict[str, Bot] = {
        name: value for name, value in vars(import_file(Path(file).resolve())).items() if callable(value)
    }
    if function not in functions:
        raise InputError(f"{file} has an {unknown('function', function, functions)}")
    return functions[function]


def recording(game: Game, records: list[Record]) -> Declare:
    """Declares into a game's log, with each record marked as a bot's."""

    def declare(action: AnyAction, extras: Extras, bot: Bot) -> Decision:
        record, decision = game.rule_on(action, extras.but(bot=bot_name(bot)))
        records.append(record)
        return decision

    return declare


def play_directive(driver: Driver, line: Autoplay, cap: int) -> bool:
    """Carries out an `autoplay` line. False if it stopped short of the end."""
    home, usual = driver.home.at(None), driver.bots
    if not line.names:
        players, scenes = None, [latest(home.world).scene]
    else:
        try:
            actors = [actor for typed in line.names for actor in actors_named(home, typed)]
        except Refused as refused:
            raise InputError(Refusal.of(refused).text) from None
        players = {*actors, *filter(None, map(home.world.named, line.names))}
        scenes = list(dict.fromkeys(home.scene_of(actor) or "" for actor in actors))
    driver.bots = {EVERYONE: builtin_bot(home.stack, line.bot)} if line.bot else usual
    try:
        scenes = [scene for scene in scenes if not _is_unopposed(home.at(scene))]
        return all([driver.play(scene, driver.actions + (line.cap or cap), players) for scene in scenes])  # noqa: C419
    finally:
        driver.bots = usual


def _is_unopposed(look: Look) -> bool:
    """Whether a fight has one side, and nothing such as an objective for it to win by."""
    stakes = [kind for kind, lines in look.stack.sheets.items() if kind != "actor" and "side" in lines]
    return look.stack.contest and look.world.buckets(IN_PLAY) <= 1 and not any(map(look.world.names, stakes))


def autoplay(game: Game, line: Autoplay) -> list[Record | Remark]:
    """Carries out an `autoplay` line on the record, and says why it stopped if that is not plain."""
    records: list[Record] = []
    stream = f"{game.log.keys[-1][1].seed if game.log.keys else None}\0{len(game.log)}"
    driver = Driver(game.stack, game.world, {EVERYONE: default_bot}, stream, recording(game, records))
    finished = play_directive(driver, line, DEFAULT_CAP)
    if driver.awaited:
        return [*records, Remark(f"The bots wait for {driver.awaited}.")]
    if not finished and driver.actions >= (line.cap or DEFAULT_CAP):
        return [*records, Remark(f"The bots stop at their cap of {driver.actions:,} actions, and it is not over.")]
    return [*records] or [Remark("The bots have nothing to play: it is over, or there is no opponent.")]

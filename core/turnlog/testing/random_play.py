"""Making scripts to check, by letting chance and bots play."""

from random import Random

from turnlog.engine.errors import InputError, PluginError
from turnlog.engine.extras import NO_EXTRAS
from turnlog.engine.fields.data import AnyAction
from turnlog.engine.look import Look
from turnlog.engine.play import who_is_next
from turnlog.referee.game import Game
from turnlog.script.actions import read_action
from turnlog.script.words import split_line
from turnlog.simulation.driver import EVERYONE, Driver, find_bot
from turnlog.simulation.scenario import DEFAULT_CAP, own_figures
from turnlog.testing.trial import Found, Trial, classify, line_of, offers

STEPS = 50
OFFERS_TRIED = 8


def play_at_random(setup: Trial, random: Random) -> tuple[Trial, Found | None]:
    """Mostly offered actions, with some stale ones to be refused. It stops at the first fault that it runs into."""
    lines, stale = list(setup.lines), list[AnyAction]()
    try:
        game = setup.play()
        for _ in range(STEPS):
            action = _next_action(game, lines, stale, random)
            if action is None:
                break
            lines.append(line_of(game, action))
            if not _reads_back(game, setup, lines[-1], action):
                return setup.with_lines(lines), ("codec", f'"{lines[-1]}" does not read back as {action}')
            game.declare(action, NO_EXTRAS)
    except PluginError as error:
        return setup.with_lines(lines), classify(error)
    except InputError:
        if len(lines) == len(setup.lines):
            raise
    return setup.with_lines(lines), None


def _next_action(game: Game, lines: list[str], stale: list[AnyAction], random: Random) -> AnyAction | None:
    look = Look(game.stack, game.world)
    try:
        upcoming = who_is_next(look)
    except Exception as error:
        raise game.stack.blame(error, "saying who acts next") from error
    if upcoming is None and (look.ended or game.stack.last("routine")):
        return None
    if stale and random.random() < 0.15:
        return random.choice(stale)
    anyone = [name for kind in game.stack.acting_kinds for name in game.world.names(kind)]
    actors = upcoming.actors if upcoming and random.random() < 0.9 else anyone
    offered = offers(look, random.choice(actors)) if actors else []
    tried = random.sample(offered, min(len(offered), OFFERS_TRIED))
    stale += tried[:1]
    for action in tried:
        try:
            if not look.allows(action):
                return action
        except (PluginError, InputError):
            return action
    if upcoming and upcoming.then and (not tried or random.random() < 0.15):
        return upcoming.then
    return tried[0] if tried else random.choice(stale) if stale else None


def _reads_back(game: Game, setup: Trial, line: str, action: AnyAction) -> bool:
    try:
        words = split_line(line)
        return words is not None and read_action(game.stack, words, setup.folder)[0] == action
    except InputError:
        return False


def play_with_bots(setup: Trial, stream: str) -> tuple[Trial, Found | None, bool]:
    """The script, any fault, and whether the game came to an end."""
    lines = list(setup.lines)
    try:
        game = setup.play()

        def declare(action: AnyAction) -> str | None:
            lines.append(line_of(game, action))
            refused = game.declare(action, NO_EXTRAS).refused
            return refused.told if refused else None

        driver = Driver(Look(game.stack, game.world), {EVERYONE: find_bot(game.stack, "default")}, stream)
        driver.play(declare, DEFAULT_CAP)
        own_figures(driver.look, [event for record in game.log.records() for event, _ in game.replayer.events(record)])
    except (PluginError, InputError) as error:
        check, told = ("legal", str(error)) if "was refused" in str(error) else classify(PluginError(str(error)))
        advice = "bots met this, so turnlog simulate shows it"
        return setup.with_lines(lines), (check, f"{told}; {advice}"), True
    return setup.with_lines(lines), None, driver.actions < DEFAULT_CAP

"""Making scripts to check, by letting chance and bots play."""

from random import Random
from typing import cast

from turnlog.bots.choices import Bot
from turnlog.bots.driver import EVERYONE, Driver
from turnlog.bots.planner import default_bot
from turnlog.errors import InputError, PluginError
from turnlog.kernel.decision import Decision
from turnlog.kernel.play import who_is_next
from turnlog.rules.scenes import EndScene
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.script.directives import DEFAULT_CAP
from turnlog.script.steps import read_line
from turnlog.script.words import split_line
from turnlog.session.game import Game
from turnlog.session.lines import line_of
from turnlog.simulation.runs import own_figures
from turnlog.testing.reach import Reach
from turnlog.testing.trial import Found, Trial, classify, offers
from turnlog.visibility import views

STEPS = 50
OFFERS_TRIED = 8


def play_at_random(
    setup: Trial, random: Random, reach: Reach, *, leaves_scenes: bool = True
) -> tuple[Trial, Found | None]:
    """Mostly offered actions, with some stale ones to be refused. It stops at the first fault that it runs into."""
    lines, stale = list(setup.lines), list[AnyAction]()
    try:
        game = setup.play()
        for _ in range(STEPS):
            action = _next_action(game, lines, stale, random)
            if action is None or (isinstance(action, EndScene) and not leaves_scenes):
                break
            lines.append(line_of(game, action))
            if not _reads_back(game, setup, lines[-1], action):
                return setup.with_lines(lines), ("codec", f'"{lines[-1]}" does not read back as {action}')
            game.declare(action, NO_EXTRAS)
        reach.note_game(game)
    except PluginError as error:
        return setup.with_lines(lines), classify(error)
    except InputError:
        if len(lines) == len(setup.lines):
            raise
    return setup.with_lines(lines), None


def _next_action(game: Game, lines: list[str], stale: list[AnyAction], random: Random) -> AnyAction | None:
    look = views.look_as(game.stack, views.current(game.world), None)
    try:
        upcoming = who_is_next(look)
    except Exception as error:
        raise game.stack.book.blame(error, "saying who acts next") from error
    if upcoming is None and (look.ended or look.stack.routine):
        return EndScene() if look.scene else None
    if (row := look.open_window_row()) and upcoming and random.random() < 0.3:
        # Offered or not, so that its refusals are read too.
        answer = look.stack.verbs.get(random.choice(look.stack.windows[row.kind].answers))
        if answer and sum(field.required for field in answer.shape.fields) == 1:
            return cast(AnyAction, answer.shape.cls(upcoming.actors[0]))
    if stale and random.random() < 0.15:
        return random.choice(stale)
    anyone = [name for kind in look.stack.acting_kinds for name in look.world.names(kind)]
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
        return words is not None and read_line(game.stack, game.world, words, setup.folder)[0] == action
    except InputError:
        return False


def play_with_bots(setup: Trial, stream: str, reach: Reach) -> tuple[Trial, Found | None, bool]:
    """The script, any fault, and whether the game came to an end."""
    lines = list(setup.lines)
    try:
        game = setup.play()

        def declare(action: AnyAction, extras: Extras, bot: Bot) -> Decision:
            lines.append(" ".join([line_of(game, action), *extras.words()]))
            return game.rule_on(action, extras)[1]

        driver = Driver(game.stack, game.world, {EVERYONE: default_bot}, stream, declare)
        scene = views.current(game.world).scene
        if driver.home.at(scene).stack.routine:
            driver.play(scene, DEFAULT_CAP)
        reach.note_game(game)
        events = [event for record in game.log.records() for _, event, _ in game.replayer.events_in(record, scene)]
        own_figures(driver.home.at(scene), events)
    except (PluginError, InputError) as error:
        check, told = ("legal", str(error)) if "was refused" in str(error) else classify(PluginError(str(error)))
        advice = "bots met this, so turnlog simulate shows it"
        return setup.with_lines(lines), (check, f"{told}; {advice}"), True
    return setup.with_lines(lines), None, driver.actions < DEFAULT_CAP

"""Playing as players do: a ruleset's handlers then run on views, which lack what the player may not know."""

from collections.abc import Iterator

from turnlog.analysis.odds.reckoning import odds_of_lines
from turnlog.encounter import Encounter
from turnlog.errors import InputError, NotAllowedError, PluginError
from turnlog.schema.data import AnyAction
from turnlog.session.game import Game
from turnlog.session.lines import line_of
from turnlog.session.playthrough import perform
from turnlog.testing.trial import Found, Trial, offers

ODDS_TRIALS = 12


def seat_faults(trial: Trial) -> Iterator[Found]:
    """Before each verb's first use, its actor reads their view, asks for its odds, and posts it on a copy."""
    script = trial.script()
    game, tried = Game.start(script.stack, script.seed or 0), set[type]()
    for step in (each for each in script.steps if isinstance(each.what, AnyAction)):
        action = step.addressed(game.stack, game.world).what
        if isinstance(action, AnyAction) and type(action) not in tried and _is_offered(game, action):
            tried.add(type(action))
            yield from _from_a_seat(Encounter._of(game), action.actor or "", line_of(game, action))
        perform(game, step)


def _is_offered(game: Game, action: AnyAction) -> bool:
    look = Encounter._of(game).look()
    return look.world.kind_of(action.actor or "") == "actor" and action in offers(look, action.actor or "")


def _from_a_seat(game: Encounter, actor: str, line: str) -> Iterator[Found]:
    doing = "reads the state"
    try:
        game.state(viewer=actor)
        game.brief(viewer=actor)
        doing = "is shown what they may do"
        offers(game.look(viewer=actor), actor)
        doing = f'asks for the odds of "{line}"'
        _ask_odds(game, actor, line)
        doing = f'posts "{line}"'
        game.fork(seed=0).post(line, seat=actor)
    except (PluginError, NotAllowedError) as error:
        yield "seats", f"when {actor}'s player {doing}: {error}"


def _ask_odds(game: Encounter, actor: str, line: str) -> None:
    try:
        odds_of_lines(game.look(viewer=actor), [line], (), ODDS_TRIALS, most=ODDS_TRIALS)
    except InputError as error:
        # A player is not shown a ruleset's exception, which might hold a secret.
        if isinstance(error.__cause__, PluginError):
            raise error.__cause__ from None

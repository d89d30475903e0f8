"""Making room in a what-if for a reaction that was not taken: "I would have cast Shield"."""

from turnlog.kernel.look import Look
from turnlog.kernel.routing import spec_of
from turnlog.kernel.vocabulary import Pass
from turnlog.log.record import Record
from turnlog.rules.abilities.triggers import StandingAnswers, open_choice
from turnlog.rules.abilities.verbs import Auto
from turnlog.schema.data import Action, AnyAction, marked_fields
from turnlog.schema.markers import OWN_ABILITY
from turnlog.schema.names import fold
from turnlog.script.steps import Step
from turnlog.session.game import Game
from turnlog.state.rows import latest, whereabouts

Planned = tuple[int, Record | None, Step | None]


def with_room_for_reactions(original: Game, planned: list[Planned]) -> list[Planned]:
    """Someone whose standing answer was never is asked after all, in the record before their inserted answer."""
    roomy: list[Planned] = []
    for n, before, step in planned:
        declined = _declined(original, n, step.what) if before is None and step and n > 1 else None
        if declined is None:
            roomy.append((n, before, step))
            continue
        moment = next(place for place, each in enumerate(roomy) if each[0] == n - 1 and each[1])
        roomy.insert(moment, (n - 1, None, Step(n - 1, declined.but(answer="ask"))))
        roomy += [(n, None, step), (n, None, Step(n, declined))]
    return roomy


def _declined(original: Game, n: int, action: object) -> Auto | None:
    if not isinstance(action, Action) or isinstance(action, Auto):
        return None
    for field in marked_fields(type(action), OWN_ABILITY):
        home, name = original.replayer.world_at(n - 1), getattr(action, field)
        actor = home.named(action.actor) or ""
        if whereabouts(home, actor).get(StandingAnswers, actor).answers.get(fold(name)) is False:
            return Auto(actor, name, "never")
    return None


def is_answered(game: Game, action: AnyAction, inserted: AnyAction) -> bool:
    """Whether a pass is no longer wanted, because the line that was inserted before it has answered its window."""
    if not isinstance(action, Pass) or fold(inserted.actor or "") != fold(action.actor):
        return False
    return not game.log.record(len(game.log)).refused and not Look(game.stack, game.world).allows(action)


def pass_that_is_needed(game: Game, next_action: AnyAction | None) -> Pass | None:
    """Someone who is asked about an ability only in the what-if is taken to pass, unless the next line is theirs."""
    look = Look(game.stack, game.world).at(latest(game.world).scene)
    if (window := open_choice(look)) is None:
        return None
    if next_action is None:
        return Pass(window.chooser)
    spec, asked = spec_of(game.stack, next_action), look.stack.window_of[type(window)]
    answers = fold(next_action.actor or "") == fold(window.chooser) and spec.name in (*asked.answers, *asked.also)
    return None if answers or spec.anytime else Pass(window.chooser)

"""Declaring some lines on a copy of the world, and going on until what they began has played out."""

from collections.abc import Sequence
from typing import NamedTuple

from turnlog.dice.sources import Dice
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look
from turnlog.kernel.play import awaited, who_is_next
from turnlog.kernel.refusal import Refusal
from turnlog.kernel.trying import told_events, tried
from turnlog.kernel.vocabulary import Pass, Resumed
from turnlog.schema.data import AnyAction, Event
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.names import fold
from turnlog.script.steps import Step
from turnlog.session.groups import for_each

_MOST_PASSES = 200


class Played(NamedTuple):
    look: Look
    events: tuple[Event, ...] = ()
    notes: tuple[str, ...] = ()
    refusal: Refusal | None = None
    unfinished: frozenset[int] = frozenset()
    """The ids of the actions that go on in a later record."""
    rolled: bool = False
    stepped: bool = False
    """A step of the GM's was taken, so that not all the rolls are the lines' own."""


class Trial:
    def __init__(self, look: Look, steps: Sequence[Step]) -> None:
        self._start, self._steps = Played(look), list(steps)

    def __call__(self, dice: Dice) -> Played:
        played = self._start
        for step in list(self._steps):
            played = self._declare(played, step, dice)
            if not played.rolled:
                # What rests on no dice is the same in every trial.
                self._start = played
                del self._steps[0]
        return _played_out(played, dice)

    def _declare(self, played: Played, step: Step, dice: Dice) -> Played:
        look = played.look
        step = step.addressed(look.stack, look.world)
        assert isinstance(step.what, AnyAction)
        for action in for_each(look.stack, look.world, step.what, step.extras):
            played = _then(_unanswered(played, dice, action), action, step.extras, dice)
        return played


def _then(played: Played, action: AnyAction, extras: Extras, dice: Dice) -> Played:
    following, decision = tried(played.look, action, extras, dice)
    return Played(
        following.at(decision.world.scene) if decision.world.scene != following.world.scene else following,
        played.events + told_events(following, decision),
        played.notes,
        played.refusal or (Refusal.of(decision.refusal) if decision.refusal else None),
        _unfinished(played.unfinished, decision),
        played.rolled or bool(decision.rolls),
        played.stepped,
    )


def _unfinished(before: frozenset[int], decision: Decision) -> frozenset[int]:
    resumed = (event.tickets for event, _, _ in decision.events if type(event) is Resumed) if before else ()
    return before.difference(*resumed) | (set() if decision.refusal else decision.waits)


def _unanswered(played: Played, dice: Dice, coming: AnyAction | None = None) -> Played:
    """Whoever is awaited passes, unless the coming action is their answer."""
    for _ in range(_MOST_PASSES):
        row = played.look.open_window_row()
        waiting = awaited(played.look, row) if row else ()
        if not (row and waiting) or (coming and _answers(played.look, coming, waiting, row.kind)):
            break
        played = _then(played, Pass(waiting[0]), NO_EXTRAS, dice)
        played = _noting(played, f"{waiting[0]} could react, and is taken to pass.")
    return played


def _answers(look: Look, action: AnyAction, waiting: Sequence[str], window: str) -> bool:
    spec = look.stack.action_of.get(type(action))
    is_answer = spec and spec.name in (*look.stack.windows[window].answers, *look.stack.windows[window].also)
    return bool(spec and (spec.anytime or (is_answer and fold(action.actor or "") in map(fold, waiting))))


def _played_out(played: Played, dice: Dice) -> Played:
    """Where a declared action waits for a step of the GM's, such as `resolve`, that step is taken."""
    if not played.unfinished:
        return played
    played = _unanswered(played, dice)
    upcoming = who_is_next(played.look) if played.unfinished else None
    if upcoming and upcoming.then and upcoming.then.actor is None:
        verb = played.look.stack.action_of[type(upcoming.then)].name
        address = Extras(scene=played.look.world.scene) if played.look.world.shared.scenes else NO_EXTRAS
        played = _unanswered(_then(played._replace(stepped=True), upcoming.then, address, dice), dice)
        played = _noting(played, f'It is played out by "{verb}", as if no one declared anything more.')
    return _noting(played, "It has not played out yet; add the lines that follow it.") if played.unfinished else played


def _noting(played: Played, note: str) -> Played:
    return played if note in played.notes else played._replace(notes=(*played.notes, note))

"""Two games that differ only in a hidden actor must look the same, until that actor bears on anyone."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any

from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.kernel.play import who_is_next
from turnlog.log.record import Record
from turnlog.log.viewers import viewer_named
from turnlog.registry.specs import SheetField
from turnlog.rules.corrections import Set
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS
from turnlog.schema.literals import write
from turnlog.session.game import Game
from turnlog.session.lines import line_of
from turnlog.session.playthrough import perform
from turnlog.testing.copies import has_word
from turnlog.testing.leaks import MARKED, without_the_hidden
from turnlog.testing.trial import Found, Trial, offers
from turnlog.text.explain import ruling
from turnlog.viewer.moments import Painter
from turnlog.viewer.steps import steps
from turnlog.visibility import views

STEPS = 14
_TURN_TAKING = ("turn-started", "turn-ended", "turn-resumed", "tie-broken", "initiative-rolled")


def twin_leaks(trial: Trial, random: Random) -> Iterator[tuple[Trial, Found]]:
    """`trial` sets up a game with a hidden actor, who will do nothing but let their turns go by.

    In its twin that actor has another sheet, and then, if the setup ties them to no one, is not there at all.
    """
    first, second = _Twin(trial), _Twin(trial)
    look = first.look
    hidden = [name for name in look.actors() if MARKED in name]
    watcher = next((name for name in look.actors() if look.side(name) not in map(look.side, hidden)), None)
    if not hidden or watcher is None or not look.stack.routine:
        return
    changed = []
    for field, value in look.sheet(hidden[0]).items():
        other = _another(line, value, random) if (line := look.stack.sheet("actor").get(field)) else None
        if other is not None and second.accepts(Set(hidden[0], {field: other})):
            second.declare(Set(hidden[0], {field: other}))
            changed.append(f"{field}={write(other)}")
    if all(map(second.look.in_play, hidden)):
        yield from _compared(
            first, second, watcher, random, f"with the hidden {hidden[0]} at {' '.join(changed)} instead"
        )
    others = [name for name in look.actors() if name not in hidden]
    if any(MARKED in line and any(has_word(line.replace(",", " "), name) for name in others) for line in trial.lines):
        return
    if len(look.opponents(watcher)) <= len(hidden):
        trial = trial.with_lines([*trial.lines, f"core.add Decoy like={write(hidden[0])} hidden=no"])
        first = _Twin(trial)
        second = _Twin(trial.with_lines([*trial.lines, *(f"core.remove {write(name)}" for name in hidden)]))
    else:
        first, second = _Twin(trial), _Twin(without_the_hidden(trial))
    yield from _compared(first, second, watcher, random, f"without the hidden {hidden[0]}")


def _compared(first: "_Twin", second: "_Twin", watcher: str, random: Random, how: str) -> Iterator[tuple[Trial, Found]]:
    for _ in range(STEPS):
        unsettled = first.unsettled | second.unsettled
        if (was := first.seen_by(watcher, unsettled)) != (now := second.seen_by(watcher, unsettled)):
            where = next(name for name in was if was[name] != now[name])
            told = f"{how}, {watcher} sees a difference in {where}"
            yield first.trial.with_lines([*first.trial.lines, *first.lines]), ("secrets", told)
            return
        action = first.choose(random)
        if action is None or not all([twin.play(action, watcher) for twin in (first, second)]):  # noqa: C419 (both must)
            return
        # A side with someone hidden left fights on, and a card that they drew is not there for others.
        if first.look.ended != second.look.ended or first.unseen_dice != second.unseen_dice:
            return


def _another(line: SheetField, value: Any, random: Random) -> Any:
    if line.component is None or line.owner == "core" or not (line.is_stat or line.name in ("at", "initiative")):
        return None
    if line.name == "initiative":
        return random.randrange(1, 25)
    other = tuple(each + 1 if type(each) is int else each for each in value) if type(value) is tuple else value
    other = value + 1 if type(value) in (int, Fraction) else other
    return other if other != value and line.field.kind.valid(other) else None


class _Twin:
    """Its dice go by each roller's own count, so that a hidden actor's rolls move no one else's."""

    def __init__(self, trial: Trial) -> None:
        script = trial.script()
        self.trial, self.game, self.lines = trial, Game.unkeyed(script.stack), list[str]()
        self.unseen_dice: list[tuple[int, ...]] = []
        """The secret rolls of those who are not hidden."""
        self.meanwhile: dict[str, Any] = {}
        """How things stood for the watcher just after the latest action, when a hidden turn may have begun."""
        self.played: list[int] = []
        """The record of each action that both twins played."""
        self.unsettled: set[int] = set()
        """The places in `played` after which a hidden turn came, so that the next turn only seemed to start."""
        self.game.use_key(script.seed or 0, run=1)
        for step in script.steps:
            if isinstance(step.what, AnyAction):
                perform(self.game, step)

    @property
    def look(self) -> Look:
        return views.look_as(self.game.stack, views.current(self.game.world), None)

    def _look_as(self, watcher: str) -> Look:
        viewer = viewer_named(self.game.log, watcher)
        return views.look_as(self.game.stack, views.current(self.game.world, viewer), viewer)

    def accepts(self, action: AnyAction) -> bool:
        try:
            return self.look.allows(action)
        except InputError:
            return False

    def declare(self, action: AnyAction) -> Record:
        self.lines.append(line_of(self.game, action))
        record = self.game.declare(action, NO_EXTRAS)
        secret = (roll for roll in record.rolls if roll.name in self.game.stack.book.secret_rolls)
        self.unseen_dice += [roll.faces for roll in secret if MARKED not in roll.by]
        return record

    def choose(self, random: Random) -> AnyAction | None:
        upcoming = who_is_next(self.look)
        actors = [actor for actor in upcoming.actors if MARKED not in actor] if upcoming else []
        every = (action for actor in actors[:1] for action in offers(self.look, actor))
        offered = [action for action in every if MARKED not in repr(action) and upcoming and action != upcoming.then]
        return random.choice(offered) if offered and random.random() < 0.7 else upcoming.then if upcoming else None

    def play(self, action: AnyAction, watcher: str) -> bool:
        """Declares it, and lets any hidden turns go by. False once the hidden actor has borne on someone."""
        record = self.declare(action)
        self.played.append(record.n)
        self.meanwhile = views.standing(self._look_as(watcher))
        if not self._is_untouched(record):
            return False
        while (upcoming := who_is_next(self.look)) and any(MARKED in actor for actor in upcoming.actors[:1]):
            if upcoming.then is None or MARKED not in (upcoming.then.actor or ""):
                return False
            # What happens as the next turn starts has to wait for the hidden one, which might have prevented it.
            self.unsettled.add(len(self.played) - 1)
            record = self.declare(upcoming.then)
            waited = (fact for fact in record.events if MARKED not in repr(fact.fields) and fact.text)
            if record.refused or any(fact.name not in (*_TURN_TAKING, "sequence-ended") for fact in waited):
                return False
        return True

    def _is_untouched(self, record: Record) -> bool:
        mentions = (fact for fact in record.events if MARKED in repr(fact.fields) and fact.name not in _TURN_TAKING)
        return not record.refused and not any(mentions)

    def seen_by(self, watcher: str, unsettled: set[int]) -> dict[str, Any]:
        """All that takes --as, without the records' numbers, whose gaps are no secret."""
        game, viewer = self.game, viewer_named(self.game.log, watcher)
        records = [record for record in game.log.records(viewer=viewer) if record.seen]
        painter, early = Painter(), {self.played[place] for place in unsettled}
        moments = []
        for step in steps(game, viewer):
            moment = painter.moment(step.look, step.events)
            moments.append((moment._replace(cast=[]) if step.record.n in early else moment, step.chapter))
        return {
            "the records": [(each.to_json() | {"n": 0}, ruling(each)) for each in records],
            "the state": views.state_of(game.stack, game.world, viewer),
            "whose turn it is, or the status": self.meanwhile,
            "what they may do": offers(self._look_as(watcher), watcher),
            "the page": (moments, list(painter.backdrops)),
        }

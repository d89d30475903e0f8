"""Two games that differ only in a hidden actor's sheet must look the same, until that actor bears on anyone."""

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
from turnlog.testing.leaks import MARKED
from turnlog.testing.trial import Found, Trial, offers
from turnlog.text.explain import ruling
from turnlog.viewer.moments import Painter
from turnlog.viewer.steps import steps
from turnlog.visibility import views

STEPS = 14
_TURN_TAKING = ("turn-started", "turn-ended", "turn-resumed", "tie-broken", "initiative-rolled")


def twin_leaks(trial: Trial, random: Random) -> Iterator[tuple[Trial, Found]]:
    """`trial` sets up a game with a hidden actor, who will do nothing but let their turns go by."""
    first = _Twin(trial)
    hidden = [name for name in first.look.actors() if MARKED in name]
    watcher = next(
        (name for name in first.look.actors() if first.look.side(name) not in map(first.look.side, hidden)), None
    )
    if not hidden or watcher is None or not first.look.stack.routine:
        return
    second, changed = _Twin(trial), []
    for field, value in first.look.sheet(hidden[0]).items():
        if (line := first.look.stack.sheet("actor").get(field)) is None:
            continue
        other = _another(line, value, random)
        if other is not None and second.accepts(Set(hidden[0], {field: other})):
            second.declare(Set(hidden[0], {field: other}))
            changed.append(f"{field}={write(other)}")
    if not all(map(second.look.in_play, hidden)):
        return
    for _ in range(STEPS):
        unsettled = first.unsettled | second.unsettled
        if (was := first.seen_by(watcher, unsettled)) != (now := second.seen_by(watcher, unsettled)):
            where = next(name for name in was if was[name] != now[name])
            told = f"with the hidden {hidden[0]} at {' '.join(changed)} instead, {watcher} sees a difference in {where}"
            yield trial.with_lines([*trial.lines, *first.lines]), ("secrets", told)
            return
        action = first.choose(random)
        if action is None or not all([twin.play(action) for twin in (first, second)]):  # noqa: C419 (both must play it)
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
        self.game, self.lines = Game.unkeyed(script.stack), list[str]()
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

    def accepts(self, action: AnyAction) -> bool:
        try:
            return self.look.allows(action)
        except InputError:
            return False

    def declare(self, action: AnyAction) -> Record:
        self.lines.append(line_of(self.game, action))
        return self.game.declare(action, NO_EXTRAS)

    def choose(self, random: Random) -> AnyAction | None:
        upcoming = who_is_next(self.look)
        actors = [actor for actor in upcoming.actors if MARKED not in actor] if upcoming else []
        offered = [action for actor in actors[:1] for action in offers(self.look, actor) if MARKED not in repr(action)]
        return random.choice(offered) if offered and random.random() < 0.7 else upcoming.then if upcoming else None

    def play(self, action: AnyAction) -> bool:
        """Declares it, and lets any hidden turns go by. False once the hidden actor has borne on someone."""
        record = self.declare(action)
        self.played.append(record.n)
        if not self._is_untouched(record):
            return False
        while (upcoming := who_is_next(self.look)) and upcoming.then and MARKED in (upcoming.then.actor or ""):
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
            "the page": (moments, list(painter.backdrops)),
        }

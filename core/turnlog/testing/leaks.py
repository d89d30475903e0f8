"""Looking for secrets in what players are shown."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from turnlog.kernel.look import Look
from turnlog.kernel.refusal import to_json
from turnlog.log.record import Record
from turnlog.rules.roster import Add
from turnlog.schema.sentences import prose
from turnlog.session.game import Game
from turnlog.state.world import World
from turnlog.testing.copies import DISTINCT_VALUES, has_word, leaves, one_of_each_side
from turnlog.testing.trial import Found, Trial, event_spec
from turnlog.text.explain import explanation_json
from turnlog.viewer.page import replay_page
from turnlog.visibility import views
from turnlog.visibility.audience import Viewer
from turnlog.visibility.views import state_of

MARKED = "Zyxquor"


def with_a_hidden_actor(setup: Trial) -> Trial | None:
    """The setup with its last actor hidden, under a name that can be searched for."""
    adds = [step for step in setup.script().steps if isinstance(step.what, Add)]
    if len(adds) < 2 or not isinstance(last := adds[-1].what, Add) or last.hidden:
        return None
    name = re.compile(rf"(?<![\w-])(?<!side=){re.escape(last.name)}(?=\d*(?![\w-]))")
    lines = [name.sub(MARKED, line) for line in setup.lines]
    lines[adds[-1].line - 1] = re.sub(r"(\s+#.*)?$", " hidden=yes", lines[adds[-1].line - 1], count=1)
    return setup.with_lines([line for line in lines if not line.strip().startswith("unhide")])


def hidden_name_leaks(trial: Trial) -> Iterator[Found]:
    game = trial.play()
    look = views.look_as(game.stack, views.current(game.world), None)
    hidden = {look.side(name) for name in look.world.names("actor") if MARKED in name}
    added = [
        fact for record in game.log.records() for fact in record.events if fact.name in ("actor-added", "unhidden")
    ]
    if any(MARKED in fact["actor"] and not fact.fields.get("hidden") for fact in added):
        return
    watcher = next((name for name in look.world.names("actor") if hidden and look.side(name) not in hidden), None)
    if watcher is None:
        return
    viewer = Viewer(watcher, look.side(watcher))
    shown: dict[str, Any] = {f"record {n}": explanation_json(game.log, n, viewer) for n in range(1, len(game.log) + 1)}
    shown |= {"the state": to_json(state_of(game.stack, game.world, viewer)), "the page": replay_page(game, viewer, "")}
    for where, content in shown.items():
        if MARKED.lower() in json.dumps(content).lower():
            yield "secrets", f"{watcher} can read the name of the hidden {MARKED} in {where}"
            return


def without_the_hidden(trial: Trial) -> Trial:
    return trial.with_lines([line for line in trial.lines if MARKED not in line])


def secret_result_leaks(trials: Sequence[Trial]) -> Iterator[tuple[Trial, Found]]:
    """An event's Secret field or a secret roll leaks if, whatever it comes to, players find that in the same place."""
    places: dict[str, set[str]] = {}
    values: dict[str, set[str]] = {}
    first: dict[str, tuple[Trial, int]] = {}
    for trial in trials:
        for n, secret, text, found in _sightings(trial.play()):
            places[secret] = places.get(secret, found) & found
            values.setdefault(secret, set()).add(text)
            first.setdefault(secret, (trial, n))
    for secret, where in places.items():
        if where and len(values[secret]) >= DISTINCT_VALUES:
            trial, n = first[secret]
            yield trial.up_to(n), ("secrets", f"{secret}, but players always find its value in {min(where)}")


def _sightings(game: Game) -> Iterator[tuple[int, str, str, set[str]]]:
    """Each secret result: its record, what it is, its value, and where some player finds that value."""
    if not (game.stack.book.secret_rolls or any(spec.shape.secrets for spec in game.stack.event_of.values())):
        return
    world = World()
    for record in game.log.records():
        world = game.replayer.step(world, record)
        secrets = [
            (f"{fact.name}.{field.name} is Secret", fact.name, prose(fact.fields.get(field.name)))
            for fact in record.events
            for field in event_spec(game, fact).shape.secrets
        ]
        rolls = (roll for roll in record.rolls if roll.name in game.stack.book.secret_rolls and roll.faces)
        secrets += [(f"the roll {roll.name} is secret", "", str(sum(roll.faces))) for roll in rolls]
        told, shown = {""}, list[tuple[str, Any]]()
        for viewer in one_of_each_side(Look(game.stack, world)) if secrets else ():
            for fact in Record(record.n, record.payload, record.schema, viewer).events:
                told.add(fact.name)
                shown += leaves({"its sentence": fact.text, **fact.fields}, f"event {fact.name}")
            shown += ((_anyones(place), each) for place, each in leaves(state_of(game.stack, world, viewer), "state"))
        for secret, event, text in secrets:
            if event in told and shown:
                yield record.n, secret, text, {place for place, each in shown if has_word(prose(each), text)}


def _anyones(place: str) -> str:
    """Whose sheet it is on is left out, because that changes from event to event."""
    return re.sub(r"^(state \S+) .+ (\S+)$", r"\1 * \2", place)

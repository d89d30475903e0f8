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
from turnlog.testing.trial import Found, Trial, event_spec
from turnlog.text.explain import explanation_json
from turnlog.viewer.page import replay_page
from turnlog.visibility import views
from turnlog.visibility.audience import Viewer
from turnlog.visibility.views import state_of

MARKED = "Zyxquor"
DISTINCT_VALUES = 3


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


def secret_field_leaks(trials: Sequence[Trial]) -> Iterator[tuple[Trial, Found]]:
    """A Secret field leaks if, whatever its value, a player finds that value in the same place."""
    places: dict[str, set[str]] = {}
    values: dict[str, set[str]] = {}
    first: dict[str, tuple[Trial, int]] = {}
    for trial in trials:
        game = trial.play()
        for record, viewer, world in _with_secrets(game):
            seen = Record(record.n, record.payload, record.schema, viewer)
            public = {fact.name: {"its sentence": fact.text, **fact.fields} for fact in seen.events}
            shown = list(_leaves({"event": public, "state": state_of(game.stack, world, viewer)}, ""))
            for fact in record.events:
                if fact.name not in public:
                    continue
                for field in event_spec(game, fact).shape.secrets:
                    secret, text = f"{fact.name}.{field.name}", prose(fact.fields.get(field.name))
                    word = re.compile(rf"(?<![\w,.]){re.escape(text)}(?![\w]|[,.]\d)")
                    found = {place for place, value in shown if word.search(value)}
                    places[secret] = places.get(secret, found) & found
                    values.setdefault(secret, set()).add(text)
                    first.setdefault(secret, (trial, record.n))
    for secret, where in places.items():
        if where and len(values[secret]) >= DISTINCT_VALUES:
            told = f"{secret} is Secret, but players always find its value in {min(where)}"
            yield _up_to(*first[secret]), ("secrets", told)


def _with_secrets(game: Game) -> Iterator[tuple[Record, Viewer, World]]:
    if not any(spec.shape.secrets for spec in game.stack.event_of.values()):
        return
    world = World()
    for record in game.log.records():
        world = game.replayer.step(world, record)
        if (actors := world.names("actor")) and any(event_spec(game, fact).shape.secrets for fact in record.events):
            yield record, Viewer(actors[0], Look(game.stack, world).side(actors[0])), world


def _leaves(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Each value with where it is. Whose sheet it is on is left out, because that changes from event to event."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(
                item, path + " *" if path.count(" ") == 1 and path.startswith("state") else f"{path} {key}".strip()
            )
    else:
        yield path, prose(value)


def _up_to(trial: Trial, n: int) -> Trial:
    actions = [step.line for step in trial.script().steps if step.is_action]
    return trial.with_lines(trial.lines[: actions[n - 1]])

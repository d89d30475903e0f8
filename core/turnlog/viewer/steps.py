"""The steps of a replay: one for each record, or for each day or round of a record that holds several."""

from collections.abc import Iterator
from typing import NamedTuple

from turnlog.errors import TurnlogError
from turnlog.kernel.look import Look, RefusedAction
from turnlog.log.record import Record
from turnlog.log.seen import worlds_seen
from turnlog.log.upcast import restore_action
from turnlog.schema.data import Event
from turnlog.session.game import Game
from turnlog.state.rows import stack_for
from turnlog.state.world import World
from turnlog.visibility import views
from turnlog.visibility.audience import Audience, Viewer, includes, parts_for
from turnlog.visibility.redaction import without_secrets

_MOST_EVENTS_IN_ONE_STEP = 24


class Step(NamedTuple):
    """`look` is good until the next step is read."""

    record: Record
    part: int
    """0 for a whole record."""
    places: range
    """Those of the record's events that it covers."""
    look: Look
    events: list[Event]
    chapter: str
    """The round or the day."""


def steps(game: Game, viewer: Viewer | None) -> Iterator[Step]:
    chapters: dict[str, str] = {}
    returns_to = {rewind: first for first, rewind in game.log.undone()}
    before: dict[int, dict[str, str]] = {first: {} for first in returns_to.values()}
    for record, world in worlds_seen(game.replayer, viewer):
        if record.n in before:
            before[record.n] = dict(chapters)
        if record.n in returns_to:
            chapters = dict(before[returns_to[record.n]])
        if not record.seen:
            continue
        whole = step_at(game, record, world)
        scene = whole.look.world.scene
        starts = _chapter_starts(whole.look, seen_events(game, record, scene), chapters.get(scene, ""))
        last_told = max((fact.place for fact in record.events if fact.text), default=0)
        told = [each for each in starts if each[0] <= last_told]
        if len(record.events) > _MOST_EVENTS_IN_ONE_STEP and len(told) > 1:
            yield from _parts(game, whole, told)
        else:
            yield whole._replace(chapter=starts[0][1] or starts[-1][1])
        chapters[scene] = starts[-1][1]


def step_at(game: Game, record: Record, world: World, places: range | None = None) -> Step:
    """`world` is the viewer's, after those places of the record."""
    viewer, places = record.viewer, places or range(len(record.stored.events))
    outside = record.n not in game.log.rewinds and record.scene not in world.shared.scenes
    place = world if outside else world.at(record.scene) if record.scene else views.current(world, viewer)
    look = Look(stack_for(game.stack, place), place, viewer.name if viewer else None)
    look.refused = attempt_in(game, record)
    events = [event for at, event in seen_events(game, record, place.scene) if at in places]
    return Step(record, 0, places, look, events, "")


def attempt_in(game: Game, record: Record) -> RefusedAction | None:
    if not record.refused:
        return None
    try:
        return RefusedAction(restore_action(game.stack, record)[0], record.refused)
    except TurnlogError:
        return None


def seen_events(game: Game, record: Record, scene: str) -> list[tuple[int, Event]]:
    if not record.seen:
        return []
    return [
        (place, _as_drawn(record, event, audience))
        for place, event, audience in game.replayer.events_in(record, scene)
        if record.sees_whole(audience)
    ]


def _as_drawn(record: Record, event: Event, audience: Audience) -> Event:
    if record.viewer is None:
        return event
    unknown = [name for name, sides in parts_for(audience).listed if not includes(sides, record.viewer)]
    lists = {name: value for name, value in vars(event).items() if unknown and type(value) is tuple}
    kept = {name: tuple(item for item in value if item not in unknown) for name, value in lists.items()}
    drawn: Event = without_secrets(event.but(**kept))
    return drawn


def _chapter_starts(look: Look, events: list[tuple[int, Event]], current: str) -> list[tuple[int, str]]:
    """Each chapter in a record, after the place of its first event."""
    starts, has_news = [(0, current)], False
    for place, event in events:
        titles = (title(look, event) for title in reversed(look.stack.chapters.get(type(event), ())))
        if (title := next(filter(None, titles), "")) and title != starts[-1][1]:
            starts[-1:] = [starts[-1], (place, title)] if has_news else [(starts[-1][0], title)]
        has_news = has_news or not look.stack.event_of[type(event)].quiet
    return starts


def _parts(game: Game, whole: Step, starts: list[tuple[int, str]]) -> Iterator[Step]:
    record, before = whole.record, game.replayer.world_at(whole.record.n - 1)
    ends = [place for place, _ in starts[1:]] + [whole.places.stop]
    for part, ((start, chapter), end) in enumerate(zip(starts, ends, strict=True), 1):
        world = views.look_as(game.stack, game.replayer.part_way(before, record, end), record.viewer).world
        yield step_at(game, record, world, range(start, end))._replace(part=part, chapter=chapter)

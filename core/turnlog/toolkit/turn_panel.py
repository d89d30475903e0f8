"""A turn order as the viewer lists it."""

from collections.abc import Iterator, Sequence

from turnlog.kernel.look import Look
from turnlog.registry.drawing import Panel, Row
from turnlog.schema.data import Event
from turnlog.toolkit.rounds import Acted, Queue, Rank, as_seen


def turn_panel(look: Look, events: Sequence[Event]) -> Iterator[Panel]:
    world, now = look.world, as_seen(look)
    totals = {actor: world.get(Rank, actor).initiative for actor in world.names("actor")}
    rolled = sorted((actor for actor in totals if totals[actor] is not None), key=lambda actor: -(totals[actor] or 0))
    queued = [actor for actor in world.get(Queue).names if actor in totals]

    def row(actor: str) -> Row:
        note = "" if totals[actor] is None else str(totals[actor])
        if not look.in_play(actor):
            return Row(actor, note, "out")
        if look.ended or not now.started:
            return Row(actor, note)
        if actor == now.current:
            return Row(actor, note, "active")
        return Row(actor, note, "done" if world.get(Acted, actor).round >= now.number else "plain")

    yield Panel("Turn order", tuple(map(row, dict.fromkeys((*queued, *rolled)))))

"""A log's worlds, one after another, as a viewer sees them."""

from collections.abc import Iterator

from turnlog.log.record import Record
from turnlog.log.replay import Replayer
from turnlog.state.world import World, Write
from turnlog.visibility.audience import Viewer
from turnlog.visibility.redaction import Redaction
from turnlog.visibility.views import side_of


def worlds_seen(replayer: Replayer, viewer: Viewer | None) -> Iterator[tuple[Record, World]]:
    """Each record, with the world after it as the viewer sees it, which is good until the next is read."""
    world, redaction = World(), None
    for record in replayer.log.records(viewer=viewer):
        if record.viewer is None:
            world = replayer.step(world, record)
            yield record, world
            continue
        world.shared.journal = writes = list[Write]()
        world = replayer.step(world, record)
        side = side_of(world, record.viewer)
        if not (redaction and redaction.world is world and redaction.side == side and redaction.follow(writes)):
            redaction = Redaction(replayer.stack, world, world.fork(), record.viewer.name, side, is_player=True)
        yield record, redaction.seen

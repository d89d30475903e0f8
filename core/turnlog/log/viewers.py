"""Finding the viewer that a name means, or that several players have in common."""

from collections.abc import Sequence

from turnlog.errors import InputError
from turnlog.log.log import Log
from turnlog.schema.names import fold, nearest, shorten
from turnlog.visibility.audience import Viewer

ONLOOKER = Viewer("\n", None)
"""Someone on no side, who reads what no side is kept from."""


def viewer_named(log: Log, typed: str) -> Viewer:
    """The actor or expedition that `--as` means."""
    cast = log.cast
    if found := cast.viewers.get(fold(typed)):
        return found._replace(scenes=tuple(cast.stays.get(fold(typed), ())))
    guess = nearest(typed, cast.public)
    raise InputError(f'there is no actor named "{shorten(typed)}"' + (f'; did you mean "{guess}"?' if guess else ""))


def in_common(viewers: Sequence[Viewer]) -> Viewer:
    """Someone who reads only what each of these may."""
    if not viewers:
        return ONLOOKER
    stays = viewers[0].scenes or ()
    for viewer in viewers[1:]:
        stays = tuple(
            (scene, max(first, since), min(filter(None, (last, until)), default=None))
            for scene, first, last in stays
            for other, since, until in viewer.scenes or ()
            if other == scene
        )
    sides = {side for viewer in viewers for side in (viewer.side, *(side for _, side in viewer.changes))}
    return Viewer(ONLOOKER.name, sides.pop() if len(sides) == 1 else None, (), stays)

"""Who may read a line, a roll or an event, and how much of it."""

from bisect import bisect_right
from typing import Any, NamedTuple

Audience = tuple[Any, ...] | None
"""As a log stores it. None is everyone. A pair is the one actor and the one side that a viewer must be, either of
which may be None. Anything else is a pair of Nones, a word, and its details."""

GM_ONLY = ("", None)
DECOY = "decoy"
"""It did not happen. Players are told it in place of a secret, except on the sides that follow."""
_PARTS = "parts"

Names = tuple[str, ...] | None


class Viewer(NamedTuple):
    """`changes` holds each record that put them on a side, so that joining one does not open its past secrets."""

    name: str
    side: str | None
    changes: tuple[tuple[int, str | None], ...] = ()
    scenes: tuple[tuple[str, int, int | None], ...] | None = None
    """Each scene that they have been in, with the first and last record of their stay. With None, they read all."""

    @property
    def party(self) -> str:
        """What they go by in a list of sides."""
        return self.side or self.name

    def at(self, n: int) -> "Viewer":
        """As they stood after record n. Before they joined the game, they read as their first side did."""
        if not self.changes:
            return self
        place = bisect_right(self.changes, n, key=lambda change: change[0])
        return Viewer(self.name, self.changes[max(place - 1, 0)][1], (), self.scenes)

    def was_in(self, scene: str, n: int) -> bool:
        stays = self.scenes
        return stays is None or any(
            name == scene and first <= n <= (last or n) for name, first, last in reversed(stays)
        )


class Parts(NamedTuple):
    """Who gets which part of an event. None is everyone, and all but the first two are lists of sides."""

    secret_of: str | None = None
    viewers: Names = None
    told: Names = None
    arithmetic: Names = None
    """The rest get only its sentence."""
    numbers: Names = None
    """The rest get no number from a sheet, except those of the actors in `own`."""
    own: tuple[tuple[str, Names], ...] = ()
    """Each field that names an actor, with those who may read that actor's numbers."""
    listed: tuple[tuple[str, Names], ...] = ()
    """Each name in one of its lists that only some know of. The rest read the list without it."""

    def stored(self) -> Audience:
        """In the shortest form that says as much."""
        if self.secret_of == "" or self.told == ():
            return GM_ONLY
        if self._replace(secret_of=None, told=None) != _EVERYONE or (self.told and len(self.told) > 1):
            return None, None, _PARTS, tuple(self)
        return None if self == _EVERYONE else (self.secret_of, self.told[0] if self.told else None)

    def reaches(self, viewer: Viewer) -> bool:
        is_one = self.secret_of in (None, viewer.name) and (self.viewers is None or viewer.name in self.viewers)
        return is_one and includes(self.told, viewer)


_EVERYONE = Parts()


def includes(sides: Names, viewer: Viewer) -> bool:
    return sides is None or viewer.party in sides


def parts_for(audience: Audience) -> Parts:
    if audience is None:
        return _EVERYONE
    if len(audience) == 2:
        return Parts(audience[0], told=None if audience[1] is None else (audience[1],))
    _, _, kind, details = audience
    if kind == _PARTS:
        return Parts(*details)
    # The other words each give one part alone.
    return _EVERYONE if kind == DECOY else Parts(**{_ONE_PART[kind]: details})


def is_a_secret(audience: Audience) -> bool:
    """Whether it is one actor's or the GM's. It is quicker than reading all its parts."""
    return audience is not None and (audience[3][0] if audience[2:3] == (_PARTS,) else audience[0]) is not None


_ONE_PART = {"among": "viewers", "outline": "arithmetic", "private": "numbers"}


def may_see(audience: Audience, viewer: Viewer) -> bool:
    if audience and is_decoy(audience):
        return viewer.side not in audience[3]
    return parts_for(audience).reaches(viewer)


def is_decoy(audience: Audience) -> bool:
    return audience is not None and len(audience) > 2 and audience[2] == DECOY

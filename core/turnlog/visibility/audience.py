"""Who may read a line, a roll or an event, as a log stores it."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

Audience = tuple[Any, ...] | None
"""None for everyone. Otherwise the one actor and the one side that a viewer must be; either may be None.

Four rarer kinds follow those two Nones with a word and some names:

    AMONG    only these viewers
    OUTLINE  everyone, but only these sides get more than its sentence
    PRIVATE  everyone, but only these sides get the numbers of a private actor whom it names
    DECOY    it did not happen. Players are told it in place of a secret, except on these sides
"""

AMONG, OUTLINE, PRIVATE, DECOY = "among", "outline", "private", "decoy"
GM_ONLY = ("", None)


class Viewer(NamedTuple):
    """`changes` holds each record that put them on a side, so that joining one does not open its past secrets."""

    name: str
    side: str | None
    changes: tuple[tuple[int, str | None], ...] = ()

    def at(self, n: int) -> "Viewer":
        """As they stood after record n. Before they joined the game, they read as their first side did."""
        if not self.changes:
            return self
        place = bisect_right(self.changes, n, key=lambda change: change[0])
        return Viewer(self.name, self.changes[max(place - 1, 0)][1])


def only_sides(sides: Collection[str], secret_of: str | None = None) -> Audience:
    """What concerns the secrets of two sides is for neither of them."""
    if len(sides) > 1:
        return GM_ONLY
    side = next(iter(sides), None)
    return None if side is None and secret_of is None else (secret_of, side)


def may_see(audience: Audience, viewer: str, side: str | None) -> bool:
    if audience is None or len(audience) == 2:
        return audience is None or (audience[0] in (None, viewer) and audience[1] in (None, side))
    _, _, kind, names = audience
    return viewer in names if kind == AMONG else kind != DECOY or side not in names


def special(kind: str, names: Iterable[str | None]) -> Audience:
    return None, None, kind, tuple(names)


def is_decoy(audience: Audience) -> bool:
    return audience is not None and len(audience) > 2 and audience[2] == DECOY


def cut_short(audience: Audience, side: str | None) -> str | None:
    """OUTLINE or PRIVATE, if someone of this side gets only part of it."""
    is_partial = audience is not None and len(audience) > 2 and audience[2] in (OUTLINE, PRIVATE)
    return audience[2] if audience and is_partial and side not in audience[3] else None

"""Who stands where, how far apart they are, and what each can see."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import chain, product
from math import isqrt
from typing import Annotated, Literal, NamedTuple

from turnlog.errors import InputError
from turnlog.kernel.look import Look
from turnlog.schema.data import Component
from turnlog.state.world import Index
from turnlog.toolkit import squares
from turnlog.toolkit.grid.walls import LONG_LINE, corners_hidden, has_walls, obstruction
from turnlog.toolkit.squares import Square

Diagonal = Literal["one", "alternating", "true"]
"""A diagonal step counts 1; 1 and 2 by turns; or its true length."""

WIDEST = 8
"""The most squares across that a creature can be."""
FARTHEST_SPREAD = 100
FEW_ACTORS = 24


class Placed(Component):
    fleeting = True
    at: Annotated[Square | None, "their top left square; none if they are not on the map"] = None


class Sight(NamedTuple):
    """`blocked_by` is "wall" or a door's name, and None if the target is seen."""

    blocked_by: str | None = None
    hidden: Fraction = Fraction(0)
    """The share of the corners of the target's squares that walls hide, from the viewer's best square."""
    behind: str | None = None
    """A creature whom even the clearest line runs through."""


def measure(diagonal: Diagonal, across: int, down: int, up: int = 0) -> int:
    """The distance that three gaps make."""
    if diagonal == "one":
        return max(abs(across), abs(down), abs(up))
    if diagonal == "alternating":
        _, middle, widest = sorted((abs(across), abs(down), abs(up)))
        return widest + middle // 2
    # Rounded up, it compares with a whole number of spaces just as the true length does.
    squared = across * across + down * down + up * up
    return isqrt(squared - 1) + 1 if squared else 0


def footprint(at: Square, size: int) -> list[Square]:
    return [at] if size == 1 else _wide_footprint(at, size)


@lru_cache(maxsize=4096)
def _wide_footprint(at: Square, size: int) -> list[Square]:
    return [(at[0] + across, at[1] + down) for down in range(size) for across in range(size)]


def _squares_by_actor(rows: Mapping[str, Placed]) -> dict[str, Square]:
    return {actor: row.at for actor, row in rows.items() if row.at}


def _actors_by_square(rows: Mapping[str, Placed]) -> dict[Square | None, list[str]]:
    actors: dict[Square | None, list[str]] = {}
    for actor, row in rows.items():
        actors.setdefault(row.at, []).append(actor)
    return actors


class Board:
    def __init__(
        self, position: type[Placed], size: Callable[[Look, str], int] | None, diagonal: Callable[[Look], Diagonal]
    ) -> None:
        self._position, self._size, self.diagonal = position, size, diagonal
        block = WIDEST if size else 1
        self._blocks = Index(position, lambda row: ((row.at[0] // block, row.at[1] // block),) if row.at else ())

    def at(self, look: Look, actor: str) -> Square | None:
        return look.world.get(self._position, actor).at

    def obstruction(self, look: Look, start: Square, end: Square, *, sight: bool = False) -> str | None:
        """What stands between two centres: "wall", or else the name of a closed door. `sight` passes windows."""
        return obstruction(look.world, start, end, sight=sight)

    def has_everyone_apart(self, look: Look) -> bool:
        """A quick test that all are on the map. It may say no when they are, if they stand close."""
        return look.world.buckets(self._blocks) >= look.world.count(self._position)

    def size(self, look: Look, actor: str) -> int:
        if self._size is None:
            return 1
        size = self._size(look, actor)
        if not 1 <= size <= WIDEST:
            raise InputError(f"{actor} would be {size} squares across, and a creature is from 1 to {WIDEST}")
        return size

    def squares_of(self, look: Look, actor: str, at: Square | None = None) -> list[Square]:
        """Those that the actor fills, or would if they stood `at`. There are none off the map."""
        at = at or look.world.get(self._position, actor).at
        return [] if at is None else footprint(at, self.size(look, actor)) if self._size else [at]

    def occupants(self, look: Look, square: Square) -> list[str]:
        """Everyone who fills a square, in play or not."""
        return self.near(look, square, square) if self._size else look.world.lookup(self._blocks, square)

    def _standing(self, look: Look) -> Callable[[Square], list[str] | None]:
        """Who stands on a square, in a game without sizes. A few actors are quicker to list than to look up."""
        if look.world.count(self._position) <= FEW_ACTORS:
            return look.world.derived(self._position, _actors_by_square).get
        return partial(look.world.lookup, self._blocks)

    def near(self, look: Look, low: Square, high: Square) -> list[str]:
        """Everyone who fills any square of the box between two corner squares."""
        world, block = look.world, WIDEST if self._size else 1
        (left, top), (right, bottom), found = low, high, []
        columns = range((left - block + 1) // block, right // block + 1)
        rows = range((top - block + 1) // block, bottom // block + 1)
        if len(columns) * len(rows) * block >= world.count(self._position):
            nearby = world.derived(self._position, _squares_by_actor)
        else:
            keys = (actor for cell in product(columns, rows) for actor in world.lookup(self._blocks, cell))
            nearby = _squares_by_actor({actor: world.get(self._position, actor) for actor in keys})
        for actor, (x, y) in nearby.items():
            if left - block < x <= right and top - block < y <= bottom:
                short = max(left - x, top - y)
                if short <= 0 or short < self.size(look, actor):
                    found.append(actor)
        return sorted(found)

    def within(self, look: Look, area: set[Square]) -> list[str]:
        """Everyone who fills any of these squares."""
        if not area:
            return []
        xs, ys = zip(*area, strict=True)
        nearby = self.near(look, (min(xs), min(ys)), (max(xs), max(ys)))
        return [actor for actor in nearby if not area.isdisjoint(self.squares_of(look, actor))]

    def in_the_way(self, look: Look, actor: str, at: Square) -> str | None:
        """Whoever keeps the actor from stopping there. Someone who is out does not."""
        size = self.size(look, actor)
        others = self.near(look, at, (at[0] + size - 1, at[1] + size - 1))
        there = (other for other in others if other != actor and look.in_play(other))
        return next((other for other in there if not self.shares(look, actor, other)), None)

    def shares(self, look: Look, actor: str, other: str) -> bool:
        """Whether one can stop in the other's squares. A subclass may allow that."""
        return False

    def fits(self, look: Look, actor: str, at: Square) -> bool:
        """Whether no wall would run through the actor there."""
        filled = footprint(at, self.size(look, actor))
        return not has_walls(look.world) or not any(obstruction(look.world, at, square) for square in filled[1:])

    def distance(self, look: Look, first: str, second: str, *, first_at: Square | None = None) -> int | None:
        """In squares, between the nearest that each fills, so that neighbours are 1 apart. None off the map."""
        world = look.world
        here, there = first_at or world.get(self._position, first).at, world.get(self._position, second).at
        if here is None or there is None:
            return None
        across, down = there[0] - here[0], there[1] - here[1]
        if size := self._size:
            ours, theirs = size(look, first) - 1, size(look, second) - 1
            across, down = max(across - ours, -across - theirs, 0), max(down - ours, -down - theirs, 0)
        return measure(self.diagonal(look), across, down)

    def distances_to(self, look: Look, actor: str, others: Iterable[str]) -> dict[str, int]:
        """The same, to each of several. Those who are off the map are left out."""
        placed, diagonal, found = look.world.derived(self._position, _squares_by_actor), self.diagonal(look), {}
        if actor in placed:
            (x, y), ours, size = placed[actor], self.size(look, actor) - 1, self._size
            for other in filter(placed.__contains__, others):
                across, down, theirs = placed[other][0] - x, placed[other][1] - y, size(look, other) - 1 if size else 0
                found[other] = measure(
                    diagonal, max(across - ours, -across - theirs, 0), max(down - ours, -down - theirs, 0)
                )
        return found

    def distances(self, look: Look, first: str, second: str, spots: Sequence[Square]) -> list[int]:
        """The same, for each of several places that the first might stand in. Empty if the second is off the map."""
        if (there := look.world.get(self._position, second).at) is None:
            return []
        ours, theirs, diagonal = self.size(look, first) - 1, self.size(look, second) - 1, self.diagonal(look)
        left, top, right, bottom = there[0] - ours, there[1] - ours, there[0] + theirs, there[1] + theirs
        if diagonal == "one":
            return [max(left - x, x - right, top - y, y - bottom, 0) for x, y in spots]
        return [measure(diagonal, max(left - x, x - right, 0), max(top - y, y - bottom, 0)) for x, y in spots]

    def between(self, look: Look, start: Square, end: Square, apart_from: Container[str] = ()) -> Iterator[str]:
        """Those whose squares the line between two centres runs through, nearest the start first."""
        world, gap = look.world, squares.gap(start, end)
        if gap < 2:
            return iter(())
        if self._size or gap > LONG_LINE + world.count(self._position):
            low, high = (min(start[0], end[0]), min(start[1], end[1])), (max(start[0], end[0]), max(start[1], end[1]))
            met = [
                (abs(square[0] - start[0]) + abs(square[1] - start[1]), actor)
                for actor in self.near(look, low, high)
                if actor not in apart_from
                for square in self.squares_of(look, actor)
                if square not in (start, end) and squares.contact(start, end, square) == "inside"
            ]
            return iter(dict.fromkeys(actor for _, actor in sorted(met)))
        crossed = chain.from_iterable(filter(None, map(self._standing(look), squares.crossed(start, end))))
        return (actor for actor in crossed if actor not in apart_from) if apart_from else crossed

    def sight(self, look: Look, viewer: str, target: str, *, viewer_at: Square | None = None) -> Sight:
        """The best that the viewer has from any square of theirs. Off the map, nothing is in the way."""
        return self.sight_from(look, self.squares_of(look, viewer, viewer_at), target, viewer)

    def sees(self, look: Look, viewer: str, target: str, *, viewer_at: Square | None = None) -> bool:
        """Whether `sight` would be unblocked. It is quicker, as it does not work out cover."""
        if not has_walls(look.world):
            return True
        starts, ends = self.squares_of(look, viewer, viewer_at), self.squares_of(look, target)
        for start, end in product(starts, ends):
            if corners_hidden(look.world, start, end) < 4:
                return True
        return not (starts and ends)

    def sight_from(self, look: Look, starts: Sequence[Square], target: str, viewer: str = "") -> Sight:
        """The best from any of these squares, such as the origin of a blast."""
        ends, best = self.squares_of(look, target), None
        for start in starts if ends else ():
            hidden = [corners_hidden(look.world, start, end) for end in ends]
            clear = [end for end, corners in zip(ends, hidden, strict=True) if corners < 4]
            behind = None
            for end in clear:
                others = self.between(look, start, end, (viewer, target))
                if (behind := next(filter(look.in_play, others), None)) is None:
                    break
            if behind is None and not any(hidden):
                return IN_THE_OPEN
            barrier = None if clear else obstruction(look.world, start, ends[0], sight=True) or "wall"
            seen = Sight(barrier, Fraction(sum(hidden), 4 * len(ends)), behind)
            if best is None or (seen.hidden, bool(seen.behind)) < (best.hidden, bool(best.behind)):
                best = seen
        return best or IN_THE_OPEN

    def free_spaces(self, look: Look, at: Square, actor: str) -> Iterator[Square]:
        """Where someone like the actor could stand, from `at` outward and never through a wall."""
        ring, seen = [at], {at}
        for _ in range(FARTHEST_SPREAD):
            for square in ring:
                filled = self.squares_of(look, actor, square)
                if self.fits(look, actor, square) and not any(self.occupants(look, each) for each in filled):
                    yield square
            beyond = {
                beside: None
                for square in ring
                for beside in squares.around(square)
                if beside not in seen and not obstruction(look.world, square, beside)
            }
            seen.update(beyond)
            ring = sorted(beyond, key=lambda square: (square[0] - at[0]) ** 2 + (square[1] - at[1]) ** 2)


IN_THE_OPEN = Sight()

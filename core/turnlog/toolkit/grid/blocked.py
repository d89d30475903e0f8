"""A refused attack or move as the viewer draws it: the blocked line, and a cross at what stops it."""

from collections.abc import Iterator, Mapping
from math import dist

from turnlog.kernel.look import Look
from turnlog.registry.drawing import Drawing, Line, Mark
from turnlog.toolkit.grid.board import Board
from turnlog.toolkit.grid.routes import Routes
from turnlog.toolkit.grid.walls import Door, barriers_between
from turnlog.toolkit.squares import Segment, Square, centre

Spot = tuple[float, float]

_NAMES_THE_OBSTACLE = ("blocked-by", "by", "other")


def blocked_line(look: Look, board: Board, spots: Mapping[str, Spot]) -> Iterator[Drawing]:
    """Only what this viewer knows of is marked, so a secret wall or a hidden actor gets no cross."""
    if look.refused is None:
        return
    action, refusal = look.refused
    actor, target, to = (getattr(action, field, None) for field in ("actor", "target", "to"))
    if actor is None or actor not in spots or (start := board.at(look, actor)) is None:
        return
    is_aimed = isinstance(target, str) and target in spots
    end = board.at(look, str(target)) if is_aimed else to
    if not _is_square(end) or end is None or end == start:
        return
    half = board.size(look, actor) / 2
    ends = spots[actor], spots[str(target)] if is_aimed else (end[0] + half, end[1] + half)
    named = next(filter(None, map(refusal.details.get, _NAMES_THE_OBSTACLE)), None)
    cross = None
    if isinstance(named, str) and named in spots and named != actor:
        cross = Mark(_just_before(spots[named], board.size(look, named) / 2, *ends), "cross", f"blocked by {named}")
    elif named or (not is_aimed and "to" in refusal.details and not _only_people_bar(look, board, actor, end)):
        cross = _first_barrier(look, start, end, named, is_sight=is_aimed)
    reason = refusal.rule.partition(".")[2].replace("-", " ")
    yield Line(ends, "blocked", "" if cross else f"refused: {reason}")
    yield from [cross] if cross else []


def _only_people_bar(look: Look, board: Board, actor: str, end: Square) -> bool:
    limit = look.refused[1].details.get("limit") if look.refused else None
    if not (isinstance(board, Routes) and isinstance(limit, int)):
        return False
    return board.route(look, actor, end, limit, bars=lambda look, mover, other: False) is not None


def _is_square(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and all(isinstance(each, int) for each in value)


def _first_barrier(look: Look, start: Square, end: Square, named: object, is_sight: bool) -> Mark | None:
    met = []
    for each in barriers_between(look.world, start, end):
        name = each.door or ("window" if each.window else "wall")
        is_passed = look.world.get(Door, each.door).open if each.door else each.window and is_sight
        if not is_passed and named in (None, name):
            met.append((_crossing(centre(start), centre(end), each.segment), each.door or f"a {name}"))
    if not met:
        return None
    at, name = min(met, key=lambda each: dist(centre(start), each[0]))
    return Mark(at, "cross", f"blocked by {name}")


def _crossing(start: Spot, end: Spot, wall: Segment) -> Spot:
    x1, y1, x2, y2 = (each / wall[4] for each in wall[:4])
    across, down = end[0] - start[0], end[1] - start[1]
    slant = across * (y2 - y1) - down * (x2 - x1)
    if not slant:
        return min((x1, y1), (x2, y2), key=lambda corner: dist(start, corner))
    share = ((x1 - start[0]) * (y2 - y1) - (y1 - start[1]) * (x2 - x1)) / slant
    return start[0] + across * share, start[1] + down * share


def _just_before(spot: Spot, radius: float, start: Spot, end: Spot) -> Spot:
    """Where the line reaches someone, so that the cross leaves their initials clear."""
    length = dist(start, end) or 1
    across, down = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    along = max((spot[0] - start[0]) * across + (spot[1] - start[1]) * down - radius, 0)
    return start[0] + across * along, start[1] + down * along

"""Where a bot goes: toward an opponent, through doors if need be, or behind cover."""

from collections.abc import Iterator

from turnlog import Action, Look
from turnlog.toolkit import squares
from turnlog.toolkit.grid import LONGEST_MOVE, Open, measure
from turnlog.toolkit.squares import Square
from turnlog_d616.book import Profile
from turnlog_d616.conditions import sight_limit
from turnlog_d616.distances import known_distance
from turnlog_d616.movement import Approach, Move, budget_of, find_route, move_cost
from turnlog_d616.places import Place
from turnlog_d616.sight import blocker_between, cover_at
from turnlog_d616.spaces import MAP, Position, in_the_way


def can_move(look: Look, actor: str, to: Square, allowance: int) -> bool:
    was = look.world.get(Position, actor)
    if was.at is None or squares.gap(was.at, to) > LONGEST_MOVE or in_the_way(look, actor, to, was.height):
        return False
    route = find_route(look, actor, to, allowance)
    return route is not None and move_cost(look, actor, "run", route.spaces) <= allowance


def advance(look: Look, actor: str, target: str, within: int, allowance: int) -> Action | None:
    """The next thing to do to get a clear line to the target from `within` spaces, with `allowance` to move."""
    world = look.world
    here, there = world.get(Position, actor), world.get(Position, target)
    within = max(min(within, int(sight_limit(look, actor))), 1)
    if here.at is None or there.at is None:
        spaces = min((known_distance(look, actor, target) or 0) - within, allowance)
        affordable = spaces > 0 and move_cost(look, actor, "run", spaces) <= allowance
        return Approach(actor, target, spaces) if affordable else None
    rise = there.height - here.height
    if abs(rise) > within and allowance and world.get(Profile, actor).flying:
        height = here.height + min(abs(rise) - within, allowance) * (1 if rise > 0 else -1)
        move = Move(actor, here.at, height, "fly")
        return move if look.allows(move) else None
    way, door = MAP.way_toward(look, here.at, there.at, allowance)
    if door and not way:
        return Open(actor, door)
    for stop in _stops(look, actor, target, here.at, there.at, way, within):
        if can_move(look, actor, stop, allowance):
            return Move(actor, stop)
    return None


def _stops(
    look: Look, actor: str, target: str, start: Square, goal: Square, way: list[Square], within: int
) -> Iterator[Square]:
    """Where to move to, best first: a space on the way to attack from, one beside the target, or as far as it goes."""
    diagonal = MAP.diagonal(look)

    def is_vantage(square: Square) -> bool:
        return (
            square not in (start, goal)
            and measure(diagonal, goal[0] - square[0], goal[1] - square[1], 0) <= within
            and not MAP.obstruction(look, square, goal, sight=True)
            and not blocker_between(look, actor, target, square, goal)
        )

    if squares.gap(start, goal) - len(way) <= within:
        yield from filter(is_vantage, way)
        if way and squares.gap(way[-1], goal) <= 1 < squares.gap(start, goal):
            yield from filter(is_vantage, sorted(squares.around(goal), key=lambda square: squares.gap(start, square)))
    yield from reversed(way)


def take_cover(look: Look, actor: str, threat: str) -> Move | None:
    """A move behind a cover place, unless the actor already has cover from the threat."""
    world = look.world
    here, there = world.get(Position, actor).at, world.get(Position, threat).at
    if here is None or there is None or cover_at(look, threat, actor, there, here):
        return None
    allowance = budget_of(look, actor).left
    for x, y in world.derived(Place, _cover_squares):
        behind = (x + _away(x - there[0], y - there[1]), y + _away(y - there[1], x - there[0]))
        if (
            0 < squares.gap(here, behind) <= allowance
            and cover_at(look, threat, actor, there, behind)
            and can_move(look, actor, behind, allowance)
        ):
            return Move(actor, behind)
    return None


def _away(along: int, aside: int) -> int:
    """One axis of the step that best continues a line."""
    return 0 if 2 * abs(along) <= abs(aside) else 1 if along > 0 else -1


def _cover_squares(places: dict[str, Place]) -> list[Square]:
    return [place.at for place in places.values() if place.cover]

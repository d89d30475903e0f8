"""Where a bot goes: toward an opponent, through doors if need be, or behind cover."""

from collections.abc import Iterator
from itertools import count

from turnlog import Action, Look, World
from turnlog.toolkit import squares
from turnlog.toolkit.squares import Square
from turnlog_d616.book import Choices, Profile
from turnlog_d616.conditions import sight_limit
from turnlog_d616.distances import known_distance, measure
from turnlog_d616.movement import LONGEST_MOVE, Approach, Move, budget_of, find_route, move_cost
from turnlog_d616.places import Place
from turnlog_d616.sight import blocker_between, cover_at
from turnlog_d616.spaces import Position, in_the_way
from turnlog_d616.walls import Barrier, Open, barriers_between, has_walls, obstruction

LOOK_AHEAD = 200
"""The spaces of a long journey that are planned at once."""
STEPS_TRIED = 30_000
"""When a bot gives up looking for a way round."""
WAYS_REMEMBERED = 20_000


def can_move(look: Look, actor: str, to: Square, allowance: int, height: int | None = None) -> bool:
    was = look.world.get(Position, actor)
    height = was.height if height is None else height
    if was.at is None or squares.gap(was.at, to) > LONGEST_MOVE or in_the_way(look, actor, to, height):
        return False
    route = find_route(look, actor, was.at, to, height, allowance)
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
    way = _way(world, here.at, there.at)[:allowance]
    if has_walls(world):
        for steps, (square, onward) in enumerate(zip([here.at, *way], way, strict=False)):
            if door := obstruction(world, square, onward):
                if not steps:
                    return Open(actor, door)
                way = way[:steps]
                break
    for stop in _stops(look, actor, target, here.at, there.at, way, within):
        if can_move(look, actor, stop, allowance):
            return Move(actor, stop)
    return None


def _stops(
    look: Look, actor: str, target: str, start: Square, goal: Square, way: list[Square], within: int
) -> Iterator[Square]:
    """Where to move to, best first: a space on the way to attack from, one beside the target, or as far as it goes."""
    diagonal, world = look.options(Choices).diagonal, look.world

    def is_vantage(square: Square) -> bool:
        return (
            square not in (start, goal)
            and measure(diagonal, goal[0] - square[0], goal[1] - square[1], 0) <= within
            and not obstruction(world, square, goal)
            and not blocker_between(look, actor, target, square, goal)
        )

    if squares.gap(start, goal) - len(way) <= within:
        yield from filter(is_vantage, way)
        if way and squares.gap(way[-1], goal) <= 1 < squares.gap(start, goal):
            yield from filter(is_vantage, sorted(squares.around(goal), key=lambda square: squares.gap(start, square)))
    yield from reversed(way)


def _way(world: World, start: Square, goal: Square) -> list[Square]:
    """The steps to a goal if every door were open and no one stood in the way; none if it cannot be found."""
    if (gap := squares.gap(start, goal)) > LOOK_AHEAD:
        goal = (
            start[0] + (goal[0] - start[0]) * LOOK_AHEAD // gap,
            start[1] + (goal[1] - start[1]) * LOOK_AHEAD // gap,
        )
    if not has_walls(world):
        return squares.straight_path(start, goal)
    known = world.derived(Barrier, _ways_round)
    if (start, goal) not in known:
        if len(known) > WAYS_REMEMBERED:
            known.clear()
        known[start, goal] = _search(world, start, goal)
    return known[start, goal]


def _ways_round(barriers: dict[str, Barrier]) -> dict[tuple[Square, Square], list[Square]]:
    """Ways depend on the walls alone, so all the runs of a simulation share what any of them finds."""
    return {}


def _search(world: World, start: Square, goal: Square) -> list[Square]:
    tried = count()

    def can_step(here: Square, there: Square) -> bool:
        return next(tried) < STEPS_TRIED and all(barrier.door for barrier in barriers_between(world, here, there))

    straight = squares.straight_path(start, goal)
    if all(map(can_step, [start, *straight], straight)):
        return straight
    return squares.shortest_path(start, goal, can_step, STEPS_TRIED) or []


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

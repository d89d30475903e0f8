"""What a unit may do, and the figures of a battle."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from turnlog import Action, ActorOut, Event, Look
from turnlog.toolkit import attack_figures, squares
from turnlog_woa.attack import Attack, Attacked
from turnlog_woa.book import Square, position, rules
from turnlog_woa.missiles import reach
from turnlog_woa.moves import DASHING_GROUND, Dash, Dashed, Move, Moved, dash_moves
from turnlog_woa.routes import Planner, straight_line
from turnlog_woa.terrain import ground_at
from turnlog_woa.turns import Flurry, Footing, needs_footing, next_tally, order

LOOKAHEAD = 24
"""The squares ahead that a unit plans its advance over."""
DETOUR = 24

rules.setup("""
    use woa
    terrain woods density=difficult cover=50 max-magnitude=6 from=3,0 to=4,2
    terrain crags density=extreme cover=75 instability=3 from=3,4 to=4,4
    add Archers side=blue at=3,1 magnitude=1 mobility=0 range=300
    add Lancers side=blue at=0,3 magnitude=3 mounted=yes ride=3
    add Phalanx side=red at=6,2 magnitude=6 mobility=-2 pool=8
    add Chariots side=red at=7,4 vehicle=3 range=100
""")
rules.setup("""
    use woa difficult-mounts=once dash-morale=2
    terrain fair-cloud-valley
    add Slingers side=blue at=0 magnitude=1 mobility=0 athletics=1 range=100
    add Riders side=red at=4 mounted=yes ride=2
""")


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    """Moves are to the next square in each direction, and as far as the unit can go toward each opponent."""
    tally = next_tally(look, actor)
    if not order.may_act(look, actor) or not tally.left:
        return
    if needs_footing(look, actor):
        yield Footing(actor)
    else:
        planner, opponents, limit = Planner(look, actor), look.opponents(actor), reach(look, actor)
        places = {other: position(look, other) for other in opponents}
        yield from (Attack(actor, other) for other, at in places.items() if squares.gap(planner.start, at) <= limit)
        near = [square for square in squares.around(planner.start) if planner.density(square)]
        ways = [way_toward(planner, at, stop) for at in dict.fromkeys(places.values()) for stop in (limit, 0)]
        for goal in dict.fromkeys([*(move_along(planner, way) for way in ways), *near]):
            if goal:
                yield Move(actor, goal)
        yield from (Dash(actor, goal) for goal in dict.fromkeys(dash_along(planner, way) for way in ways) if goal)
    if not tally.flurry and not tally.acted:
        yield from (Flurry(actor, actions) for actions in (2, 3))


def way_toward(planner: Planner, goal: Square, within: int) -> list[Square]:
    """The next squares on the way to within reach of a goal, round ground that bars the unit."""
    way = list(islice(straight_line(planner.start, goal), LOOKAHEAD))
    if not all(map(planner.density, way[:-1])):
        end = way[-1]
        detour = squares.shortest_path(
            planner.start, end, lambda _, square: square == end or bool(planner.density(square)), len(way) + DETOUR
        )
        way = detour or way
    arrives = next((place for place, at in enumerate((planner.start, *way)) if squares.gap(at, goal) <= within), None)
    return way[:arrives]


def move_along(planner: Planner, way: list[Square]) -> Square | None:
    steps = planner.follow(way, 1).steps
    return steps[-1].square if steps else None


def dash_along(planner: Planner, way: list[Square]) -> Square | None:
    if ground_at(planner.look, planner.start).density not in DASHING_GROUND:
        return None
    steps = planner.follow(way, dash_moves(planner.look, planner.actor), DASHING_GROUND).steps
    return steps[-1].square if steps else None


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int | Fraction]:
    return {
        "rounds": order.round(look),
        **attack_figures(events, Attacked),
        "squares moved": sum(event.squares for event in events if isinstance(event, Moved | Dashed)),
        "dashes": sum(isinstance(event, Dashed) for event in events),
        "routs": sum(isinstance(event, ActorOut) and bool(event.cause) for event in events),
    }

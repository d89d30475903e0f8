"""What a unit may do, and what a sensible one does."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from random import Random

from turnlog import Action, ActorOut, Event, Legal, Look, View
from turnlog.toolkit import squares
from turnlog_woa.attack import Attack, Attacked, cover_difficulty, difficulty
from turnlog_woa.book import Square, Unit, position, rules
from turnlog_woa.missiles import reach
from turnlog_woa.moves import DASHING_GROUND, Dash, Dashed, Move, Moved, dash_morale, dash_moves
from turnlog_woa.routes import Planner, straight_line
from turnlog_woa.terrain import ground_at, ground_under
from turnlog_woa.turns import SHORTEST_FLURRY, Flurry, Footing, Tally, flurry_penalty, needs_footing, next_tally, order

LOOKAHEAD = 24
"""The squares ahead that a unit plans its advance over."""
DETOUR = 24
MORALE_TO_DASH = 5
"""A bot dashes only if it would have this much Morale left."""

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
    steps = planner.follow(way, dash_moves(planner.look, planner.actor), DASHING_GROUND).steps
    return steps[-1].square if steps else None


@rules.bot
def bot(view: View, legal: Legal, random: Random) -> Action | None:
    """Attacks the nearest opponent. It shoots, from cover if some is a step away, unless the shot is hopeless."""
    actor, tally = view.actor, view.world.get(Tally, view.actor)
    planner = Planner(view, actor)
    gaps = {other: squares.gap(planner.start, position(view, other)) for other in view.opponents(actor)}
    if not gaps or not tally.left or not order.may_act(view, actor):
        return None
    if needs_footing(view, actor):
        return Footing(actor)
    nearest = min(gaps.values())
    target = random.choice([other for other, gap in gaps.items() if gap == nearest])
    limit = reach(view, actor)
    wanted = limit if _worth_a_shot(view, actor, target, tally) else 0
    if nearest > wanted and (advance := _advance(planner, position(view, target), wanted, tally)):
        return advance
    if nearest and not tally.acted and (shelter := _shelter(planner, target, limit)):
        return Move(actor, shelter)
    return Attack(actor, target) if nearest <= limit else None


def _worth_a_shot(look: Look, actor: str, target: str, tally: Tally) -> bool:
    """A die averages half a success."""
    lost = flurry_penalty(look, actor, tally.flurry, tally.acted + 1) if tally.flurry else 0
    dice = look.world.get(Unit, actor).pool - lost
    return dice >= 2 * difficulty(look, actor, target, cover_difficulty(look, target))


def _advance(planner: Planner, goal: Square, within: int, tally: Tally) -> Action | None:
    look, actor, way = planner.look, planner.actor, way_toward(planner, goal, within)
    step = move_along(planner, way)
    if step is None:
        return None
    if step == way[-1] and not planner.follow(way, 1).lacking:
        can_charge = not tally.flurry and planner.unit.pool - flurry_penalty(look, actor, SHORTEST_FLURRY, 2) >= 2
        return Flurry(actor, SHORTEST_FLURRY) if can_charge and squares.gap(step, goal) <= within else Move(actor, step)
    dash = dash_along(planner, way)
    if dash and planner.unit.morale - dash_morale(look, actor, planner.density(dash) != "open") >= MORALE_TO_DASH:
        return Dash(actor, dash)
    return Move(actor, step)


def _shelter(planner: Planner, target: str, limit: int) -> Square | None:
    """For a unit under fire with no cover: a square with some, one action away and still within reach."""
    look, goal = planner.look, position(planner.look, target)
    if ground_under(look, planner.actor).cover or reach(look, target) < squares.gap(planner.start, goal):
        return None
    for square in squares.around(planner.start):
        ground, route = ground_at(look, square), planner.follow([square], 1)
        steady = ground.instability <= planner.unit.athletics
        if ground.cover and steady and route.steps and not route.lacking and 0 < squares.gap(square, goal) <= limit:
            return square
    return None


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int | Fraction]:
    attacks = [event for event in events if isinstance(event, Attacked)]
    return {
        "rounds": order.round(look),
        "attacks": len(attacks),
        "hits": sum(attack.hit for attack in attacks),
        "squares moved": sum(event.squares for event in events if isinstance(event, Moved | Dashed)),
        "dashes": sum(isinstance(event, Dashed) for event in events),
        "routs": sum(isinstance(event, ActorOut) and bool(event.cause) for event in events),
    }

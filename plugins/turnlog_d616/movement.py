"""Speed, routes round walls and opponents, and closing a stated distance."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from turnlog import Action, Count, Event, Look, Name, Turn, World
from turnlog.toolkit.grid import Route
from turnlog.toolkit.squares import Square
from turnlog_d616.book import BASE, BULK, Profile, rules
from turnlog_d616.distances import require_distance
from turnlog_d616.rulings import add_ruling, lapse_rulings, relocate
from turnlog_d616.spaces import MAP, Position, require_room
from turnlog_d616.turns import ORDER, TURN, ActionUse, Spent

MOVE = rules.rule(
    "move",
    """(base) A move is 5 spaces, with one more for each full 5 of Agility, one more for a big character and one fewer
    for a small one, unless they have a speed of their own. It takes the shortest way that touches no wall or closed
    door and enters no opponent's space. A space climbed, jumped or swum costs two. Allies, the fallen, the unseen and
    anyone at another height can be passed (reading).""",
    source=BASE,
    refusal="{way} is {spaces:space/spaces}{slow?, which costs {cost} at half speed}, and {actor} "
    "{counted?has {left} left in this turn, at a speed of {speed}{twice? and counting a second move}"
    "|has a speed of {speed}}",
    options=("diagonal",),
)

Mode = Literal["run", "climb", "jump", "swim", "fly"]

BASE_SPEED = 5
COST_A_SPACE: dict[Mode, int] = {"run": 1, "fly": 1, "climb": 2, "jump": 2, "swim": 2}


@rules.action("move", positional=())
class Move(Action):
    """Move by the shortest way. In a fight, going past your speed spends the action on a second move."""

    to: Square
    height: Annotated[int | None, "where it ends, if that changes"] = None
    mode: Mode = "run"


@rules.action("approach")
class Approach(Action):
    """In theatre of the mind, shorten the stated distance to someone. The Narrator restates any others."""

    target: Name
    spaces: Annotated[Count | None, "by default, the rest of this move, stopping next to them"] = None
    mode: Mode = "run"


_VERB = "{mode=run?moves|{mode=fly?flies|{mode}s}}"
_SECOND = "{second?, spending the action on a second move}"
_BUDGET = "Speed {speed}{mode=run?|{mode=fly?|, and each space costs two}}{used?; {used} used in this turn}"


@rules.event(
    "moved",
    "{actor} " + _VERB + " {spaces:space/spaces} to {to}{height?, at height {height}}" + _SECOND + ".",
    working=["From {from}{via? by way of {via:list}|, straight} to {to}: {spaces:space/spaces}", _BUDGET],
)
class Moved(Event):
    actor: Name
    to: Square
    spaces: int
    from_: Square
    via: tuple[Square, ...]
    height: int
    mode: Mode
    speed: int
    used: int
    second: bool


@rules.event(
    "approached",
    "{actor} " + _VERB + " {spaces:space/spaces} toward {target}" + _SECOND + ", and is now {apart} away.",
    working=_BUDGET,
)
class Approached(Event):
    actor: Name
    target: Name
    spaces: int
    apart: int
    mode: Mode
    speed: int
    used: int
    second: bool


@rules.calculation("speed", MOVE)
def speed_of(look: Look, actor: str) -> int:
    """The spaces in one move."""
    profile = look.world.get(Profile, actor)
    return max(BASE_SPEED + profile.agility // 5 + BULK[profile.size], 0) if profile.speed is None else profile.speed


@rules.calculation("move-cost", MOVE)
def move_cost(look: Look, actor: str, mode: Mode, spaces: int) -> int:
    """The movement that some spaces use up."""
    return spaces * COST_A_SPACE[mode]


class Budget(NamedTuple):
    """`left` includes a second move, if the action can go on one. Only the actor's own turn is `counted`."""

    speed: int
    left: int
    counted: bool = False
    used: int = 0
    action: ActionUse = "spent"

    @property
    def this_move(self) -> int:
        """What can be used without spending the action."""
        return max(self.speed - self.used, 0) if self.action == "ready" else self.left


def budget_of(look: Look, actor: str) -> Budget:
    speed = max(int(speed_of(look, actor)), 0)
    if not ORDER.in_turn(look, actor):
        return Budget(speed, speed)
    spent = look.world.get(Spent, actor)
    moves = 1 if spent.action == "spent" else 2
    return Budget(speed, max(moves * speed - spent.moved, 0), True, spent.moved, spent.action)


def _bars_at(height: int, rise: int) -> Callable[[Look, str, str], bool]:
    """Opponents at the mover's height. A change of height passes over everyone."""

    def bars(look: Look, mover: str, other: str) -> bool:
        return not rise and look.side(other) != look.side(mover) and look.world.get(Position, other).height == height

    return bars


def find_route(look: Look, actor: str, goal: Square, limit: int) -> Route | None:
    """The shortest on the level, if one is no longer than `limit`."""
    return MAP.route(look, actor, goal, limit, bars=_bars_at(look.world.get(Position, actor).height, 0))


@rules.decide
def move(turn: Turn, action: Move) -> None:
    actor, to, mode = action.actor, action.to, action.mode
    was, budget = turn.world.get(Position, actor), _require_movement(turn, actor)
    if was.at is None:
        template = '{actor} is not on the map; put them there with "push {actor} to=X,Y", or use approach'
        turn.refuse(MOVE, template, actor=actor)
    height = was.height if action.height is None else action.height
    require_room(turn, actor, to, height)
    rise = height - was.height
    turn.require_of_players(
        rise <= 0 or mode in ("climb", "jump", "fly"), MOVE, "no one gains height by a {mode}", mode=mode
    )
    route = MAP.require_way(turn, MOVE, actor, [to], budget.left, rise=rise, bars=_bars_at(height, rise))
    used, second = _pay(turn, actor, budget, mode, route)
    turn.emit(Moved(actor, to, route.spaces, was.at, route.via, height, mode, budget.speed, used, second), MOVE)


@rules.decide
def approach(turn: Turn, action: Approach) -> None:
    actor, target, mode = action.actor, action.target, action.mode
    budget = _require_movement(turn, actor)
    if actor == target:
        turn.refuse(MOVE, "{actor} cannot approach themselves", actor=actor)
    if turn.world.get(Position, actor).at and turn.world.get(Position, target).at:
        template = '{actor} and {target} are both on the map, so name a space: "{actor}: move to=X,Y"'
        turn.refuse(MOVE, template, actor=actor, target=target)
    apart = require_distance(turn, actor, target)
    wanted = (budget.this_move or budget.left) // COST_A_SPACE[mode] if action.spaces is None else action.spaces
    spaces = min(wanted, max(apart - 1, 0))
    used, second = _pay(turn, actor, budget, mode, Route(spaces))
    turn.emit(Approached(actor, target, spaces, apart - spaces, mode, budget.speed, used, second), MOVE)


def _require_movement(turn: Turn, actor: str) -> Budget:
    ORDER.require_turn(turn, actor)
    budget = budget_of(turn, actor)
    if turn.waives(TURN):
        return budget._replace(left=max(budget.left, budget.speed))
    if budget.used and not budget.left and not turn.waives(MOVE):
        template = "{actor} has used this turn's move, and its action{action=move? for a second move}; end the turn"
        turn.refuse(TURN, template, actor=actor, action=budget.action)
    return budget


def _pay(turn: Turn, actor: str, budget: Budget, mode: Mode, route: Route) -> tuple[int, bool]:
    """The movement used so far in this turn, and whether this is what spends the action."""
    turn.require_of_players(
        mode != "fly" or turn.world.get(Profile, actor).flying, MOVE, "{actor} cannot fly", actor=actor
    )
    cost = max(int(move_cost(turn, actor, mode, route.spaces)), 0)
    if not turn.waives(MOVE) and cost > budget.left:
        way = "the shortest way round" if route.via else "the way"
        figures = {"cost": cost, "slow": cost > route.spaces, "left": budget.left, "speed": budget.speed}
        twice = budget.action != "spent"
        turn.refuse(MOVE, actor=actor, way=way, spaces=route.spaces, counted=budget.counted, twice=twice, **figures)
    used = budget.used + cost if budget.counted else 0
    return used, budget.action == "ready" and used > budget.speed


@rules.evolve
def moved(world: World, event: Moved) -> None:
    relocate(world, event.actor, Position(event.to, event.height, event.mode == "fly" and event.height > 0))
    _use_movement(world, event)


@rules.evolve
def approached(world: World, event: Approached) -> None:
    if event.spaces:
        lapse_rulings(world, event.actor)
    add_ruling(world, event.actor, event.target, spaces=event.apart)
    add_ruling(world, event.target, event.actor, spaces=event.apart)
    _use_movement(world, event)


def _use_movement(world: World, event: Moved | Approached) -> None:
    if event.used:
        world.put(Spent(event.used, "move" if event.second else world.get(Spent, event.actor).action), event.actor)

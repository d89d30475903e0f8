"""The map, speed, and the verbs that change how someone moves."""

from collections.abc import Callable, Sequence
from itertools import pairwise, starmap
from operator import gt

from turnlog import (
    Action,
    Component,
    Deployment,
    Effect,
    Event,
    Look,
    Meeting,
    Name,
    Turn,
    TurnEnded,
    World,
    end_effect,
    remembered,
    start_effect,
)
from turnlog.abilities import may_bear_on, modifiers, zones
from turnlog.toolkit import Battlemap, squares
from turnlog.toolkit.d20 import Size, Traits
from turnlog.toolkit.grid import Leaving, Move, Moved, Threats
from turnlog.toolkit.squares import Square
from turnlog_srd5.book import FEET_A_SQUARE, SQUARES_ACROSS, rules, squares_across, srd
from turnlog_srd5.conditions import CONDITION, HELD, conditions, first_of, is_charmed_by, sources_of
from turnlog_srd5.deeds import Deed, attacks_of, deeds_of
from turnlog_srd5.lasting_areas import steps_until_something_happens
from turnlog_srd5.sight import can_see
from turnlog_srd5.space import anyone_is_aloft, feet_above, feet_between, height_of, squares_in
from turnlog_srd5.speed import MOVE, Going, mode_of, speed_now, speed_of
from turnlog_srd5.topics import ACTION, AREA, MOVEMENT, Acting
from turnlog_srd5.turns import BUDGET, ORDER, Cost, has, is_surprised, pay_for, require_alert, used

OPPORTUNITY = rules.rule(
    "opportunity",
    """When an opponent whom they can see is about to move out of the reach of one of their arms, a creature may use its
    reaction for one melee attack with that arm, and the move then goes on if it can. Disengaging prevents that for the
    rest of the turn, and being pushed never provokes. With no map the GM judges, and the attack is declared with
    takes=reaction.""",
    source=srd("Opportunity Attacks", "Disengage"),
    refusal="an opportunity attack is a melee attack on {mover}, with an arm whose reach they are leaving",
)
REACH = rules.rule(
    "reach",
    """Distance is counted between the nearest squares of two creatures. Unless both are on the map, reach, range and
    cover are the GM's to judge, and feet= and cover= can say what was judged.""",
    source=srd("Melee Attacks", "Range"),
    refusal="{target} is {feet} feet from {actor}, and {what} reaches {limit}",
)

SIZES: Sequence[Size] = ("tiny", "small", "medium", "large", "huge", "gargantuan")


@rules.action("dash")
class Dash(Action):
    """Add your speed to this turn's movement."""

    takes: Cost = None


@rules.action("disengage")
class Disengage(Action):
    """Provoke no opportunity attacks for the rest of this turn."""

    takes: Cost = None


@rules.action("stand")
class Stand(Action):
    """Stand up from prone, for half your speed."""


@rules.action("drop-prone")
class DropProne(Action):
    """Lie down. It costs nothing."""


@rules.event("dashed", "{actor} dashes.")
class Dashed(Event):
    actor: Name


def sizes_above(look: Look, actor: str, other: str) -> int:
    return SIZES.index(look.world.get(Traits, actor).size) - SIZES.index(look.world.get(Traits, other).size)


def squares_a_turn(look: Look, actor: str) -> int:
    if is_surprised(look, actor) or not conditions(look, actor).isdisjoint(HELD):
        return 0
    speed = speed_now(look, actor) * (1 + used(look, actor).dashes)
    is_laden = look.fields(Going).drag and any(sizes_above(look, actor, other) < 2 for other in dragged_by(look, actor))
    return speed // (2 if is_laden else 1) // FEET_A_SQUARE


def dragged_by(look: Look, actor: str) -> list[str]:
    if not (look.fields(Going).drag and getattr(look, "actor", None) == actor):
        return []
    return [held for held, hold in look.bearers_of("grappled") if hold.by == actor]


def _moves(look: Look, actor: str, option: str) -> bool:
    if not may_bear_on(look, MOVEMENT, actor):
        return False
    return bool(modifiers(look, MOVEMENT, {"actor": actor, "mode": mode_of(look, actor)}).giving(option))


def _bars(look: Look, mover: str, other: str) -> bool:
    if (
        look.side(mover) == look.side(other)
        or look.is_down(other)
        or abs(above := sizes_above(look, other, mover)) >= 2
    ):
        return False
    if MAP.shares(look, mover, other):
        return False
    return not (_moves(look, mover, "passes") or (above > 0 and _moves(look, mover, "passes-larger")))


def _difficult_for(look: Look, actor: str) -> Callable[[Square], bool] | None:
    marked = MAP.marked_ground(look)
    marked = None if marked and _moves(look, actor, "sure-footed") else marked
    spread = [
        squares_in(look, held.bearer, zone)
        for held, zone, modifier in zones(look, AREA)
        if "difficult" in modifier.options
        if modifier.when is None or modifier.when(look, {**held.values(look), "actor": actor})
    ]
    if not (marked or spread) or mode_of(look, actor) == "fly" or _moves(look, actor, "unhindered"):
        return None
    return lambda square: bool(marked and marked(square)) or any(square in each for each in spread)


def threatens(look: Look, other: str, mover: str) -> int | set[int]:
    """The reaches, in squares, that one could make an opportunity attack at."""
    if "disengaged" in conditions(look, mover) or not has(look, other, "reaction") or not can_see(look, other, mover):
        return 0
    if (
        is_charmed_by(look, other, mover)
        or other in dragged_by(look, mover)
        or MAP.window_between(look, other, mover)
        or _moves(look, mover, "unprovoking")
    ):
        return 0
    rise = max(feet_above(look, mover, other), feet_above(look, other, mover), 1)
    return {each.reach // FEET_A_SQUARE for each in attacks_of(look, other) if each.reach >= rise}


@remembered
def _longest_reach(look: Look, actor: str) -> int:
    return max((each.reach for each in deeds_of(look, actor) if each.is_attack), default=0) // FEET_A_SQUARE


class Map(Battlemap):
    def shares(self, look: Look, actor: str, other: str) -> bool:
        bound_for = look.fields(Going).height if getattr(look, "actor", None) == actor else None
        if bound_for or anyone_is_aloft(look):
            rise = 0 if bound_for is None else bound_for - height_of(look, actor)
            if max(feet_above(look, actor, other) + rise, feet_above(look, other, actor) - rise) > 0:
                return True
        return _moves(look, actor, "shares") or _moves(look, other, "shares")


MAP = Map(
    rules,
    MOVE,
    ORDER,
    squares_a_turn,
    size=squares_across,
    bars=_bars,
    crowds_slow=True,
    crawls=lambda look, actor: "prone" in conditions(look, actor),
    threats=Threats("opportunity", ["attack"], threatens, OPPORTUNITY, _longest_reach),
    ground=_difficult_for,
    halts=steps_until_something_happens,
)


def is_beside(look: Look, actor: str, other: str) -> bool:
    """Off the map, that is taken on trust."""
    return can_touch(look, actor, other, FEET_A_SQUARE)


def can_touch(look: Look, actor: str, other: str, reach: int) -> bool:
    is_near = (feet_between(look, actor, other) or 0) <= reach
    return is_near and MAP.sees(look, actor, other) and not MAP.window_between(look, actor, other)


def is_leaving_reach(look: Look, actor: str, leaving: Leaving, deed: Deed) -> bool:
    """Whether the mover's next step takes them out of its reach. With no step left, they are flying upward."""
    now = feet_between(look, actor, leaving.mover) or 0
    then = MAP.distance(look, leaving.mover, actor, first_at=leaving.rest[0]) if leaving.rest else None
    return 0 < deed.reach >= now and (then is None or then * FEET_A_SQUARE > deed.reach)


def require_beside(turn: Turn, actor: str, target: str) -> None:
    turn.require(
        is_beside(turn, actor, target),
        REACH,
        "{target} is not within 5 feet of {actor}, or is behind a wall",
        actor=actor,
        target=target,
    )


def cost_to_stand(look: Look, actor: str) -> int:
    return (speed_of(look, actor) // FEET_A_SQUARE + 1) // 2


def can_stand(look: Look, actor: str) -> bool:
    is_prone = "prone" in conditions(look, actor) and ORDER.is_up(look, actor)
    is_barred = is_prone and modifiers(look, ACTION, Acting(actor, "stand", "nothing")).giving("forbid")
    return is_prone and not is_barred and MAP.movement_left(look, actor) >= max(cost_to_stand(look, actor), 1)


def nears_its_fear(look: Look, actor: str, stops: Sequence[Square]) -> str | None:
    """Whom a step of the way by these stops would bring the actor nearer to, of those who frighten them."""
    sources = [each for each in sources_of(look, actor, "frightened") if each and look.in_play(each)]
    if not sources or (start := MAP.at(look, actor)) is None:
        return None
    path = [start]
    for stop in stops:
        leg = MAP.route(look, actor, stop, MAP.movement_left(look, actor), start=path[-1])
        path += leg.path if leg else (stop,)
    nearer = (each for each in sources if any(starmap(gt, pairwise(MAP.distances(look, actor, each, path)))))
    return next(nearer, None)


def _require_free(turn: Turn, actor: str) -> None:
    require_alert(turn, actor)
    condition = first_of(turn, actor, HELD)
    turn.require(condition is None, CONDITION, actor=actor, condition=condition, what="move")


@rules.before
def may_move(turn: Turn, action: Move) -> None:
    _require_free(turn, action.actor)
    mode = mode_of(turn, action.actor)
    turn.require(
        mode == "walk" or speed_now(turn, action.actor), MOVE, "{actor} cannot {mode}", actor=action.actor, mode=mode
    )
    feared = nears_its_fear(turn, action.actor, (*action.via, action.to))
    turn.require(feared is None, CONDITION, actor=action.actor, condition="frightened", what=f"go nearer to {feared}")


@rules.decide
def dash(turn: Turn, action: Dash) -> None:
    pay_for(turn, action.actor, "dash", action.takes)
    take_dash(turn, action.actor)


def take_dash(turn: Turn, actor: str) -> None:
    if ORDER.started(turn):
        BUDGET.use(turn, actor, dashes=used(turn, actor).dashes + 1)
    turn.emit(Dashed(actor), MOVE)


@rules.decide
def disengage(turn: Turn, action: Disengage) -> None:
    pay_for(turn, action.actor, "disengage", action.takes)
    take_disengage(turn, action.actor)


def take_disengage(turn: Turn, actor: str) -> None:
    start_effect(turn, actor, Effect("disengaged", until="end", begun=True), OPPORTUNITY)


@rules.decide
def stand(turn: Turn, action: Stand) -> None:
    actor = action.actor
    ORDER.require_turn(turn, actor)
    if "prone" not in conditions(turn, actor):
        turn.refuse(MOVE, "{actor} is not prone", actor=actor)
    _require_free(turn, actor)
    barred = next(iter(modifiers(turn, ACTION, Acting(actor, "stand", "nothing")).giving("forbid")), None)
    turn.require(barred is None, CONDITION, "under {cause}, {actor} cannot stand up", cause=barred, actor=actor)
    turn.require(speed_of(turn, actor) > 0, MOVE, "{actor} has no speed to stand up with", actor=actor)
    MAP.spend_movement(turn, actor, cost_to_stand(turn, actor), "standing up")
    end_effect(turn, actor, "prone", "they stand up", MOVE)


@rules.decide
def drop_prone(turn: Turn, action: DropProne) -> None:
    ORDER.require_turn(turn, action.actor)
    start_effect(turn, action.actor, Effect("prone"), MOVE)


@rules.deploys
def deploy(look: Look, meeting: Meeting) -> Deployment:
    ranks = MAP.deploy(look, meeting, SQUARES_ACROSS.get(meeting.stats.get("size", ""), 1))
    fields = {actor: {**own, "surprised": actor in meeting.surprised} for actor, own in ranks.fields.items()}
    return Deployment(fields, ranks.told, surprise=True)


class LastRun(Component):
    """Where the latest straight stretch of this turn's movement began."""

    fleeting = True
    start: Square


@rules.evolve
def ran(world: World, event: Moved) -> None:
    earlier, start = world.find(LastRun, event.actor), event.via[-1] if event.via else event.from_
    if (
        earlier
        and not event.via
        and squares.gap(earlier.start, start) + squares.gap(start, event.to) == squares.gap(earlier.start, event.to)
    ):
        return
    world.put(LastRun(start), event.actor)


@rules.evolve
def stopped(world: World, event: TurnEnded) -> None:
    world.drop(LastRun, event.actor)


def feet_charged(look: Look, actor: str, target: str) -> int:
    """How much nearer their latest straight run has brought them."""
    run = look.world.find(LastRun, actor)
    before, now = run and MAP.distance(look, actor, target, first_at=run.start), MAP.distance(look, actor, target)
    return max(before - now, 0) * FEET_A_SQUARE if before and now is not None else 0

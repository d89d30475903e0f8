"""The map, speed, and the verbs that change how someone moves."""

from collections.abc import Sequence
from itertools import pairwise, starmap
from operator import gt

from turnlog import Action, Deployment, Effect, Event, Look, Meeting, Name, Turn, end_effect, start_effect
from turnlog.toolkit import Battlemap
from turnlog.toolkit.d20 import Size, Traits
from turnlog.toolkit.grid import Leaving, Move, Threats
from turnlog.toolkit.squares import Square
from turnlog_srd5.arms import Armament, attacks_at_hand
from turnlog_srd5.book import FEET_A_SQUARE, SQUARES_ACROSS, rules, squares_across, srd
from turnlog_srd5.conditions import CONDITION, HELD, conditions, first_of, is_charmed_by, sources_of
from turnlog_srd5.speed import MOVE, speed_of
from turnlog_srd5.turns import ORDER, Cost, has, is_surprised, pay, require_alert, used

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


def squares_a_turn(look: Look, actor: str) -> int:
    if is_surprised(look, actor) or not conditions(look, actor).isdisjoint(HELD):
        return 0
    return max(speed_of(look, actor), 0) * (1 + used(look, actor).dashes) // FEET_A_SQUARE


def sizes_above(look: Look, actor: str, other: str) -> int:
    return SIZES.index(look.world.get(Traits, actor).size) - SIZES.index(look.world.get(Traits, other).size)


def can_see(look: Look, viewer: str, other: str) -> bool:
    """Walls apart."""
    return (
        "blinded" not in conditions(look, viewer)
        and "invisible" not in conditions(look, other)
        and not look.is_secret_from(viewer, other)
    )


def _bars(look: Look, mover: str, other: str) -> bool:
    return look.side(mover) != look.side(other) and not look.is_down(other) and abs(sizes_above(look, mover, other)) < 2


def _threatens(look: Look, other: str, mover: str) -> int | set[int]:
    if "disengaged" in conditions(look, mover) or not has(look, other, "reaction") or not can_see(look, other, mover):
        return 0
    if is_charmed_by(look, other, mover) or MAP.window_between(look, other, mover):
        return 0
    return {weapon.does.melee_reach // FEET_A_SQUARE for weapon in attacks_at_hand(look, other)} - {0}


MAP = Battlemap(
    rules,
    MOVE,
    ORDER,
    squares_a_turn,
    size=squares_across,
    bars=_bars,
    crowds_slow=True,
    crawls=lambda look, actor: "prone" in conditions(look, actor),
    threats=Threats("opportunity", ["attack"], _threatens, OPPORTUNITY),
)


def feet_between(look: Look, first: str, second: str) -> int | None:
    spaces = MAP.distance(look, first, second)
    return None if spaces is None else spaces * FEET_A_SQUARE


def is_beside(look: Look, actor: str, other: str) -> bool:
    """Off the map, that is taken on trust."""
    return can_touch(look, actor, other, FEET_A_SQUARE)


def can_touch(look: Look, actor: str, other: str, reach: int) -> bool:
    is_near = (feet_between(look, actor, other) or 0) <= reach
    return is_near and MAP.sees(look, actor, other) and not MAP.window_between(look, actor, other)


def is_leaving_reach(look: Look, actor: str, leaving: Leaving, does: Armament) -> bool:
    """Whether the mover's next step takes them out of this arm's reach."""
    now = feet_between(look, actor, leaving.mover) or 0
    then = MAP.distance(look, leaving.mover, actor, first_at=leaving.rest[0])
    return 0 < does.melee_reach >= now and (then is None or then * FEET_A_SQUARE > does.melee_reach)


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
    return is_prone and MAP.movement_left(look, actor) >= max(cost_to_stand(look, actor), 1)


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
    feared = nears_its_fear(turn, action.actor, (*action.via, action.to))
    turn.require(feared is None, CONDITION, actor=action.actor, condition="frightened", what=f"go nearer to {feared}")


@rules.decide
def dash(turn: Turn, action: Dash) -> None:
    pay(turn, action.actor, action.takes or "action", dashes=used(turn, action.actor).dashes + 1)
    turn.emit(Dashed(action.actor), MOVE)


@rules.decide
def disengage(turn: Turn, action: Disengage) -> None:
    pay(turn, action.actor, action.takes or "action")
    start_effect(turn, action.actor, Effect("disengaged", until="end", begun=True), OPPORTUNITY)


@rules.decide
def stand(turn: Turn, action: Stand) -> None:
    actor = action.actor
    ORDER.require_turn(turn, actor)
    if "prone" not in conditions(turn, actor):
        turn.refuse(MOVE, "{actor} is not prone", actor=actor)
    _require_free(turn, actor)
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

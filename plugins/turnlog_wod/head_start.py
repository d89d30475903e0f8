"""How far a runner gets before a shot, and why hit-and-run does not work."""

from fractions import Fraction
from math import ceil

from turnlog import Event, Look, Name, Turn, Unlisted
from turnlog.toolkit import plane
from turnlog.toolkit.plane import Point
from turnlog_wod.book import Traits, raven, rules
from turnlog_wod.initiative import initiative
from turnlog_wod.movement import Position, cover_at
from turnlog_wod.plans import Plan, waived_on
from turnlog_wod.route import Route

HEAD_START = rules.rule(
    "head-start",
    """Against each ranged attacker separately, a mover covers fifths of their rate before the shot. A lead in
    initiative of 1-5 gives one fifth, 6-10 two, 11-15 three, 16-20 four, and 21 or more the whole rate; no lead gives
    none (reading). With foresight it is three fifths even with no lead, four at 6-10, and all from 11. A mover who has
    reached cover by then, exactly included (reading), cannot be hit. Otherwise the shot is taken at that point.""",
    source=raven("How much can you move before being shot at?"),
)
HIT_AND_RUN = rules.rule(
    "hit-and-run",
    """Whoever attacks and then moves, or leaves cover to attack, takes the attacks declared against them whatever
    their lead, at the spot that they attack from (reading). That goes for a stab and a retreat too. Attacking from
    behind cover means leaning out of it, which counts as leaving it (reading).""",
    source=raven("Hit and Run tactics are disallowed!"),
)

LEAD_PER_FIFTH = 5
FIFTHS_WITH_FORESIGHT = 3


@rules.event(
    "shot-timed",
    "{attacker} aims at {target}. "
    "{why=hit-and-run?{target} {from-cover?leaves {from-cover} to attack|attacks and then moves}, so "
    "{ahead?their lead of {lead} is no help: }the shot is taken at {at}, where they attack from.}"
    "{why=still?{target} is behind {cover}, and cannot be hit.}"
    "{why=moving?Initiative {initiative} against {against} is {ahead?a lead of {lead}|no lead}, "
    "so {fifths=0?{target} has no head start|{foresight?with foresight }"
    "{target} covers {fifths=5?all|{fifths:words} {fifths=1?fifth|fifths}} "
    "of {rate:yard/yards} before the shot: {head-start}}. "
    "{cover?{exposed?{short?That is {short} short of {cover} at {to-cover}, so the|The} shot is taken at {at}."
    "|{to-cover?That reaches {cover} at {to-cover}|They have yet to leave {cover}}, so {target} is safe.}"
    "|With no cover on the way, the shot is taken at {at}.}}",
    working=["{working}", "{why=moving?{rate} × {fifths}/5 = {head-start}}"],
    shows=[Position],
    private="{attacker} aims at {target}. {why=still?{target} is behind {cover}, and cannot be "
    "hit|{cover?{exposed?The shot is taken at {at}|{target} is safe behind {cover}}|The shot is taken at "
    "{at}}}.",
)
class ShotTimed(Event):
    attacker: Name
    target: Name
    lead: int
    fifths: int
    head_start: Fraction
    to_cover: Fraction | None
    exposed: bool
    at: Point
    why: str
    initiative: int
    against: int
    ahead: Unlisted[bool]
    foresight: bool
    rate: Fraction
    cover: str | None
    short: Fraction
    working: Unlisted[str]
    from_: Point
    from_cover: str | None


@rules.event("struck-back", "{target} cannot hit and run: {attacker} catches them at {at}, where they attack from.")
class StruckBack(Event):
    attacker: Name
    target: Name
    at: Point


@rules.calculation("fifths", HEAD_START)
def fifths(look: Look, mover: str, lead: int) -> int:
    """The fifths of their rate that a mover covers before a shot."""
    earned = max(ceil(Fraction(lead, LEAD_PER_FIFTH)), 0)
    if look.world.get(Traits, mover).foresight:
        earned = FIFTHS_WITH_FORESIGHT + max(earned - 1, 0)
    return min(earned, 5)


@rules.calculation("head-start", HEAD_START)
def head_start(look: Look, mover: str, rate: Fraction, fifths: int) -> Fraction:
    """The yards that those fifths come to."""
    return plane.hundredths(rate * fifths / 5)


def hit_and_run(turn: Turn, route: Route) -> Fraction | None:
    """How far along the route its actor has to take attacks, if they attack and then move, or leave cover to attack."""
    first = min(route.strikes_at.values(), default=route.yards if route.strikes_after else None)
    if first is None or not (first < route.yards or cover_at(turn, route.start)):
        return None
    return None if waived_on(turn, route.actor, turn.world.get(Plan, route.actor).steps, HIT_AND_RUN) else first


def time_shot(turn: Turn, attacker: str, firing_from: Point, moment: int, route: Route) -> Fraction | None:
    """How far along their route the target is when the shot comes; None if that is in cover."""
    target, pinned = route.actor, hit_and_run(turn, route)
    if not route.stretches and not cover_at(turn, route.start):
        return Fraction(0)
    lead = initiative(turn, target) - moment
    waived = turn.waives(HEAD_START) or waived_on(turn, target, turn.world.get(Plan, target).legs, HEAD_START)
    share = 0 if waived or not route.stretches else min(max(fifths(turn, target, lead), 0), 5)
    ahead = max(head_start(turn, target, route.rate, share), Fraction(0))
    pinned = None if turn.waives(HIT_AND_RUN) else pinned
    along = min(ahead, route.yards) if pinned is None else pinned
    at = route.point(along)
    behind = cover_at(turn, at) if pinned is None and not waived else None
    cover, to_cover = (behind, along) if behind else _cover_ahead(turn, route, along)
    sheltered = behind is not None
    why = "hit-and-run" if pinned is not None else "moving" if route.stretches else "still"
    if why != "still" or sheltered:
        event = ShotTimed(
            attacker,
            target,
            lead,
            share,
            ahead,
            to_cover,
            exposed=not sheltered,
            at=at,
            why=why,
            initiative=initiative(turn, target),
            against=moment,
            ahead=lead > 0,
            foresight=turn.world.get(Traits, target).foresight,
            rate=route.rate,
            cover=cover,
            short=(to_cover or along) - along,
            working=route.working if why == "moving" else "",
            from_=firing_from,
            from_cover=cover_at(turn, route.start),
        )
        turn.emit(event, HEAD_START if pinned is None else HIT_AND_RUN)
    return None if sheltered else along


def _cover_ahead(look: Look, route: Route, along: Fraction) -> tuple[str | None, Fraction | None]:
    """The next cover that the moves make for, even if the rate runs out first, and its distance from their start."""
    for stretch in route.stretches:
        yards = stretch.before + plane.distance(stretch.start, stretch.goal)
        if yards >= along and (cover := cover_at(look, stretch.goal)):
            return cover, yards
    return None, None

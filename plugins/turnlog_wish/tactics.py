"""What an actor may declare, and what a sensible one does."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from turnlog import Action, Event, Legal, Look, View
from turnlog.toolkit import attack_figures
from turnlog_wish.attack import Attack, Attacked, Body, damage, reach
from turnlog_wish.book import Choices, Traits, rules
from turnlog_wish.maneuvers import Disengage, Engage, Hover, Move, engaged_with, held_by
from turnlog_wish.positions import between, space
from turnlog_wish.reposition import LeftScene, Reposition, scene_edge
from turnlog_wish.story import Journey
from turnlog_wish.travel import Moved, usual_mode
from turnlog_wish.turns import Exertion, free_maneuvers, maneuver_fatigue, order
from turnlog_wish.velocity import Decelerate, Momentum, stop_fatigue

CAST = """
add Archer side=watch at=Gate reach=long expertise=1
add Guard side=watch near=Archer maneuvers=1 toughness=3
add Runner side=raiders at=Hill travel=running fortune=1
add Flier side=raiders at=Roof travel=flight
"""
MARKERS = """
place Gate
place Square
place Hill
place Roof access=air
link Gate Square maneuvers=2 obscured=1
link Hill Square maneuvers=3 back=5 ground=4 fatigue=1 check=up
link Gate Hill maneuvers=6
link Square Roof maneuvers=1
"""
MEASURED = """
place Gate at=0,0
place Hill at=200,90
place Roof at=40,-30 access=air
"""
rules.setup(f"use wish{MARKERS}{CAST}")
rules.setup(f"use wish velocity=yes movement-factor=yes engaged-with=anyone free-maneuvers=2{MARKERS}{CAST}")
rules.setup(f"use wish tracking=tape velocity=yes{MEASURED}{CAST}")


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    """The rules put no limit on fatigue, so to keep a turn finite, none is offered past the actor's Toughness."""
    if not look.in_play(actor) or not order.may_act(look, actor):
        return
    traits, so_far, started = look.world.get(Traits, actor), look.world.get(Exertion, actor), order.started(look)
    may_act = not started or so_far.action == "unspent"
    may_maneuver = not started or _is_free(look, actor) or so_far.fatigue < traits.toughness
    opponents, held = look.opponents(actor), held_by(look, actor) is not None
    if may_act:
        yield from (Attack(actor, target) for target in opponents if _in_reach(look, actor, target))
    if may_maneuver:
        if look.options(Choices).velocity and look.world.get(Momentum, actor).velocity:
            yield Decelerate(actor)
        if engaged_with(look, actor):
            yield Disengage(actor)
        if traits.travel == "flight" and not held:
            yield Hover(actor)
    if not started and not traits.encumbered:
        yield Journey(actor)
    may_move, mode, table = may_maneuver and not held, usual_mode(look, actor), space(look)
    here = table.spot_of(actor)
    for landmark in (*opponents, *look.world.names("place")) if may_act or may_move else ():
        route = table.maneuvers(here, there := table.spot_of(landmark), mode)
        is_open = bool(route) or table.toward(here, there, 1, mode) is not None
        is_actor = look.in_play(landmark)
        if may_move and is_actor and route == 1:
            yield Engage(actor, landmark)
        for verb in [Move] * may_move + [Reposition] * may_act:
            if is_open:
                yield verb(actor, toward=landmark)
            if is_actor:
                yield verb(actor, away=landmark)


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int | Fraction]:
    return {
        "rounds": order.round(look),
        "maneuvers moved": sum(event.maneuvers for event in events if isinstance(event, Moved)),
        "fatigue": sum(row.fatigue for row in look.world.all(Exertion).values()),
        **attack_figures(events, Attacked),
        "left the scene": sum(isinstance(event, LeftScene) for event in events),
    }


def _is_free(look: Look, actor: str) -> bool:
    return maneuver_fatigue(look, actor, look.world.get(Exertion, actor).maneuvers_taken + 1) <= 0


def _in_reach(look: Look, actor: str, target: str) -> bool:
    gap = between(look, actor, target, "range")
    return gap is not None and gap <= reach(look, actor)


@rules.wishes
def wishes(view: View, legal: Legal, random: Random) -> Iterator[Action]:
    """Attacks whoever will fall soonest, or else closes in. After an attack, it gives ground if that is free."""
    actor, so_far = view.actor, view.world.get(Exertion, view.actor)
    may_act, is_free = so_far.action == "unspent", _is_free(view, actor)
    if not may_act and not is_free:
        return
    gaps = {other: gap for other in view.opponents(actor) if (gap := between(view, actor, other, "range")) is not None}
    own = reach(view, actor)
    if targets := [other for other, gap in gaps.items() if gap <= own]:
        if may_act:
            yield Attack(actor, _least({other: _hits_to_fell(view, other) for other in targets}, random))
        elif is_free:
            yield from _giving_ground(view, gaps)
    elif gaps:
        mode = usual_mode(view, actor)
        routes = {other: between(view, actor, other, mode) for other in gaps}
        target = _least({other: (route is None, route or 0, gaps[other]) for other, route in routes.items()}, random)
        yield from _closing(view, target, routes[target])
    velocity = view.world.get(Momentum, actor).velocity
    if is_free and velocity and stop_fatigue(view, actor, velocity, so_far.travelled):
        yield Decelerate(actor)


def _least(ranks: Mapping[str, Any], random: Random) -> str:
    best = min(ranks.values())
    return random.choice([name for name, rank in ranks.items() if rank == best])


def _hits_to_fell(view: View, target: str) -> tuple[int, int]:
    """At one success each. Between equals, the heavier weapon comes first."""
    traits = view.world.get(Traits, target)
    left = traits.wound_threshold - view.world.get(Body, target).wounds
    return -(-left // max(damage(view, view.actor, target, 1), 1)), -traits.weapon


def _giving_ground(view: View, gaps: dict[str, int]) -> Iterator[Action]:
    """A step out of an engagement, or back from an opponent of shorter reach, who must then spend a maneuver."""
    actor, nearest = view.actor, min(gaps, key=gaps.__getitem__)
    if reach(view, nearest) < reach(view, actor) or not gaps[nearest]:
        yield Disengage(actor) if held_by(view, actor) else Move(actor, away=nearest)


def _closing(view: View, target: str, route: int | None) -> Iterator[Action]:
    """It tires itself only to strike this turn."""
    actor, so_far = view.actor, view.world.get(Exertion, view.actor)
    length, own = between(view, actor, target, "length") or 0, reach(view, actor)
    to_go = (route or length) - own
    if so_far.action == "unspent" and to_go <= _maneuvers_left(view):
        yield _step(actor, target, route)
    elif _is_covered(view, target):
        return
    elif _is_free(view, actor):
        yield _step(actor, target, route)
    # Spending the action on the last step would hand the first blow to an opponent who need not even move.
    waits = to_go == 1 and route and reach(view, target) == own and maneuver_fatigue(view, actor, 1) <= 0
    # From any farther off, a Reposition that rolled badly would end outside the scene.
    if not waits and length < scene_edge(view, actor):
        yield Reposition(actor, toward=target)


def _step(actor: str, target: str, route: int | None) -> Action:
    return Engage(actor, target) if route == 1 else Move(actor, toward=target)


def _maneuvers_left(view: View) -> int:
    """The free ones, and one for each point of fatigue short of Toughness."""
    actor, so_far = view.actor, view.world.get(Exertion, view.actor)
    spare = view.world.get(Traits, actor).toughness - so_far.fatigue
    return max(free_maneuvers(view, actor) - so_far.maneuvers_taken, 0) + max(spare, 0)


def _is_covered(view: View, target: str) -> bool:
    """Whether to let the target come: it is under an ally's fire, and no opponent can shoot back."""
    allies = [ally for ally in view.actors() if ally != view.actor and view.side(ally) == view.side(view.actor)]
    shooters = [ally for ally in allies if reach(view, ally) and _in_reach(view, ally, target)]
    return bool(shooters) and not any(reach(view, other) for other in (view.actor, *view.opponents(view.actor)))

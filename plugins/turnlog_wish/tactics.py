"""What an actor may declare, and what a sensible one does."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

from turnlog import Action, Event, Legal, Look, View
from turnlog_wish.attack import Attack, Attacked, reach
from turnlog_wish.book import Choices, Traits, rules
from turnlog_wish.maneuvers import Disengage, Engage, Hover, Move, engaged_with, held_by
from turnlog_wish.positions import between, space
from turnlog_wish.reposition import LeftScene, Reposition, scene_edge
from turnlog_wish.story import Journey
from turnlog_wish.travel import Moved, usual_mode
from turnlog_wish.turns import Exertion, maneuver_fatigue, order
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
    for landmark in (*opponents, *look.world.names("place")) if may_act or may_move else ():
        is_open = table.toward(table.spot_of(actor), table.spot_of(landmark), 1, mode) is not None
        is_actor = look.in_play(landmark)
        if may_move and is_actor and between(look, actor, landmark, mode) == 1:
            yield Engage(actor, landmark)
        for verb in [Move] * may_move + [Reposition] * may_act:
            if is_open:
                yield verb(actor, toward=landmark)
            if is_actor:
                yield verb(actor, away=landmark)


@rules.bot
def bot(view: View, legal: Legal, random: Random) -> Action | None:
    """Closes on the nearest opponent that it can get at, and attacks. It tires itself only to strike this turn."""
    actor, so_far = view.actor, view.world.get(Exertion, view.actor)
    target, wanted = _target(view, random), list[Action]()
    if target is not None and _in_reach(view, actor, target):
        wanted.append(Attack(actor, target))
    elif target is not None:
        wanted += _closing(view, target)
    if _is_free(view, actor) and stop_fatigue(view, actor, view.world.get(Momentum, actor).velocity, so_far.travelled):
        wanted.append(Decelerate(actor))
    return next((action for action in wanted if action in legal), None)


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int | Fraction]:
    attacks = [event for event in events if isinstance(event, Attacked)]
    return {
        "rounds": order.round(look),
        "maneuvers moved": sum(event.maneuvers for event in events if isinstance(event, Moved)),
        "fatigue": sum(row.fatigue for row in look.world.all(Exertion).values()),
        "attacks": len(attacks),
        "hits": sum(attack.hit for attack in attacks),
        "left the scene": sum(isinstance(event, LeftScene) for event in events),
    }


def _is_free(look: Look, actor: str) -> bool:
    return maneuver_fatigue(look, actor, look.world.get(Exertion, actor).maneuvers_taken + 1) <= 0


def _in_reach(look: Look, actor: str, target: str) -> bool:
    gap = between(look, actor, target, "range")
    return gap is not None and gap <= reach(look, actor)


def _target(view: View, random: Random) -> str | None:
    actor, mode = view.actor, usual_mode(view, view.actor)
    ranks = {}
    for other in view.opponents(actor):
        if (gap := between(view, actor, other, "range")) is not None:
            route = 0 if gap <= reach(view, actor) else between(view, actor, other, mode)
            ranks[other] = (route is None, route or 0, gap)
    best = min(ranks.values(), default=None)
    return random.choice([other for other, rank in ranks.items() if rank == best]) if ranks else None


def _closing(view: View, target: str) -> Iterator[Action]:
    actor, mode = view.actor, usual_mode(view, view.actor)
    route = between(view, actor, target, mode)
    to_go = (route or between(view, actor, target, "length") or 0) - reach(view, actor)
    if _is_free(view, actor) or (to_go <= 1 and view.world.get(Exertion, actor).action == "unspent"):
        yield Engage(actor, target) if route == 1 else Move(actor, toward=target)
    # From any farther off, a Reposition that rolled badly would end outside the scene.
    if (between(view, actor, target, "length") or 0) < scene_edge(view, actor):
        yield Reposition(actor, toward=target)

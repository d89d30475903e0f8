"""What a character may declare, and what a sensible one does."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from random import Random
from typing import Literal

from turnlog import Action, ActorOut, Event, Legal, Look, Next, View
from turnlog.toolkit import attack_figures, squares
from turnlog_d616.attack import Attack, Attacked, EdgeChoice, Reroll
from turnlog_d616.book import Choices, Profile, Weapon, rules
from turnlog_d616.distances import StateDistance, known_distance
from turnlog_d616.manoeuvres import advance, can_move, take_cover
from turnlog_d616.movement import Approach, Move, budget_of
from turnlog_d616.notice import Notice
from turnlog_d616.places import Place
from turnlog_d616.ranges import limits
from turnlog_d616.rulings import ruling_on
from turnlog_d616.sight import sighting
from turnlog_d616.spaces import MAP, Position
from turnlog_d616.turns import ORDER, Spent

WEAPONS: tuple[Weapon, ...] = ("melee", "ranged")
DICE: tuple[Literal[1, 2, 3], ...] = (1, 2, 3)

Opponents = list[tuple[str, int]]
"""Each with a quick estimate of how far away they are."""

YARD = """
wall 4,-2 4,1
door Gate 4,1 4,2
place Car at=7,3
add Archer side=heroes at=0,0 rank=2 agility=2 vigilance=2 range=4 player=yes
add Hawk side=heroes at=1,3 height=2 flying=yes size=small rank=2 agility=1
add Brute side=villains at=8,0 rank=2 melee=3 resilience=1 size=big reduction=1
add Gunman side=villains at=8,3 agility=1
"""
rules.setup(f"use d616\n{YARD}")
rules.setup(f"use d616 diagonal=true stacking=yes\n{YARD}")
rules.setup("""
    use d616 diagonal=alternating
    add Archer side=heroes rank=2 agility=2 range=5
    add Brute side=villains rank=2 melee=2
    add Guard side=villains
    distance Archer Brute spaces=12
    judge Archer Brute cover=yes
""")


@rules.routine
def routine(look: Look) -> Next | None:
    """The order of turns, with the Narrator stating a distance for a fighter who knows none."""
    usual = ORDER.next(look)
    if usual and usual.actors and not MAP.has_everyone_apart(look):
        actor = usual.actors[0]
        opponents = look.opponents(actor)
        if opponents and all(known_distance(look, actor, other) is None for other in opponents):
            assumed = look.options(Choices).assumed_distance
            return Next(usual.actors, StateDistance(actor, opponents[0], assumed), usual.status)
    return usual


def can_attack(look: Look, actor: str, target: str, farthest: int) -> bool:
    spaces = known_distance(look, actor, target)
    return spaces is not None and spaces <= farthest and sighting(look, actor, target, spaces).cause is None


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    """Every attack; a step each way and a move on each opponent; the doors at hand; a look for anyone out of sight."""
    if look.window(EdgeChoice):
        yield from (Reroll(actor, die) for die in DICE)
    if not ORDER.may_act(look, actor) or look.window(EdgeChoice):
        return
    world, opponents, budget = look.world, look.opponents(actor), budget_of(look, actor)
    if not budget.counted or budget.action == "ready":
        for weapon in WEAPONS:
            farthest = limits(look, actor, weapon)[1]
            yield from (Attack(actor, other, weapon) for other in opponents if can_attack(look, actor, other, farthest))
    here = world.get(Position, actor).at
    steps = squares.around(here) if here else []
    offered: list[Action] = [Move(actor, step) for step in steps if can_move(look, actor, step, budget.left)]
    yield from offered
    for other in opponents:
        onward = advance(look, actor, other, 1, budget.this_move or budget.left)
        if isinstance(onward, Move | Approach) and onward not in offered:
            offered.append(onward)
            yield onward
        if ruling_on(world, actor, other).seen is None and _might_be_spotted(look, actor, other):
            yield Notice(actor, other, 10)
    yield from MAP.door_actions(look, actor)


def _might_be_spotted(look: Look, actor: str, other: str) -> bool:
    return sighting(look, actor, other, known_distance(look, actor, other)).cause in ("distance", "character")


@rules.bot
def bot(view: View, legal: Legal, random: Random) -> Action | None:
    """Fights the nearest opponent it can. One who uses or is better at Melee closes in; the rest shoot and hide."""
    actor, world = view.actor, view.world
    profile, ready = world.get(Profile, actor), world.get(Spent, actor).action == "ready"
    if view.window(EdgeChoice):
        return None
    weapon = profile.weapon or ("melee" if profile.melee > profile.agility or not profile.range else "ranged")
    if not ready and weapon == "ranged" and not world.count(Place):
        return None
    opponents = _nearest_first(view, actor)
    if not opponents:
        return None
    if not ready and weapon == "ranged":
        return take_cover(view, actor, opponents[0][0])
    normal = limits(view, actor, weapon)[0]
    if ready and (strike := _first_attack(view, actor, opponents, weapon, normal)):
        return strike
    budget = budget_of(view, actor)
    if onward := _close_in(view, actor, opponents, normal, budget.this_move):
        return onward
    if not ready:
        return None
    long_shot = profile.weapon != "melee" and _first_attack(
        view, actor, opponents, "ranged", limits(view, actor, "ranged")[1]
    )
    return long_shot or _close_in(view, actor, opponents, normal, budget.left)


def _nearest_first(look: Look, actor: str) -> Opponents:
    world, opponents = look.world, []
    here = world.get(Position, actor).at
    for other in look.opponents(actor):
        there = world.get(Position, other).at
        gap = squares.gap(here, there) if here and there else known_distance(look, actor, other)
        if gap is not None:
            opponents.append((other, gap))
    opponents.sort(key=itemgetter(1))
    return opponents


def _first_attack(look: Look, actor: str, opponents: Opponents, weapon: Weapon, farthest: int) -> Attack | None:
    for other, gap in opponents:
        if gap <= farthest and can_attack(look, actor, other, farthest):
            return Attack(actor, other, weapon)
    return None


def _close_in(look: Look, actor: str, opponents: Opponents, within: int, allowance: int) -> Action | None:
    if allowance:
        for other, gap in opponents[:3]:
            if gap <= within and can_attack(look, actor, other, within):
                return None
            if onward := advance(look, actor, other, within, allowance):
                return onward
    return None


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int]:
    attacks = [event for event in events if type(event) is Attacked]
    return {
        "rounds": ORDER.round(look),
        **attack_figures(events, Attacked),
        "Fantastic hits": sum(attack.hit and attack.fantastic for attack in attacks),
        "attacks with Trouble": sum(attack.trouble > 0 for attack in attacks),
        "damage": sum(attack.damage for attack in attacks),
        "characters out": sum(type(event) is ActorOut for event in events),
    }

"""What an actor may declare, and what a sensible one does."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from random import Random
from typing import Literal

from turnlog import Action, Event, Legal, Look, Next, View
from turnlog.toolkit import attack_figures, plane
from turnlog_wod.arrival import is_present
from turnlog_wod.attack import REACH, Attack, Attacked, has_a_gun, reach, soak_dice, weapon_dice
from turnlog_wod.book import Choices, Traits, rules
from turnlog_wod.declaring import End, out_of_order
from turnlog_wod.defence import Defend, Kind
from turnlog_wod.flank import is_helpless
from turnlog_wod.head_start import ShotTimed
from turnlog_wod.health import LEVELS, Body, wound_penalty
from turnlog_wod.initiative import Rank, RollInitiative, initiative, present
from turnlog_wod.movement import Move, Place, cover_at, position
from turnlog_wod.plans import ABILITIES, Clock, Plan, Strike, Weapon
from turnlog_wod.rate import free_yards, rate
from turnlog_wod.reflex import Reflex
from turnlog_wod.resolution import Resolve

WEAPONS: tuple[Weapon, ...] = ("brawl", "melee", "firearm")
DEFENCES: tuple[Kind, ...] = ("dodge", "block", "parry")

Extra = Literal["celerity", "rage"] | None

CAST = """
place crate at=6,4 cover=yes
add Gunner side=hunters at=0,0 firearms=3 dexterity=3
add Guard side=hunters at=2,0 melee=2 shield=yes
add Elder side=prey at=30,0 brawl=3 celerity=1 foresight=yes
add Wolf side=prey at=20,12 melee=2 rage=1 form=crinos
"""
rules.setup(f"use wod\n{CAST}")
rules.setup(f"use wod declare-order=strict initiative=once\n{CAST}")


@rules.routine
def routine(look: Look) -> Next:
    clock = look.world.get(Clock)
    status = f"turn {clock.turn}{', locked' if clock.locked else ''}"
    waiting = [] if clock.locked else [actor for actor in present(look) if not look.world.get(Plan, actor).done]
    if not waiting or look.options(Choices).declare_order == "any":
        return Next(tuple(waiting), Resolve(), status)
    for actor in waiting:
        if look.world.get(Rank, actor).initiative is None:
            return Next((), RollInitiative(actor), status)
    slowest = min(waiting, key=lambda actor: initiative(look, actor))
    return Next((slowest,), End(slowest), status)


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    """One move and one action a turn, the extra actions that Celerity and Rage allow, and aborting after the lock."""
    plan, traits = look.world.get(Plan, actor), look.world.get(Traits, actor)
    if not is_present(look, actor):
        return
    if look.world.get(Clock).locked:
        if plan.actions and not plan.guards:
            yield from (Defend(actor, kind, abort=True) for kind in DEFENCES)
        return
    if plan.done:
        return
    if look.options(Choices).declare_order == "strict":
        if look.world.get(Rank, actor).initiative is None:
            yield RollInitiative(actor)
        if any(look.world.get(Rank, other).initiative is None for other in present(look)) or out_of_order(look, actor):
            return
    targets = [other for other in look.opponents(actor) if is_present(look, other)]
    if not plan.legs:
        yield from (Move(actor, to) for to in (*targets, *look.world.names("place")))
        yield from (Reflex(actor, strike.target) for strike in plan.strikes[:1] if strike.target in targets)
    weapons = [each for each in WEAPONS if each != "firearm" or has_a_gun(look, actor)]
    if not plan.actions and not plan.busy:
        yield from (Attack(actor, target, weapon) for target in targets for weapon in weapons)
        yield from (Attack(actor, target, "melee", flank=True) for target in targets if is_helpless(look, target))
        yield from (Defend(actor, kind) for kind in DEFENCES)
        yield from _coordinated(look, actor, targets)
    for extra in ("celerity", "rage"):
        if sum(strike.extra == extra for strike in plan.strikes) < getattr(traits, extra):
            yield from (Attack(actor, target, weapon, extra=extra) for target in targets for weapon in weapons)
    yield End(actor)


def _coordinated(look: Look, actor: str, targets: list[str]) -> Iterator[Action]:
    """Flanks together with an ally who has declared an attack, and is not known to be as fast."""
    own, side = look.world.get(Rank, actor).initiative, look.side(actor)
    for ally, plan in look.world.all(Plan).items():
        theirs = look.world.get(Rank, ally).initiative
        if ally != actor and look.side(ally) == side and (own is None or theirs is None or theirs < own):
            shared = [strike.target for strike in plan.strikes[:1] if strike.target in targets]
            yield from (Attack(actor, target, "melee", flank=True, with_=ally) for target in shared)


@rules.wishes
def wishes(view: View, legal: Legal, random: Random) -> Iterator[Action]:
    """Fights with its best ability, against the most dangerous and least sturdy of those it can soonest get at."""
    actor, plan, traits = view.actor, view.world.get(Plan, view.actor), view.world.get(Traits, view.actor)
    strikes, here = plan.strikes, position(view, actor)
    spent = [strike.extra for strike in strikes]
    allowed: dict[Extra, int] = {"rage": traits.rage, "celerity": traits.celerity} if view.may_spend() else {}
    attacks: list[Extra] = [] if plan.actions or plan.busy else [None]
    attacks += [extra for extra, most in allowed.items() if spent.count(extra) < most]
    if not attacks or plan.done or view.world.get(Clock).locked or is_helpless(view, actor):
        return
    gaps = {
        other: plane.distance(here, position(view, other)) for other in view.opponents(actor) if is_present(view, other)
    }
    if not gaps:
        return
    weapon = _best_weapon(view, actor)
    planned = [step.target if isinstance(step, Strike) else step.to for step in plan.steps]
    target = next((other for other in gaps if other in planned), None) or _target(view, weapon, gaps, random)
    if not plan.legs:
        yield from _moves(view, weapon, target, gaps[target])
    limit = reach(view, actor, weapon)
    if gaps[target] <= limit or gaps[target] <= limit + 2 * rate(view, actor, "run"):
        yield from (Attack(actor, target, weapon, extra=extra) for extra in attacks)


def _best_weapon(look: Look, actor: str) -> Weapon:
    traits = look.world.get(Traits, actor)
    return max(WEAPONS, key=lambda weapon: getattr(traits, ABILITIES[weapon]))


def _shoots(look: Look, actor: str) -> bool:
    return _best_weapon(look, actor) == "firearm"


def _target(view: View, weapon: Weapon, gaps: dict[str, Fraction], random: Random) -> str:
    if len(gaps) == 1:
        return next(iter(gaps))
    actor = view.actor
    easy = view.world.get(Traits, actor).range if weapon == "firearm" else free_yards(view, actor)
    run = max(rate(view, actor, "run"), Fraction(1))
    ranks = {
        other: (ceil((gap - easy) / run) if gap > easy else 0, -_urgency(view, other), gap)
        for other, gap in gaps.items()
    }
    best = min(ranks.values())
    return random.choice([other for other, rank in ranks.items() if rank == best])


def _urgency(look: Look, actor: str) -> Fraction:
    """The dice that an actor fights with, against what it takes to put them out."""
    traits, weapon = look.world.get(Traits, actor), _best_weapon(look, actor)
    pool = traits.dexterity + getattr(traits, ABILITIES[weapon]) - wound_penalty(look, actor)
    threat = max(pool, 0) * (pool + weapon_dice(look, actor, weapon)) * (1 + traits.rage + traits.celerity)
    levels_left = len(LEVELS) - LEVELS.index(look.world.get(Body, actor).health)
    return Fraction(threat, levels_left * (2 + max(soak_dice(look, actor), 0)))


def _moves(view: View, weapon: Weapon, target: str, gap: Fraction) -> Iterator[Action]:
    actor, here = view.actor, position(view, view.actor)
    if weapon != "firearm":
        if gap and not (gap > free_yards(view, actor) and _is_covered(view, target)):
            yield Move(actor, target)
        return
    is_outranged = (
        _shoots(view, target) and view.world.get(Traits, actor).range < gap <= view.world.get(Traits, target).range
    )
    if is_outranged or gap > reach(view, actor, weapon):
        yield Move(actor, target)
    elif any(_shoots(view, other) for other in view.opponents(actor)) and not cover_at(view, here):
        places = {name: plane.distance(here, place.at) for name, place in view.world.all(Place).items() if place.cover}
        if places and min(places.values()) <= free_yards(view, actor):
            yield Move(actor, min(places, key=places.__getitem__))


def _is_covered(view: View, target: str) -> bool:
    """Whether to let the target come: it is under an ally's fire from well off, and no opponent can shoot back."""
    there, side = position(view, target), view.side(view.actor)
    if cover_at(view, there) or any(_shoots(view, other) for other in view.opponents(view.actor)):
        return False
    shooters = [ally for ally in present(view) if view.side(ally) == side and _shoots(view, ally)]
    return any(
        REACH["melee"] < plane.distance(position(view, ally), there) <= reach(view, ally, "firearm")
        for ally in shooters
        if not is_helpless(view, ally)
    )


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int | Fraction]:
    return {
        "turns": look.world.get(Clock).turn - 1,
        **attack_figures(events, Attacked),
        "shots foiled by cover": sum(isinstance(event, ShotTimed) and not event.exposed for event in events),
    }

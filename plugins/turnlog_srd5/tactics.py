"""What a creature may declare, the figures of a fight, and scripts for the conformance kit."""

from collections.abc import Iterator, Sequence

from turnlog import Action, ActorDown, ActorOut, Event, Look
from turnlog.toolkit import attack_figures
from turnlog.toolkit.grid import Leaving
from turnlog_srd5.actions import Dodge, Help
from turnlog_srd5.aim import is_melee
from turnlog_srd5.arms import Armament, Weapon, at_hand, attacks_at_hand
from turnlog_srd5.attack import Attack, Attacked, Landing, can_strike, parries
from turnlog_srd5.book import rules
from turnlog_srd5.casting import Cast, is_harmful, range_of, why_not_at
from turnlog_srd5.conditions import sources_of
from turnlog_srd5.damage import Damaged
from turnlog_srd5.dying import DeathSave, Stabilize, is_dying, owes_a_save
from turnlog_srd5.grappling import Escape, Grapple, Shove, can_wrestle, hold_on
from turnlog_srd5.movement import MAP, Dash, Disengage, Stand, can_stand, feet_between, is_beside, is_leaving_reach
from turnlog_srd5.turns import ORDER, has

CAST = """
add Knight side=heroes hero=yes ac=16 hp=24 str=16 attacks=2 hit-dice=3d10{knight}
arm Knight Sword to-hit=5 damage=1d8+3 type=slashing
add Mage side=heroes hero=yes ac=12 hp=14{mage}
counter Mage Slots 3 refresh=long-rest
arm Mage Bolt to-hit=5 damage=1d10 type=fire range=120
arm Mage Flames save=dex dc=13 damage=3d6 type=fire half=yes area=cone:15 costs=Slots:1
arm Mage Hold save=wis dc=13 effect=paralyzed repeat-save=yes concentration=yes range=60 costs=Slots:1
arm Mage Shield ac=5 costs=Slots:1
arm Mage Mend heals=1d8+3 costs=Slots:1
template Hound ac=12 hp=11 speed=40 pack-tactics=yes side=foes
arm Hound Bite to-hit=4 damage=2d4+2 type=piercing save=str dc=11 effect=prone
add Dog like=Hound count=2{dog}
add Giant side=foes size=large hp=30 regeneration=3 regeneration-stopped-by=fire resist=cold{giant}
arm Giant Club to-hit=5 damage=2d6 type=bludgeoning reach=10
arm Giant Frost save=con dc=12 damage=2d6 type=cold half=yes area=line:30 recharge=5
"""
_PLACES = {"knight": " at=0,0", "mage": " at=0,2", "dog": " at=7,0", "giant": " at=8,3"}
rules.setup("use srd5\nwall 4,-2 4,1\ndoor Gate 4,1 4,2\ndifficult 2,2 3,4" + CAST.format(**_PLACES))
rules.setup("use srd5" + CAST.format(**dict.fromkeys(_PLACES, "")))


def in_reach(look: Look, actor: str, target: str, limit: int | None) -> bool:
    """Whether there is a clear path to the target, of no more than so many feet."""
    near_enough = limit is None or (feet_between(look, actor, target) or 0) <= limit
    return near_enough and (actor == target or MAP.sees(look, actor, target))


def foes_of(look: Look, actor: str) -> list[str]:
    charmers = sources_of(look, actor, "charmed")
    return [other for other in look.opponents(actor) if other not in charmers]


def allies_of(look: Look, actor: str) -> list[str]:
    side = look.side(actor)
    return [other for other in look.actors() if look.side(other) == side]


def can_attack(look: Look, actor: str, foe: str, does: Armament) -> bool:
    if not in_reach(look, actor, foe, does.farthest):
        return False
    return not (MAP.window_between(look, actor, foe) and is_melee(does, feet_between(look, actor, foe)))


def opportunities(look: Look, actor: str, leaving: Leaving) -> list[Weapon]:
    if not (has(look, actor, "reaction") and look.in_play(leaving.mover)):
        return []
    left = (each for each in attacks_at_hand(look, actor) if is_leaving_reach(look, actor, leaving, each.does))
    return [each for each in left if can_attack(look, actor, leaving.mover, each.does)]


def spells_among(look: Look, actor: str, arms: list[Weapon]) -> list[Weapon]:
    return [each for each in arms if each.does.to_hit is None and not each.does.ac and has(look, actor, each.does.cost)]


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    """Each arm against each target, each area at each opponent, and the plain actions."""
    if look.window(Landing):
        yield from (Cast(actor, weapon.name) for weapon in parries(look, actor))
    elif leaving := look.window(Leaving):
        yield from (Attack(actor, leaving.mover, each.name) for each in opportunities(look, actor, leaving))
    elif ORDER.is_up(look, actor):
        yield from [DeathSave(actor)] * owes_a_save(look, actor)
        yield from [Stand(actor)] * can_stand(look, actor)
        yield from _with_arms(look, actor)
        yield from _plain_actions(look, actor) if has(look, actor, "action") else ()


def _with_arms(look: Look, actor: str) -> Iterator[Action]:
    foes = foes_of(look, actor)
    for weapon in attacks_at_hand(look, actor):
        if can_strike(look, actor, weapon):
            yield from (Attack(actor, foe, weapon.name) for foe in foes if can_attack(look, actor, foe, weapon.does))
    for name, does, _ in spells_among(look, actor, at_hand(look, actor)):
        if does.area and MAP.at(look, actor):
            points = filter(None, (MAP.at(look, foe) for foe in foes))
            yield from (Cast(actor, name, at=at) for at in points if not why_not_at(look, actor, does, at))
        else:
            others = foes if is_harmful(does) else allies_of(look, actor)
            yield from (Cast(actor, name, (other,)) for other in others if in_reach(look, actor, other, range_of(does)))


def _plain_actions(look: Look, actor: str) -> Iterator[Action]:
    yield from (Dodge(actor), Dash(actor), Disengage(actor))
    if (hold := hold_on(look, actor)) and (hold.by or hold.dc is not None):
        yield Escape(actor)
    for foe in foes_of(look, actor):
        if is_beside(look, actor, foe):
            yield Help(actor, foe)
            yield from (
                (Grapple(actor, foe), Shove(actor, foe), Shove(actor, foe, "away"))
                if can_wrestle(look, actor, foe)
                else ()
            )
    yield from (
        Stabilize(actor, ally)
        for ally in allies_of(look, actor)
        if is_dying(look, ally) and is_beside(look, actor, ally)
    )


@rules.figures
def figures(look: Look, events: Sequence[Event]) -> dict[str, int]:
    attacks = [event for event in events if type(event) is Attacked]
    return {
        "rounds": ORDER.round(look),
        **attack_figures(events, Attacked),
        "critical hits": sum(attack.critical for attack in attacks),
        "damage": sum(event.damage for event in events if type(event) is Damaged),
        "heroes dropped": sum(type(event) is ActorDown for event in events),
        "creatures out": sum(type(event) is ActorOut for event in events),
    }

"""What a creature may declare, the figures of a fight, and scripts for the conformance kit."""

from collections.abc import Iterator, Sequence
from typing import Any

from turnlog import Action, ActorDown, ActorOut, Event, Look
from turnlog.abilities import Use, can_use, modifiers
from turnlog.toolkit import attack_figures
from turnlog.toolkit.grid import Leaving
from turnlog.toolkit.squares import Square
from turnlog_srd5.actions import Dodge, Help
from turnlog_srd5.attack import Attack
from turnlog_srd5.attack_action import can_take, is_second_weapon
from turnlog_srd5.book import rules
from turnlog_srd5.casting import Cast, acting_of
from turnlog_srd5.conditions import sources_of
from turnlog_srd5.damage import Damaged
from turnlog_srd5.deeds import Deed, attacks_of, deeds_of, kinds_of_step
from turnlog_srd5.dying import DeathSave, Stabilize, is_dying, owes_a_save
from turnlog_srd5.grappling import Escape, Grapple, Shove, can_wrestle, hold_on
from turnlog_srd5.hiding import Hide
from turnlog_srd5.movement import MAP, Dash, Disengage, Stand, can_stand, is_beside, is_leaving_reach
from turnlog_srd5.space import feet_between
from turnlog_srd5.striking import Attacked
from turnlog_srd5.targets import is_round_its_user, why_not_at
from turnlog_srd5.topics import ACTION, Acting
from turnlog_srd5.turns import ORDER, has

_PLAYERS = """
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
rules.setup("use srd5\nwall 4,-2 4,1\ndoor Gate 4,1 4,2\ndifficult 2,2 3,4" + _PLAYERS.format(**_PLACES))
rules.setup("use srd5" + _PLAYERS.format(**dict.fromkeys(_PLACES, "")))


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


def can_attack(look: Look, deed: Deed, foe: str) -> bool:
    actor = deed.held.bearer
    if not in_reach(look, actor, foe, deed.farthest):
        return False
    return not (MAP.window_between(look, actor, foe) and deed.is_melee(feet_between(look, actor, foe)))


def opportunities(look: Look, actor: str, leaving: Leaving) -> list[Deed]:
    if not (has(look, actor, "reaction") and look.in_play(leaving.mover)):
        return []
    left = (each for each in attacks_of(look, actor) if is_leaving_reach(look, actor, leaving, each))
    return [each for each in left if can_attack(look, each, leaving.mover)]


def others_at_hand(look: Look, actor: str) -> list[Deed]:
    """All but attacks and reactions that they could use now."""
    deeds = (each for each in deeds_of(look, actor) if not (each.is_attack or each.ability.is_a_reaction))
    return [each for each in deeds if each.cost != "minutes" and can_take(look, each) and can_use(look, each.held)]


def is_plain(deed: Deed) -> bool:
    """Whether range alone decides whom it can be used on. Anything else is tried before it is offered."""
    return deed.is_arm or (deed.is_attack and not (deed.ability.basics.only or "loading" in deed.details.properties))


def line_for(deed: Deed, on: tuple[str, ...] = (), at: Square | None = None) -> Action:
    """With the first of its choices."""
    actor, choice = deed.held.bearer, next(iter(deed.ability.basics.choices), None)
    if deed.is_spell or deed.is_arm:
        return Cast(actor, deed.name, on, at, choice=choice)
    return Use(actor, deed.name, on, at, choice=choice)


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    """Each attack and ability against each target, each area at each opponent, and the plain actions."""
    if leaving := look.window(Leaving):
        yield from (Attack(actor, leaving.mover, each.name) for each in opportunities(look, actor, leaving))
    elif ORDER.is_up(look, actor) and not look.open_window_row():
        yield from [DeathSave(actor)] * owes_a_save(look, actor)
        yield from [Stand(actor)] * can_stand(look, actor)
        yield from _with_deeds(look, actor)
        yield from _plain_actions(look, actor)


def _with_deeds(look: Look, actor: str) -> Iterator[Action]:
    foes, is_hindered = foes_of(look, actor), any(effect.does for effect in look.effects(actor))
    for deed in attacks_of(look, actor):
        attacks = [Attack(actor, foe, deed.name) for foe in foes if can_attack(look, deed, foe)]
        if can_take(look, deed):
            yield from attacks if is_plain(deed) and not is_hindered else filter(look.allows, attacks)
        elif has(look, actor, "bonus") and (
            is_second_weapon(look, deed) or may_be_a_bonus(look, acting_of(deed, "action"))
        ):
            yield from filter(look.allows, (each.but(takes="bonus") for each in attacks))
    for deed in others_at_hand(look, actor):
        if deed.area and MAP.at(look, actor) and (deed.is_arm or not is_round_its_user(deed)):
            points = filter(None, (MAP.at(look, foe) for foe in foes))
            lines = [line_for(deed, at=at) for at in points if not why_not_at(look, deed, at)]
        elif deed.limit == 0 and "use" not in kinds_of_step(deed.ability) and not deed.is_arm:
            lines = [line_for(deed)]
        else:
            others = (
                allies_of(look, actor)
                if deed.is_arm and not deed.is_harmful
                else foes
                if deed.is_harmful
                else look.actors()
            )
            lines = [
                line_for(deed, (each,))
                for each in others
                if in_reach(look, actor, each, deed.limit or (0 if deed.is_arm and deed.limit == 0 else None))
            ]
        yield from lines if is_plain(deed) and not is_hindered else filter(look.allows, lines)


def may_be_a_bonus(look: Look, acting: Acting) -> bool:
    return bool(modifiers(look, ACTION, acting).giving("bonus"))


def _plain_actions(look: Look, actor: str) -> Iterator[Action]:
    verbs: dict[str, Any] = {"dodge": Dodge, "dash": Dash, "disengage": Disengage, "hide": Hide}
    for name, verb in verbs.items() if has(look, actor, "bonus") else ():
        if may_be_a_bonus(look, Acting(actor, name, "action")):
            yield from filter(look.allows, [verb(actor, "bonus")])
    if has(look, actor, "action"):
        actions = _with_the_action(look, actor)
        yield from filter(look.allows, actions) if any(effect.does for effect in look.effects(actor)) else actions


def _with_the_action(look: Look, actor: str) -> Iterator[Action]:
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

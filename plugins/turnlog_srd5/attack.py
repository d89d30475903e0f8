"""Attack rolls, and what a hit does."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Literal

from turnlog import (
    Action,
    Count,
    Data,
    DiceExpression,
    Dictated,
    Event,
    Look,
    Name,
    Terms,
    Turn,
    Unhide,
    Unlisted,
    Window,
    about_to_hit,
    end_effect,
    fold,
)
from turnlog.toolkit import d20, require_target
from turnlog.toolkit.grid import Leaving, Placed
from turnlog_srd5.aim import COVER, COVER_BONUS, Cover, advantages, cover_of, disadvantages, is_close, is_melee
from turnlog_srd5.arms import ARM, Armament, Weapon, at_hand, attacks_at_hand, named, require_whole, use_up
from turnlog_srd5.book import creature, rules, srd
from turnlog_srd5.checks import make_save, with_bonus
from turnlog_srd5.conditions import conditions, require_uncharmed
from turnlog_srd5.damage import DAMAGE, Harm, roll_harm, take_damage
from turnlog_srd5.movement import MAP, OPPORTUNITY, REACH, feet_between, is_leaving_reach
from turnlog_srd5.riders import leave_effect
from turnlog_srd5.turns import ORDER, TURN, Cost, Takes, has, pay, used

ATTACK = rules.rule(
    "attack",
    """An attack is a d20 and the arm's bonus, and hits if it meets Armor Class. A 20 always hits, and is critical; a 1
    always misses. A ranged attack has disadvantage past its normal range, and when a foe who can see the attacker and
    can act is within 5 feet. An attacker who cannot be seen has advantage and gives themselves away, and one who cannot
    see the target has disadvantage. Pack Tactics gives advantage when an able ally is within 5 feet of the target. One
    Attack action holds as many attacks as the sheet says. A target who has a reaction that would turn the hit into a
    miss is asked.""",
    source=srd("Attack Rolls", "Rolling 1 or 20", "Unseen Attackers and Targets", "Ranged Attacks", "Attack"),
)


@rules.action("attack", rolls={"attack": 20, "damage": None, "save": 20})
class Attack(Action):
    """Make one attack. Advantage, disadvantage and cover that the map and conditions give are worked out for you."""

    target: Name
    using: Annotated[str | None, "the arm; by default, the first that reaches"] = None
    advantage: bool = False
    disadvantage: bool = False
    bonus: Annotated[int, "added to the attack roll"] = 0
    extra: Annotated[DiceExpression | None, "more damage, of the arm's type or as in 2d8[radiant]"] = None
    takes: Cost = None
    knock_out: Annotated[bool, "a melee hit that drops them leaves them stable"] = False
    feet: Annotated[Dictated[Count | None], "the distance, as the GM judges it"] = None
    cover: Annotated[Dictated[Cover | None], "as the GM judges it"] = None
    damage: Annotated[Dictated[Count | None], "before resistance, if it was rolled elsewhere"] = None


class Blow(Data):
    """An attack that has been rolled."""

    action: Attack
    arm: str
    does: Armament
    cast: bool
    feet: int | None
    cover: Cover
    total: int
    face: int
    working: str
    luck: str = ""
    later: tuple[Attack, ...] = ()
    """The rays of the same spell that are yet to be rolled."""

    @property
    def magical(self) -> bool:
        return self.cast if self.does.magical is None else self.does.magical


@rules.window("hit", "{attacker}'s {total} would hit {target}.", answers=["cast"])
class Landing(Window):
    attacker: Name
    target: Name
    total: int
    blow: Unlisted[Blow]


_TOLD = "{attacker} attacks {target} with {arm}: {total} against AC {ac}, {critical?a critical hit|{hit?a hit|a miss}}"
_JUDGED = (
    "{face=1?, as a 1 always is}{luck?, with {luck}}."
    "{feet=none? With no map, reach, range and cover are the GM's to judge.}"
)


@rules.event(
    "attacked",
    _TOLD + _JUDGED,
    working=[
        "Attack: {working}",
        "AC: {terms:sum}{feet=none?|, from {feet} feet}",
        "{critical-by?Critical, as {critical-by}}",
    ],
    shows=[Placed],
    private="{attacker} attacks {target} with {arm}: {total}{ac? against AC {ac}}, {critical?a critical "
    "hit|{hit?a hit|a miss}}{luck?, with {luck}}.",
    whose={"attacker": ("working", "face", "luck"), "target": ("ac", "terms")},
)
class Attacked(Event):
    attacker: Name
    target: Name
    total: int
    ac: int
    hit: bool
    critical: bool
    arm: str
    feet: int | None
    cover: Cover
    face: Unlisted[int]
    terms: Unlisted[Terms]
    working: Unlisted[str]
    critical_by: Unlisted[str]
    luck: Unlisted[str] = ""


@rules.sum("attack", ATTACK)
def attack_bonus(look: Look, attacker: str, arm: str, to_hit: int) -> Terms:
    """What is added to an attack roll."""
    return ((arm, to_hit),)


@rules.sum("ac", ATTACK)
def armor_class(look: Look, target: str, cover: Cover) -> Terms:
    """What an attack must roll."""
    return ("", creature(look, target).ac), (f"{cover} cover", COVER_BONUS[cover])


@rules.calculation("damage", DAMAGE)
def damage_dealt(look: Look, attacker: str, target: str, rolled: int) -> int:
    """The damage of a hit's own type, before resistance."""
    return rolled


def attack_left(look: Look, actor: str, arm: str) -> bool:
    """Whether the Attack action that is under way has room for one with this arm."""
    sheet, struck = creature(look, actor), used(look, actor).struck_with
    if not (0 < len(struck) < sheet.attacks and ORDER.in_turn(look, actor)):
        return False
    return not sheet.multiattack or Counter(map(fold, (*struck, arm))) <= Counter(map(fold, sheet.multiattack))


def can_strike(look: Look, actor: str, weapon: Weapon) -> bool:
    cost = weapon.does.cost
    return has(look, actor, cost) or (
        cost == "action" and has(look, actor, "nothing") and attack_left(look, actor, weapon.name)
    )


def pay_for_attack(turn: Turn, actor: str, arm: str, takes: Takes | Literal["nothing"]) -> None:
    struck = used(turn, actor).struck_with
    if takes != "action":
        pay(turn, actor, takes)
    elif attack_left(turn, actor, arm):
        pay(turn, actor, "nothing", struck_with=(*struck, arm))
    else:
        sheet = creature(turn, actor)
        template = "{actor}'s attacks in one action are {routine:list}, and they have used {struck:list}"
        unfinished = 0 < len(struck) < sheet.attacks and ORDER.in_turn(turn, actor) and not has(turn, actor, "action")
        turn.require(not unfinished, TURN, template, actor=actor, routine=sheet.multiattack, struck=struck)
        pay(turn, actor, "action", struck_with=(arm,))


def _default_arm(look: Look, actor: str, feet: int | None, leaving: Leaving | None) -> Weapon:
    weapons = [each for each in attacks_at_hand(look, actor) if not leaving or each.does.melee_reach]
    return min(
        weapons,
        key=lambda each: (
            (feet or 0) > each.does.farthest,
            bool(each.costs),
            not (is_leaving_reach(look, actor, leaving, each.does) if leaving else can_strike(look, actor, each)),
        ),
    )


@rules.decide
def attack(turn: Turn, action: Attack) -> None:
    actor, leaving = action.actor, turn.window(Leaving)
    feet = feet_between(turn, actor, action.target) if action.feet is None else action.feet
    weapon = named(turn, actor, action.using) if action.using else _default_arm(turn, actor, feet, leaving)
    if weapon.does.to_hit is None:
        turn.refuse(ARM, '{arm} has no to-hit=, so it is not an attack; use "cast"', arm=weapon.name)
    if leaving:
        is_provoked = action.target == leaving.mover and is_leaving_reach(turn, actor, leaving, weapon.does)
        turn.require(is_provoked, OPPORTUNITY, mover=leaving.mover)
    require_whole(weapon)
    pay_for_attack(turn, actor, weapon.name, "reaction" if leaving else action.takes or weapon.does.cost)
    use_up(turn, actor, weapon)
    strike(turn, action, weapon, cast=False)


def strike(turn: Turn, action: Attack, weapon: Weapon, cast: bool, later: tuple[Attack, ...] = ()) -> None:
    """Rolls an attack that has been paid for. Call it last, because the target may be asked to react."""
    actor, target, does = action.actor, action.target, weapon.does
    require_target(turn, ATTACK, actor, target, even_if_down=True)
    require_uncharmed(turn, actor, target)
    feet, sight = (
        feet_between(turn, actor, target) if action.feet is None else action.feet,
        MAP.sight(turn, actor, target),
    )
    details = {"actor": actor, "target": target}
    turn.require((feet or 0) <= does.farthest, REACH, feet=feet, what=weapon.name, limit=does.farthest, **details)
    cover = action.cover or cover_of(sight)
    turn.require(cover != "total", COVER, by=sight.blocked_by, **details)
    is_barred = is_melee(does, feet) and MAP.window_between(turn, actor, target)
    turn.require(not is_barred, COVER, "there is a window between {actor} and {target}", **details)
    terms = with_bonus(attack_bonus.worked(turn, actor, weapon.name, does.to_hit or 0).terms, "bonus", action.bonus)
    helps = {"the GM's word": action.advantage, **advantages(turn, actor, target, does, feet)}
    hinders = {"the GM's word": action.disadvantage, **disadvantages(turn, actor, target, does, feet)}
    total, face, working = d20.roll(turn, "attack", actor, terms, helps, hinders, repeats=bool(later))
    face = face or total - int(sum(number for _, number in terms))
    if helps["help"]:
        end_effect(turn, actor, "helped", "it has been used", ATTACK)
        end_effect(turn, target, "distracted", "it has been used", ATTACK)
    if turn.is_hidden(actor):
        turn.carry_out(Unhide(actor))
    luck = d20.luck_in_words(helps, hinders)
    blow = Blow(action, weapon.name, does, cast, feet, cover, total, face, working, luck, later)
    if _could_be_parried(turn, blow):
        turn.open_window(Landing(actor, target, total, blow), ATTACK, [target])
    else:
        _land(turn, blow)


def parries(look: Look, actor: str) -> list[Weapon]:
    return [weapon for weapon in at_hand(look, actor) if weapon.does.ac and not look.effect(actor, weapon.name)]


def _could_be_parried(look: Look, blow: Blow) -> bool:
    target = blow.action.target
    most = max((look.armament(arm).ac for arm in look.arms(target) if not look.effect(target, arm.name)), default=0)
    if not most or blow.face == 1 or blow.face >= blow.does.critical or not has(look, target, "reaction"):
        return False
    return 0 <= blow.total - int(armor_class.worked(look, target, blow.cover).total) < most


@rules.closes
def reacted(turn: Turn, window: Landing, answers: Mapping[str, str]) -> None:
    _land(turn, window.blow)


def _land(turn: Turn, blow: Blow) -> None:
    action, does, target = blow.action, blow.does, blow.action.target
    ac, terms = armor_class.worked(turn, target, blow.cover)
    natural = does.critical <= blow.face <= 20
    hit = (natural or (blow.face != 1 and blow.total >= ac)) and about_to_hit(turn, action.actor, target)
    helpless = (
        min(conditions(turn, target) & {"paralyzed", "unconscious"}, default=None)
        if is_close(does, blow.feet)
        else None
    )
    why = ""
    if hit and natural:
        why = f"the die is a {blow.face}"
    elif hit and helpless:
        why = f"{target} is {helpless}, and within 5 feet"
    told = (blow.arm, blow.feet, blow.cover, blow.face, terms, blow.working, why, blow.luck)
    turn.emit(Attacked(action.actor, target, blow.total, ac, hit, bool(why), *told), ATTACK)
    if hit:
        _wound(turn, blow, bool(why))
        _ride(turn, blow)
    rays = [each for each in blow.later if turn.in_play(each.target)]
    if rays and turn.in_play(action.actor):
        strike(turn, rays[0], Weapon(blow.arm, does, {}), cast=True, later=tuple(rays[1:]))


def _wound(turn: Turn, blow: Blow, critical: bool) -> None:
    action, does = blow.action, blow.does
    if action.damage is not None:
        harms = [Harm(does.type, action.damage, "")]
    else:
        parts = [(does.type, does.damage), *does.plus.items(), (does.type, action.extra)]
        harms = roll_harm(turn, [(type_, dice) for type_, dice in parts if dice], critical)
        if harms:
            _, (_, *changes) = damage_dealt.worked(turn, action.actor, action.target, harms[0].amount)
            harms += [Harm(harms[0].type, int(change), f"{label} {change}") for label, change in changes]
    if harms:
        knock_out = action.knock_out and is_melee(does, blow.feet)
        take_damage(
            turn, action.actor, action.target, harms, magical=blow.magical, critical=critical, knock_out=knock_out
        )


def _ride(turn: Turn, blow: Blow) -> None:
    """What follows a hit: a save, more damage, a condition."""
    actor, target, does = blow.action.actor, blow.action.target, blow.does
    if not turn.in_play(target):
        return
    saved = bool(
        does.save and make_save(turn, target, does.save, does.dc or 0, magical=blow.cast and blow.magical).success
    )
    if does.save_damage and (does.half or not saved):
        harms = roll_harm(turn, [(does.save_type, does.save_damage)])
        take_damage(turn, actor, target, harms, halved=saved, magical=blow.magical)
    if not saved:
        leave_effect(turn, actor, target, Weapon(blow.arm, does, {}), magical=blow.cast and blow.magical)

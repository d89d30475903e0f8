"""Declaring an attack, and rolling it."""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Literal

from turnlog import Action, Count, Dictated, Event, Look, Name, Terms, Turn, Unlisted, World, about_to_hit
from turnlog.toolkit import plane, require_target
from turnlog.toolkit.plane import Point
from turnlog_wod.arrival import require_arrived
from turnlog_wod.book import BASE, DamageType, Traits, raven, rules
from turnlog_wod.declaring import require_may_declare, require_not_busy
from turnlog_wod.flank import guard_terms, require_opening
from turnlog_wod.health import can_soak, wound
from turnlog_wod.movement import Position
from turnlog_wod.plans import TURN, Plan, Strike, Weapon, add_step, require_dice_to_share
from turnlog_wod.pool import Effort, PoolSize, Result, Split, reported_faces, roll_pool
from turnlog_wod.willpower import exert

ATTACK = rules.rule(
    "attack",
    """(base) Dexterity + the weapon's ability, at difficulty 6. Reach is 1 yard unarmed and 2 armed. A firearm has
    difficulty 4 within 2 yards, 6 up to its range and 8 up to twice that (reading). The damage dice are the weapon's,
    Strength in close combat, and the successes after the first. Damage and soak are rolled at difficulty 6.""",
    source=BASE,
)
EXTRA = rules.rule(
    "extra",
    """Extra actions from Celerity or Rage come after all movement. (base) They go in order of initiative, and are
    limited by those traits. A dot of Celerity spent on one stops counting as Dexterity for the turn.""",
    source=raven("How much can you move before being shot at?"),
    refusal="{actor} has {dots?{trait} {dots}, and has already declared {spent:extra action/extra actions} from it|"
    "no {trait} to take an extra action with}",
)

REACH: dict[Weapon, int] = {"brawl": 1, "melee": 2}
POINT_BLANK = 2
FIREARM_DAMAGE = 4


@rules.action("attack", rolls={"attack": 10, "damage": 10, "soak": 10})
class Attack(Action):
    """Declare an attack. Reach and range are judged when it resolves."""

    target: Name
    weapon: Weapon = "brawl"
    flank: bool = False
    with_: Annotated[Name | None, "flank by yielding to this ally"] = None
    extra: Annotated[Literal["celerity", "rage"] | None, "as an extra action"] = None
    pool: PoolSize = None
    specialty: bool = False
    willpower: bool = False
    damage: Annotated[Dictated[Count | None], "the levels dealt, if that was rolled elsewhere"] = None
    type: Annotated[DamageType | None, "of its damage; without one, it is soaked and never halved"] = None


@rules.event(
    "attack-declared",
    "{actor} will {weapon=firearm?shoot at|attack} {target}{weapon=brawl? unarmed}{weapon=melee? with a weapon}"
    "{flank?, from the flank}{ally?, waiting to strike together with {ally}}"
    "{extra?, as an extra action from {extra=rage?Rage|Celerity}}.",
)
class AttackDeclared(Event):
    actor: Name
    target: Name
    weapon: Weapon
    extra: str | None
    flank: bool
    ally: Name | None
    strike: Unlisted[Strike]


@rules.event(
    "out-of-reach",
    "{attacker}, at {from}, cannot reach {target}, who by then is at {at}: that is {yards:yard/yards}, and "
    "{weapon=firearm?the longest shot is|{weapon=brawl?an unarmed|an armed} attack reaches} {reach}.",
    shows=[Position],
    private="{attacker}, at {from}, cannot reach {target}, who by then is at {at}, {yards:yard/yards} away.",
)
class OutOfReach(Event):
    attacker: Name
    target: Name
    yards: Fraction
    reach: Fraction
    weapon: Weapon
    from_: Point
    at: Point


@rules.event(
    "attacked",
    "{extra?With an extra action, }"
    "{attacker} {weapon=firearm?shoots at|attacks} {target} from {yards:yard/yards} at difficulty {difficulty}: "
    "{botch?a botch|{rolled:success/successes}{cancelled?, less {cancelled} for the defence}, {hit?a hit|a miss}}.",
    working=["Difficulty {difficulty}: {terms:sum}", "{working}"],
    shows=[Position],
    whose={"attacker": ("working",)},
)
class Attacked(Event):
    attacker: Name
    target: Name
    difficulty: int
    successes: int
    hit: bool
    weapon: Weapon
    extra: bool
    rolled: int
    cancelled: int
    botch: bool
    yards: Fraction
    from_: Point
    at: Point
    terms: Terms
    working: Unlisted[str]


@rules.event(
    "damage-rolled",
    "{attacker} rolls {damage} for damage and {target} soaks {soaked}, which leaves {levels:level/levels}.",
    working=["{damage-working}", "{soak-working}"],
    whose={"attacker": ("damage-working",), "target": ("soak-working",)},
)
class DamageRolled(Event):
    attacker: Name
    target: Name
    damage: int
    soaked: int
    levels: int
    damage_working: Unlisted[str]
    soak_working: Unlisted[str]


def has_a_gun(look: Look, actor: str) -> bool:
    is_armed = any(arm.values.get("weapon") == "firearm" for arm in look.arms(actor))
    return is_armed or look.world.get(Traits, actor).firearms > 0 or look.was_given(actor, "range")


@rules.decide
def attack(turn: Turn, action: Attack) -> None:
    actor, target = action.actor, action.target
    require_may_declare(turn, actor)
    require_arrived(turn, target)
    require_target(turn, ATTACK, actor, target)
    if action.weapon == "firearm":
        turn.require_of_players(has_a_gun(turn, actor), ATTACK, "{actor} has no gun on their sheet", actor=actor)
    if action.extra:
        dots = getattr(turn.world.get(Traits, actor), action.extra)
        spent = sum(strike.extra == action.extra for strike in turn.world.get(Plan, actor).strikes)
        turn.require(spent < dots, EXTRA, actor=actor, trait=action.extra.capitalize(), dots=dots, spent=spent)
    else:
        require_not_busy(turn, actor)
    flank = action.flank or action.with_ is not None
    if flank:
        require_opening(turn, actor, target, action.with_)
    effort = exert(turn, actor, Effort(action.pool, action.specialty, action.willpower, reported_faces(turn, "attack")))
    strike = Strike(
        turn.hold(), target, action.weapon, effort, flank, action.with_, action.extra, action.damage, action.type
    )
    declared = AttackDeclared(actor, target, action.weapon, action.extra, flank, action.with_, strike)
    turn.emit(declared, EXTRA if action.extra else TURN)
    require_dice_to_share(turn, actor)


@rules.evolve
def attack_declared(world: World, event: AttackDeclared) -> None:
    add_step(world, event.actor, event.strike)


@rules.calculation("reach", ATTACK)
def reach(look: Look, attacker: str, weapon: Weapon) -> Fraction:
    """The farthest that an attack can be made from."""
    return 2 * look.world.get(Traits, attacker).range if weapon == "firearm" else Fraction(REACH[weapon])


@rules.sum("difficulty", ATTACK)
def difficulty(look: Look, attacker: str, target: str, weapon: Weapon, yards: Fraction, flanking: bool) -> Terms:
    """The difficulty of an attack."""
    usual = ("base", 6)
    if weapon == "firearm" and yards <= POINT_BLANK:
        usual = ("point blank", 4)
    elif weapon == "firearm" and yards > look.world.get(Traits, attacker).range:
        usual = ("long range", 8)
    return usual, *guard_terms(look, target, weapon, flanking)


@rules.calculation("damage", ATTACK)
def weapon_dice(look: Look, attacker: str, weapon: Weapon) -> int:
    """The damage dice of a weapon, with Strength in close combat."""
    traits = look.world.get(Traits, attacker)
    if weapon == "firearm":
        return FIREARM_DAMAGE if traits.weapon_damage is None else traits.weapon_damage
    return (traits.weapon_damage or 0) + traits.strength


@rules.calculation("soak", ATTACK)
def soak_dice(look: Look, target: str) -> int:
    """The dice that a target soaks with."""
    return look.world.get(Traits, target).soak


@rules.calculation("protection", ATTACK)
def protection(look: Look, target: str, type: str) -> int:
    """More dice to soak with, as from armour or Fortitude. They count against any type, unless an ability says not."""
    return 0


def roll_attack(
    turn: Turn,
    attacker: str,
    strike: Strike,
    line: tuple[Point, Point],
    pool: Terms,
    split: Split,
    flanking: bool,
    defend: Callable[[int], int],
) -> None:
    """`line` runs from attacker to target. `defend` says how many of the successes are cancelled."""
    target, weapon, yards = strike.target, strike.weapon, plane.distance(*line)
    limit = reach(turn, attacker, weapon)
    if yards > limit and not turn.waives(ATTACK):
        turn.emit(OutOfReach(attacker, target, yards, limit, weapon, *line), ATTACK)
        return
    needed, terms = difficulty.worked(turn, attacker, target, weapon, yards, flanking).within(2, 10)
    rolled, botch, working = roll_pool(turn, "attack", attacker, pool, needed, strike.effort, split=split)
    cancelled = defend(rolled) if rolled else 0
    net = rolled - cancelled
    event = Attacked(
        attacker,
        target,
        difficulty=needed,
        successes=net,
        hit=net > 0 and about_to_hit(turn, attacker, target),
        weapon=weapon,
        extra=strike.extra is not None,
        rolled=rolled,
        cancelled=cancelled,
        botch=botch,
        yards=yards,
        from_=line[0],
        at=line[1],
        terms=terms,
        working=working,
    )
    turn.emit(event, ATTACK)
    if event.hit and (levels := _roll_damage(turn, attacker, strike, net) if strike.damage is None else strike.damage):
        wound(turn, target, levels, strike.type, attacker)


def _roll_damage(turn: Turn, attacker: str, strike: Strike, successes: int) -> int:
    source = "weapon" if strike.weapon == "firearm" else "weapon and Strength"
    dice: Terms = ((source, weapon_dice(turn, attacker, strike.weapon)), ("extra successes", successes - 1))
    damage = roll_pool(turn, "damage", attacker, dice, 6, Effort(), main=False)
    soak = Result(0, False, f"{strike.target} cannot soak {strike.type} damage")
    own: Terms = (("soak", soak_dice(turn, strike.target)),) if can_soak(turn, strike.target, strike.type) else ()
    if pool := (*own, *(term for term in protection.worked(turn, strike.target, strike.type or "").terms if term[1])):
        soak = roll_pool(turn, "soak", strike.target, pool, 6, Effort(), main=False)
    levels = max(damage.successes - soak.successes, 0)
    turn.emit(
        DamageRolled(attacker, strike.target, damage.successes, soak.successes, levels, damage.working, soak.working),
        ATTACK,
    )
    return levels

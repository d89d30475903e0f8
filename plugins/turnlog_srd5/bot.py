"""What a sensible creature does. Its sums are rough, and never enter a ruling."""

from collections.abc import Iterator
from operator import itemgetter
from random import Random

from turnlog import Action, Legal, Look, View, typical_roll
from turnlog.toolkit.grid import Leaving, Move
from turnlog_srd5.actions import Dodge
from turnlog_srd5.aim import is_melee
from turnlog_srd5.arms import Armament, Weapon, at_hand, attacks_among
from turnlog_srd5.attack import Attack, Landing, can_strike, parries
from turnlog_srd5.book import FEET_A_SQUARE, creature, hp_of, rules
from turnlog_srd5.casting import Cast, area_at, caught_in, is_harmful, range_of, why_not_at
from turnlog_srd5.concentration import Focus
from turnlog_srd5.conditions import INCAPACITATING, is_immune
from turnlog_srd5.damage import guard_against
from turnlog_srd5.dying import DeathSave, Dying, Stabilize, is_dying, max_hp, owes_a_save
from turnlog_srd5.grappling import Escape, hold_on
from turnlog_srd5.movement import MAP, Dash, Stand, can_stand, feet_between, is_beside, nears_its_fear, squares_a_turn
from turnlog_srd5.tactics import allies_of, can_attack, foes_of, in_reach, opportunities, spells_among
from turnlog_srd5.turns import has, used

HITS, FAILS_SAVE = 0.6, 0.55
"""The chances that the bot assumes."""
WORTH_OF_A_CONDITION = 12
"""In hit points, of one that takes a foe out of the fight; a lesser one is a third of that."""
CAUGHT_WITH_NO_MAP = 2

Choice = tuple[float, Action]


@rules.bot
def bot(view: View, legal: Legal, random: Random) -> Action | None:
    """Raises the dying, then does the most harm it can to the weakest foe, sparing friends and keeping out of reach."""
    actor = view.actor
    if view.open_window_row():
        return _react(view, actor)
    if view.is_down(actor):
        return DeathSave(actor) if owes_a_save(view, actor) else None
    if not has(view, actor, "nothing"):
        return None
    if can_stand(view, actor):
        return Stand(actor)
    arms = at_hand(view, actor)
    spells = spells_among(view, actor, arms)
    return _rescue(view, actor, spells) or _fight(view, actor, attacks_among(view, actor, arms), spells)


def _react(look: Look, actor: str) -> Action | None:
    if leaving := look.window(Leaving):
        free = [each for each in opportunities(look, actor, leaving) if not each.costs]
        best = max(free, key=lambda each: _harm(look, each.does, leaving.mover), default=None)
        return Attack(actor, leaving.mover, best.name) if best else None
    return next((Cast(actor, weapon.name) for weapon in parries(look, actor) if look.window(Landing)), None)


def _rescue(look: Look, actor: str, spells: list[Weapon]) -> Action | None:
    cures = [each for each in spells if each.does.heals and not each.does.area]
    for ally in filter(look.is_down, allies_of(look, actor) if cures or look.world.count(Dying) else ()):
        for cure in sorted(
            (each for each in cures if each.does.range != 0), key=lambda each: each.does.cost == "action"
        ):
            if in_reach(look, actor, ally, range_of(cure.does)):
                return Cast(actor, cure.name, (ally,))
            if (move := _go_to(look, actor, ally, range_of(cure.does) or 0)) and _ends_within(
                look, move, ally, cure.does.farthest
            ):
                return move
        if (
            is_dying(look, ally)
            and _near_death(look, ally)
            and has(look, actor, "action")
            and is_beside(look, actor, ally)
        ):
            return Stabilize(actor, ally)
    if cures and 2 * hp_of(look, actor) <= max_hp(look, actor):
        return next(
            (Cast(actor, each.name) for each in cures if each.does.cost != "action" and each.does.range == 0), None
        )
    return None


def _near_death(look: Look, actor: str) -> bool:
    return look.world.get(Dying, actor).death_failures >= 2


def _fight(look: Look, actor: str, attacks: list[Weapon], spells: list[Weapon]) -> Action | None:
    weapons = [each for each in attacks if can_strike(look, actor, each)]
    harmful = [each for each in spells if is_harmful(each.does)]
    if not weapons and not harmful:
        return _after_acting(look, actor, attacks, spells)
    gaps = _gaps(look, actor)
    if not (foes := list(gaps)):
        return None
    engaged = any(
        gap is not None and gap <= FEET_A_SQUARE and in_reach(look, actor, foe, None) for foe, gap in gaps.items()
    )
    choices = [*_attacks(look, actor, weapons, gaps, engaged), *_spells(look, actor, harmful, foes)]
    worth, best = max(choices, key=lambda choice: choice[0], default=(0.0, None))
    if not engaged and MAP.at(look, actor):
        nearest = min(foes, key=lambda foe: gaps[foe] or 0)
        promise, favourite = max(
            ((_worth(look, actor, each, nearest), each) for each in (*weapons, *harmful)), key=itemgetter(0)
        )
        wanted = _best_distance(favourite.does)
        if promise > worth and (move := _go_to(look, actor, nearest, wanted)):
            return move if best is None or _ends_within(look, move, nearest, wanted) else best
    if best or not has(look, actor, "action"):
        return best
    if (hold := hold_on(look, actor)) and (hold.by or hold.dc is not None):
        return Escape(actor)
    is_too_slow = MAP.at(look, actor) and squares_a_turn(look, actor) and not MAP.movement_left(look, actor)
    return Dash(actor) if is_too_slow else Dodge(actor)


def _gaps(look: Look, actor: str) -> dict[str, int | None]:
    """The feet to each foe who is still standing."""
    return {foe: feet_between(look, actor, foe) for foe in foes_of(look, actor) if not look.is_down(foe)}


def _after_acting(look: Look, actor: str, attacks: list[Weapon], spells: list[Weapon]) -> Action | None:
    """A second action if one can be had, and what movement is left to someone who has a foe to reach."""
    spent = used(look, actor)
    if spent.struck_with and (surge := next((each for each in spells if each.does.extra_action), None)):
        return Cast(actor, surge.name)
    if not spent.dashes and any(each.does.range and not each.does.melee_reach for each in attacks):
        return None
    gaps, wanted = _gaps(look, actor), min(_best_distance(each.does) for each in attacks)
    nearest = min(gaps, key=lambda foe: gaps[foe] or 0, default=None)
    if nearest and (gaps[nearest] or 0) > wanted:
        return _go_to(
            look, actor, nearest, wanted if not spent.dashes else max(_best_distance(each.does) for each in attacks)
        )
    return None


def _attacks(
    look: Look, actor: str, weapons: list[Weapon], gaps: dict[str, int | None], engaged: bool
) -> Iterator[Choice]:
    """The weakest foe in reach of each arm."""
    weakest_first = sorted(gaps, key=lambda foe: hp_of(look, foe))
    for weapon in weapons:
        does = weapon.does
        for foe in (foe for foe in weakest_first if (gaps[foe] or 0) <= does.farthest):
            if (worth := _worth(look, actor, weapon, foe)) > 0 and can_attack(look, actor, foe, does):
                awkward = not is_melee(does, gaps[foe]) and (engaged or (gaps[foe] or 0) > (does.range or 0))
                yield worth * (0.6 if awkward else 1), Attack(actor, foe, weapon.name)
                break


def _spells(look: Look, actor: str, spells: list[Weapon], foes: list[str]) -> Iterator[Choice]:
    for weapon in spells:
        name, does, _ = weapon
        if does.concentration and look.world.find(Focus, actor):
            continue
        if not does.area:
            reached = (
                foe
                for foe in sorted(foes, key=lambda foe: hp_of(look, foe))
                if in_reach(look, actor, foe, range_of(does))
            )
            yield from (
                (worth, Cast(actor, name, (foe,))) for foe in reached if (worth := _worth(look, actor, weapon, foe))
            )
        elif not MAP.at(look, actor):
            caught = tuple(foes[:CAUGHT_WITH_NO_MAP])
            yield sum(_worth(look, actor, weapon, foe) for foe in caught), Cast(actor, name, caught)
        else:
            yield from _blasts(look, actor, weapon, foes)


def _blasts(look: Look, actor: str, weapon: Weapon, foes: list[str]) -> Iterator[Choice]:
    """Aimed at each foe and, for a sphere, just beyond them. None that catches a friend is worth anything."""
    does, here = weapon.does, MAP.at(look, actor) or (0, 0)
    points = list(filter(None, (MAP.at(look, foe) for foe in foes)))
    if past := does.area.get("sphere", 0) // FEET_A_SQUARE * 2 // 3:
        points += [(x + past * _sign(x - here[0]), y + past * _sign(y - here[1])) for x, y in points]
    for at in points:
        if not why_not_at(look, actor, does, at):
            caught = caught_in(look, *area_at(look, actor, does, at))
            if caught and all(other in foes or look.side(other) != look.side(actor) for other in caught):
                yield (
                    sum(_worth(look, actor, weapon, foe) for foe in caught if foe in foes),
                    Cast(actor, weapon.name, at=at),
                )


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _worth(look: Look, actor: str, weapon: Weapon, foe: str) -> float:
    """The harm that one use of the action promises. An arm that costs something has to be clearly better."""
    does, sheet = weapon.does, creature(look, actor)
    in_routine = (
        does.to_hit is not None
        and does.cost == "action"
        and (not sheet.multiattack or weapon.name in sheet.multiattack)
    )
    return _harm(look, does, foe) * (sheet.attacks if in_routine else 1) * (0.75 if weapon.costs else 1)


def _harm(look: Look, does: Armament, foe: str) -> float:
    total = 0.0
    for type_, dice in ((does.type, does.damage), (does.save_type, does.save_damage), *does.plus.items()):
        if dice:
            immune, resists, vulnerable = guard_against(look, foe, type_, does.to_hit is None or bool(does.magical))
            total += 0 if immune else _mean(dice) * (0.5 if resists else 1) * (2 if vulnerable else 1)
    if does.effect and not look.effect(foe, does.effect) and not is_immune(look, foe, does.effect):
        total += min(WORTH_OF_A_CONDITION, hp_of(look, foe)) / (1 if does.effect in INCAPACITATING else 3)
    if does.to_hit is not None:
        return total * HITS
    return total * ((1 + FAILS_SAVE) / 2 if does.half else FAILS_SAVE if does.save else 1)


def _mean(dice: str) -> float:
    return max(typical_roll(dice), 0) if dice else 0


def _best_distance(does: Armament) -> int:
    """In feet. A cone or a line is best from well within its length."""
    if length := does.area.get("cone") or does.area.get("line"):
        return max(length // 2, FEET_A_SQUARE)
    return does.melee_reach or does.range or FEET_A_SQUARE


def _ends_within(look: Look, action: Action, target: str, feet: int) -> bool:
    at = action.to if isinstance(action, Move) else None
    return at is None or (MAP.distance(look, action.actor, target, first_at=at) or 0) * FEET_A_SQUARE <= feet


def _go_to(look: Look, actor: str, target: str, feet: int) -> Action | None:
    """A move toward the target, unless it would provoke an attack."""
    action = MAP.approach(look, actor, target, max(feet // FEET_A_SQUARE, 1))
    if not isinstance(action, Move):
        return action
    route = MAP.route(look, actor, action.to, MAP.movement_left(look, actor))
    is_safe = route and not nears_its_fear(look, actor, (action.to,)) and not MAP.provokes(look, actor, route.path)
    return action if is_safe else None

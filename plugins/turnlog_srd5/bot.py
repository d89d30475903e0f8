"""What a sensible creature does. Its sums are rough, and never enter a ruling."""

from collections.abc import Iterator
from operator import itemgetter
from random import Random

from turnlog import Action, Legal, Look, View
from turnlog.abilities import Inventory, Use, Zone
from turnlog.toolkit.grid import Leaving, Move
from turnlog_srd5.actions import Dodge
from turnlog_srd5.attack import Attack
from turnlog_srd5.attack_action import can_take, routines_of
from turnlog_srd5.book import FEET_A_SQUARE, hp_of, rules
from turnlog_srd5.concentration import Focus
from turnlog_srd5.deeds import OWN_SPACE, Deed, attacks_of, kinds_of_step
from turnlog_srd5.dying import DeathSave, Dying, Stabilize, is_dying, max_hp, owes_a_save
from turnlog_srd5.grappling import Escape, hold_on
from turnlog_srd5.movement import MAP, Dash, Stand, can_stand, is_beside, nears_its_fear, squares_a_turn
from turnlog_srd5.space import feet_between
from turnlog_srd5.tactics import allies_of, can_attack, foes_of, in_reach, line_for, opportunities, others_at_hand
from turnlog_srd5.targets import caught_by, is_round_its_user, why_not_at, zone_at
from turnlog_srd5.turns import has, used
from turnlog_srd5.worth import harm_to

CAUGHT_WITH_NO_MAP = 2

Option = tuple[float, Action]


@rules.bot
def bot(view: View, legal: Legal, random: Random) -> Action | None:
    """Raises the dying, then does the most harm it can to the weakest foe, sparing friends and keeping out of reach."""
    actor = view.actor
    if view.open_window_row():
        return _react(view, actor, legal)
    if view.is_down(actor):
        return DeathSave(actor) if owes_a_save(view, actor) else None
    if not has(view, actor, "nothing"):
        return None
    if can_stand(view, actor):
        return Stand(actor)
    spells = others_at_hand(view, actor)
    action = _rescue(view, actor, spells) or _fight(view, actor, attacks_of(view, actor), spells)
    is_sure = not view.world.get(Inventory, actor).abilities and not any(each.does for each in view.effects(actor))
    return action if is_sure or action is None or view.allows(action) else None


def _react(look: Look, actor: str, legal: Legal) -> Action | None:
    if leaving := look.window(Leaving):
        free = [each for each in opportunities(look, actor, leaving) if each.is_free]
        best = max(free, key=lambda each: harm_to(look, each, leaving.mover), default=None)
        return Attack(actor, leaving.mover, best.name) if best else None
    foes = foes_of(look, actor)
    return next((each for each in legal.each(Use) if set(each.on) <= set(foes)), None)


def _rescue(look: Look, actor: str, spells: list[Deed]) -> Action | None:
    cures = [each for each in spells if "heal" in kinds_of_step(each.ability) and not (each.area or each.is_harmful)]
    for ally in filter(look.is_down, allies_of(look, actor) if cures or look.world.count(Dying) else ()):
        for cure in sorted((each for each in cures if each.limit != 0), key=lambda each: each.cost == "action"):
            if in_reach(look, actor, ally, cure.limit):
                return line_for(cure, (ally,))
            if (move := _go_to(look, actor, ally, cure.limit or 0)) and _ends_within(look, move, ally, cure.farthest):
                return move
        if (
            is_dying(look, ally)
            and _near_death(look, ally)
            and has(look, actor, "action")
            and is_beside(look, actor, ally)
        ):
            return Stabilize(actor, ally)
    if cures and 2 * hp_of(look, actor) <= max_hp(look, actor):
        return next((line_for(each) for each in cures if each.cost != "action" and each.limit == 0), None)
    return None


def _near_death(look: Look, actor: str) -> bool:
    return look.world.get(Dying, actor).death_failures >= 2


def _fight(look: Look, actor: str, attacks: list[Deed], spells: list[Deed]) -> Action | None:
    weapons = [each for each in attacks if can_take(look, each)]
    harmful = [each for each in spells if each.is_harmful]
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
    if not (engaged and (best or not any(each.reach == OWN_SPACE for each in weapons))) and MAP.at(look, actor):
        nearest = min(foes, key=lambda foe: gaps[foe] or 0)
        promise, favourite = max(
            ((_worth(look, actor, each, nearest), each) for each in (*weapons, *harmful)), key=itemgetter(0)
        )
        wanted = _best_distance(favourite)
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


def _after_acting(look: Look, actor: str, attacks: list[Deed], spells: list[Deed]) -> Action | None:
    """A second action if one can be had, and what movement is left to someone who has a foe to reach."""
    spent = used(look, actor)
    if spent.struck_with and (
        surge := next((each for each in spells if "extra_action" in kinds_of_step(each.ability)), None)
    ):
        return line_for(surge)
    if not attacks or (not spent.dashes and any(each.range and not each.reach for each in attacks)):
        return None
    gaps, wanted = _gaps(look, actor), min(_best_distance(each) for each in attacks)
    nearest = min(gaps, key=lambda foe: gaps[foe] or 0, default=None)
    if nearest and (gaps[nearest] or 0) > wanted:
        return _go_to(
            look, actor, nearest, wanted if not spent.dashes else max(_best_distance(each) for each in attacks)
        )
    return None


def _attacks(
    look: Look, actor: str, weapons: list[Deed], gaps: dict[str, int | None], engaged: bool
) -> Iterator[Option]:
    """The weakest foe in reach of each arm."""
    weakest_first = sorted(gaps, key=lambda foe: hp_of(look, foe))
    for weapon in weapons:
        for foe in (foe for foe in weakest_first if (gaps[foe] or 0) <= weapon.farthest):
            if (worth := _worth(look, actor, weapon, foe)) > 0 and can_attack(look, weapon, foe):
                awkward = not weapon.is_melee(gaps[foe]) and (engaged or (gaps[foe] or 0) > (weapon.range or 0))
                yield worth * (0.6 if awkward else 1), Attack(actor, foe, weapon.name)
                break


def _spells(look: Look, actor: str, spells: list[Deed], foes: list[str]) -> Iterator[Option]:
    for weapon in spells:
        if weapon.details.concentration and look.world.find(Focus, actor):
            continue
        if not weapon.area:
            reached = (
                foe
                for foe in sorted(foes, key=lambda foe: hp_of(look, foe))
                if in_reach(look, actor, foe, weapon.limit)
            )
            yield from (
                (worth, line_for(weapon, (foe,))) for foe in reached if (worth := _worth(look, actor, weapon, foe))
            )
        elif not MAP.at(look, actor):
            caught = tuple(foes[:CAUGHT_WITH_NO_MAP])
            yield sum(_worth(look, actor, weapon, foe) for foe in caught), line_for(weapon, caught)
        elif is_round_its_user(weapon):
            caught = tuple(each for each in caught_by(look, weapon, Zone(weapon.area)) if harm_to(look, weapon, each))
            if caught and set(caught) <= set(foes):
                yield sum(_worth(look, actor, weapon, foe) for foe in caught), line_for(weapon)
        else:
            yield from _blasts(look, actor, weapon, foes)


def _blasts(look: Look, actor: str, weapon: Deed, foes: list[str]) -> Iterator[Option]:
    """Aimed at each foe and, for a sphere, just beyond them. None that catches a friend is worth anything."""
    here = MAP.at(look, actor) or (0, 0)
    points = list(filter(None, (MAP.at(look, foe) for foe in foes)))
    if past := weapon.area.get("sphere", 0) // FEET_A_SQUARE * 2 // 3:
        points += [(x + past * _sign(x - here[0]), y + past * _sign(y - here[1])) for x, y in points]
    for at in points:
        if not why_not_at(look, weapon, at):
            caught = caught_by(look, weapon, zone_at(look, weapon, at))
            if caught and all(other in foes or look.side(other) != look.side(actor) for other in caught):
                yield (
                    sum(_worth(look, actor, weapon, foe) for foe in caught if foe in foes),
                    line_for(weapon, at=at),
                )


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _worth(look: Look, actor: str, weapon: Deed, foe: str) -> float:
    """The harm that one use of the action promises. What costs something has to be clearly better."""
    routines = routines_of(look, actor) if weapon.is_attack and weapon.cost == "action" else []
    times = max(
        (len(each) for each in routines if "*" in each or any(weapon.name in one.split("|") for one in each)), default=1
    )
    return harm_to(look, weapon, foe) * times * (1 if weapon.is_free else 0.75)


def _best_distance(deed: Deed) -> int:
    """In feet. A cone or a line is best from well within its length."""
    if length := deed.area.get("cone") or deed.area.get("line"):
        return max(length // 2, FEET_A_SQUARE)
    return deed.reach or deed.range or FEET_A_SQUARE


def _ends_within(look: Look, action: Action, target: str, feet: int) -> bool:
    at = action.to if isinstance(action, Move) else None
    return at is None or (MAP.distance(look, action.actor, target, first_at=at) or 0) * FEET_A_SQUARE <= feet


def _go_to(look: Look, actor: str, target: str, feet: int) -> Action | None:
    """A move toward the target, unless it would provoke an attack."""
    action = MAP.approach(look, actor, target, max(feet // FEET_A_SQUARE, 1))
    there = MAP.at(look, target) if feet == OWN_SPACE and feet_between(look, actor, target) else None
    if there and MAP.route(look, actor, there, MAP.movement_left(look, actor)):
        action = Move(actor, there)
    if not isinstance(action, Move):
        return action
    route = MAP.route(look, actor, action.to, MAP.movement_left(look, actor))
    is_safe = route and not nears_its_fear(look, actor, (action.to,)) and not MAP.provokes(look, actor, route.path)
    return action if is_safe else None

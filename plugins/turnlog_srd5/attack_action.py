"""The Attack action: how many attacks it holds, and which."""

from functools import lru_cache
from typing import Literal, cast

from turnlog import Look, Turn, fold, remembered
from turnlog.abilities import abilities_of, modifiers
from turnlog_srd5.book import Build, creature, rules
from turnlog_srd5.deeds import Deed, Takes, attacks_of, deeds_of
from turnlog_srd5.topics import ATTACKS
from turnlog_srd5.turns import ORDER, TURN, has, pay, used


def attacks_in_an_action(look: Look, actor: str) -> int:
    return modifiers(look, ATTACKS, {"actor": actor}).applied_to(creature(look, actor).attacks)


def routines_of(look: Look, actor: str) -> list[tuple[str, ...]]:
    """The lists of what one action can hold. In one, "*" is any attack."""
    return _listed_routines(look, actor) or [("*",) * attacks_in_an_action(look, actor)]


@remembered
def _listed_routines(look: Look, actor: str) -> list[tuple[str, ...]]:
    listed = [each for held in abilities_of(look, actor) for each in getattr(held.ability.details, "routines", ())]
    return listed or list(filter(None, [creature(look, actor).multiattack]))


@lru_cache(maxsize=4096)
def _fits(struck: tuple[tuple[str, bool], ...], routine: tuple[str, ...]) -> bool:
    """Whether each of these, a name and whether it is an attack, can have a place of its own."""
    if not struck:
        return True
    name, is_attack = struck[0]
    places = {
        each: n for n, each in enumerate(routine) if (each == "*" and is_attack) or fold(name) in fold(each).split("|")
    }
    return any(_fits(struck[1:], routine[:n] + routine[n + 1 :]) for n in places.values())


def is_in_a_routine(look: Look, actor: str, name: str) -> bool:
    return any(_fits(((name, False),), routine) for routine in routines_of(look, actor))


def attack_left(look: Look, actor: str, name: str, is_attack: bool = True) -> bool:
    """Whether the Attack action that is under way has room for this."""
    struck = used(look, actor).struck_with
    if not (struck and ORDER.in_turn(look, actor)):
        return False
    routines, sheet = routines_of(look, actor), creature(look, actor)
    if len(struck) >= max(map(len, routines)):
        return False
    most = sheet.attacks if sheet.multiattack else None
    wanted = (*[(each, True) for each in struck], (name, is_attack))
    return len(wanted) <= (most or len(wanted)) and any(_fits(wanted, each) for each in routines)


def can_take(look: Look, deed: Deed) -> bool:
    """Whether there is time left for it in this turn."""
    actor, cost = deed.held.bearer, cast(Takes, deed.cost)
    if has(look, actor, cost):
        return True
    return cost == "action" and has(look, actor, "nothing") and attack_left(look, actor, deed.name, deed.is_attack)


def pay_for_attack(
    turn: Turn, actor: str, name: str, takes: Takes | Literal["nothing"], is_attack: bool = True
) -> None:
    struck = used(turn, actor).struck_with
    if takes != "action":
        pay(turn, actor, takes)
    elif attack_left(turn, actor, name, is_attack):
        pay(turn, actor, "nothing", struck_with=(*struck, name))
    elif not struck:
        pay(turn, actor, "action", struck_with=(name,))
    else:
        routine = max(routines_of(turn, actor), key=len)
        template = "{actor}'s attacks in one action are {routine:list}, and they have used {struck:list}"
        unfinished = len(struck) < len(routine) and "*" not in routine and ORDER.in_turn(turn, actor)
        names = tuple(each.replace("|", " or ") for each in routine)
        turn.require(
            not unfinished or has(turn, actor, "action"), TURN, template, actor=actor, routine=names, struck=struck
        )
        pay(turn, actor, "action", struck_with=(name,))


def is_second_weapon(look: Look, deed: Deed) -> bool:
    """Whether it is a light melee weapon, and they have taken the Attack action with another."""
    actor = deed.held.bearer
    if "light" not in deed.details.properties or not deed.reach or look.world.get(Build, actor).shield:
        return False
    light = [each.name for each in attacks_of(look, actor) if "light" in each.details.properties and each.reach]
    has_a_pair = sum(fold(each) == fold(deed.name) for each in look.world.get(Build, actor).weapons) > 1
    others = {name for name in light if name != deed.name or has_a_pair}
    return bool(others.intersection(used(look, actor).struck_with) if ORDER.started(look) else others)


@rules.stands("attacks")
def most_attacks(look: Look, actor: str) -> int:
    sheet = creature(look, actor)
    others = {fold(each.name) for each in deeds_of(look, actor) if not each.is_attack}
    counts = (sum(fold(each) not in others for each in routine) for routine in routines_of(look, actor))
    return sheet.attacks if sheet.multiattack else max(counts)

"""What one creature can be expected to do to another in a round."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from turnlog import Look, fold
from turnlog.abilities import EffectStep, Form, Ring, after_step, modifiers
from turnlog_srd5.attack_action import routines_of
from turnlog_srd5.book import FEET_A_SQUARE
from turnlog_srd5.bot.promises import frame_of, promise_of
from turnlog_srd5.bot.ways import Option, options_of
from turnlog_srd5.casting import acting_of
from turnlog_srd5.conditions import HELD, INCAPACITATING, conditions
from turnlog_srd5.speed import speed_of
from turnlog_srd5.topics import ACTION

SHARE_OF_WHAT_RUNS_OUT = 0.6
CAUGHT_IN_AN_AREA = 1.5
ROOTED = 0.6
"""What is left of someone who fights hand to hand, and cannot move."""
USUAL_SPEED = 30


class Threat(NamedTuple):
    harm: float = 0
    with_attacks: float = 0
    """With what does not run out."""
    feet: int = FEET_A_SQUARE
    """From how far they do best with that."""
    times: Mapping[str, float] = MappingProxyType({})
    """By attack: how many times its own harm an action does that begins with it."""


@lru_cache(maxsize=16384)
def threat(attacker: Form, target: Form) -> Threat:
    ring, actor = Ring((attacker, target)), attacker.name
    if not conditions(ring, actor).isdisjoint(INCAPACITATING):
        return Threat()
    usable = [each for each in options_of(ring, actor) if not each.deed.ability.is_a_reaction]
    usable = [each for each in usable if each.is_at_hand(ring)]
    harms = {each: _harm(ring, each, target.name) for each in usable if each.deed.is_harmful}
    times = _times(ring, actor, harms)
    lasting = (
        each for each in harms if each.deed.cost == "action" and not (each.counters or each.deed.details.recharge)
    )
    best = max(lasting, key=lambda each: harms[each] * times.get(each.deed.name, 1), default=None)
    total = sum(
        max(
            (
                _a_round(each, harm * times.get(each.deed.name, 1))
                for each, harm in harms.items()
                if each.deed.cost == cost
            ),
            default=0,
        )
        for cost in ("action", "bonus")
    )
    if best is None:
        return Threat(total, times=times)
    total += harms[best] * _free_uses(ring, best, usable)
    speed = 0 if conditions(ring, actor) & HELD else speed_of(ring, actor)
    mobility = ROOTED + (1 - ROOTED) * min(speed / USUAL_SPEED, 1) if best.way.melee else 1
    return Threat(total * mobility, harms[best] * times.get(best.deed.name, 1), best.feet or FEET_A_SQUARE, times)


def _times(look: Look, actor: str, harms: dict[Option, float]) -> dict[str, float]:
    attacks = (each for each in harms if each.deed.is_attack and each.deed.cost == "action")
    each_once = {each.deed.name: harms[each] for each in attacks if "loading" not in each.deed.details.properties}
    by_fold, times = {fold(name): harm for name, harm in each_once.items()}, dict[str, float]()
    for routine in routines_of(look, actor):
        named = sum(max(by_fold.get(name, 0) for name in fold(place).split("|")) for place in routine)
        for name, harm in each_once.items():
            if harm and ("*" in routine or fold(name) in fold("|".join(routine)).split("|")):
                times[name] = max(times.get(name, 1), routine.count("*") + named / harm)
    return times


def shots(look: Look, option: Option) -> int:
    """The darts or rays that can all go at one target."""
    deed = option.deed
    return most_targets(look, option) if deed.details.repeats and not deed.is_arm else 1


def most_targets(look: Look, option: Option) -> int:
    held, most = option.deed.held, option.deed.ability.basics.targets
    return most.whole(look, {**held.values(look), "slot": option.way.slot}) if most else 1


def _harm(look: Look, option: Option, target: str) -> float:
    promise = promise_of(look, frame_of(look, option.deed, option.way, target), option.way.melee)
    return promise.harm * shots(look, option)


def _a_round(option: Option, harm: float) -> float:
    share = SHARE_OF_WHAT_RUNS_OUT if option.counters or option.deed.details.recharge else 1
    return harm * share * (CAUGHT_IN_AN_AREA if option.deed.area else 1)


def _free_uses(look: Look, best: Option, usable: list[Option]) -> int:
    """How often it can be used beside the action: as things are, and after what effects let them do for nothing."""
    looks = [look]
    for each in (each for each in usable if each.deed.cost == "nothing" and each.deed.held.effect):
        frame = frame_of(look, each.deed, each.way, each.deed.held.bearer)
        if isinstance(step := frame.step(look), EffectStep):
            looks += filter(None, [after_step(look, step, frame)])
    found = (modifiers(each, ACTION, acting_of(best.deed, "action")) for each in looks)
    return sum(bool(each.giving("free") or each.giving("quicken")) for each in found)
